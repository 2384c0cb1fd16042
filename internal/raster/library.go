package raster

import (
	"os"
	"strings"

	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/gomonobold"
	"golang.org/x/image/font/gofont/gomonobolditalic"
	"golang.org/x/image/font/gofont/gomonoitalic"
	"golang.org/x/image/font/sfnt"
)

type variant uint8

const (
	regular variant = iota
	bold
	italic
	variantCount = (bold | italic) + 1
)

// family always has its regular face. The others may be nil.
type family struct {
	name  string
	faces [variantCount]*sfnt.Font
}

func builtIn() family {
	f := family{name: builtInFamily}
	for v, data := range [...][]byte{regular: gomono.TTF, bold: gomonobold.TTF, italic: gomonoitalic.TTF, bold | italic: gomonobolditalic.TTF} {
		face, err := sfnt.Parse(data)
		if err != nil {
			panic(err) // the data is compiled in
		}
		f.faces[v] = face
	}
	return f
}

// library opens font files on demand. It reads only the parts that are used,
// so the files stay open until it is closed.
type library struct {
	byPath map[string][]*sfnt.Font
	files  []*os.File
}

// faces has nil in the place of a face that cannot be read.
func (l *library) faces(path string) []*sfnt.Font {
	faces, known := l.byPath[path]
	if !known {
		if l.byPath == nil {
			l.byPath = map[string][]*sfnt.Font{}
		}
		faces = l.read(path)
		l.byPath[path] = faces
	}
	return faces
}

func (l *library) read(path string) []*sfnt.Font {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	l.files = append(l.files, file)
	collection, err := sfnt.ParseCollectionReaderAt(file)
	if err != nil {
		return nil
	}
	faces := make([]*sfnt.Font, collection.NumFonts())
	for i := range faces {
		faces[i], _ = collection.Font(i)
	}
	return faces
}

// face is nil if the file has gone since it was found.
func (l *library) face(file fontFile) *sfnt.Font {
	if faces := l.faces(file.path); file.index < len(faces) {
		return faces[file.index]
	}
	return nil
}

func (l *library) family(name string) (found family, ok bool) {
	for _, file := range installedFonts() {
		// An odd weight serves only a family that has no regular one.
		wanted := !file.unusual || file.variant == regular
		if wanted && found.faces[file.variant] == nil && strings.EqualFold(file.family, name) {
			found.name, found.faces[file.variant] = file.family, l.face(file)
		}
	}
	return found, found.faces[regular] != nil
}

func (l *library) close() {
	for _, file := range l.files {
		_ = file.Close()
	}
}
