package live

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"time"

	"roost/internal/price"
	"roost/internal/tui"
	"roost/internal/workflow"
	"roost/internal/workflow/format"
	"roost/internal/workflow/runs"
)

var colours = regexp.MustCompile("\x1b\\[[0-9;:]*m")

// uncoloured drops a command's colours. Any other escape sequence is shown for what it is.
func uncoloured(text string) string {
	return strings.TrimRight(colours.ReplaceAllString(text, ""), "\r\n")
}

// Plain makes text of several lines safe for a terminal.
func Plain(text string) string {
	lines := strings.Split(strings.ReplaceAll(uncoloured(text), "\r\n", "\n"), "\n")
	for i, line := range lines {
		lines[i] = tui.Plain(line)
	}
	return strings.Join(lines, "\n")
}

// Elapsed is the time from a start to an end, or to now if there is none yet.
func Elapsed(start, end time.Time) string {
	if end.IsZero() {
		return time.Since(start).Truncate(time.Second).String()
	} else if took := end.Sub(start); took < time.Second {
		return fmt.Sprintf("%dms", took.Milliseconds())
	} else if took < time.Minute {
		return fmt.Sprintf("%.1fs", took.Seconds())
	}
	return end.Sub(start).Round(time.Second).String()
}

// Dollars never passes an unknown price off as none.
func Dollars(cost runs.Cost) string {
	if cost.Unpriced {
		return price.Dollars(cost.TotalUSD) + " + unpriced"
	}
	return price.Dollars(cost.TotalUSD)
}

// spent is the running cost, against the cap if there is one.
func spent(run runs.Run) string {
	dollars, tokens := Dollars(run.Cost), price.Tokens(run.Tokens())
	if run.Cap.USD > 0 {
		dollars += " of " + price.Dollars(run.Cap.USD)
	}
	if run.Cap.Tokens > 0 {
		tokens += " of " + price.Tokens(run.Cap.Tokens)
	}
	return fmt.Sprintf("%s · %s tokens · %s", dollars, tokens, Elapsed(run.StartedAt, run.EndedAt))
}

// mark tells the statuses apart by shape as well as by colour.
func mark(status runs.Status) (tui.Style, string) {
	switch status {
	case runs.Completed:
		return tui.Good, "✓"
	case runs.Failed:
		return tui.Bad, "✗"
	case runs.Paused:
		return tui.Warning, "?"
	case runs.Running:
		return tui.Accent, "●"
	case runs.Cancelled:
		return tui.Faint, "■"
	}
	return tui.Faint, "○"
}

// notes is what follows a node's name.
func (n *node) notes() string {
	notes := []string{n.Type}
	add := func(when bool, note string, args ...any) {
		if when {
			notes = append(notes, fmt.Sprintf(note, args...))
		}
	}
	add(n.Visit > 1, "visit %d", n.Visit)
	add(n.Attempt > 1, "attempt %d", n.Attempt)
	add(n.Parts > 0, "%d/%d", n.completed, n.Parts)
	add(n.TabID != "", "tab %s", n.TabID)
	add(n.Worker != "", "on %s", n.Worker)
	add(n.WaitsFor != "", "waits for %s", n.WaitsFor)
	add(n.Transition != "" && n.Transition != format.Done, "→ %s", n.Transition)
	return strings.Join(notes, " · ")
}

func (n *node) figures() string {
	if n.Cost.Tokens() == 0 {
		return Elapsed(n.StartedAt, n.EndedAt)
	}
	return fmt.Sprintf("%s %7s", Dollars(n.Cost), Elapsed(n.StartedAt, n.EndedAt))
}

// readable writes a JSON string as its text, and anything else indented.
func readable(value json.RawMessage) string {
	var text string
	var indented bytes.Buffer
	if json.Unmarshal(value, &text) == nil || json.Indent(&indented, value, "", "  ") != nil {
		return text
	}
	return indented.String()
}

// Print writes a run as it stands, to stay in the scrollback.
func Print(run runs.Run, nodes []runs.Node) {
	t := tree{}
	t.apply(workflow.Update{Nodes: nodes})
	t.print(run)
}

func (t tree) print(run runs.Run) {
	const shown = 40
	rows := t.get(0).rows(nil)
	if len(rows) > shown {
		fmt.Printf("… %d earlier nodes\n", len(rows)-shown)
	}
	for _, n := range rows[max(0, len(rows)-shown):] {
		_, symbol := mark(n.Status)
		fmt.Println(tui.Plain(fmt.Sprintf("%*s%s %s  %s · %s", 2*n.depth-2, "", symbol, n.Name, n.notes(), strings.Join(strings.Fields(n.figures()), " "))))
	}
	fmt.Printf("\n%s %s · %s · %s\n", tui.Plain(run.Workflow), run.Status, spent(run), run.ID)
	for _, text := range []string{cmp.Or(run.Error, strings.ReplaceAll(string(run.StopReason), "_", " ")), readable(run.Output)} {
		if text = Plain(text); text != "" {
			fmt.Printf("\n%s\n", text)
		}
	}
	for _, pause := range run.Pauses {
		fmt.Printf("\n%s waits for one of: %s\n", tui.Plain(pause.Node), tui.Plain(strings.Join(pause.Transitions, ", ")))
	}
	if !run.Status.Ended() {
		fmt.Printf("\nGo back to it with: roscoe resume %s\n", run.ID)
	}
}
