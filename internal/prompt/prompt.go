// Package prompt decides when text, and then Enter, may be typed into an agent.
// It has no I/O and no clock: the session shows it the tab again and again, and
// writes what it answers before anything else can happen to that tab.
package prompt

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"roost/internal/agent"
	"roost/internal/vt"
)

const (
	// echoTime is allowed for earlier keys to reach the screen.
	echoTime = 300 * time.Millisecond
	// launchTime is allowed for a new tab, or a command just typed, to turn out to be an agent.
	launchTime = time.Second
	// SlowLaunchTime is allowed when there is a sign that something is starting.
	SlowLaunchTime = 30 * time.Second
	// draftTime is how long text must lie in the box to be a draft, and not a prompt on its way out.
	draftTime = 2 * time.Second
	// enterDelay keeps the Enter from being taken for part of the paste.
	enterDelay = 150 * time.Millisecond
	// pasteTime is allowed for a paste to show in the box.
	pasteTime = 20 * time.Second
)

// style is how a known agent takes a prompt.
type style struct {
	box        boxFinder
	readDialog func(s screen, lines []string) Dialog
	// dialog is on the screen during a dialog, for an agent that does not report those by itself.
	dialog string
	// unguarded is for an agent whose dialogs take an Enter from the moment that
	// they open, before they can be seen. No moment of its turn is safe.
	unguarded bool
}

var styles = map[string]style{
	"claude":   {box: claudeBox, readDialog: claudeDialog},
	"codex":    {box: codexBox, readDialog: codexDialog},
	"opencode": {box: opencodeBox, readDialog: opencodeDialog, dialog: "Permission required", unguarded: true},
}

// Known reports whether the input box of the agent with this name can be read.
func Known(name string) bool { return styles[name].box != nil }

// Launch is what a tab is about to run. The zero value is nothing.
type Launch struct {
	// Agent is named by the running command, or is being resumed.
	Agent string
	// Shell has yet to show its first prompt, and may have an agent typed ahead.
	Shell bool
}

// Tab is a tab at one instant.
type Tab struct {
	Terminal *vt.Terminal
	Record   *agent.Record
	// Agent is the known agent that runs in the tab, or "".
	Agent  string
	Launch Launch
	// LastInput is when anything was last typed in the tab, or it opened.
	LastInput time.Time
	Now       time.Time
}

// Step is what to do about a prompt now. At most one of Write, Wait and Refusal is set.
type Step struct {
	Write []byte
	// Starts is set on the write that may start a turn, and Last on the last.
	Starts, Last bool
	// Wait says why nothing can be done yet, and Refusal why nothing will be.
	Wait, Refusal string
}

// Delivery is one prompt on its way into a tab.
type Delivery struct {
	Text string
	// Paste has the text pasted into a program that is no known agent, and not typed.
	Paste   bool
	started time.Time
	agent   string    // that the prompt is meant for, once one has been seen
	written time.Time // zero until it has been

	awaited    string // the agent that was last seen launching
	launchSeen time.Time
}

// NewDelivery starts on a prompt.
func NewDelivery(text string, now time.Time) *Delivery { return &Delivery{Text: text, started: now} }

// Written reports whether the text is in the tab.
func (d *Delivery) Written() bool { return !d.written.IsZero() }

// Next looks at the tab. The caller must carry out a write at once, and give it
// tab.Now as its time of input.
func (d *Delivery) Next(tab Tab) Step {
	if d.Written() {
		step := d.enter(tab)
		if step.Refusal != "" {
			step.Refusal += "; the text was written, but Enter was not pressed"
		}
		return step
	}
	step := d.write(tab)
	d.agent = tab.Agent
	if step.Write != nil {
		d.written = tab.Now
	}
	return step
}

const dialogOpen = "the agent has a dialog open, which a prompt could answer"

func (d *Delivery) write(tab Tab) Step {
	if tab.Record.Budget.Stands != "" {
		return Step{Refusal: "the agent is over its budget; raise that with roostctl budget, or type in its tab"}
	}
	if inDialog(tab) {
		return Step{Refusal: dialogOpen}
	}
	if tab.Agent == "" {
		return d.writeToUnknown(tab)
	}
	text, found := readBox(tab)
	switch quiet := tab.Now.Sub(tab.LastInput); {
	case !found:
		return Step{Wait: tab.Agent + " shows no input box"}
	case text != "" && quiet >= draftTime:
		return Step{Refusal: "there is a draft in the agent's input box"}
	case text != "" || quiet < echoTime:
		return Step{Wait: "somebody is typing in the tab"}
	case styles[tab.Agent].unguarded && tab.Record.Lifecycle == agent.Working:
		return Step{Wait: tab.Agent + " is in the middle of a turn"}
	}
	// The space keeps a last word such as @file from opening a menu that takes the Enter.
	return Step{Write: tab.Terminal.AppendPaste(nil, d.Text+" ")}
}

// writeToUnknown keeps an agent's prompt from a shell, which would run it as a command.
func (d *Delivery) writeToUnknown(tab Tab) Step {
	waited, atPrompt := tab.Now.Sub(d.started), tab.Record.Shell == agent.ShellAtPrompt
	if tab.Launch != (Launch{}) && waited < SlowLaunchTime {
		d.awaited, d.launchSeen = tab.Launch.Agent, tab.Now
	}
	justTyped := tab.Now.Sub(tab.LastInput) < launchTime && waited < launchTime
	switch {
	case d.agent != "":
		return Step{Refusal: d.agent + " has gone"}
	case !tab.Record.Driven() && (justTyped || tab.Now.Sub(d.launchSeen) < launchTime):
		return Step{Wait: cmp.Or(d.awaited, "the tab's program") + " is still starting"}
	case d.awaited != "" && !tab.Record.Driven() && (atPrompt || tab.Launch.Agent != ""):
		return Step{Refusal: d.awaited + " has not started"}
	case tab.Record.Resumable() && atPrompt:
		return Step{Refusal: "the tab's agent is not running; the op agent.resume starts it again"}
	case d.Paste:
		return Step{Write: tab.Terminal.AppendPaste([]byte{}, d.Text), Starts: true}
	}
	return Step{Write: append([]byte{}, d.Text...), Starts: true}
}

func (d *Delivery) enter(tab Tab) Step {
	since := tab.Now.Sub(d.written)
	switch {
	case inDialog(tab):
		return Step{Refusal: dialogOpen}
	case since < enterDelay:
		return Step{Wait: "the text has only just been written"}
	case d.agent == "":
		return Step{Write: []byte{'\r'}, Last: true}
	case tab.Agent != d.agent:
		return Step{Refusal: d.agent + " has gone"}
	case tab.LastInput.After(d.written):
		return Step{Refusal: "somebody has typed in the tab"}
	}
	switch text, found := readBox(tab); {
	case found && d.followsDraft(text):
		return Step{Refusal: "a draft has appeared in the agent's input box"}
	case found && text != "":
		return Step{Write: []byte{'\r'}, Starts: true, Last: true}
	case since > pasteTime:
		return Step{Refusal: "the prompt does not show in the agent's input box"}
	}
	return Step{Wait: "the prompt has yet to show"}
}

// foldedPaste is what the agents show in place of a long paste.
var foldedPaste = regexp.MustCompile(`\[Pasted[^\]]*\]$`)

// followsDraft catches the keys that a slow agent had not yet shown at the time of the paste.
func (d *Delivery) followsDraft(box string) bool {
	ours := squeeze(d.Text)
	if strings.HasSuffix(ours, box) { // a long prompt scrolls in its box
		return false
	}
	folded := foldedPaste.FindStringIndex(box)
	return strings.HasSuffix(box, ours) || folded != nil && folded[0] > 0
}

func readBox(tab Tab) (text string, found bool) {
	// Half a frame may be the start of a dialog.
	if !tab.Terminal.BracketedPaste() || tab.Terminal.OpenFrame() != 0 {
		return "", false
	}
	return styles[tab.Agent].box(readScreen(tab.Terminal))
}

// inDialog leaves out a state that was set by hand, which says nothing of the screen.
func inDialog(tab Tab) bool {
	r := tab.Record
	if r.Driven() && r.Lifecycle == agent.Waiting && r.Owner.Source != agent.SourceManual {
		return true
	}
	if r.Program != nil && (r.Program.Root == agent.Waiting || len(r.Program.Blocked) > 0) {
		return true
	}
	style := styles[tab.Agent]
	if style.dialog == "" {
		return false
	}
	s := readScreen(tab.Terminal)
	_, boxed := style.box(s)
	return !boxed && slices.ContainsFunc(s.rows, func(row *vt.Row) bool { return strings.Contains(row.String(), style.dialog) })
}
