package upload

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"
)

const maxName = 128

func isPlain(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '.' || r == '_' || r == '-'
}

// isPlainPath holds for an absolute path that any shell reads as one word.
func isPlainPath(path string) bool {
	return strings.HasPrefix(path, "/") && !strings.ContainsFunc(path, func(r rune) bool { return r != '/' && !isPlain(r) })
}

func isPlainName(name string) bool { return name == nameFor(name) }

// nameFor is what a file is called on a host. Its end is kept, as agents go by the extension.
func nameFor(path string) string {
	name := strings.Map(func(r rune) rune {
		if isPlain(r) {
			return r
		}
		return '_'
	}, filepath.Base(path))
	if name = name[max(0, len(name)-maxName):]; name[0] == '-' || name == "." || name == ".." {
		return "_" + name[1:]
	}
	return name
}

// Dropped returns the paths in a paste that is nothing but absolute paths, in
// one of the forms that terminals give a dropped file: escaped, quoted, as a
// URL, or as it is.
func Dropped(paste string) []string {
	const longest = 256 << 10
	if len(paste) > longest {
		return nil
	}
	paths := splitWords(paste)
	for i, word := range paths {
		if address, err := url.Parse(word); err == nil && address.Scheme == "file" {
			paths[i] = address.Path
		}
	}
	if paths != nil && !slices.ContainsFunc(paths, func(path string) bool { return !filepath.IsAbs(path) }) {
		return paths
	} else if whole := strings.TrimSpace(paste); filepath.IsAbs(whole) && !strings.Contains(whole, "\n") {
		return []string{whole}
	}
	return nil
}

// splitWords splits as a shell would, but expands nothing. It returns nil for an open quote.
func splitWords(text string) (words []string) {
	var word strings.Builder
	var quote rune
	escaped := false
	for _, r := range text + " " {
		switch {
		case escaped:
			word.WriteRune(r)
			escaped = false
		case r == '\\' && quote != '\'':
			escaped = true
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '\'' || r == '"'):
			quote = r
		case quote != 0 || !strings.ContainsRune(" \t\r\n", r):
			word.WriteRune(r)
		case word.Len() > 0:
			words = append(words, word.String())
			word.Reset()
		}
	}
	if quote != 0 || word.Len() > 0 {
		return nil
	}
	return words
}
