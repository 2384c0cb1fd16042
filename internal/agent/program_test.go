package agent_test

import (
	"os"
	"strings"
	"testing"

	"roost/internal/agent"
)

// replay returns the lifecycle after each status, with "!" where it calls for
// the person, or "gone" where the tab has no owner.
func replay(r *agent.Record, statuses []string) string {
	var trail []string
	for _, body := range statuses {
		outcome, word := r.Status(body, 1), "gone"
		if r.Owned() {
			word = string(r.Lifecycle)
		}
		if outcome.Attention == agent.AttentionSet {
			word += "!"
		}
		trail = append(trail, word)
	}
	return strings.Join(trail, " ")
}

func TestRecordedAgentsGoThroughTheirLifecycles(t *testing.T) {
	for name, want := range map[string]string{
		"claude-api-error":           "inactive working failed! working failed! working failed!",
		"claude-clear":               "inactive working finished! working finished working finished! gone",
		"claude-interrupt-esc":       "inactive working finished",
		"claude-permission-approved": "inactive working working waiting! working finished!",
		"claude-permission-esc":      "inactive working waiting! finished",
		"claude-question":            "inactive working waiting! working finished!",
		"claude-session":             "inactive working finished! working waiting! working finished! working finished gone",
		"claude-sighup":              "inactive working gone",
		"claude-subagent":            "inactive working working working working working finished! gone",
		"codex-api-error":            "inactive working failed! finished working failed! finished working failed!",
		"codex-interrupt-esc":        "inactive working finished",
		"codex-session":              "inactive working finished! finished working waiting! working finished! finished working finished gone",
		"codex-subagent":             "inactive working finished! finished gone",
	} {
		recording, err := os.ReadFile("testdata/" + name + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		r := agent.NewRecord()
		r.Mark("C")
		same(t, name, replay(&r, strings.Fields(string(recording))), want)
	}
}

func TestStatus(t *testing.T) {
	const working = "state=working:app=codex "
	for name, c := range map[string]struct{ statuses, want string }{
		"a subagent's dialog waits":         {working + "state=blocked:id=a state=working state=working:id=a", "working waiting! waiting working"},
		"a subagent's end is no news":       {working + "state=done:id=a state=error:id=b", "working working working"},
		"clearing a record clears its own":  {working + "state=blocked:id=a/b state=blocked:id=ab state=clear:id=ab state=clear:id=a", "working waiting! waiting waiting working"},
		"a repeat is no news":               {working + "state=done state=done", "working finished! finished"},
		"a nested agent does not take over": {working + "state=idle:app=claude-code state=done:app=claude-code", "working working working"},
		"nor does it release the tab":       {working + "state=working:app=claude-code state=clear state=clear", "working working working gone"},
		"rubbish is ignored":                {"state=asleep app=codex state=clear state=working:msg=" + strings.Repeat("x", 4096), "gone gone gone gone"},
	} {
		r := agent.NewRecord()
		r.Mark("C")
		same(t, name, replay(&r, strings.Fields(c.statuses)), c.want)
	}
}

func TestStatusCarriesItsMessageAndKind(t *testing.T) {
	r := agent.NewRecord()
	outcome := r.Status("state=blocked:app=claude-code:kind=question:msg=V2hpY2g/", 1)
	same(t, "outcome", outcome, agent.Outcome{Accepted: true, Attention: agent.AttentionSet, Title: "Claude Code", Body: "Which?"})
	same(t, "detail", r.Owner.Detail, "question")
}

func TestHooksGiveIdentityButNotTheLifecycleOnceStatusIsSent(t *testing.T) {
	r := agent.NewRecord()
	r.Status("state=working:app=claude-code", 1)
	r.Apply(agent.Report{Source: "claude", SessionID: "s", Action: agent.Claim, Lifecycle: agent.Finished}, 2)
	same(t, "after a hook", r.Lifecycle, agent.Working)
	r.Status("state=done:app=claude-code", 3)
	same(t, "session", r.Owner.SessionID, "s")
	r.Mark("A")
	r.Apply(agent.Report{Source: "claude", SessionID: "s", Action: agent.Preserve, Lifecycle: agent.Waiting}, 4)
	same(t, "after a prompt", r.Lifecycle, agent.Waiting)
}

func TestManualStateHoldsUntilTheAgentsNextChange(t *testing.T) {
	r := agent.NewRecord()
	r.Status("state=working:app=codex", 1)
	r.SetState(agent.StateNeedsInput, 2)
	same(t, "trail", replay(&r, []string{"state=working:app=codex", "state=done:app=codex"}), "waiting finished!")
}
