package agents_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"roost/internal/agent"
	"roost/internal/roosttest"
	"roost/internal/wire"
)

// tab is an errand in a tab, which a script drives with roostctl alone.
type tab struct {
	errand
	home *roosttest.Home
	id   wire.ID
}

// startAgents types each agent's command at the prompt of a tab of its own.
func startAgents(t *testing.T) []tab {
	h, errands := newErrands(t)
	session := h.Start()
	var tabs []tab
	for _, e := range errands {
		var opened wire.TabResult
		decode(t, h.Ctl("open", "--project", "agents", "--cwd", h.Dir), &opened)
		tab := tab{e, h, opened.Tab.ID}
		tab.wait("--text", "$")
		tab.send(e.Command + "\r")
		tabs = append(tabs, tab)
	}
	for _, tab := range tabs {
		tab.WaitReady(session, tab.id)
	}
	return tabs
}

func decode[T any](t testing.TB, output string, into *T) {
	t.Helper()
	if err := json.Unmarshal([]byte(output), into); err != nil {
		t.Fatalf("%v in %s", err, output)
	}
}

func (t tab) ctl(args ...string) string {
	t.home.T.Helper()
	return t.home.Ctl(append(args, "--tab", t.id.String())...)
}

func (t tab) send(bytes string) {
	t.home.T.Helper()
	t.ctl("tab", "send", "--raw", "--bytes", bytes)
}

func (t tab) wait(flag, value string) {
	t.home.T.Helper()
	defer func() {
		if t.home.T.Failed() {
			t.home.T.Logf("the tab of %s shows\n%s", t.Source, t.ctl("tab", "dump"))
		}
	}()
	t.ctl("wait", flag, value, "--timeout", fmt.Sprint(roosttest.Patience.Seconds()))
}

func (t tab) listed() *wire.Tab {
	t.home.T.Helper()
	var list wire.TabListResult
	decode(t.home.T, t.home.Ctl("--json", "tab", "list"), &list)
	return list.Tab(t.id)
}

// reach waits for a lifecycle's state, and checks that it is the agent's word
// and not just the shell running a command.
func (t tab) reach(lifecycle agent.Lifecycle) {
	t.home.T.Helper()
	t.wait("--state", string(lifecycle.State()))
	roosttest.Eventually(t.home.T, func() error {
		if have := t.listed(); have.Lifecycle != lifecycle {
			return fmt.Errorf("%s is %s, want %s\n%s", t.Source, have.Lifecycle, lifecycle, t.ctl("tab", "dump"))
		}
		return nil
	})
}

func (t tab) submit(text string) {
	t.home.T.Helper()
	t.send(pasted(text))
	t.wait("--text", text)
	t.send("\r")
}

func (t tab) answerDialog(key string) {
	t.home.T.Helper()
	t.AnswerDialog(t.home.T, func() string { return t.ctl("tab", "dump") }, func() { t.send(key) })
}

func TestAScriptFollowsBothAgentsThroughATurn(t *testing.T) {
	tabs := startAgents(t)
	for _, tab := range tabs {
		tab.Hold()
		tab.submit(tab.prompt)
		tab.reach(agent.Working)
	}
	tabs[0].Release()
	tabs[0].reach(agent.Waiting)
	tabs[1].reach(agent.Working) // each tab has a state of its own
	tabs[1].Release()
	tabs[1].reach(agent.Waiting)

	for _, tab := range tabs {
		tab.checkRan(t, false)
		if !tab.listed().HasNotification {
			t.Errorf("%s waits without a notification", tab.Source)
		}
		tab.Hold()
		tab.answerDialog("\r")
		tab.reach(agent.Working)
		tab.Release()
		tab.reach(agent.Finished)
		tab.wait("--text", tab.answer)
		tab.checkRan(t, true)
	}

	for _, tab := range tabs {
		tab.submit("/exit")
		tab.reach(agent.Inactive)
		if have := tab.listed(); have.Ownership != nil || have.Shell != agent.ShellAtPrompt {
			t.Errorf("%s has quit, and left %+v", tab.Source, *have)
		}
		tab.send("echo $((6*7))nd\r")
		tab.wait("--text", "42nd")
	}
}

func TestEscOnADialogLeavesTheTabIdle(t *testing.T) {
	for _, tab := range startAgents(t) {
		tab.submit(tab.prompt)
		tab.reach(agent.Waiting)
		tab.answerDialog("\x1b")
		tab.reach(agent.Finished)
		tab.checkRan(t, false)
	}
}
