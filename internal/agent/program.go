package agent

import (
	"cmp"
	"encoding/base64"
	"maps"
	"slices"
	"strings"
)

// The owner's detail while an agent awaits its first prompt, and once the
// shell's prompt has shown that a program which sent OSC 7501 has ended.
const (
	DetailReady = "ready"
	DetailGone  = "gone"
)

// The protocol's own limits on one report and on a terminal's records.
const (
	maxStatusBytes = 4096
	maxBlocked     = 256
)

// Program is what the program in a tab has said through OSC 7501.
type Program struct {
	Source string `json:"source"`
	// Root is the lifecycle of the main record.
	Root Lifecycle `json:"root"`
	// Blocked holds the ids of other records, such as subagents, that wait.
	Blocked map[string]bool `json:"blocked,omitempty"`
	// Nested is set while the last word came from an agent that this one launched.
	Nested bool `json:"nested,omitempty"`
	// Foretold is a change that a hook has told of first.
	Foretold Foretold `json:"foretold,omitzero"`
}

// Foretold keeps a hook's message for the notification that OSC 7501 will raise.
type Foretold struct {
	Lifecycle Lifecycle `json:"lifecycle"`
	Body      string    `json:"body"`
}

const (
	needsInput = "Needs your input"
	// maxForetoldBytes keeps a record small, whatever a report says.
	maxForetoldBytes = 4096
)

// Source is the program that the status names, if any.
func (s ProgramStatus) Source() string { return parseStatus(string(s)).app }

// applyUnderProgram applies a report from an agent whose own OSC 7501 is never
// stale, as its hooks can be. The two race, so only the status changes the
// lifecycle and raises the notification for it.
func (r *Record) applyUnderProgram(p Report, now int64) Outcome {
	told, program := p.Lifecycle, *r.Program
	if told == "" && p.Severity == SeverityWarn {
		told = Waiting // a subagent's dialog
	}
	if told != "" && p.LifecycleIf == nil {
		program.Foretold = (Foretold{})
		if told != program.lifecycle() && told != Working && p.Attention == AttentionSet && len(p.Body) <= maxForetoldBytes {
			program.Foretold = Foretold{told, p.Body}
		}
	}
	if told != "" && p.Attention == AttentionSet {
		p.Attention = AttentionPreserve
	}
	p.Lifecycle = ""
	if p.Action == Claim {
		p.Lifecycle = program.lifecycle()
	}
	out := r.apply(p, now)
	if out.Accepted {
		r.Program = &program
	}
	return out
}

type status struct{ state, app, id, kind, message string }

func parseStatus(body string) status {
	var s status
	for pair := range strings.SplitSeq(body, ":") {
		switch key, value, _ := strings.Cut(pair, "="); key {
		case "state":
			s.state = value
		case "app":
			s.app = value
		case "id":
			s.id = value
		case "kind":
			s.kind = value
		case "msg":
			if text, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(value, "=")); err == nil {
				s.message = strings.ToValidUTF8(string(text), "\uFFFD")
			}
		}
	}
	if s.app == "claude-code" {
		s.app = "claude" // the source that its hooks report under
	}
	return s
}

func (p *Program) lifecycle() Lifecycle {
	if len(p.Blocked) > 0 {
		return Waiting
	}
	return p.Root
}

func (p *Program) withNested(nested bool) *Program {
	return &Program{p.Source, p.Root, p.Blocked, nested, p.Foretold}
}

// after returns the program's records with one more report applied.
func (p *Program) after(s status) *Program {
	next := &Program{Source: cmp.Or(s.app, p.Source), Root: p.Root, Blocked: maps.Clone(p.Blocked), Foretold: p.Foretold}
	if s.id != "" {
		next.Source = p.Source
		switch {
		case s.state == "clear":
			maps.DeleteFunc(next.Blocked, func(id string, _ bool) bool {
				return id == s.id || strings.HasPrefix(id, s.id+"/")
			})
		case s.state != "blocked":
			delete(next.Blocked, s.id)
		case next.Blocked == nil:
			next.Blocked = map[string]bool{s.id: true}
		case len(next.Blocked) < maxBlocked:
			next.Blocked[s.id] = true
		}
		return next
	}
	switch s.state {
	case "working":
		next.Root = Working
	case "blocked":
		next.Root = Waiting
	case "done":
		next.Root = Finished
	case "error":
		next.Root = Failed
	case "idle":
		if p.Root != Inactive {
			next.Root = Finished
		}
	}
	return next
}

// Status applies the body of an OSC 7501 report.
func (r *Record) Status(body string, now int64) Outcome {
	s := parseStatus(body)
	known := slices.Contains([]string{"idle", "working", "blocked", "done", "error", "clear"}, s.state)
	if !known || len(body) > maxStatusBytes || (s.state == "clear" && r.Program == nil) {
		return Outcome{}
	}
	if s.state == "clear" && s.id == "" {
		source := r.Program.Source
		if r.Program.Nested {
			r.Program = r.Program.withNested(false) // a clear does not say whose it is
			return Outcome{}
		}
		r.Program = nil
		if !r.ownedBy(source) {
			return Outcome{}
		}
		return r.release(AttentionPreserve, now)
	}

	before := r.Program
	if before == nil || (s.id == "" && s.app != "" && s.app != before.Source) {
		before = &Program{Source: cmp.Or(s.app, r.agentSource(), "program"), Root: Inactive}
		if r.ownedBy(before.Source) {
			before.Root = r.Lifecycle // what its hooks have said is no news
		}
	}
	next := before.after(s)
	changed := next.lifecycle() != before.lifecycle()
	ours := r.ownedBy(next.Source)
	if !changed && !ours && before == r.Program {
		r.Program = next // a state set by hand holds until the agent's next change
		return Outcome{}
	}

	report := Report{Source: next.Source, Action: Claim, Lifecycle: next.lifecycle(), Detail: s.detail(next)}
	if ours {
		report.Action, report.SessionID = Preserve, r.Owner.SessionID
	} else if r.Process.Source == next.Source {
		report.SessionID = r.Process.SessionID
	}
	if changed {
		report.Title = DisplayName(next.Source)
		report.Attention, report.Body = s.attention(next.lifecycle())
		if next.Foretold.Lifecycle == next.lifecycle() {
			report.Attention, report.Body = AttentionSet, next.Foretold.Body
		}
		next.Foretold = Foretold{}
	}
	out := r.apply(report, now)
	if out.Accepted {
		r.Program = next
	} else if r.Program != nil {
		r.Program = r.Program.withNested(true)
	}
	return out
}

func (r *Record) agentSource() string {
	if r.Owned() && !byHand(r.Owner.Source) {
		return r.Owner.Source
	}
	return ""
}

// forgetProgram ends OSC 7501's precedence once the program is known to be gone.
func (r *Record) forgetProgram() {
	if r.Program != nil && r.ownedBy(r.Program.Source) {
		r.editOwner(func(owner *Owner) { owner.Detail = DetailGone })
	}
	r.Program = nil
}

// detail is the word that goes with the new state; empty keeps the old one.
func (s status) detail(p *Program) string {
	switch {
	case p.lifecycle() == Inactive:
		return DetailReady
	case s.state == "blocked":
		return cmp.Or(s.kind, s.state)
	case p.lifecycle() == Waiting:
		return ""
	}
	return string(p.Root)
}

// attention says whether a person should hear of the change to lifecycle.
func (s status) attention(lifecycle Lifecycle) (Attention, string) {
	switch {
	case lifecycle == Waiting:
		return AttentionSet, cmp.Or(s.message, needsInput)
	case lifecycle == Failed:
		return AttentionSet, cmp.Or(s.message, "Failed")
	case lifecycle == Finished && s.state == "done" && s.id == "":
		return AttentionSet, cmp.Or(s.message, TurnComplete)
	}
	return AttentionClear, "" // the person has answered, typed or interrupted
}
