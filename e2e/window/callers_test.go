package window_test

import (
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

func TestAPresentedListGoesWithItsCaller(t *testing.T) {
	d := newDesk(t)
	present := d.home.Command("roostctl", "palette", "present", "--items", `[{"id":"a","title":"Apples"}]`)
	if err := present.Start(); err != nil {
		t.Fatal(err)
	}
	d.WaitText("Apples")
	_ = present.Process.Kill()
	_ = present.Wait()
	d.until("a closed palette", func() bool { return !must(d, wire.PaletteShow, wire.Empty{}).Open })
}

func TestAProgramChoosesTheMousePointer(t *testing.T) {
	d := newDesk(t)
	shape := func() string { return must(d, wire.AppCursorShape, wire.Empty{}).Shape }
	roosttest.Equal(t, "the first shape", shape(), "default")
	d.session.Feed(d.tab, "\x1b]22;crosshair\a\x1b]22;not a name\a")
	d.until("the shape", func() bool { return shape() == "crosshair" })
	d.until("the host's shape", func() bool { return strings.Contains(d.Received(), "\x1b]22;crosshair\a") })
}
