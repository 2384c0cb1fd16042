package window_test

import (
	"fmt"
	"image"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
	"roost/internal/vt"
	"roost/internal/wire"
)

// twins is one program run twice at one size: directly in tmux, and in a tab of
// a window in tmux.
type twins struct {
	t              *testing.T
	direct, window *roosttest.Terminal
}

const twinCols, twinRows = 100, 30

// startTwins waits for each to show ready before it goes on, as they share a home.
func startTwins(h *roosttest.Home, command, ready string) twins {
	// Both are told the same of their terminal, and the window leaves colours as they are.
	script := h.Write("twin", "#!/bin/sh\nunset TMUX TMUX_PANE TERM_PROGRAM TERM_PROGRAM_VERSION FORCE_HYPERLINK\n"+
		"export TERM=xterm-256color COLORTERM=truecolor\nexec "+command+"\n")
	h.Write(configFile, "theme = host\nagent-hooks = off")
	tellColors := fmt.Sprintf("%s set window-style 'fg=%s,bg=%s'; exec ",
		roosttest.Need(h.T, "tmux"), vt.DefaultPalette[vt.Foreground], vt.DefaultPalette[vt.Background])
	w := twins{t: h.T.(*testing.T), direct: h.Terminal(twinCols, twinRows, tellColors+script)}
	w.direct.WaitText(ready)
	w.window = h.Window(twinCols, twinRows+2)
	w.window.Press("C-Space", "b")
	roosttest.Eventually(h.T, func() error { return roosttest.Contains("\n"+w.window.Screen(), "\n▎1") })
	roosttest.Must(h.Dial(), wire.TabOpen, wire.TabOpenParams{Argv: []string{script}, Cols: twinCols, Rows: twinRows})
	w.window.WaitText(ready)
	return w
}

func (w twins) each(do func(*roosttest.Terminal)) {
	do(w.direct)
	do(w.window)
}

// shown spells out the rows from top on, with their styles, and the cursor.
func shown(terminal *roosttest.Terminal, top int) string {
	capture := terminal.Tmux("capture-pane", "-p", "-e", "-E", strconv.Itoa(top+twinRows-1), ";",
		"display", "-p", fmt.Sprintf("#{?cursor_flag,cursor #{cursor_x} #{e|-:#{cursor_y},%d},no cursor}", top))
	screen := vt.New(twinCols, twinRows+4, vt.Options{})
	screen.Write([]byte(strings.ReplaceAll(capture, "\n", "\r\n")))
	var text strings.Builder
	for y, row := range screen.Lines(int64(top), int64(top+twinRows+1)) {
		text.WriteString(row.String())
		var last vt.Style
		for x := range row.TextLen() {
			if l := cellOf(screen, image.Pt(x, int(y))); y < int64(top+twinRows) && l.text != " " && l.Style != last {
				last = l.Style
				fmt.Fprintf(&text, " {%d: %x}", x, last)
			}
		}
		text.WriteByte('\n')
	}
	return text.String()
}

// agree waits until both show text, and then the same screen.
func (w twins) agree(text string, varies *regexp.Regexp) {
	w.t.Helper()
	w.each(func(terminal *roosttest.Terminal) { terminal.WaitText(text) })
	roosttest.Eventually(w.t, func() error {
		direct, through := shown(w.direct, 0), shown(w.window, 1)
		if varies != nil {
			direct, through = varies.ReplaceAllString(direct, "…"), varies.ReplaceAllString(through, "…")
		}
		if direct != through {
			return fmt.Errorf("directly in tmux:\n%s\nthrough the window:\n%s", direct, through)
		}
		return nil
	})
}

func TestFullScreenProgramsLookAsTheyDoInTmux(t *testing.T) {
	t.Parallel()
	type step struct{ keys, shows string } // keys as tmux names them
	for program, c := range map[string]struct {
		args  string
		steps []step
	}{
		"vim": {`-n -u DEFAULTS -i NONE -c "set background=dark number" text.c`, []step{
			{"", "line_1 "}, {"C-f C-f Down Down o héllo漢字 Escape", "héllo漢字"}, {":vsplit Enter C-w l G C-y C-y", "line_290"},
			{"/line_17 Enter V j j", "VISUAL LINE"}, {"d u :set Space wrap! Enter C-d Home", "line_45"},
		}},
		"less": {"-N text.c", []step{{"", "line_1 "}, {"Space Down Down", "line_60"}, {"/line_20. Enter Up", "line_199"}, {"G PPage Right", "268"}}},
		"htop": {"-p " + strconv.Itoa(os.Getpid()), []step{{"", "Command"}, {"F2 Down Right Down", "Header layout"}, {"F10 F1", "select sort column"}}},
		// It filters in the background, so rows are chosen only once the count is in.
		"fzf": {"--multi --border --preview 'echo {}' <text.c", []step{
			{"", "300/300"}, {"line_29", " 21/300"}, {"Up BTab BTab", "(2)"}, {"9", " 1/300"},
		}},
		"tmux": {"-u -S inner$$ -f inner.conf", []step{
			{"", "$"}, {"C-b %", "│$"}, {"cat Space text.c Enter", "line_300"}, {`C-b "`, "├"}, {"C-b o C-b o C-b [ PPage", "line_280"},
		}},
	} {
		t.Run(program, func(t *testing.T) {
			h := bashHome(t)
			h.Write("text.c", numbered("int line_%d = 1;\t/* naïve 漢字 */\n", 300))
			h.Write("inner.conf", "set -g destroy-unattached on\nset -g assume-paste-time 0\nset -g status-right right\nset -g automatic-rename off\n")
			h.Write(".config/htop/htoprc", "fields=0 48 1\nhide_userland_threads=1\nleft_meters=Hostname\nleft_meter_modes=2\nright_meters=Blank\nright_meter_modes=2\n")
			w := startTwins(h, roosttest.Need(t, program)+" "+c.args, c.steps[0].shows)
			for _, s := range c.steps {
				w.each(func(terminal *roosttest.Terminal) { terminal.Press(strings.Fields(s.keys)...) })
				w.agree(s.shows, nil)
			}
		})
	}
}

func TestAgentsLookAsTheyDoInTmux(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		setup         agents.Setup
		ready, varies string // how long the turn took, and the colour that Codex draws for a thread
	}{
		"claude":   {agents.Claude, "for shortcuts", `✻ \S+ for .* done .*`},
		"codex":    {agents.Codex, "scripted", `Worked for .*|· tell me .*`},
		"opencode": {agents.OpenCode, "Ask anything", `· [\d.]+m?s.*`},
	} {
		t.Run(name, func(t *testing.T) {
			h, model := bashHome(t), agents.NewModel(t)
			a := c.setup(h, model)
			model.On("tell me", agents.Reply{Text: "# Heading\n\n" + numbered("Sentence %d has **bold** and 漢字. ", 12) + "\n\n- first\n- the end"})
			w := startTwins(h, a.Command, c.ready)
			w.each(func(terminal *roosttest.Terminal) {
				terminal.Type("\x1b[200~tell me \x1b[201~")
				terminal.WaitText("tell me")
				terminal.Press("Enter")
				terminal.WaitText("the end")
				terminal.Type("a draft")
				terminal.Press("Left", "Left")
			})
			w.agree("a draft", regexp.MustCompile(c.varies))
		})
	}
}
