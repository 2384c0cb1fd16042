package window_test

import (
	"testing"

	"roost/internal/wire"
)

func TestAProjectIsSavedAsARecipeAndOpenedAgain(t *testing.T) {
	d := newDesk(t)
	d.home.Write(".boo/recipes/broken.json", `{"folder": "~", "layout": {"split": "down", "a": {}}}`)
	d.opens(leader + "|")
	d.command("save project as a recipe")
	d.Type("shop\r")
	d.WaitText("shop.json")
	d.command("save project as a recipe")
	d.Type("shop\r")
	d.WaitText("Replace shop?")
	d.Type("y" + leader + "P")
	d.waitRows("recipe:broken", "recipe:shop", "save_recipe")
	d.Type("\r")
	d.WaitText("broken cannot be opened")
	d.WaitText(`"b"`)

	d.Type(escape + leader + "P")
	d.waitRows("recipe:broken", "recipe:shop", "save_recipe")
	tab := d.opens("shop\r")
	d.WaitText("2 shop")
	if tree := must(d, wire.PaneList, wire.ProjectParams{ProjectID: d.session.Tab(tab).ProjectID}).Tree; tree.Pane != nil {
		t.Errorf("the recipe opened one pane, not two")
	}
}
