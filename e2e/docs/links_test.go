package docs

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"roost/internal/roosttest"
)

// target returns the file and the anchor that a relative link names.
func (p page) target(t *testing.T, link string) (name, anchor string, relative bool) {
	address, err := url.Parse(link)
	check(t, err)
	if address.Path == "" {
		return p.name, address.Fragment, !address.IsAbs()
	}
	return filepath.Join(filepath.Dir(p.name), address.Path), address.Fragment, !address.IsAbs()
}

func TestLinksResolve(t *testing.T) {
	for _, p := range manual(t) {
		for _, link := range p.links {
			name, anchor, relative := p.target(t, link)
			if !relative {
				continue
			}
			if _, err := os.Stat(filepath.Join(roosttest.Root(), name)); err != nil {
				t.Errorf("%s links to %s, and there is no %s", p.name, link, name)
			} else if anchor != "" && !slices.Contains(read(t, name).anchors, anchor) {
				t.Errorf("%s links to %s, and %s has no such heading", p.name, link, name)
			}
		}
	}
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	readme := read(t, "README.md")
	for _, p := range manual(t) {
		if strings.HasPrefix(p.name, "docs/") && !slices.Contains(readme.links, p.name) {
			t.Errorf("README.md has no link to %s", p.name)
		}
	}
}

func TestSourceFilesThatAreNamedExist(t *testing.T) {
	for _, p := range manual(t) {
		for _, span := range p.spans {
			top, _, isPath := strings.Cut(span, "/")
			if !isPath || !slices.Contains([]string{"internal", "e2e", "bench", "packaging", "docs", ".ci"}, top) {
				continue
			}
			path, _, _ := strings.Cut(span, " ")
			if found, _ := filepath.Glob(filepath.Join(roosttest.Root(), path)); len(found) == 0 {
				t.Errorf("%s names %s, which is not there", p.name, path)
			}
		}
	}
}
