package raster

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/image/font/gofont/gomono"
	"golang.org/x/image/font/gofont/goregular"
)

// install makes these the only fonts, by file name.
func install(t *testing.T, fonts map[string][]byte) (folder string) {
	folder = t.TempDir()
	for name, data := range fonts {
		if err := os.WriteFile(filepath.Join(folder, name), data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	installed.files = findFonts([]string{folder, filepath.Join(folder, "missing")})
	t.Cleanup(func() { installed.files = nil })
	return folder
}

// replaced changes a font's bytes, in both encodings of its names.
func replaced(font []byte, from, to string) []byte {
	wide := func(text string) (units []byte) {
		for _, b := range []byte(text) {
			units = append(units, 0, b)
		}
		return units
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(font, []byte(from), []byte(to)), wide(from), wide(to))
}

func TestInstalledFamilies(t *testing.T) {
	folder := install(t, map[string][]byte{
		"my.TTF": replaced(gomono.TTF, "Go Mono", "My Mono"), "go.ttf": gomono.TTF,
		"proportional.ttf": goregular.TTF, "cut.otf": gomono.TTF[:900], "empty.ttc": nil,
	})
	if have := Families(); !slices.Equal(have, []string{"Go Mono", "My Mono"}) {
		t.Errorf("the families are %q", have)
	}
	for list, want := range map[string]string{
		"": "Go Mono", "Monospace": "Go Mono", `Absent, "my mono"`: "My Mono", "Go Mono, My Mono": "Go Mono",
	} {
		if have, _, _ := (Font{Family: list}).Resolve(); have != want {
			t.Errorf("%q gives %q, not %q", list, have, want)
		}
	}

	mine := Font{Family: "My Mono"}
	upright := shoot(t, sceneOf(2, 1, "R"), mine, 1)
	if !upright.same(shoot(t, sceneOf(2, 1, "R"), Font{}, 1)) {
		t.Error("the same outlines look different when read from a file")
	}
	for _, output := range []string{"\x1b[1mR", "\x1b[3mR"} {
		if upright.same(shoot(t, sceneOf(2, 1, output), mine, 1)) {
			t.Errorf("%q is not imitated for a family with one face", output)
		}
	}

	if err := os.Remove(filepath.Join(folder, "my.TTF")); err != nil {
		t.Fatal(err)
	}
	if have, _, _ := mine.Resolve(); have != "Go Mono" {
		t.Errorf("a deleted font resolves to %q", have)
	}
}

func TestAnInstalledFontStandsIn(t *testing.T) {
	// In the character map, the range that is only U+2122 becomes U+2123, which Go Mono lacks.
	missing := shootLine(t, "\u2123")
	font := slices.Clone(gomono.TTF)
	entry := bytes.Index(font, []byte("cmap"))
	cmap := font[binary.BigEndian.Uint32(font[entry+8:]):][:binary.BigEndian.Uint32(font[entry+12:])]
	copy(cmap, bytes.ReplaceAll(cmap, []byte{0x21, 0x22}, []byte{0x21, 0x23}))
	install(t, map[string][]byte{"other.ttf": font})

	if s := shootLine(t, "\u2123"); s.same(missing) || s.same(shootLine(t, "")) {
		t.Error("the installed font's glyph was not drawn")
	}
}
