//go:build linux

package cost_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"roost/internal/agent"
	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
	"roost/internal/wire"
)

// oneRequest is the cost of each of the scripted model's replies.
const oneRequest float64 = 0.0006

const escapeKey = "\x1b[27u"

// spender is a tab for the real Claude Code, which may run any command.
type spender struct {
	*roosttest.Conn
	home  *roosttest.Home
	model *agents.Model
	id    wire.ID
}

func newSpender(t *testing.T) *spender {
	h, model := roosttest.NewHome(t), agents.NewModel(t)
	agents.Claude(h, model)
	h.Env = append(h.Env, "ROOST_AGENT_HOOKS_FORCE=1")
	h.Run("roostctl", "agent", "install", "claude")
	model.On("dawdle", agents.Reply{Command: "echo $$ >~/tool.pid; exec tail -f /dev/null", Text: "Dawdled"})
	model.On("greet", agents.Reply{Text: "Hello there"})
	c := h.Start()
	s := &spender{c, h, model, c.Open()}
	s.WaitTab(s.id, "a prompt", func(tab *wire.Tab) bool { return tab.Shell == agent.ShellAtPrompt })
	return s
}

func (s *spender) launch(arguments string) {
	s.Type(s.id, "claude --allowedTools=Bash "+arguments+"\r")
}

func (s *spender) budget(flags ...string) {
	s.T.Helper()
	s.home.Ctl(append([]string{"budget", "--tab", s.id.String()}, flags...)...)
}

func (s *spender) usage() wire.Usage {
	s.T.Helper()
	return roosttest.Must(s.Conn, wire.AgentUsage, wire.Conversation{TabID: s.id})
}

func (s *spender) waitReply(text string) {
	s.T.Helper()
	roosttest.Eventually(s.T, func() error {
		usage, err := wire.AgentUsage.Call(s, wire.Conversation{TabID: s.id})
		if err == nil && (usage.Prompts != 1 || usage.Reply != text || !usage.Replied) {
			return fmt.Errorf("have %+v on\n%s", usage, s.Screen(s.id))
		}
		return err
	})
}

func (s *spender) waitHeld() {
	s.T.Helper()
	s.WaitTab(s.id, "a hold", func(tab *wire.Tab) bool {
		return tab.State == agent.StateNeedsInput && tab.Ownership.Detail == agent.DetailOverBudget
	})
}

// tool waits for the command of "dawdle" to start.
func (s *spender) tool() (pid roosttest.Process) {
	s.T.Helper()
	roosttest.Eventually(s.T, func() error {
		text, _ := os.ReadFile(s.home.Path("tool.pid"))
		if _, err := fmt.Sscanln(string(text), &pid); err != nil {
			return fmt.Errorf("%w, on\n%s", err, s.Screen(s.id))
		}
		return nil
	})
	return pid
}

func (s *spender) waitEnded(pid roosttest.Process) {
	s.T.Helper()
	roosttest.Eventually(s.T, func() error {
		if pid.Running() {
			return fmt.Errorf("the agent's command still runs, on\n%s", s.Screen(s.id))
		}
		return nil
	})
}

func (s *spender) crash() {
	s.T.Helper()
	session, _ := s.Daemons()
	before := roosttest.Must(s.Conn, wire.SessionIdentify, wire.Empty{})
	roosttest.Equal(s.T, "killing the session", unix.Kill(int(session), unix.SIGKILL), nil)
	roosttest.Eventually(s.T, func() error {
		after, err := wire.SessionIdentify.Call(s, wire.Empty{})
		if err == nil && after.SessionID == before.SessionID {
			return errors.New("the old session still answers")
		}
		return err
	})
}

func (s *spender) typePrompt(text string) {
	s.T.Helper()
	s.Type(s.id, "\x15\x1b[200~"+text+" \x1b[201~")
	s.WaitText(s.id, text)
	s.Type(s.id, "\r")
}

func TestAnAgentOverItsBudgetIsStoppedAndWaitsForAPerson(t *testing.T) {
	s := newSpender(t)
	s.budget("--usd", fmt.Sprint(1.5*oneRequest))
	s.launch("greet")
	s.waitReply("Hello there")
	s.WaitState(s.id, agent.StateIdle)
	roosttest.Equal(t, "the budget", *s.usage().Budget, wire.BudgetState{Budget: wire.Budget{USD: 1.5 * oneRequest}})

	// Neither a crash nor a new conversation forgets what has been spent.
	s.crash()
	first, events := s.usage().SessionID, s.home.Subscribe()
	s.typePrompt("/clear")
	s.WaitTab(s.id, "a new conversation", func(tab *wire.Tab) bool { return tab.Ownership.SessionID != first })
	roosttest.Must(s.Conn, wire.TabPrompt, wire.TabPromptParams{TabID: s.id, Text: "dawdle"})
	s.waitHeld()
	for _, answer := range []wire.RespondParams{{Response: wire.Deny, Text: "no"}, {Response: "maybe", Text: "no"}, {Option: 2, Text: "no"}} {
		answer.TabID = s.id
		_, err := wire.AgentRespond.Call(s, answer)
		roosttest.Equal(t, fmt.Sprintf("the refusal of %+v", answer), wire.CodeOf(err), wire.InvalidParam)
	}
	s.WaitText(s.id, "Interrupted")
	heard := events.Since(s.Conn)
	crossings, fired := roosttest.Matching(wire.BudgetCrossed, heard), roosttest.Matching(wire.NotificationFired, heard)
	if len(crossings) != 1 || len(fired) != 1 || !strings.HasPrefix(fired[0].Body, "Over budget: $0.0012 of $0.0009") {
		t.Fatalf("have the crossings %+v and the notifications %+v", crossings, fired)
	}

	s.crash()
	s.waitHeld()
	roosttest.Equal(t, "crossed", s.usage().Budget.Crossed, true)
	refused(s.Conn, wire.TabPrompt, wire.TabPromptParams{TabID: s.id, Text: "greet"}, "over its budget")

	// A script that types is no person.
	held := s.model.On("ponder", agents.Reply{Text: "Pondered"})
	held.Hold()
	s.Sent(s.id)
	s.typePrompt("ponder")
	var sent string
	roosttest.Eventually(t, func() error {
		sent += s.Sent(s.id)
		return roosttest.Contains(sent, escapeKey)
	})
	s.waitHeld()
	held.Release()

	window := s.home.Host(roosttest.HostOptions{Cols: 120, Rows: 40})
	window.WaitText("Interrupted")
	roosttest.Eventually(t, func() error { // once the agent has stopped, the prompt is back in its box
		window.Type("\r")
		return roosttest.Contains(s.Screen(s.id), "Pondered")
	})
	s.WaitState(s.id, agent.StateIdle)
	roosttest.Must(s.Conn, wire.TabPrompt, wire.TabPromptParams{TabID: s.id, Text: "greet"})
	s.waitHeld()
	s.budget("--clear")
	s.WaitState(s.id, agent.StateIdle)
	roosttest.Equal(t, "the cleared budget", s.usage().Budget, nil)
}

func TestABudgetStopsASubagentInTheBackground(t *testing.T) {
	s := newSpender(t)
	s.model.On("delegate", agents.Reply{Subagent: "dawdle", Text: "It is at work"})
	s.launch("delegate")
	tool := s.tool()
	s.waitReply("It is at work")
	s.budget("--tokens", "250") // the main thread has used 220
	s.waitHeld()
	s.waitEnded(tool)
	usage := s.usage()
	roosttest.Equal(t, "the subagent's tokens", usage.SubagentTokens, wire.Tokens{Input: 100, Output: 10})
	s.waitHeld()
}

func TestABudgetThatCannotBeKeptSaysSo(t *testing.T) {
	s := newSpender(t)
	events := s.home.Subscribe()
	refused(s.Conn, wire.AgentSetBudget, wire.BudgetParams{TabID: s.id, Budget: wire.Budget{USD: -1}}, "negative")
	s.budget("--usd", "100")
	s.launch("--model claude-novel-9 dawdle")
	s.waitHeld()
	s.WaitText(s.id, "Interrupted")
	if crossings := roosttest.Matching(wire.BudgetCrossed, events.Since(s.Conn)); len(crossings) != 1 || !strings.Contains(crossings[0].Message, "claude-novel-9 has no price") {
		t.Fatalf("have the crossings %+v", crossings)
	}
	roosttest.Equal(t, "the cost", s.usage().Cost, nil)
}

func TestClaudeCodeWithoutHooksHasATimelineAndNoBudget(t *testing.T) {
	s := newSpender(t)
	s.launch(`--settings '{"disableAllHooks":true}' greet`)
	s.waitReply("Hello there")
	s.WaitState(s.id, agent.StateIdle)
	roosttest.Equal(t, "the cost", *roosttest.Must(s.Conn, wire.AgentTimeline, wire.TimelineParams{Conversation: wire.Conversation{TabID: s.id}}).Cost, oneRequest)
	refused(s.Conn, wire.AgentSetBudget, wire.BudgetParams{TabID: s.id, Budget: wire.Budget{USD: 1}}, "without Roost's hooks")
}

func TestTheCostIsExactOnceTheAgentHasLeft(t *testing.T) {
	s := newSpender(t)
	// It keeps its files where only its hooks can say.
	s.Type(s.id, "cp -r ~/.claude ~/elsewhere; cp ~/.claude.json ~/elsewhere; export CLAUDE_CONFIG_DIR=~/elsewhere\r")
	s.launch("greet")
	s.waitReply("Hello there")
	s.WaitState(s.id, agent.StateIdle)
	roosttest.Equal(t, "exact while it runs", s.usage().CostExact, false)
	s.typePrompt("/exit")
	s.WaitTab(s.id, "no agent", func(tab *wire.Tab) bool { return !tab.HookActive && tab.Shell == agent.ShellAtPrompt })
	if usage := s.usage(); !usage.CostExact || *usage.Cost < oneRequest {
		t.Fatalf("have %+v", usage)
	}
}

func TestAnAgentCannotLiftItsOwnBudget(t *testing.T) {
	s := newSpender(t)
	s.model.On("splurge", agents.Reply{Command: "roostctl budget --clear 2>~/refusal", Text: "Tried"})
	s.budget("--usd", "5")
	s.launch("splurge")
	s.waitReply("Tried")
	refusal, _ := os.ReadFile(s.home.Path("refusal"))
	roosttest.Equal(t, "the refusal", string(refusal), "roostctl: forbidden: only a person can change this budget\n")
	roosttest.Equal(t, "the budget", s.usage().Budget.USD, 5)
}

func TestABudgetOutlivesARestartAndFollowsAFileThatIsYetToBe(t *testing.T) {
	h := roosttest.NewHome(t)
	s := &spender{Conn: h.StartQuiet(), home: h}
	s.id = s.Active()
	s.budget("--tokens", "1500")
	h.Ctl("session", "stop")
	s.Conn = h.Start()
	const transcript = "far/away/s.jsonl"
	roosttest.Must(s.Conn, wire.TabAgentReport, wire.TabAgentReportParams{TabID: s.id, Report: agent.Report{
		Source: agent.SourceClaude, SessionID: "s", Action: agent.Claim, Lifecycle: agent.Working, Transcript: h.Path(transcript),
	}})
	h.Ctl("session", "upgrade")
	h.Write(transcript, reply("main", "claude-opus-5-6", "")+"\n")
	roosttest.Equal(t, "crossed by the main thread", s.usage().Budget.Crossed, false)
	h.Write("far/away/s/subagents/agent-1.jsonl", reply("sub", "claude-opus-5-6", "")+"\n")
	s.waitHeld()
}
