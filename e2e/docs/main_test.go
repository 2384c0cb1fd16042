// Package docs holds the manual to the programs: its links, its commands and its examples.
package docs

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"roost/internal/roosttest"
)

func TestMain(m *testing.M) { roosttest.Main(m, "roscoe") }

type page struct {
	// name is its path from the top of the repository.
	name    string
	anchors []string
	links   []string
	spans   []string // of code, in the prose
	blocks  []block
}

type block struct{ language, text string }

func manual(t *testing.T) (pages []page) {
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md", "skills/*/*.md"} {
		paths, _ := filepath.Glob(filepath.Join(roosttest.Root(), pattern))
		for _, path := range paths {
			pages = append(pages, read(t, strings.TrimPrefix(path, roosttest.Root()+"/")))
		}
	}
	if len(pages) == 0 {
		t.Fatal("there are no pages")
	}
	return pages
}

func read(t testing.TB, name string) page {
	source, err := os.ReadFile(filepath.Join(roosttest.Root(), name))
	if err != nil {
		t.Fatal(err)
	}
	p := page{name: name}
	visit(goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source)), func(node ast.Node) {
		switch n := node.(type) {
		case *ast.Heading:
			p.anchors = append(p.anchors, anchor(words(n, source)))
		case *ast.Link:
			p.links = append(p.links, string(n.Destination))
		case *ast.Image:
			p.links = append(p.links, string(n.Destination))
		case *ast.CodeSpan:
			p.spans = append(p.spans, words(n, source))
		case *ast.FencedCodeBlock:
			p.blocks = append(p.blocks, block{string(n.Language(source)), string(n.Lines().Value(source))})
		}
	})
	return p
}

func visit(node ast.Node, see func(ast.Node)) {
	see(node)
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		visit(child, see)
	}
}

func words(node ast.Node, source []byte) (all string) {
	visit(node, func(n ast.Node) {
		if leaf, ok := n.(*ast.Text); ok {
			all += string(leaf.Value(source))
		}
	})
	return all
}

// anchor names a heading as GitHub does.
func anchor(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ' || r == '-':
			return '-'
		case r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

// script is what a person would type of a block, and shown what they would then see.
func (b block) script() (typed string, shown []string) {
	switch b.language {
	case "sh":
		return b.text, nil
	case "console":
		for line := range strings.Lines(b.text) {
			if command, ok := strings.CutPrefix(line, "$ "); ok {
				typed += command
			} else {
				shown = append(shown, line)
			}
		}
	}
	return typed, shown
}

// blockWith returns the first block of a page that has some text.
func blockWith(t testing.TB, name, part string) block {
	t.Helper()
	for _, b := range read(t, name).blocks {
		if strings.Contains(b.text, part) {
			return b
		}
	}
	t.Fatalf("no block of %s has %q", name, part)
	return block{}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
