// Package prompt_test sends prompts to the real agents, wired by Roost's own
// installer and talking to a scripted model.
package prompt_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"roost/internal/agent"
	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
	"roost/internal/wire"
)

func TestMain(m *testing.M) { roosttest.Main(m) }

// rig is one agent in a tab that no window has ever shown.
type rig struct {
	*roosttest.Conn
	agents.Agent
	home  *roosttest.Home
	model *agents.Model
	tab   wire.ID
}

// Starting an agent takes most of the time, so each goes through every stage in one tab.
func TestPromptingRealAgents(t *testing.T) {
	for name, setup := range map[string]agents.Setup{"claude": agents.Claude, "codex": agents.Codex, "opencode": agents.OpenCode} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := &rig{home: roosttest.NewHome(t), model: agents.NewModel(t)}
			r.Agent = setup(r.home, r.model)
			r.home.Env = append(r.home.Env, "ROOST_AGENT_HOOKS_FORCE=1")
			r.home.Run("roostctl", "agent", "install", name)
			r.Conn = r.home.Start()
			r.tab = roosttest.Must(r.Conn, wire.TabOpen, wire.TabOpenParams{Argv: strings.Fields(r.Command), Activate: new(false)}).Tab.ID

			r.completes("at-launch", "")
			r.completes("long-one", strings.Repeat("A line of a long prompt.\n", 100)+"See @")
			r.followsARunningTurn()
			r.leavesDraftsAlone()
			r.neverAnswersADialog()
		})
	}
}

// start runs roostctl tab prompt. What it returns waits for the end, and checks
// the state that the turn settled in, or the code and message of the error.
func (r *rig) start(text string) (expect func(outcome string)) {
	var out bytes.Buffer
	cmd := r.home.Command("roostctl", "--target", "session", "--json", "tab", "prompt",
		"--tab", r.tab.String(), "--timeout", "120", "--activity-timeout", "60", text)
	cmd.Stdout, cmd.Stderr = &out, &out
	if err := cmd.Start(); err != nil {
		r.T.Fatal(err)
	}
	return func(outcome string) {
		r.T.Helper()
		exit := cmd.Wait()
		var reply struct {
			Settled struct{ State string }
			Error   *wire.Error
		}
		if err := json.Unmarshal(out.Bytes(), &reply); err != nil || (exit == nil) != (reply.Error == nil) {
			r.T.Fatalf("%v, %v: %s", exit, err, &out)
		}
		have := reply.Settled.State
		if reply.Error != nil {
			have = reply.Error.Error()
		}
		if !strings.HasPrefix(have, outcome) {
			r.T.Fatalf("the prompt %.20q gave %q, want %q\n%s", text, have, outcome, r.Screen(r.tab))
		}
	}
}

func (r *rig) completes(keyword, rest string) {
	r.T.Helper()
	answer := "Answered " + strings.ToUpper(keyword)
	script := r.model.On(keyword, agents.Reply{Text: answer})
	script.Hold() // or the turn may be over before the agent has reported it
	expect := r.start(keyword + " " + rest)
	r.WaitReady(r.Conn, r.tab)
	script.WaitHeld(r.T)
	r.WaitState(r.tab, agent.StateRunning)
	script.Release()
	expect("idle")
	r.WaitText(r.tab, answer)
}

// expectRefusal also checks that none of the prompt reached the agent.
func (r *rig) expectRefusal(why string) {
	r.T.Helper()
	r.Sent(r.tab)
	r.start("intruder")("blocked: " + why)
	if sent := r.Sent(r.tab); strings.Contains(sent, "intruder") || strings.Contains(sent, "\r") {
		r.T.Fatalf("a refused prompt sent %q", sent)
	}
}

func (r *rig) followsARunningTurn() {
	slow := r.model.On("slow-one", agents.Reply{Text: "Slow answer"})
	r.model.On("queued-one", agents.Reply{Text: "Queued answer"})
	slow.Hold()
	roosttest.Must(r.Conn, wire.TabPrompt, wire.TabPromptParams{TabID: r.tab, Text: "slow-one"})
	slow.WaitHeld(r.T)
	r.WaitState(r.tab, agent.StateRunning)
	queued := wire.TabPromptParams{TabID: r.tab, Text: "queued-one"}
	if r.Source == "opencode" { // its dialogs could take the Enter, so the prompt waits
		_, err := wire.TabPrompt.Call(r.Conn, wire.TabPromptParams{TabID: r.tab, Text: queued.Text, WaitMS: new(uint32(500))})
		roosttest.Equal(r.T, "the answer in the middle of a turn", wire.CodeOf(err), wire.NotReady)
		slow.Release()
	}
	roosttest.Must(r.Conn, wire.TabPrompt, queued)
	slow.Release()
	r.WaitText(r.tab, "Queued answer")
	r.WaitState(r.tab, agent.StateIdle)
}

func (r *rig) leavesDraftsAlone() {
	const draft, home, end, backspace = "Ω", "\x01", "\x05", "\x7f"
	r.Type(r.tab, "\x1b[200~"+draft+"\x1b[201~")
	r.WaitText(r.tab, draft)
	r.Type(r.tab, home) // where the cursor would be in an empty box
	r.expectRefusal("there is a draft")

	r.Type(r.tab, end)
	r.Type(r.tab, backspace)
	roosttest.Eventually(r.T, func() error {
		if screen := r.Screen(r.tab); strings.Contains(screen, draft) {
			return fmt.Errorf("the draft stays\n%s", screen)
		}
		return nil
	})
	r.completes("after-draft", "")
}

func (r *rig) neverAnswersADialog() {
	file := r.home.Path("approved")
	r.model.On("errand", agents.Reply{Command: "touch " + file, Text: "Ran it"})
	r.start("errand")("needs_input")
	r.WaitText(r.tab, r.Dialog)
	r.expectRefusal("the agent has a dialog open")

	// A state set by hand hides the dialog from the tab's state, but not from a prompt.
	roosttest.Must(r.Conn, wire.TabSetState, wire.TabSetStateParams{TabID: r.tab, State: agent.StateIdle})
	r.expectRefusal("the agent has a dialog open")
	if _, err := os.Stat(file); err == nil {
		r.T.Fatal("a prompt approved the command")
	}

	r.AnswerDialog(r.T, func() string { return r.Screen(r.tab) }, func() { r.Type(r.tab, "\r") })
	r.WaitText(r.tab, "Ran it")
}
