package prompt

import (
	"strings"
	"testing"
	"time"

	"roost/internal/agent"
	"roost/internal/vt"
)

// stage is a tab whose agent draws a box like Claude Code's.
type stage struct {
	Tab
	t        *testing.T
	delivery *Delivery
}

func newStage(t *testing.T, text string) *stage {
	record, now := agent.NewRecord(), time.Unix(1000, 0)
	s := &stage{Tab{Terminal: vt.New(40, 8, vt.Options{}), Record: &record, Agent: "claude", Now: now}, t, NewDelivery(text, now)}
	s.print("\x1b[?2004h")
	s.box("")
	return s
}

func (s *stage) print(output string) { s.Terminal.Write([]byte(output)) }

func (s *stage) box(text string) {
	s.print("\x1b[H\x1b[2J────\r\n❯ " + text + "\x1b[m\r\n────\x1b[2;3H")
}

// after lets time pass, and checks the next step against "write …", "wait …" or "refuse …".
func (s *stage) after(pause time.Duration, want string) {
	s.t.Helper()
	s.Now = s.Now.Add(pause)
	step := s.delivery.Next(s.Tab)
	have := "wait " + step.Wait
	if step.Refusal != "" {
		have = "refuse " + step.Refusal
	} else if step.Write != nil {
		have, s.LastInput = "write "+string(step.Write), s.Now
	}
	if !strings.HasPrefix(have, want) {
		s.t.Fatalf("have %q, want %q", have, want)
	}
}

const pasted = "write \x1b[200~fix it \x1b[201~"

func TestEnterWaitsForThePasteToShow(t *testing.T) {
	s := newStage(t, "fix\x1b it")
	s.box("\x1b[7mT\x1b[27;2mry asking") // a hint, under the agent's own cursor
	s.after(0, pasted)
	s.after(time.Second, "wait")
	s.box("fix it")
	s.after(0, "write \r")
}

func TestNothingIsPastedUntilTheAgentCanTakeIt(t *testing.T) {
	for name, output := range map[string]string{
		"no bracketed paste": "\x1b[?2004l",
		"half a frame":       "\x1b[?2026h",
		"a menu":             "\x1b[2;1H ❯ 1. Yes",
		"a blank screen":     "\x1b[2J",
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t, "fix it")
			s.print(output)
			s.after(time.Hour, "wait")
		})
	}
}

func TestEnterIsWithheld(t *testing.T) {
	for want, interfere := range map[string]func(*stage){
		"the agent has a dialog open": func(s *stage) { s.Record.Status("state=blocked:app=claude-code:id=sub", 0) },
		"somebody has typed":          func(s *stage) { s.LastInput = s.Now.Add(time.Millisecond) },
		"a draft has appeared":        func(s *stage) { s.box("slow keys fix it") },
		"claude has gone":             func(s *stage) { s.Agent = "" },
		"the prompt does not show":    func(s *stage) { s.print("\x1b[2J") },
	} {
		t.Run(want, func(t *testing.T) {
			s := newStage(t, "fix it")
			s.after(0, pasted)
			s.box("fix it")
			interfere(s)
			s.after(time.Minute, "refuse "+want)
		})
	}
}

func TestPromptForAnAgentNeverGoesToItsShell(t *testing.T) {
	s := newStage(t, "fix it")
	s.print("\x1b[2J")
	s.after(0, "wait")
	s.Agent = ""
	s.after(time.Minute, "refuse claude has gone")
}

func TestOpencodesModeIsNoDraftWhenItWraps(t *testing.T) {
	s := newStage(t, "fix it")
	s.Agent = "opencode"
	s.print("\x1b[H\x1b[2J ┃\r\n ┃\r\n ┃\r\n ┃  Bui\r\n ┃  ld\r\n ╹▀▀▀▀▀▀▀▀\x1b[2;5H")
	s.after(0, pasted)
}

func TestTextInTheBoxIsADraftOnceItStays(t *testing.T) {
	s := newStage(t, "fix it")
	s.LastInput = s.Now
	s.box("the last prompt")
	s.after(time.Second, "wait")
	s.after(time.Second, "refuse there is a draft")
}

func TestAnAgentThatIsSlowToStartIsWaitedFor(t *testing.T) {
	s := newStage(t, "fix it")
	s.Agent, s.Launch = "", Launch{Shell: true}
	s.after(5*time.Second, "wait")
	s.Launch = Launch{} // the first prompt, before the shell reads what was typed ahead
	s.after(launchTime/2, "wait")
	s.Launch = Launch{Agent: "claude"}
	s.after(10*time.Second, "wait claude is still starting")
	s.Agent = "claude"
	s.after(0, pasted)
}

func TestALaunchThatComesToNothing(t *testing.T) {
	for name, c := range map[string]struct {
		first, then Launch
		mark, want  string
	}{
		"back at the prompt":    {Launch{Agent: "claude"}, Launch{}, "A", "refuse claude has not started"},
		"stuck":                 {Launch{Agent: "claude"}, Launch{Agent: "claude"}, "C", "refuse claude has not started"},
		"another program":       {Launch{Agent: "claude"}, Launch{}, "C", "write fix it"},
		"only a shell":          {Launch{Shell: true}, Launch{}, "A", "write fix it"},
		"a shell without marks": {Launch{Shell: true}, Launch{Shell: true}, "", "write fix it"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStage(t, "fix it")
			s.Agent, s.Launch = "", c.first
			s.after(0, "wait")
			s.Launch = c.then
			s.Record.Mark(c.mark)
			s.after(SlowLaunchTime, c.want)
		})
	}
}
