package agent

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// Action is what a report does to the tab's ownership.
type Action string

const (
	Claim    Action = "claim"
	Preserve Action = "preserve"
	Release  Action = "release"
)

// Attention is what a report does to the tab's notification.
type Attention string

const (
	AttentionPreserve Attention = "preserve"
	AttentionSet      Attention = "set"
	AttentionClear    Attention = "clear"
)

// Severity grades a notification. No policy depends on it.
type Severity string

const (
	SeverityInfo  Severity = "info"
	SeverityWarn  Severity = "warn"
	SeverityError Severity = "error"
)

// Report is what a hook or a script says about an agent.
type Report struct {
	Source      string            `json:"source"`
	SessionID   string            `json:"session_id,omitempty"`
	Action      Action            `json:"ownership_action"`
	Lifecycle   Lifecycle         `json:"lifecycle,omitempty"`
	LifecycleIf []Lifecycle       `json:"lifecycle_if,omitzero"`
	Attention   Attention         `json:"attention,omitempty"`
	Severity    Severity          `json:"severity,omitempty"`
	Title       string            `json:"title,omitempty"`
	Body        string            `json:"body,omitempty"`
	Detail      string            `json:"detail,omitempty"`
	Metadata    map[string]string `json:"metadata,omitempty"`
	// Transcript is the path of the conversation's, from Claude Code.
	Transcript string `json:"transcript_path,omitempty"`
	// Reply is what the agent said at the end of its turn, for the inbox.
	Reply string `json:"reply,omitempty"`
}

// Reasons for which a report is dropped.
const (
	NotOwner    = "not_owner"
	NestedClaim = "nested_claim"
)

// Dropped counts the reports that a tab refused.
type Dropped struct {
	Count int  `json:"count"`
	Last  Drop `json:"last"`
}

// Drop describes one refused report.
type Drop struct {
	Source    string `json:"source"`
	SessionID string `json:"session_id"`
	Action    Action `json:"ownership_action"`
	Reason    string `json:"reason"`
	At        int64  `json:"at"`
}

// Outcome is what the caller must do about a report.
type Outcome struct {
	Accepted    bool
	Attention   Attention // set, clear, or empty to leave it alone
	Title, Body string
}

// Validate names the first value that a report may not have.
func (p *Report) Validate() error {
	if p.Source == "" {
		return errors.New("source must not be empty")
	}
	if p.Attention == AttentionSet && (p.Title == "" || p.Body == "") {
		return errors.New("attention set needs a title and a body")
	}
	errs := []error{
		OneOf("ownership_action", p.Action, Claim, Preserve, Release),
		OneOf("lifecycle", cmp.Or(p.Lifecycle, Inactive), Lifecycles...),
		OneOf("attention", cmp.Or(p.Attention, AttentionPreserve), AttentionPreserve, AttentionSet, AttentionClear),
		OneOf("severity", cmp.Or(p.Severity, SeverityInfo), SeverityInfo, SeverityWarn, SeverityError),
	}
	for _, l := range p.LifecycleIf {
		errs = append(errs, OneOf("lifecycle_if", l, Lifecycles...))
	}
	return cmp.Or(errs...)
}

// OneOf returns an error that lists the allowed values, unless value is one.
func OneOf[T ~string](name string, value T, allowed ...T) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("%s is %q; expected one of %v", name, value, allowed)
}

// Apply folds a valid report into the record.
func (r *Record) Apply(p Report, now int64) Outcome {
	if r.Program != nil && r.Program.Source == p.Source {
		return r.applyUnderProgram(p, now)
	}
	return r.apply(p, now)
}

func (r *Record) drop(p Report, reason string, now int64) Outcome {
	count := 1
	if r.Dropped != nil {
		count += r.Dropped.Count
	}
	r.Dropped = &Dropped{count, Drop{p.Source, p.SessionID, p.Action, reason, now}}
	return Outcome{}
}

func (r *Record) apply(p Report, now int64) Outcome {
	if reason := r.refusal(p); reason != "" {
		return r.drop(p, reason, now)
	}
	guardHolds := p.LifecycleIf == nil || slices.Contains(p.LifecycleIf, r.Lifecycle)
	if guardHolds && p.Lifecycle != "" {
		r.Lifecycle = p.Lifecycle
	}
	r.Typed = r.Typed && p.Action == Preserve
	if p.Action == Release {
		r.Owner, r.Lifecycle = nil, Inactive
	} else {
		owner := Owner{p.Source, p.SessionID, now, p.Detail, map[string]string{}}
		if p.Action == Preserve {
			owner.Detail = cmp.Or(p.Detail, r.Owner.Detail)
			maps.Copy(owner.Metadata, r.Owner.Metadata)
		}
		maps.Copy(owner.Metadata, p.Metadata)
		r.Owner = &owner
	}
	switch {
	case p.Attention == AttentionClear:
		return Outcome{Accepted: true, Attention: AttentionClear}
	case p.Attention == AttentionSet && guardHolds:
		return Outcome{true, AttentionSet, p.Title, p.Body}
	}
	return Outcome{Accepted: true}
}

func (r *Record) refusal(p Report) string {
	if p.Action != Claim {
		if !r.Owned() || r.Owner.Source != p.Source || r.Owner.SessionID != p.SessionID {
			return NotOwner
		}
		return ""
	}
	// An agent that another agent launches inherits its tab id.
	midTurn := r.Shell == ShellForeground && (r.Lifecycle == Working || r.Lifecycle == Waiting)
	if midTurn && r.Owned() && !r.Typed && r.Owner.Source != p.Source && !byHand(r.Owner.Source) && !byHand(p.Source) {
		return NestedClaim
	}
	return ""
}

func byHand(source string) bool { return source == SourceManual || source == SourceLegacy }

// SetState overrides the tab's state by hand. StateNone hands it back to the shell.
func (r *Record) SetState(state State, now int64) {
	manual := Report{Source: SourceManual, Action: Claim}
	switch state {
	case StateRunning:
		manual.Lifecycle = Working
	case StateNeedsInput:
		manual.Lifecycle = Waiting
	case StateIdle:
		manual.Lifecycle = Finished
	case StateNone:
		r.apply(manual, now)
		manual.Action = Release
	}
	r.apply(manual, now)
}
