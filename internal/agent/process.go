package agent

import "strings"

// Identity tells a process from a later one with its id.
type Identity struct {
	PID     int    `json:"pid"`
	Started uint64 `json:"started"`
}

// Process is the agent that was last seen in a tab, and has yet to exit.
type Process struct {
	Identity
	Group  int    `json:"group"`
	Source string `json:"source"`
	// Named is false for a program that is known only by its OSC 7501.
	Named bool `json:"named,omitempty"`
	// Command starts it as it was, less its prompt. It is nil if it cannot be resumed.
	Command []string `json:"command,omitempty"`
	Dir     string   `json:"dir,omitempty"`

	SessionID string `json:"session_id,omitempty"`
	// Daemon is the shared process that has its conversation, if one does.
	Daemon Identity `json:"daemon,omitzero"`
	// Left is set between the end of one conversation and the start of the next.
	Left bool `json:"left,omitempty"`
	// Hooked says that a hook of its has been heard, and TurnHooked that one has in this turn.
	Hooked     bool `json:"hooked,omitempty"`
	TurnHooked bool `json:"turn_hooked,omitempty"`
	// Appeared is what its screen last suggested.
	Appeared Lifecycle `json:"appeared,omitempty"`
	// Paused is where it stood when the shell took the terminal back.
	Paused Lifecycle `json:"paused,omitempty"`
}

func (r *Record) adopt(p Process, now int64) {
	if r.Process.Identity == p.Identity {
		return
	}
	if r.Process.Named {
		r.exit(Exit{PID: r.Process.PID}, now)
	}
	if r.Typed {
		r.release(AttentionClear, now)
	}
	r.Process = p
}

func (r *Record) sighting(s Sighting, now int64) Outcome {
	r.adopt(s.Process, now)
	process := &r.Process
	if process.Paused != "" && r.Lifecycle == Inactive && r.ownedBy(process.Source) {
		r.Lifecycle = process.Paused
	}
	process.Paused = ""
	if r.Conversation.Process == process.Identity {
		r.Conversation.Foreground = true
	}
	if !s.Claims || process.Hooked || r.Driven() || r.ownedBy(process.Source) {
		return Outcome{}
	}
	return r.apply(Report{Source: process.Source, Action: Claim, Lifecycle: Inactive}, now)
}

func (r *Record) shellMark(m ShellMark) {
	before := r.Lifecycle
	if !r.Mark(m.Body) || r.Shell != ShellAtPrompt {
		return
	}
	if r.Process.PID != 0 && before != Inactive {
		r.Process.Paused = before
	}
	fields := strings.Split(m.Body, ";")
	succeeded := len(fields) > 1 && fields[0] == "D" && fields[1] == "0"
	if r.Conversation.Foreground && succeeded && m.Typed {
		r.Conversation, r.Process.Command = Conversation{}, nil // the person has quit
	}
	r.Conversation.Foreground = false
}

func (r *Record) exit(e Exit, now int64) Outcome {
	process := r.Process
	if process.PID != e.PID {
		return Outcome{}
	}
	r.Process, r.Program = Process{}, nil
	// Without a shell's word on the exit code, only input tells a quit from a failed resume.
	c := &r.Conversation
	if c.Process == process.Identity && (c.Stage == Live || e.Typed && r.Shell == ShellUnknown) {
		c.Stage = Ended
	}
	switch {
	case !r.ownedBy(process.Source):
		return Outcome{}
	case r.Lifecycle == Waiting || process.Paused == Waiting:
		return r.release(AttentionClear, now) // nobody is asking any more
	}
	return r.release(AttentionPreserve, now)
}
