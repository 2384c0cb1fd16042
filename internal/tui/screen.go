package tui

import (
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"os"
	"strings"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"
)

// These take their colours from the terminal's palette, and so suit any theme.
var (
	Normal  = Style{}
	Bold    = Style{Bold: true}
	Faint   = Style{Faint: true}
	Accent  = Style{Fg: ansi.Blue}
	Good    = Style{Fg: ansi.Green}
	Warning = Style{Fg: ansi.Yellow}
	Bad     = Style{Fg: ansi.Red}
)

// Screen is the terminal's size and background.
type Screen struct {
	Width, Height int
	background    color.RGBA
}

// Run runs a full-screen program. start gets the way to send it messages.
func Run(model tea.Model, start func(send func(tea.Msg))) error {
	if !term.IsTerminal(int(os.Stdout.Fd())) {
		return errors.New("this is a full-screen program, and its output is not a terminal")
	}
	// The terminal then says when its theme changes.
	fmt.Print(ansi.SetModeLightDark)
	defer fmt.Print(ansi.ResetModeLightDark)
	program := tea.NewProgram(model, tea.WithFPS(120))
	go start(program.Send)
	_, err := program.Run()
	return err
}

// Init is a program's first command.
func (s *Screen) Init() tea.Cmd { return tea.RequestBackgroundColor }

// Follow takes what a message says of the terminal.
func (s *Screen) Follow(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		first := s.Height == 0
		s.Width, s.Height = msg.Width, msg.Height
		if !first {
			// A frame that was under way may have set a scroll region of the old height.
			return tea.Sequence(tea.Raw(ansi.SetTopBottomMargins(0, 0)), tea.ClearScreen)
		}
	case tea.BackgroundColorMsg:
		s.background, _ = color.RGBAModel.Convert(cmp.Or(msg.Color, color.Color(color.Black))).(color.RGBA)
	case uv.DarkColorSchemeEvent, uv.LightColorSchemeEvent:
		return tea.RequestBackgroundColor
	}
	return nil
}

// Tint is the background with a share of another colour in it.
func (s *Screen) Tint(with color.RGBA, share float64) color.Color {
	mix := func(base, other uint8) uint8 { return uint8(float64(base) + share*(float64(other)-float64(base))) }
	return color.RGBA{mix(s.background.R, with.R), mix(s.background.G, with.G), mix(s.background.B, with.B), 0xff}
}

// Raised is the background of a bar.
func (s *Screen) Raised() color.Color { return s.Tint(color.RGBA{R: 0x80, G: 0x84, B: 0x90}, 0.14) }

// Selected is the background of the row that has the cursor.
func (s *Screen) Selected() color.Color { return s.Tint(color.RGBA{R: 0x50, G: 0x88, B: 0xf0}, 0.22) }

// View turns rows into a frame.
func (s *Screen) View(rows []Line) tea.View {
	var content strings.Builder
	for i, row := range rows[:min(len(rows), s.Height)] {
		if i > 0 {
			content.WriteByte('\n')
		}
		row.Fit(s.Width).writeTo(&content)
	}
	return tea.View{Content: content.String(), AltScreen: true, MouseMode: tea.MouseModeCellMotion}
}

// Hint says what a key does, and does it when clicked.
type Hint struct{ Key, Label string }

// Hints is the last row of a screen. Those that do not fit are left off its end.
type Hints []Hint

func (h Hint) line() Line {
	return Line{Gap(1), Style{Fg: Accent.Fg, Bold: true}.Text(h.Key), Gap(1), Normal.Text(h.Label), Gap(1)}
}

// Line draws the row.
func (hints Hints) Line(s *Screen) (line Line) {
	for _, hint := range hints {
		if line.Width()+hint.line().Width()-1 > s.Width {
			break
		}
		line = append(line, hint.line()...)
	}
	line, _ = line.split(s.Width)
	return line.Fit(s.Width).On(s.Raised())
}

// At returns the key of the hint in a column, or "".
func (hints Hints) At(x int) string {
	for _, hint := range hints {
		if x -= hint.line().Width(); x < 0 {
			return hint.Key
		}
	}
	return ""
}
