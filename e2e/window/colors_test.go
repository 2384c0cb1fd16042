package window_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/theme"
	"roost/internal/vt"
	"roost/internal/wire"
)

// seen returns the colours that a person sees in a cell of the tab.
func (d *desk) seen(col int) (fg, bg vt.RGB) {
	d.Use(func(t *vt.Terminal) {
		l := cellOf(t, inTab(col, 0))
		fg, bg = t.Palette().Resolve(l.Fg(), vt.Foreground), t.Palette().Resolve(l.Bg(), vt.Background)
	})
	return fg, bg
}

func (d *desk) background() vt.RGB {
	_, bg := d.seen(0)
	return bg
}

func colorReply(entry string, c vt.RGB) string {
	return fmt.Sprintf("\x1b]%s;rgb:%04x/%04x/%04x\a", entry, uint32(c>>16)*0x101, uint32(c>>8&0xff)*0x101, uint32(c&0xff)*0x101)
}

const colorQueries = "\x1b]10;?\a\x1b]11;?\a\x1b]4;1;?\a"

// waitTruthfulAnswers returns the answers to colorQueries, once they agree with the screen.
func (d *desk) waitTruthfulAnswers() (answers string) {
	d.t.Helper()
	d.print(d.tab, "x\x1b[31mr\x1b[m")
	roosttest.Eventually(d.t, func() error {
		fg, bg := d.seen(0)
		red, _ := d.seen(1)
		d.session.Feed(d.tab, colorQueries)
		if answers = d.session.Sent(d.tab); answers != colorReply("10", fg)+colorReply("11", bg)+colorReply("4;1", red) {
			return fmt.Errorf("the program is told %q, and the screen has %v and %v on %v", answers, fg, red, bg)
		}
		return nil
	})
	return answers
}

func paletteOf(name string) *vt.Palette {
	t, _ := theme.Named(name)
	return &t.Palette
}

var (
	host256 = []string{"COLORTERM="}
	host16  = []string{"COLORTERM=", "TERM=xterm"}
)

func TestColourQueriesGiveWhatIsOnScreenOnceAndAlsoWithNoWindow(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		theme string
		env   []string
		dark  bool
	}{
		"dark": {"roost-dark", nil, true}, "light": {"paper", nil, false}, "the host's": {"host", nil, false},
		"256 colours": {"midnight", host256, true}, "16 colours": {"midnight", host16, false},
	} {
		t.Run(name, func(t *testing.T) {
			d := openDesk(newHome(t, "theme = "+c.theme), roosttest.HostOptions{Env: c.env, Colors: paletteOf("mist")})
			answers := d.waitTruthfulAnswers()
			roosttest.Equal(t, "dark", d.background().Dark(), c.dark)
			d.Type(".")
			d.waitSent(d.tab, ".") // and no second answer, from the host
			d.Close()
			d.session.Feed(d.tab, colorQueries)
			d.waitSent(d.tab, answers)
		})
	}
}

func TestTheHostThemeFollowsTheHostAndProgramsHearOfIt(t *testing.T) {
	d := openDesk(newHome(t, "theme = host"), roosttest.HostOptions{Colors: paletteOf("ember")})
	d.waitTruthfulAnswers()
	d.session.Feed(d.tab, "\x1b[?2031h")
	d.Use(func(t *vt.Terminal) { t.SetTheme(paletteOf("paper")) })
	d.waitSent(d.tab, "\x1b[?997;2n")
	d.waitTruthfulAnswers()
	d.until("a light sidebar", func() bool {
		panel, _ := d.cell(d.find("PROJECTS")).Bg().RGB()
		return !panel.Dark()
	})
}

func TestColoursAreReducedForTheHost(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		env    []string
		red    vt.Color
		unsent string
	}{
		"256": {host256, vt.Indexed(196), `[345]8[;:]2[;:]`},
		"16":  {host16, vt.Indexed(9), `[345]8[;:][25][;:]`},
	} {
		t.Run(name, func(t *testing.T) {
			d := openDesk(newHome(t), roosttest.HostOptions{Env: c.env})
			d.print(d.tab, "\x1b[38;2;255;0;0mr\x1b[38;5;196mi\x1b[4;58;2;1;2;3mu")
			roosttest.Equal(t, "a direct red", d.cell(inTab(0, 0)).Fg(), c.red)
			roosttest.Equal(t, "a numbered red", d.cell(inTab(1, 0)).Fg(), c.red)
			if edge := inTab(-1, 3); d.cell(edge).text != "│" && d.cell(inTab(-2, 3)).Bg() == d.cell(edge).Bg() {
				t.Fatal("nothing sets the sidebar apart")
			}
			d.Type(leader + "p")
			d.WaitText("Commands")
			if found := regexp.MustCompile(`\x1b\[(?:[\d;:]*;)?` + c.unsent).FindString(d.Received()); found != "" {
				t.Fatalf("the host was sent %q", found)
			}
		})
	}
}

func TestAProgramsOwnColoursStayInItsTab(t *testing.T) {
	d := newDesk(t)
	before, sidebar := d.background(), d.cell(d.find("PROJECTS"))
	d.session.Feed(d.tab, "\x1b]11;#102030\a\x1b]10;#f0e0d0\a\x1b]4;1;#ff00ff\a")
	await(d, "the background", d.background, 0x102030)
	d.waitTruthfulAnswers()
	roosttest.Equal(t, "the sidebar", d.cell(d.find("PROJECTS")), sidebar)
	d.session.Feed(d.tab, "\x1b]104\a\x1b]110\a\x1b]111\a")
	await(d, "the background", d.background, before)
	d.session.Feed(d.tab, "\x1b[?5h")
	d.until("reverse video", func() bool { return d.cell(inTab(9, 9)).Attrs()&vt.Inverse != 0 })
	roosttest.Equal(t, "the sidebar", d.cell(d.find("PROJECTS")), sidebar)
}

func TestAThemeIsTriedWhenHighlightedAndSavedWhenChosen(t *testing.T) {
	d := newDesk(t, "# mine", "theme = ember # warm", "")
	d.command("select theme")
	for _, name := range theme.Names()[:len(theme.Names())-1] {
		d.Type("\x15" + name)
		await(d, "the background of "+name, d.background, paletteOf(name)[vt.Background])
	}
	d.Type(escape)
	await(d, "the background", d.background, paletteOf("ember")[vt.Background])
	d.waitFrame("commands")
	d.Type("\rpaper\r")
	d.waitFrame("")
	await(d, "the background", d.background, paletteOf("paper")[vt.Background])
	d.waitTruthfulAnswers()
	saved, _ := os.ReadFile(d.home.Path(configFile))
	roosttest.Equal(t, "config.conf", string(saved), "# mine\ntheme = paper # warm\n")
}

func TestSetThemeRecoloursTabs(t *testing.T) {
	session := newHome(t).Start()
	tab := session.Open()
	colors := wire.ThemeColors{Foreground: "#010203", Background: "#fafbfc", Cursor: "#010203", Palette: strings.Fields(strings.Repeat("#112233 ", 256))}
	roosttest.Equal(t, "tabs", roosttest.Must(session, wire.SessionSetTheme, wire.SetThemeParams{Colors: colors}).Tabs, len(session.Projects()[0].Tabs))
	session.Feed(tab, colorQueries)
	roosttest.Equal(t, "the answers", session.Sent(tab), colorReply("10", 0x010203)+colorReply("11", 0xfafbfc)+colorReply("4;1", 0x112233))
}
