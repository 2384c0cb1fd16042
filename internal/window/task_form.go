package window

import (
	"image"
	"math"
	"strconv"
	"strings"

	"roost/internal/known"
	"roost/internal/vt"
	"roost/internal/wire"
)

var taskAgents = known.Launchable()

// The parts of a taskForm, from the top.
const (
	partPrompt = iota
	partName
	partAgent
	partBudget
	partCount
)

// taskForm asks for a new task. The window keeps it until the task has started,
// so that neither a refusal nor a stray click loses a prompt.
type taskForm struct {
	inert
	fields   [partCount]field
	agent    int
	part     int
	problem  string
	starting bool
}

func (w *Window) newTask() {
	w.taskForm.fields[partPrompt].long = true
	w.setOverlay(&w.taskForm)
}

func (f *taskForm) text(part int) string { return strings.TrimSpace(f.fields[part].String()) }

func (f *taskForm) start(w *Window) {
	params := wire.TaskNewParams{Name: f.text(partName), AgentLaunch: wire.AgentLaunch{Agent: taskAgents[f.agent], Prompt: f.text(partPrompt), Activate: new(false)}}
	budget := strings.TrimPrefix(f.text(partBudget), "$")
	params.BudgetUSD, _ = strconv.ParseFloat(budget, 64)
	switch {
	case f.starting:
	case params.Name == "" && params.Prompt == "":
		f.problem, f.part = "A task needs a name or a prompt.", partPrompt
	case budget != "" && !(params.BudgetUSD > 0 && params.BudgetUSD <= math.MaxFloat64):
		f.problem, f.part = "A budget is a number of dollars, such as 2.50.", partBudget
	default:
		f.starting, f.problem = true, ""
		w.background(func() {
			task, err := request(w, wire.TaskNew, params)
			f.finish(w, task, err)
		})
	}
}

// finish goes to the task only if the person is still waiting for it.
func (f *taskForm) finish(w *Window, task wire.Task, err error) {
	showing := w.overlay == f
	f.starting, w.stale = false, true
	if err != nil {
		f.problem = explain(err)
		if !showing {
			w.warn(noticeSession, "The task did not start: "+f.problem)
		}
		return
	}
	*f = taskForm{agent: f.agent}
	if showing {
		w.closeAnd(func() { w.focusTab(task.TabID) })
	}
	if !showing || len(task.Warnings) > 0 {
		w.sayDone("Started "+task.Name, task.Warnings...)
	}
}

func (f *taskForm) key(w *Window, k vt.Key) {
	name := chordOf(k).String()
	step := map[string]int{"Tab": 1, "↓": 1, "Shift+Tab": -1, "↑": -1}[name]
	f.problem = ""
	switch {
	case cancels(k):
		w.setOverlay(nil)
	case f.starting:
	case step != 0:
		f.part = (f.part + partCount + step) % partCount
	case accepts(k) && !breaksLine(k):
		f.start(w)
	case f.part != partAgent:
		f.fields[f.part].key(k)
	case name == "←" || name == "→" || name == "Space":
		f.agent = (f.agent + len(taskAgents) + direction(name != "←")) % len(taskAgents)
	}
}

func (f *taskForm) paste(_ *Window, text string) {
	if !f.starting {
		f.fields[f.part].insert(text)
	}
}

func (f *taskForm) draw(w *Window) {
	const width, labelCols, promptRows, statusRows = 76, 9, 6, 3
	w.dismissOutside()
	inside := w.box(w.centered(width, promptRows+statusRows+8), "New agent task")
	x, y, end := inside.Min.X, inside.Min.Y, inside.Max.X
	labels := [partCount]string{"Prompt", "Name", "Agent", "Budget"}
	hints := [partCount]string{"The agent's first message. Shift+Enter adds a line", "Taken from the prompt, if you leave it empty", "", "In dollars, or empty for none"}
	var caret *image.Point
	for part, label := range labels {
		area, style, bg := strip(x+labelCols, y, end), w.mutedOnPanel(), w.theme.Panel
		if part == f.part {
			style, bg = vt.NewStyle(w.theme.Accent, w.theme.Panel, vt.Bold), w.theme.Raised
		}
		if part == partPrompt {
			area.Max.Y = y + max(1, inside.Dy()-statusRows-6)
		}
		w.print(x, y, end, label, style)
		w.fill(area, bg)
		w.onClick(image.Rect(x, y, end, area.Max.Y), func() { f.part = part })
		switch text := &f.fields[part]; part {
		case partAgent:
			f.drawAgents(w, area, bg)
		case partPrompt:
			text.drawWrapped(w, area, bg)
		default:
			text.draw(w, area, bg)
		}
		if len(f.fields[part].text) == 0 {
			w.print(area.Min.X, y, end, hints[part], vt.NewStyle(w.theme.Muted, bg, 0))
		}
		if part == f.part && part != partAgent {
			caret = w.caret
		}
		y = area.Max.Y
	}
	w.caret = caret

	status, style := "", w.mutedOnPanel()
	if tab := w.tabs[w.selected]; tab != nil {
		status = "It gets a branch and a worktree of the repository at " + w.pathOn(tab.ID, tab.Cwd) + "."
	}
	if f.starting {
		status = "Starting…"
	} else if f.problem != "" {
		status, style = "! "+f.problem, style.WithFg(w.theme.Waiting)
	}
	lines := wrap(status, inside.Dx())
	for i, line := range lines[:min(len(lines), statusRows)] {
		w.print(x, y+1+i, end, line, style)
	}
	y = inside.Max.Y - 1
	x = w.button(x, y, end, "Enter", "Start", func() { f.start(w) })
	x = w.button(x, y, end, "Esc", "Later", func() { w.setOverlay(nil) })
	w.print(x, y, end, "Tab goes to the next field.", w.mutedOnPanel())
}

func (f *taskForm) drawAgents(w *Window, area image.Rectangle, bg vt.Color) {
	x, y := area.Min.X, area.Min.Y
	for i, name := range taskAgents {
		start, text, style := x, "○ "+name, vt.NewStyle(w.theme.Muted, bg, 0)
		if i == f.agent {
			text, style = "● "+name, vt.NewStyle(0, bg, 0)
		}
		x = w.print(x, y, area.Max.X, text+"   ", style)
		w.onClick(strip(start, y, x), func() { f.agent, f.part = i, partAgent })
	}
}
