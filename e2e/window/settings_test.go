package window_test

import (
	"os"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/vt"
	"roost/internal/wire"
)

// reconfigure replaces config.conf, and waits for a change of leader that shows it has been read.
func (d *desk) reconfigure(lines ...string) {
	d.t.Helper()
	d.home.Write(configFile, strings.Join(append(lines, "leader = f9, ctrl+space"), "\n"))
	d.until("the new leader", func() bool {
		return strings.Contains(d.hint("new_tab"), "F9")
	})
}

// hint is the line of the command palette for an action.
func (d *desk) hint(id string) string {
	must(d, wire.PaletteOpen, wire.PaletteOpenParams{})
	title := must(d, wire.PaletteQuery, wire.PaletteQueryParams{Query: id}).Items[0].Title
	line := d.line(d.find("▎" + title).Y)
	must(d, wire.PaletteDismiss, wire.Empty{})
	d.waitGone("▎" + title)
	return line
}

func TestTheLeaderShowsWhatCanFollowIt(t *testing.T) {
	d := newDesk(t, "keybind = leader g = new_tab", "keybind = leader z = unbind")
	d.Type(leader)
	d.WaitText("g    New tab")
	d.WaitText("hjkl Focus pane")
	d.waitGone("Zoom pane")
	d.click(d.find("Rename tab"))
	d.WaitText("Leave it empty")

	d.Resize(36, 16)
	d.Type(escape + leader)
	d.WaitText("more in the palette")
}

func TestKeysCanBeRebound(t *testing.T) {
	d := newDesk(t, "leader = ctrl+a", "keybind = alt+j = new_tab", "keybind = Leader W = unbind", "keybind = alt+1 = unbind",
		"keybind = ctrl+shift+p = command_palette")
	d.WaitText("Ctrl+A keys")
	d.Type(leader + "\x01W\x1b1\x01\x01")
	d.waitSent(d.tab, "\x00\x1b1\x01")
	d.opens("\x1bj")
	if hint := d.hint("new_tab"); !strings.Contains(hint, "Alt+J") {
		t.Fatalf("the palette does not name the new key: %s", hint)
	}
	d.Press(vt.Key{Code: 'p', Shifted: 'P', Mods: vt.Ctrl | vt.Shift})
	d.waitFrame("commands")
}

func TestEveryRowOfThePaletteCanBeBound(t *testing.T) {
	d := newDesk(t)
	var lines []string
	for _, item := range must(d, wire.PaletteOpen, wire.PaletteOpenParams{}).Items {
		if !strings.HasPrefix(item.ID, "host:") { // which come and go with the saved hosts
			lines = append(lines, "keybind = f5 = "+item.ID)
		}
	}
	d.reconfigure(lines...)
	roosttest.Equal(t, "the notice", must(d, wire.AppNoticeDump, wire.Empty{}).BottomLine, nil)
}

func TestABadLineIsShownAndTheRestApplies(t *testing.T) {
	d := newDesk(t)
	d.home.Write(configFile, "theme = paper\n\nkeybind = alt+j = no_such\nnonsense\nkeybind = alt+k = new_tab\n")
	d.WaitText(`config.conf:3: keybind: there is no action "no_such" (and 1 more)`)
	await(d, "the background", d.background, paletteOf("paper")[vt.Background])
	d.opens("\x1bk")

	d.Type(leader + "c")
	d.click(d.find("Nothing is selected"))
	d.WaitText("config.conf:3")

	if err := os.RemoveAll(d.home.Path(".config")); err != nil {
		t.Fatal(err)
	}
	d.waitGone("config.conf")
	await(d, "the background", d.background, vt.DefaultPalette[vt.Background])
	d.home.Write(configFile, "leader = f1")
	d.WaitText("F1 keys")
}
