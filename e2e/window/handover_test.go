package window_test

import (
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/vt"
	"roost/internal/wire"
)

// addListener adds an agent that takes pastes, and prints nothing.
func (d *desk) addListener(name string) wire.ID {
	tab := must(d, wire.TabOpen, wire.TabOpenParams{Argv: []string{d.home.Path("quiet")}, Title: name, Activate: new(false)}).Tab.ID
	d.session.WaitText(tab, "ready")
	d.session.Feed(tab, "\x1b[?2004h")
	d.says(tab, name, "done", "")
	return tab
}

func pasted(lines ...string) string { return "\x1b[200~" + strings.Join(lines, "\r") + "\x1b[201~" }

func TestOutputAndSelectionsAreSentToAnAgent(t *testing.T) {
	d := openDesk(bashHome(t), roosttest.HostOptions{})
	d.Type("seq 7 8; false\r")
	d.WaitText("  8")
	d.Type(leader + "S")
	d.WaitText("! ")

	first := d.addListener("first")
	d.Type(leader + "S")
	d.waitSent(first, pasted("Output of `seq 7 8; false` (exit code 1) in ~:", "```", "7", "8", "```", ""))
	d.waitSelected(first)
	d.Paste("/tmp/a\\ file.png") // which is how a terminal drops a file
	d.waitSent(first, pasted("/tmp/a\\ file.png"))

	d.Type(leader + "1")
	d.clicks(2, d.find("false"))
	d.waitCopied("p", "false")
	d.choose(inTab(40, 5), "Send selection to first")
	d.waitSent(first, pasted("From my terminal in ~:", "```", "false", "```", ""))

	second := d.addListener("second")
	d.Type(leader + "1")
	d.waitSelected(d.tab)
	d.clickWith(vt.ButtonRight, 0, inTab(10, 5))
	d.click(d.find("Send output of “seq 7 8; false” to…"))
	d.waitRows("agent:"+first.String(), "agent:"+second.String())
	d.Type(down + "\r")
	d.waitSelected(second)
	d.until("the output", func() bool { return strings.Contains(d.session.Sent(second), "Output of") })
}

func TestAHostsAgentsAndAsksJoinTheLocalOnes(t *testing.T) {
	d := newDesk(t)
	local := d.addListener("near")
	// The other machine is a home of its own, reached by its socket.
	far := &desk{Host: d.Host, t: t, home: roosttest.NewHome(t)}
	far.home.Write("quiet", quietShell)
	far.session = far.home.Start()
	source, agent := far.addListener("source"), far.addListener("far")
	far.says(source, "source", "end", "")
	far.session.Feed(source, " some-words")
	answer := far.ask(wire.AskPostParams{Source: "deploy", Title: "Ship it?", Choices: []string{"yes", "no"}})
	must(d, wire.HostConnect, wire.HostRef{ID: must(d, wire.HostAdd, wire.HostAddParams{Label: "box", Target: far.home.Socket()}).Host.ID})

	d.WaitText("◆ 1 waiting  ✓ 2 finished")
	d.Type(leader + "i")
	d.WaitText("deploy · box")
	d.Type("n")
	if have := answer(); have.Choice != "no" {
		t.Errorf("the answer is %+v", have)
	}

	d.Type(escape + "\x1b2" + leader + "2")
	d.clicks(2, d.find("some-words"))
	d.waitCopied("p", "some-words")
	d.Type(leader + "S")
	far.waitSent(agent, pasted("From my terminal in ~:", "```", "some-words", "```", ""))
	d.waitSent(local, "")
}
