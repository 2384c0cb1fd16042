package docs

import (
	"encoding/json"
	"strings"
	"testing"

	"roost/internal/config"
	"roost/internal/known"
	"roost/internal/roosttest"
)

// reader returns what reads the kind of file that a block shows, and fails the test if that is faulty.
func reader(p page, b block) func(*roosttest.Home) {
	switch {
	case b.language == "yaml" && strings.Contains(b.text, "states:"):
		return func(h *roosttest.Home) { h.Run("roscoe", "validate", h.Write("shown.workflow.yaml", b.text)) }
	case b.language == "json" && strings.Contains(b.text, `"layout"`):
		return func(h *roosttest.Home) {
			h.Write("src/shop/srv/file", "")
			h.StartQuiet()
			h.Ctl("recipe", "run", h.Write("shown.json", b.text))
		}
	case b.language == "json":
		return func(h *roosttest.Home) { check(h.T, json.Unmarshal([]byte(b.text), new(json.RawMessage))) }
	case b.language != "ini":
		return nil
	case p.name == "docs/agents.md":
		return func(h *roosttest.Home) {
			_, err := known.Load(b.text)
			check(h.T, err)
		}
	case p.name == "docs/cost.md":
		return func(h *roosttest.Home) {
			h.Write(".config/roost/prices.conf", b.text)
			h.Run("roostctl", "cost")
		}
	}
	return func(h *roosttest.Home) {
		roosttest.Equal(h.T, "the problems", config.Load(h.Write("config.conf", b.text)).Problems, nil)
	}
}

func TestTheFilesThatAreShownAreValid(t *testing.T) {
	for _, p := range manual(t) {
		for _, b := range p.blocks {
			if read := reader(p, b); read != nil {
				t.Run(p.name, func(t *testing.T) {
					t.Parallel()
					read(roosttest.NewHome(t))
				})
			}
		}
	}
}
