package raster

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/image/font/sfnt"
)

// fontFile is one face that is installed.
type fontFile struct {
	path      string
	index     int // in a collection
	family    string
	variant   variant
	monospace bool
	// unusual is a weight or width besides regular and bold, such as Light.
	unusual bool
}

var installed struct {
	once  sync.Once
	files []fontFile
}

func installedFonts() []fontFile {
	installed.once.Do(func() { installed.files = findFonts(fontFolders()) })
	return installed.files
}

func fontFolders() []string {
	home, _ := os.UserHomeDir()
	folders := []string{filepath.Join(home, "Library/Fonts"), "/Library/Fonts", "/System/Library/Fonts"}
	if runtime.GOOS != "darwin" {
		data := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local/share"))
		folders = []string{filepath.Join(data, "fonts"), filepath.Join(home, ".fonts")}
		for _, shared := range filepath.SplitList(cmp.Or(os.Getenv("XDG_DATA_DIRS"), "/usr/local/share:/usr/share")) {
			folders = append(folders, filepath.Join(shared, "fonts"))
		}
	}
	return slices.DeleteFunc(folders, func(folder string) bool { return !filepath.IsAbs(folder) })
}

// findFonts lists faces in the order in which they make the best stand-ins.
func findFonts(folders []string) (files []fontFile) {
	for _, folder := range folders {
		// The final separator lets the folder itself be a link.
		_ = filepath.WalkDir(folder+"/", func(path string, _ fs.DirEntry, _ error) error {
			switch strings.ToLower(filepath.Ext(path)) {
			case ".ttf", ".otf", ".ttc", ".otc":
				files = append(files, describeFaces(path)...)
			}
			return nil
		})
	}
	slices.SortStableFunc(files, func(a, b fontFile) int { return a.rank() - b.rank() })
	return files
}

func (f fontFile) rank() (rank int) {
	for _, drawback := range []bool{f.unusual, f.variant != regular, !f.monospace} {
		rank *= 2
		if drawback {
			rank++
		}
	}
	return rank
}

func describeFaces(path string) (files []fontFile) {
	var fonts library
	defer fonts.close()
	for index, face := range fonts.faces(path) {
		if face == nil {
			continue
		}
		file := fontFile{path: path, index: index, family: nameOf(face, sfnt.NameIDTypographicFamily, sfnt.NameIDFamily)}
		// A leading dot marks a font that macOS keeps to itself.
		if file.family == "" || file.family[0] == '.' {
			continue
		}
		for word := range strings.FieldsSeq(strings.ToLower(nameOf(face, sfnt.NameIDTypographicSubfamily, sfnt.NameIDSubfamily))) {
			switch word {
			case "bold":
				file.variant |= bold
			case "italic", "oblique":
				file.variant |= italic
			case "regular", "book", "roman", "normal":
			default:
				file.unusual = true
			}
		}
		// Many monospace fonts do not set the flag that says so.
		narrow := advanceOf(face, 'i', maxSize)
		file.monospace = narrow > 0 && narrow == advanceOf(face, 'M', maxSize)
		files = append(files, file)
	}
	return files
}

func nameOf(face *sfnt.Font, ids ...sfnt.NameID) string {
	for _, id := range ids {
		if name, err := face.Name(nil, id); err == nil && name != "" {
			return name
		}
	}
	return ""
}
