package upload

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"roost/internal/shell"
)

func TestDropped(t *testing.T) {
	for paste, want := range map[string][]string{
		`/a\ b.png /c `: {"/a b.png", "/c"}, `'/it'\''s' "/x y"`: {"/it's", "/x y"},
		"file:///a%20b\r\nfile://localhost/c\r\n": {"/a b", "/c"},
		"cat /a": nil, "/it's a.png": {"/it's a.png"}, "/a\nb": nil, "'/open": nil, "": nil, "https://x/y": nil,
	} {
		if have := Dropped(paste); !slices.Equal(have, want) {
			t.Errorf("%q gives %q, want %q", paste, have, want)
		}
	}
}

func TestEscapedPathsAreReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		paths := rapid.SliceOfN(rapid.StringMatching(`/[ -~é漢]{0,20}`), 1, 4).Draw(t, "paths")
		var paste string
		for _, path := range paths {
			paste += shell.Escape(path) + " "
		}
		if have := Dropped(paste); !slices.Equal(have, paths) {
			t.Fatalf("%q gives %q", paste, have)
		}
	})
}

func FuzzDropped(f *testing.F) {
	f.Add(`/a\ b '/..' "/-x" / /` + strings.Repeat("-", 200))
	f.Fuzz(func(t *testing.T, paste string) {
		for _, path := range Dropped(paste) {
			if name := nameFor(path); path[0] != '/' || !isPlainName(name) || name[0] == '-' || len(name) > maxName || strings.Contains(name, "/") {
				t.Fatalf("%q is called %q", path, name)
			}
		}
	})
}
