package raster

import (
	"image"
	"iter"
	"unicode"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/text/unicode/norm"
)

// typesetter turns characters into masks, each once. It lasts for one picture,
// so that a window keeps no font in memory between screenshots.
type typesetter struct {
	library
	family, builtIn family
	cell            metrics
	cache           map[glyphKey][]*image.Alpha
}

type glyphKey struct {
	text    string
	variant variant
	columns int
}

func newTypesetter(font Font, scale int) *typesetter {
	t := &typesetter{builtIn: builtIn(), cache: map[glyphKey][]*image.Alpha{}}
	t.family = font.openFamily(&t.library)
	t.cell = measure(t.family.faces[regular], font.pixels(), scale)
	return t
}

// glyphs returns the masks of a cell's character and of the accents on it.
func (t *typesetter) glyphs(text []byte, v variant, columns int) []*image.Alpha {
	masks, known := t.cache[glyphKey{string(text), v, columns}]
	if known {
		return masks
	}
	box := t.cell
	box.width *= columns
	for i, char := range norm.NFC.String(string(text)) {
		var mask *image.Alpha
		switch {
		case i == 0:
			mask = t.character(char, v, box)
		case unicode.IsMark(char) && !unicode.Is(unicode.Variation_Selector, char):
			mask = t.fromFonts(char, v, box)
		}
		if mask != nil {
			masks = append(masks, mask)
		}
	}
	t.cache[glyphKey{string(text), v, columns}] = masks
	return masks
}

func (t *typesetter) character(char rune, v variant, box metrics) *image.Alpha {
	if unicode.IsSpace(char) {
		return nil
	}
	for _, draw := range []func(rune, metrics) *image.Alpha{boxDrawing, blockElement, braille, powerline, mark} {
		if mask := draw(char, box); mask != nil {
			return mask
		}
	}
	if mask := t.fromFonts(char, v, box); mask != nil {
		return mask
	}
	return placeholder(box)
}

func (t *typesetter) fromFonts(char rune, v variant, box metrics) *image.Alpha {
	for face, has := range t.candidates(v) {
		if face == nil {
			continue
		}
		if mask := outline(face, char, v&^has, box); mask != nil {
			return mask
		}
	}
	return nil
}

// candidates yields faces and their variants, best first. The installed fonts
// are not even looked for until the others have failed.
func (t *typesetter) candidates(v variant) iter.Seq2[*sfnt.Font, variant] {
	return func(yield func(*sfnt.Font, variant) bool) {
		for _, f := range []family{t.family, t.builtIn} {
			for _, nearest := range []variant{v, v & bold, regular} {
				if !yield(f.faces[nearest], nearest) {
					return
				}
			}
		}
		for _, file := range installedFonts() {
			if file.variant == regular && !yield(t.face(file), regular) {
				return
			}
		}
	}
}

// placeholder is the empty box that stands for a character that no font has.
func placeholder(m metrics) *image.Alpha {
	mask := m.blankMask()
	box := image.Rect(m.stroke, m.baseline-round(0.75*m.em), m.width-m.stroke, m.baseline)
	cover(mask, box, opaque)
	cover(mask, box.Inset(m.stroke), 0)
	return mask
}
