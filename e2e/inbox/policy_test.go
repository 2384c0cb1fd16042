package inbox_test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

func needsToken(cmd string) string {
	return cmd + " on this target needs the BOO_TOKEN of a Boo terminal"
}

func TestCommandsOnAgentsNeedAToken(t *testing.T) {
	d := newDesk(roosttest.NewHome(t))
	token, shell := d.token(), d.Active()
	tab := roosttest.Must(d.Conn, wire.PaneSplit, wire.PaneSplitParams{TabID: shell, Side: wire.Right, Argv: []string{"cat"}, Activate: new(false)}).Tab
	d.report(tab.ID, "needs-input", "May I?")
	requests := []string{
		`"agent_respond","response":"approve","tab_id":"` + tab.ID.String() + `"`,
		`"send_text","text":"x","pane_id":"` + tab.PaneID.String() + `"`,
		`"send_key","key":"enter","pane_id":"` + tab.PaneID.String() + `"`,
		`"close_pane","pane_id":"` + tab.PaneID.String() + `"`,
	}
	refuseAll := func(requests []string) {
		t.Helper()
		for _, request := range requests {
			cmd := strings.Split(request, `"`)[1]
			d.boo.Fails(needsToken(cmd), `{"cmd":%s}`, request)
			d.boo.Fails(needsToken(cmd), `{"cmd":%s,"token":%q}`, request, strings.Repeat("0", 64))
		}
	}
	refuseAll(append(requests, `"merge_task","task_id":"1"`, `"discard_task","task_id":"1"`))
	d.boo.OK(`{"cmd":"send_text","text":"to a plain tab"}`)

	d.boo.OK(`{"cmd":"agent_event","tab_id":"%s","event":"end"}`, tab.ID)
	refuseAll(requests[1:3]) // its program is still the same
	roosttest.Equal(t, "what reached the agent", d.Sent(tab.ID), "")

	session, _ := d.Daemons()
	if err := syscall.Kill(int(session), syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	d.Conn, d.boo = d.home.Dial(), d.home.Boo()
	d.report(tab.ID, "needs-input", "May I?")
	d.Conn, d.boo = d.home.Dial(), d.home.Boo()
	for _, request := range requests[:3] {
		d.boo.OK(`{"cmd":%s,"token":%q}`, request, token)
	}
	roosttest.Equal(t, "what a token from before the crash sent", d.Sent(tab.ID), "\rx\r")
	d.boo.OK(`{"cmd":%s,"token":%q}`, requests[3], token)
}

func TestTypingIntoARemoteSessionNeedsAToken(t *testing.T) {
	d := newDesk(roosttest.NewHome(t))
	// The real ssh, which waits for a greeting from a proxy that gives none.
	tab := d.Open(roosttest.Need(t, "ssh"), "-F", "/dev/null", "-vo", "ProxyCommand=sleep 600", "me@box.test")
	d.WaitText(tab, "OpenSSH")
	d.boo.OK(`{"cmd":"get_context"}`).Expect(t, `{"context":{"is_remote":true,"environment":"ssh: me@box.test"}}`)
	d.boo.Fails(needsToken("send_text"), `{"cmd":"send_text","text":"x"}`)
}

func TestATabMayNotAnswerItsOwnDialog(t *testing.T) {
	d := newDesk(roosttest.NewHome(t))
	tab := d.Open("sh", "-c", `read go
		roostctl respond --tab "$ROOST_TAB_ID" approve; roostctl tab send --tab "$ROOST_TAB_ID" --bytes '\r'
		echo "{\"cmd\":\"send_key\",\"key\":\"enter\",\"token\":\"$BOO_TOKEN\"}" | nc -U "$BOO_SOCK"; echo tried; cat`)
	d.report(tab, "needs-input", "May I?")
	d.Type(tab, "\r")
	d.WaitText(tab, "tried")
	roosttest.Equal(t, "refusals on\n"+d.Screen(tab), strings.Count(d.Screen(tab), "may not answer its own dialog"), 3)
	roosttest.Equal(t, "what reached the tab", d.Sent(tab), "\r")
}

func TestAgentsThatKeepPromptingEachOtherStopAndSaySo(t *testing.T) {
	d := newDesk(roosttest.NewHome(t))
	script := d.home.Write("relay", `#!/bin/sh
		read other; echo paired
		while read n; do
			echo "got $n."
			roostctl tab send --tab "$other" --bytes "$((n + 1))\n"
			roostctl respond --ask "$(roostctl --json inbox | jq -r '.asks[0].id')" allow 2>&1 | grep 'not an agent'
		done`)
	a, b := d.Open(script), d.Open(script)
	for tab, other := range map[wire.ID]wire.ID{a: b, b: a} {
		d.Type(tab, other.String()+"\n")
		d.WaitText(tab, "paired")
		d.report(tab, "working", "")
	}
	d.Type(a, "0\n")
	card := d.waitAsk("Possible loop")
	roosttest.Equal(t, "the card's tab and payload", []any{card.TabID, card.Body}, []any{b, "41\n"})
	d.WaitText(a, "may be a loop")
	d.WaitText(a, "a person must answer this, not an agent")
	if screen := d.Screen(b); strings.Contains(screen, "got 41.") {
		t.Fatalf("the held prompt arrived\n%s", screen)
	}

	d.report(b, "done", "") // the card must outlast the end of a turn
	d.answer(card, wire.ChoiceAllow)
	d.WaitText(b, "got 41.")
	next := d.waitAsk("Possible loop")
	roosttest.Equal(t, "the other's card", next.Body, "42\n")
	d.answer(next, wire.ChoiceDeny)
	roosttest.Equal(t, "asks", len(d.inbox().Asks), 0)
}

func TestAnAskLastsUntilItIsAnsweredOrItsConnectionCloses(t *testing.T) {
	d := newDesk(roosttest.NewHome(t))
	asker, events := d.home.Dial(), d.home.Subscribe()
	for i := range 2 {
		roosttest.Must(asker, wire.AskPost, wire.AskPostParams{Source: "release", Title: fmt.Sprint("Ship ", i), Choices: []string{"ship", "wait"}})
	}
	first := d.waitAsk("Ship 0")
	refused(d, wire.AskAnswer, wire.AskAnswerParams{ID: first.ID, Choice: "maybe"}, wire.InvalidParam)
	roosttest.Must(d.Conn, wire.AskAnswer, wire.AskAnswerParams{ID: first.ID, Choice: "ship", Note: "go"})
	refused(d, wire.AskAnswer, wire.AskAnswerParams{ID: first.ID, Choice: "wait"}, wire.Stale)
	roosttest.Equal(t, "resolutions", roosttest.Matching(wire.AskResolved, events.Since(d.Conn)), []wire.AskResolution{{ID: first.ID, Choice: "ship", Note: "go"}})
	asker.Close()
	d.boo.Await(`{"cmd":"agent_inbox"}`, `{"asks":[]}`)
}
