package window_test

import (
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/vt"
	"roost/internal/wire"
)

func TestAProgramChoosesTheMousePointer(t *testing.T) {
	d := newDesk(t)
	shape := func() string { return must(d, wire.AppCursorShape, wire.Empty{}).Shape }
	roosttest.Equal(t, "the first shape", shape(), "default")
	d.session.Feed(d.tab, "\x1b]22;crosshair\a\x1b]22;not a name\a")
	d.until("the shape", func() bool { return shape() == "crosshair" })
	d.until("the host's shape", func() bool { return strings.Contains(d.Received(), "\x1b]22;crosshair\a") })
}

func TestTheCursorHasTheColorOfTheThemeOrOfTheProgram(t *testing.T) {
	d := newDesk(t)
	cursorIs := func(want vt.RGB) {
		t.Helper()
		d.until("a cursor of "+want.String(), func() (is bool) {
			d.Use(func(host *vt.Terminal) { is = host.Overrides()[vt.CursorColor] == want })
			return is
		})
	}
	cursorIs(vt.DefaultPalette[vt.CursorColor])
	d.session.Feed(d.tab, "\x1b]12;#123456\a")
	cursorIs(0x123456)
	d.session.Feed(d.tab, "\x1b]112\a")
	cursorIs(vt.DefaultPalette[vt.CursorColor])
}
