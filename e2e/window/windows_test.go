package window_test

import (
	"strings"
	"syscall"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

func TestANarrowWindowComesAndGoes(t *testing.T) {
	desktop := newDesk(t)
	long := numbered("word%d ", 9) + "end"
	desktop.print(desktop.tab, strings.Repeat(long+"\n", 15))
	before := desktop.Screen()

	phone := openDesk(desktop.home, roosttest.HostOptions{Cols: 36, Rows: 12})
	desktop.waitSize(desktop.tab, 36, 10)
	phone.WaitText(long[:35] + "\n" + long[36:])
	phone.waitGone("PROJECTS")
	desktop.Type("a")
	desktop.waitSize(desktop.tab, tabCols, tabRows)
	phone.Type("b")
	desktop.waitSize(desktop.tab, 36, 10)
	phone.Close()
	await(desktop, "the desktop's screen", desktop.Screen, before)
}

func TestEachWindowKeepsItsOwnPlace(t *testing.T) {
	first := newDesk(t)
	first.print(first.tab, numbered("line %d.\n", 50))
	other := first.addProject("other")
	second := openDesk(first.home, roosttest.HostOptions{Cols: 120, Rows: 30})
	second.Type("\x1b2second")
	first.waitSent(other, "second")
	first.waitSize(other, 120-tabLeft, 28)
	first.waitSize(first.tab, tabCols, tabRows)
	roosttest.Equal(t, "the active tab", first.session.Active(), other)

	first.Type("first")
	first.waitSent(first.tab, "first")
	first.waitSelected(first.tab)
	must(first, wire.PaletteOpen, wire.PaletteOpenParams{})
	first.WaitText("Commands")
	second.Type(leader + "Rrenamed\r")
	first.waitSelected(other)
	roosttest.Equal(t, "a palette in the second window", first.palette().Open, false)
	first.Type(escape)
	first.WaitText("2 renamed")

	must(first, wire.TabClose, wire.TabParams{TabID: other})
	second.WaitText("line 50.")
	second.Close()
	first.waitSize(first.tab, tabCols, tabRows)
}

func TestTheWindowKeepsItsPlaceWhenTheSessionCrashes(t *testing.T) {
	d := newDesk(t)
	right := d.opens(leader + "|")
	// Only what a program prints is recovered, so the text cannot be fed.
	tab := d.session.Open("/bin/sh", "-c", "seq -f 'line %g.' 100; exec cat")
	d.WaitText("line 100.")
	d.Type(leader + "/line 7.\r")
	d.WaitText("match 1 of 1")
	pid := must(d, wire.Identify, wire.IdentifyParams{}).PID
	if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	d.until("the window in the next session", func() bool {
		selected, err := wire.AppSelectedTabID.Call(d.home.Dial(), wire.Empty{})
		return err == nil && selected.TabID == tab
	})
	d.Type("y" + leader + "1.")
	d.waitCopied("c", "line 7.")
	d.waitSent(right, ".")
}
