package agent

// Stage is how a conversation stands with its process.
type Stage string

const (
	// Live has its agent running.
	Live Stage = "live"
	// Ended has just lost its agent, which a shutdown may have ended.
	Ended Stage = "ended"
	// Saved comes from before a stop or a reboot, and awaits its resume.
	Saved Stage = "saved"
	// Tried has been launched, and has had no turn since to prove that this worked.
	Tried Stage = "tried"
)

// Conversation is what it takes to resume a tab's agent.
type Conversation struct {
	Stage     Stage    `json:"stage"`
	Source    string   `json:"source"`
	SessionID string   `json:"session_id"`
	Command   []string `json:"command"`
	Dir       string   `json:"dir"`
	Process   Identity `json:"process"`
	Daemon    Identity `json:"daemon,omitzero"`
	// Foreground says that the shell's next exit code is the agent's.
	Foreground bool `json:"foreground,omitempty"`
}

// Restored is the record of a tab that has outlived its programs.
func (r *Record) Restored() Record {
	next := NewRecord()
	next.Transcript, next.Budget = r.Transcript, r.Budget
	next.Budget.Stands = ""
	if c := r.Conversation; c.Stage != "" && len(c.Command) > 0 {
		c.Stage, c.Foreground = Saved, false
		next.Conversation = c
	}
	return next
}

// Resumable reports whether the tab has a conversation to resume, and no agent.
func (r *Record) Resumable() bool {
	return (r.Conversation.Stage == Saved || r.Conversation.Stage == Tried) && r.Process.PID == 0
}

// ForgetEnded drops a conversation whose agent's exit was no part of a shutdown.
func (r *Record) ForgetEnded() {
	if r.Conversation.Stage == Ended {
		r.Conversation = Conversation{}
	}
}

// noteConversation waits for a turn, as an agent saves no conversation that has had none.
func (r *Record) noteConversation() {
	if p := r.Process; p.Command != nil && p.SessionID != "" && !p.Left && r.ownedBy(p.Source) && r.Lifecycle != Inactive {
		r.Conversation = Conversation{Live, p.Source, p.SessionID, p.Command, p.Dir, p.Identity, p.Daemon, true}
	}
}

func (r *Record) relaunch(p Process) {
	c := &r.Conversation
	p.Source, p.Named, p.Command, p.Dir, p.SessionID = c.Source, true, c.Command, c.Dir, c.SessionID
	p.Daemon = c.Daemon
	r.Process = p
	c.Stage, c.Process, c.Foreground = Tried, p.Identity, true
}
