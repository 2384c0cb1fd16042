package window_test

import (
	"image"
	"regexp"
	"strings"
	"testing"

	"roost/internal/vt"
	"roost/internal/wire"
)

// says has an agent report on itself.
func (d *desk) says(tab wire.ID, name, event, message string) {
	d.t.Helper()
	must(d, wire.AgentEvent, wire.AgentEventParams{TabID: tab, Agent: name, Event: event, Message: message})
}

// addAgent is addProject, with an agent of the same name in the tab.
func (d *desk) addAgent(name, event, message string) wire.ID {
	d.t.Helper()
	tab := d.addProject(name)
	d.says(tab, name, event, message)
	return tab
}

var inboxRow = regexp.MustCompile(`(?m)^ *│([▎ ]\S \S+) .* \d+[sm] │`)

// waitInbox waits for the cursor, the mark and the name of each row.
func (d *desk) waitInbox(want ...string) {
	d.t.Helper()
	await(d, "the inbox's rows", func() (rows []string) {
		for _, match := range inboxRow.FindAllStringSubmatch(d.Screen(), -1) {
			rows = append(rows, strings.TrimSpace(match[1]))
		}
		return rows
	}, want)
}

// ask posts an ask, and returns a function that waits for its answer.
func (d *desk) ask(params wire.AskPostParams) func() wire.AskResolution {
	events := d.home.Dial()
	if _, err := wire.EventsSubscribe.Call(events, wire.SubscribeParams{}); err != nil {
		d.t.Fatal(err)
	}
	id, answers := must(d, wire.AskPost, params).ID, make(chan wire.AskResolution, 1)
	go func() {
		for push, err := events.Next(); err == nil; push, err = events.Next() {
			for _, event := range push.Events {
				if answer, ok := wire.AskResolved.Match(event); ok && answer.ID == id {
					answers <- answer
				}
			}
		}
	}()
	return func() wire.AskResolution {
		d.t.Helper()
		d.until("an answer to "+params.Title, func() bool { return len(answers) > 0 })
		return <-answers
	}
}

func TestTheInboxAnswersEachAgentWithOneKey(t *testing.T) {
	d := newDesk(t)
	busy := d.addAgent("busy", "working", "")
	second := d.addAgent("second", "needs-input", "Delete the cache?")
	done := d.addAgent("done", "done", "All tests pass")
	first := d.addAgent("first", "needs-input", "Apply the edits?")
	d.session.Feed(first, "\r\n+ a new line")
	d.Type(leader + "i")
	d.waitInbox("▎◆ first", "◆ second", "✓ done", "● busy")
	for _, text := range []string{"3 for you", "Apply the edits?", "Delete the cache?", "All tests pass", "+ a new line"} {
		d.WaitText(text)
	}
	d.session.Feed(first, "\r\n+ and one more")
	d.WaitText("+ and one more")

	d.Type("y")
	d.waitSent(first, "\r")
	d.Type("\t")
	d.waitInbox("● first", "▎◆ second", "✓ done", "● busy")
	d.Type("n")
	d.waitSent(second, "\x1b")
	d.WaitText("you denied")

	d.Type("jrship it\r")
	d.waitSent(done, "ship it\r")
	d.Type("jy")
	d.WaitText("There is no question here")
	d.Type("\r")
	d.waitSelected(busy)
	d.waitGone("Inbox")
	d.waitSent(busy, "")
}

func TestInboxRowsStayWhereTheyAre(t *testing.T) {
	d := newDesk(t)
	late, leaving := d.addAgent("late", "working", ""), d.addAgent("leaving", "working", "")
	d.addAgent("waiting", "needs-input", "May I?")
	d.Type(leader + "i")
	d.waitInbox("▎◆ waiting", "● leaving", "● late")
	d.Type(down + down)
	d.says(late, "late", "needs-input", "And I?")
	d.addAgent("new", "needs-input", "Me too?")
	must(d, wire.TabClose, wire.TabParams{TabID: leaving})
	d.waitInbox("◆ waiting", "· leaving", "▎◆ late", "◆ new")
	d.Type(escape + leader + "i")
	d.waitInbox("▎◆ new", "◆ late", "◆ waiting")
}

func TestAKeyNeverAnswersAQuestionThatWasNotSeen(t *testing.T) {
	d := newDesk(t)
	tab := d.addAgent("bot", "needs-input", "List the files?")
	d.Type(leader + "iy") // before the list has come
	d.WaitText("y Approve")
	d.Type(leader + "y") // which is copy mode
	d.WaitText("COPY")
	d.Type("q" + leader + "i")
	d.WaitText("y Approve")
	d.waitSent(tab, "")

	// The key is typed by the very thing that sees the new question, so no time passes.
	typed := false
	d.Observe(func(t *vt.Terminal) {
		if !typed && shows(t, "Delete everything?") {
			typed = true
			go d.Type("y")
		}
	})
	d.says(tab, "bot", "needs-input", "Delete everything?")
	d.WaitText("has only just come")
	d.WaitText("y Approve")
	d.waitSent(tab, "")
	d.Type("y")
	d.waitSent(tab, "\r")
}

func TestAReplyToAnOldStateIsRefusedAndKept(t *testing.T) {
	d := newDesk(t)
	tab := d.addAgent("bot", "done", "Shall I push?")
	d.Type(leader + "i")
	d.WaitText("r Reply")
	d.Type("ryes please")
	d.WaitText("yes please")
	d.says(tab, "bot", "error", "Shall I drop the table?")
	d.WaitText("drop the table")
	d.Type("\r")
	d.WaitText("Not sent: the question has changed")
	d.waitSent(tab, "")
	d.Type("r\r")
	d.waitSent(tab, "yes please\r")
}

func TestAnUnsentReplyOutlastsTheInboxAndAnApproval(t *testing.T) {
	d := newDesk(t)
	tab := d.addAgent("bot", "done", "Shall I push?")
	d.Type(leader + "i")
	d.WaitText("r Reply")
	d.Type("rafter lunch")
	d.WaitText("after lunch") // or it would count as gone before it had come
	d.Type(escape + "q")
	d.waitGone("after lunch")
	d.says(tab, "bot", "needs-input", "May I read it?")
	d.Type(leader + "i")
	d.WaitText("Reply, not sent yet: after lunch")
	d.WaitText("y Approve")
	d.Type("y")
	d.waitSent(tab, "\r")
	d.says(tab, "bot", "done", "I have read it.")
	d.WaitText("you approved · I have read it.")
	d.WaitText("Reply, not sent yet: after lunch")
	d.Type("r\r")
	d.waitSent(tab, "after lunch\r")
	d.waitGone("not sent yet")
}

func TestALongAskIsAllowedOnlyOnceItHasBeenRead(t *testing.T) {
	d := newDesk(t)
	answer := d.ask(wire.AskPostParams{
		Source: "deploy", Title: "Ship it?", Body: numbered("step %d\n", 20) + "rm -rf /\r\x1b[2Kls", Choices: []string{"approve", "reject"},
	})
	d.click(d.find("◆ 1 waiting"))
	d.WaitText("more lines")
	d.Type("1")
	d.WaitText("Not sent yet")
	d.WaitText(`rm -rf /\r\x1b[2Kls`)
	d.WaitText("y Approve")
	d.Type("rnot on Fridays\ry")
	if have := answer(); have.Choice != "approve" || have.Note != "not on Fridays" {
		t.Errorf("the answer is %+v", have)
	}
	d.WaitText("You chose approve")
	d.waitGone("waiting")
}

func TestTheInboxWorksByMouse(t *testing.T) {
	d := newDesk(t)
	working, waiting := d.addAgent("busy", "working", ""), d.addAgent("asking", "needs-input", "May I?")
	answer := d.ask(wire.AskPostParams{Source: "deploy", Title: "Where to?", Choices: []string{"staging", "production"}})
	d.click(d.find("1 working"))
	d.waitInbox("◆ deploy", "◆ asking", "▎● busy")
	d.mouse(vt.MousePress, vt.WheelUp, d.find("● busy"))
	d.click(d.find("n Deny"))
	d.waitSent(waiting, "\x1b")
	d.click(d.find("◆ deploy"))
	d.click(d.find("2  production"))
	if have := answer(); have.Choice != "production" {
		t.Errorf("the answer is %+v", have)
	}
	d.clicks(2, d.find("● busy").Add(image.Pt(3, 0)))
	d.waitSelected(working)
}
