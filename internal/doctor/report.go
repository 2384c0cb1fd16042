// Package doctor examines Roost's set-up, and changes nothing.
package doctor

import (
	"fmt"
	"slices"
	"strings"

	"roost/internal/version"
)

// Page explains every check, under a heading that is its id.
const Page = "docs/doctor.md"

// LinkTo is the place in Page that explains a check.
func LinkTo(id string) string { return Page + "#" + strings.ReplaceAll(id, ".", "") }

// Status is a check's verdict.
type Status string

const (
	OK      Status = "ok"
	Warn    Status = "warn"
	Fail    Status = "fail"
	Skipped Status = "skipped"
)

// Kind tells an entry with a verdict from a plain fact.
type Kind string

const (
	Check       Kind = "check"
	Observation Kind = "observation"
)

// Report is everything that was found.
type Report struct {
	SchemaVersion int       `json:"schema_version"`
	Version       string    `json:"roostctl_version"`
	ExitCode      int       `json:"exit_code"`
	Sections      []Section `json:"sections"`
}

// Section has the entries about one subject, and the one that sums them up.
type Section struct {
	ID       string  `json:"id"`
	Title    string  `json:"title"`
	Scope    string  `json:"scope"`
	Status   Status  `json:"status"`
	Headline string  `json:"headline"`
	Entries  []Entry `json:"checks"`
}

// Entry is a check or an observation. Only one that needs attention has a link.
type Entry struct {
	ID     string  `json:"id"`
	Title  string  `json:"title"`
	Kind   Kind    `json:"kind"`
	Status *Status `json:"status"`
	Detail string  `json:"detail"`
	Link   *string `json:"docs_url"`
}

// Is reports whether the entry has this status.
func (e Entry) Is(status Status) bool { return e.Status != nil && *e.Status == status }

// finding is a status, or none for a fact, with its detail.
type finding struct {
	status Status
	detail string
}

func (s Status) because(format string, args ...any) finding {
	return finding{s, fmt.Sprintf(format, args...)}
}

func fact(format string, args ...any) finding { return Status("").because(format, args...) }

func (f finding) entry(kind Kind, id, title string) Entry {
	e := Entry{ID: id, Title: title, Kind: kind, Detail: f.detail}
	if f.status != "" {
		e.Status = &f.status
	}
	if f.status == Fail || f.status == Warn {
		e.Link = new(LinkTo(id))
	}
	return e
}

func check(id, title string, f finding) Entry   { return f.entry(Check, id, title) }
func observe(id, title string, f finding) Entry { return f.entry(Observation, id, title) }

// section is summed up by its first failure, else its first warning, else the check named lead.
func section(id, title, scope, lead string, entries ...Entry) Section {
	i := slices.IndexFunc(entries, func(e Entry) bool { return e.ID == lead })
	for _, status := range []Status{Warn, Fail} {
		if worse := slices.IndexFunc(entries, func(e Entry) bool { return e.Is(status) }); worse >= 0 {
			i = worse
		}
	}
	return Section{id, title, scope, *entries[i].Status, entries[i].Detail, entries}
}

// Issues lists the failures and the warnings.
func (r Report) Issues() (issues []Entry) {
	for _, s := range r.Sections {
		for _, e := range s.Entries {
			if e.Link != nil {
				issues = append(issues, e)
			}
		}
	}
	return issues
}

// Examine runs every check.
func Examine(subject Subject) Report {
	x := newExam(subject)
	r := Report{SchemaVersion: 2, Version: version.Number, Sections: []Section{
		x.environment(), x.ui(), x.shell(), x.selectedTab(), x.claude(), x.agents(),
	}}
	if slices.ContainsFunc(r.Sections, func(s Section) bool { return s.Status == Fail }) {
		r.ExitCode = 1
	}
	return r
}
