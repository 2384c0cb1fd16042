package boo

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

const shop = `{"name":"The shop","folder":"~/src/shop","layout":{"split":"down","ratio":0.7,
 "a":{"tabs":[{"command":"echo \"$MODE in ${PWD##*/}\"","cwd":"srv","env":{"MODE":"dev"}},{"title":"notes","lastCommand":"touch ran"}]},"b":{}}}`

func TestARecipeOpensAsAWorkspace(t *testing.T) {
	withAndWithoutAWindow(t, func(t *testing.T, s *scene) {
		s.OK(`{"cmd":"list_recipes"}`).Expect(t, `{"recipes":[]}`)
		s.Fails(`No recipe named "shop". There are no recipes in ~/.boo/recipes.`, `{"cmd":"run_recipe","name":"shop"}`)
		s.home.Write("src/shop/srv/.keep", "")
		path := s.home.Write(".boo/recipes/shop.json", shop)
		s.home.Write(".boo/recipes/bad.json", "{")
		s.OK(`{"cmd":"list_recipes"}`).Expect(t, `{"recipes":[{"name":"bad","folder":null},{"name":"shop","path":%q,"folder":"~/src/shop"}]}`, path)
		s.Fails(`No recipe named "shoe". Recipes: bad, shop.`, `{"cmd":"run_recipe","name":"shoe"}`)
		s.Fails("run_recipe needs name or path", `{"cmd":"run_recipe"}`)

		opened := s.OK(`{"cmd":"run_recipe","name":"SHOP"}`).Expect(t, `{"name":"The shop"}`)
		layout := s.OK(getLayout).Expect(t, `{"workspace_id":%s,"tree":{"direction":"vertical","ratio":0.7},"panes":[
			{"active":true,"tabs":[{"active":true},{"title":"notes","active":false}]},{"active":false,"tabs":[{"cwd":%q}]}]}`,
			opened.At("workspace_id"), s.home.Path("src/shop"))
		s.ops.WaitText(s.ops.Active(), "dev in srv")
		s.shows("dev in srv")
		s.shows("The shop")
		notes := s.id(layout.Text("panes.0.tabs.1.id"))
		roosttest.Equal(t, "the pane's id", s.variable(notes, "BOO_PANE_ID"), layout.Text("panes.0.id"))
		roosttest.Equal(t, "another tab's variable", s.variable(notes, "MODE"), "")
		roosttest.Equal(t, "the title", s.ops.Tab(notes).Title, "notes")
		if _, err := os.Stat(s.home.Path("src/shop/ran")); err == nil {
			t.Error("lastCommand was run")
		}

		s.home.Write("src/shop/dev.json", `{"folder":".","layout":{}}`)
		s.OK(`{"cmd":"run_recipe","name":"shop","path":"~/src/shop/dev.json"}`).Expect(t, `{"name":"dev"}`)
		s.OK(`{"cmd":"get_context"}`).Expect(t, `{"context":{"cwd":%q,"pane_count":1}}`, s.home.Path("src/shop"))
	})
}

func TestABadRecipeOpensNothing(t *testing.T) {
	s := newScene(t)
	path := s.home.Path(".boo/recipes/bad.json")
	endingWith := func(tab string) string {
		return `{"folder":"~","layout":{"split":"right","a":{"tabs":[{"command":"touch ran"}]},"b":{"tabs":[` + tab + `]}}}`
	}
	commits := s.home.Subscribe()
	for text, want := range map[string]string{
		`{"folder":"~","layout":{"split":"down","a":{}}}`: path + ` is not a valid recipe: layout: missing "b"`,
		"folder: ~":                       path + " is not a valid recipe: not JSON",
		`{"folder":"~/gone","layout":{}}`: "The recipe's folder ~/gone does not exist. It is named in " + path,
		endingWith(`{"cwd":"gone"}`):      path + " is not a valid recipe: the cwd " + s.home.Path("gone") + " does not exist",
		// These two fail only once the first pane's shell has started.
		endingWith(`{"title":"` + strings.Repeat("x", 5000) + `"}`):    "cannot open " + path + ": a title is at most",
		endingWith(`{"command":"` + strings.Repeat("x", 70000) + `"}`): "cannot open " + path + ": a command is at most",
	} {
		s.home.Write(".boo/recipes/bad.json", text)
		if have := s.Do(`{"cmd":"run_recipe","name":"bad"}`).Text("error"); !strings.HasPrefix(have, want) {
			t.Errorf("have %q\nwant %q", have, want)
		}
	}
	events := commits.Since(s.ops)
	if opened := len(roosttest.Matching(wire.ProjectCreated, events)) + len(roosttest.Matching(wire.TabOpened, events)); opened > 0 {
		t.Errorf("something opened: %+v", events)
	}
	s.variable(s.ops.Open(), "HOME") // a shell that started later has run its first command
	if _, err := os.Stat(s.home.Path("ran")); err == nil {
		t.Error("a command of a recipe that failed was run")
	}
}

// shape is a project's layout without its ids.
func shape(layout, node roosttest.JSON) string {
	if node.At("pane") == "" {
		return fmt.Sprintf("(%s %s %s %s)", node.At("direction"), node.At("ratio"), shape(layout, node.At("first")), shape(layout, node.At("second")))
	}
	var cwds []string
	for _, pane := range layout.At("panes").Items() {
		for _, tab := range pane.At("tabs").Items() {
			if pane.At("id") == node.At("pane") {
				cwds = append(cwds, tab.Text("cwd"))
			}
		}
	}
	return fmt.Sprintf("%q", cwds)
}

func TestASavedProjectOpensAsItWas(t *testing.T) {
	t.Parallel()
	h := roosttest.NewHome(t)
	s := &scene{t: t, home: h, ops: h.StartQuiet(), Boo: h.Boo()}
	places := []string{h.Dir, h.Path("tmp"), strings.TrimSuffix(h.Write("a b/é/.keep", ""), "/.keep"), "/usr"}
	place, side := rapid.SampledFrom(places), rapid.SampledFrom([]string{"left", "right", "up", "down"})
	rapid.Check(t, func(t *rapid.T) {
		s.OK(`{"cmd":"new_workspace","path":%q}`, place.Draw(t, "folder"))
		panes := []string{s.OK(getLayout).Text("active_pane")}
		for range rapid.IntRange(0, 6).Draw(t, "steps") {
			pane := rapid.SampledFrom(panes).Draw(t, "pane")
			if s.OK(`{"cmd":"focus_pane","pane_id":%q}`, pane); rapid.IntRange(0, 2).Draw(t, "kind") == 0 {
				s.OK(`{"cmd":"new_tab","cwd":%q}`, place.Draw(t, "cwd"))
				continue
			}
			added := s.OK(`{"cmd":"split_pane","direction":%q,"cwd":%q}`, side.Draw(t, "side"), place.Draw(t, "cwd")).Text("pane_id")
			ratio := float64(rapid.IntRange(100, 900).Draw(t, "ratio")) / 1000
			roosttest.Must(s.ops, wire.PaneSetRatio, wire.PaneRatioParams{TabID: s.tabOf(pane), WithID: s.tabOf(added), Ratio: ratio})
			panes = append(panes, added)
		}
		before := s.OK(getLayout)
		roosttest.Must(s.ops, wire.RecipeSave, wire.RecipeSaveParams{Name: "saved", Overwrite: true})
		s.OK(`{"cmd":"run_recipe","name":"saved"}`)
		after := s.OK(getLayout)
		if have, want := shape(after, after.At("tree")), shape(before, before.At("tree")); have != want || after.At("workspace_id") == before.At("workspace_id") {
			t.Fatalf("have %s\nwant %s", have, want)
		}
		for _, layout := range []roosttest.JSON{before, after} {
			roosttest.Must(s.ops, wire.ProjectDelete, wire.ProjectParams{ProjectID: s.id(layout.Text("workspace_id"))})
		}
	})
}
