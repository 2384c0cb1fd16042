package config_test

import (
	"os"
	"path/filepath"
	"testing"

	"roost/internal/config"
)

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	succeed(t, err)
	return string(text)
}

func TestSetKeepsEveryOtherByte(t *testing.T) {
	for before, after := range map[string]string{
		"":                                     "font-family = Go Mono\n",
		"# caf\xe9\na = b":                     "# caf\xe9\na = b\nfont-family = Go Mono\n",
		"# font-family = x\r\n":                "# font-family = x\r\nfont-family = Go Mono\r\n",
		"\ufeffFont_Family=x\r\na = b\r\n":     "\ufeffFont_Family=Go Mono\r\na = b\r\n",
		"a = b\rfont-family = x\rc = d\r":      "a = b\rfont-family = Go Mono\rc = d\r",
		"font-family = x\n font-family\t= y\n": "font-family = x\n font-family\t= Go Mono\n",
		"font-family = \"x y\"  # why\n":       "font-family = Go Mono  # why\n",
		"font-family = # none\n":               "font-family = Go Mono # none\n",
		"font-family-bold = x\n":               "font-family-bold = x\nfont-family = Go Mono\n",
	} {
		path := write(t, before)
		succeed(t, config.Set(path, "font-family", "Go Mono"))
		equal(t, "the file", read(t, path), after)
		equal(t, "the value in "+after, config.Load(path).FontFamily, "Go Mono")
	}
}

func TestSetKeepsLinksAndTheMode(t *testing.T) {
	target, dir := write(t, "theme = a\n"), t.TempDir()
	inner, outer := filepath.Join(dir, "inner"), filepath.Join(dir, "outer")
	succeed(t, os.Symlink(target, inner))
	succeed(t, os.Symlink("inner", outer))
	succeed(t, config.Set(outer, "theme", "b"))
	equal(t, "the target", read(t, target), "theme = b\n")
	for link, want := range map[string]string{outer: "inner", inner: target} {
		have, _ := os.Readlink(link)
		equal(t, "the link", have, want)
	}
	info, err := os.Stat(target)
	succeed(t, err)
	equal(t, "the mode", info.Mode().Perm(), 0o640)
}

func TestSetLeavesAloneWhatItWouldHarm(t *testing.T) {
	readOnly, wide := write(t, "theme = a\n"), write(t, "\xff\xfe#\x00")
	succeed(t, os.Chmod(readOnly, 0o444))
	for _, path := range []string{readOnly, wide} {
		before := read(t, path)
		if config.Set(path, "theme", "b") == nil || read(t, path) != before {
			t.Errorf("%q was changed", before)
		}
	}
}
