// Package live shows a run in the terminal as it happens.
package live

import (
	"cmp"
	"context"
	"image"
	"os"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"roost/internal/tui"
	"roost/internal/web/api"
	"roost/internal/workflow"
	"roost/internal/workflow/runs"
)

// AtEnd says what the view does once the run has ended.
type AtEnd bool

const (
	LeaveAtEnd AtEnd = true
	StayAtEnd  AtEnd = false
)

// focus is what the keys go to.
type focus int

const (
	onTree focus = iota
	onChoices
	onNote
	onCancel
)

type view struct {
	ctx    context.Context
	client *api.Client
	atEnd  AtEnd
	screen tui.Screen
	err    error

	run   runs.Run
	nodes tree
	rows  []*node
	list  tui.List
	// picked is the node that the person has moved to. Without one, the cursor follows the run.
	picked *node
	// scroll is how far the text below the tree has been paged.
	scroll  int
	ticking bool

	focus focus
	// pressed says that the person has used a key, and so may be about to use another.
	pressed bool
	// asked is the pause on show, if its ID is not empty.
	asked  runs.Pause
	choice int // -1 for none yet
	note   *tui.Editor
	caret  image.Point
	notice string
}

type (
	lost   struct{ error }
	notice string
	tick   struct{}
)

// Show follows a run until it ends or the person leaves, and then prints where it stands.
func Show(ctx context.Context, client *api.Client, id string, atEnd AtEnd) (runs.Run, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	run, err := client.Run(ctx, id)
	if err != nil {
		return run, err
	}
	v := &view{ctx: ctx, client: client, atEnd: atEnd, run: run, nodes: tree{}}
	v.list.Rows = v.nodeRow
	err = tui.Run(v, func(send func(tea.Msg)) {
		for update, err := range client.Watch(ctx, id, 0) {
			if err != nil {
				send(lost{err})
				return
			}
			send(update)
		}
	})
	if err == nil && v.err == nil {
		v.nodes.print(v.run)
	}
	return v.run, cmp.Or(v.err, err)
}

func (v *view) Init() tea.Cmd { return v.screen.Init() }

func (v *view) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	cmd := v.screen.Follow(msg)
	switch msg := msg.(type) {
	case workflow.Update:
		v.take(msg)
		if msg.Run != nil && v.run.Status.Ended() && v.atEnd == LeaveAtEnd {
			return v, tea.Quit
		}
	case lost:
		v.err = msg.error
		return v, tea.Quit
	case notice:
		v.notice = string(msg)
	case tick:
		v.ticking = false
	case tea.PasteMsg:
		if v.focus == onNote {
			v.note.Insert(msg.Content)
		}
	case tea.KeyPressMsg:
		if key := msg.String(); v.focus == onNote && !slices.Contains([]string{"enter", "esc", "tab", "ctrl+c"}, key) {
			v.note.Key(msg)
		} else {
			cmd = v.press(key)
		}
	case tea.MouseWheelMsg, tea.MouseClickMsg:
		cmd = v.point(msg.(tea.MouseMsg).Mouse())
	}
	if v.run.Status == runs.Running && !v.ticking {
		v.ticking, cmd = true, tea.Batch(cmd, tea.Tick(time.Second, func(time.Time) tea.Msg { return tick{} }))
	}
	return v, cmd
}

func (v *view) take(update workflow.Update) {
	v.nodes.apply(update)
	if len(update.Nodes) > 0 {
		v.rows = v.nodes.get(0).rows(v.rows[:0])
	}
	if update.Run == nil {
		return
	}
	v.run = *update.Run
	if v.askedIndex() < 0 {
		v.ask(0)
		if v.pressed { // an Enter on its way was meant for something else
			v.choice = -1
		}
	}
}

func (v *view) askedIndex() int {
	return slices.IndexFunc(v.run.Pauses, func(p runs.Pause) bool { return p.ID == v.asked.ID })
}

// ask shows one of the run's questions, or none if it has none.
func (v *view) ask(i int) {
	next := onTree
	if len(v.run.Pauses) > 0 {
		v.asked, next = v.run.Pauses[i%len(v.run.Pauses)], onChoices
	} else if v.asked.ID == "" {
		return
	} else {
		v.asked = runs.Pause{}
	}
	v.choice, v.note, v.scroll, v.picked = 0, tui.NewEditor(""), 0, nil
	if v.focus != onCancel {
		v.focus = next
	}
}

// call does something through the server, off the drawing's path.
func (v *view) call(do func(id string) (runs.Run, error)) tea.Cmd {
	id := v.run.ID
	return func() tea.Msg {
		if _, err := do(id); err != nil {
			return notice(err.Error())
		}
		return nil
	}
}

func (v *view) answer() tea.Cmd {
	if v.choice < 0 {
		v.notice = "Pick a choice first, with an arrow or its number."
		return nil
	}
	answer := workflow.Answer{
		Node: v.asked.Node, Pause: v.asked.ID, Transition: v.asked.Transitions[v.choice], Note: v.note.String(), Env: os.Environ(),
	}
	return v.call(func(id string) (runs.Run, error) { return v.client.Resume(v.ctx, id, answer) })
}
