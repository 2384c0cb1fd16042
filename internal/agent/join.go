package agent

// A Sign is something that the session has learnt about a tab's agent.
type Sign interface{ sign() }

type (
	// Hook is a report. From is the agent that ran the hook, if one in this tab
	// did. Refusal is why the report is not this tab's agent's, if it is not.
	Hook struct {
		Report
		From    Process
		Refusal string
	}
	// ProgramStatus is the body of an OSC 7501 sequence.
	ProgramStatus string
	// ShellMark is the body of an OSC 133 sequence. Typed says that there has just been input.
	ShellMark struct {
		Body  string
		Typed bool
	}
	// Sighting is an agent in the foreground. Claims is for one that will not announce itself.
	Sighting struct {
		Process
		Claims bool
	}
	// Appearance is what an agent's title or screen suggests, with Finished for any rest.
	Appearance struct {
		Lifecycle Lifecycle
		Name      string
	}
	// Relaunch is the process that is about to resume the tab's conversation.
	Relaunch Process
	// Exit is the end of a process.
	Exit struct {
		PID   int
		Typed bool
	}
)

func (Hook) sign()          {}
func (ProgramStatus) sign() {}
func (ShellMark) sign()     {}
func (Sighting) sign()      {}
func (Appearance) sign()    {}
func (Relaunch) sign()      {}
func (Exit) sign()          {}

// Join folds a sign from any source into the record. The process says who owns
// the tab. The lifecycle is OSC 7501's to decide, else the hooks', else the screen's.
func (r *Record) Join(sign Sign, now int64) (out Outcome) {
	held := r.unhold()
	switch s := sign.(type) {
	case Hook:
		out = r.hook(s, now)
	case ProgramStatus:
		out = r.Status(string(s), now)
	case ShellMark:
		r.shellMark(s)
	case Sighting:
		out = r.sighting(s, now)
	case Appearance:
		out = r.appearance(s, now)
	case Relaunch:
		r.relaunch(Process(s))
	case Exit:
		out = r.exit(s, now)
	}
	if r.Lifecycle != Working && r.Lifecycle != Waiting {
		r.Process.TurnHooked = false
	}
	r.noteConversation()
	return r.keepBudget(sign, out, held)
}

func (r *Record) hook(h Hook, now int64) Outcome {
	p, process := h.Report, &r.Process
	switch {
	case h.Refusal != "":
		return r.drop(p, h.Refusal, now)
	case h.From.PID == 0:
		return r.Apply(p, now)
	}
	r.adopt(h.From, now)
	process.Hooked, process.TurnHooked, process.Daemon = true, true, h.From.Daemon
	if p.Action == Release {
		return r.hookRelease(p, now)
	}
	// A resumed conversation has no start event, and opencode can switch to one.
	if p.Action == Claim || !process.Left && (process.SessionID == "" || p.Source == SourceOpenCode) {
		process.SessionID, process.Dir, process.Left = p.SessionID, h.From.Dir, false
	}
	if process.Left || p.SessionID != process.SessionID {
		return r.drop(p, NotOwner, now)
	}
	switch changes := p.Lifecycle != "" && p.LifecycleIf == nil && r.Program == nil; {
	case r.Owned() && byHand(r.Owner.Source) && !changes:
		return r.drop(p, NotOwner, now) // a state set by hand holds until the agent's next change
	case !r.ownedBy(p.Source):
		r.Lifecycle, p.Action = Inactive, Claim
	case p.Action == Claim && r.Lifecycle == Working:
		p.Lifecycle = "" // a conversation may start, or be compacted, in the middle of a turn
	default:
		r.editOwner(func(owner *Owner) { owner.SessionID = p.SessionID })
	}
	out := r.Apply(p, now)
	if r.Lifecycle == Inactive {
		r.editOwner(func(owner *Owner) { owner.Detail = DetailReady })
	}
	return out
}

// hookRelease ends a conversation, which is not yet the end of its agent.
func (r *Record) hookRelease(p Report, now int64) Outcome {
	if p.SessionID != r.Process.SessionID {
		return Outcome{Accepted: true} // Codex ends every conversation that it has had
	}
	r.Process.Left = true
	if r.Program != nil || !r.ownedBy(p.Source) {
		return Outcome{Accepted: true, Attention: p.Attention}
	}
	return r.release(p.Attention, now)
}

func (r *Record) appearance(a Appearance, now int64) Outcome {
	process := &r.Process
	if !r.NeedsWatching() || a.Lifecycle == process.Appeared {
		return Outcome{}
	}
	last := process.Appeared
	process.Appeared = a.Lifecycle
	p := Report{Source: process.Source, SessionID: process.SessionID, Action: Claim, Lifecycle: a.Lifecycle, Title: a.Name}
	p.Detail, p.Attention = string(a.Lifecycle), AttentionClear
	switch {
	case a.Lifecycle == Waiting:
		p.Attention, p.Body = AttentionSet, needsInput
	case a.Lifecycle == Finished && last == "":
		p.Lifecycle, p.Detail = Inactive, DetailReady
	case a.Lifecycle == Finished && last == Working:
		p.Attention, p.Body = AttentionSet, TurnComplete
	}
	return r.apply(p, now)
}

// NeedsWatching reports whether the screen is the only word on the tab's agent.
func (r *Record) NeedsWatching() bool {
	return r.Process.Named && !r.Process.Hooked && r.Program == nil
}

func (r *Record) ownedBy(source string) bool { return r.Owned() && r.Owner.Source == source }

func (r *Record) editOwner(edit func(*Owner)) {
	if r.Owner != nil {
		owner := *r.Owner
		edit(&owner)
		r.Owner = &owner
	}
}

func (r *Record) release(attention Attention, now int64) Outcome {
	return r.apply(Report{Source: r.Owner.Source, SessionID: r.Owner.SessionID, Action: Release, Attention: attention}, now)
}
