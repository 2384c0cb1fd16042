package wire

import "roost/internal/workspace"

// The ops with which a script works in a tab as a person would.
var (
	TabTail    = Op[TabTailParams, TabTailResult]{"tab.tail"}
	TabSend    = Op[TabSendParams, Empty]{"tab.send"}
	TabContext = Op[TabContextParams, Context]{"tab.context"}

	// ProcessSetStatus labels a live process until it exits, and so the tab that it descends from.
	ProcessSetStatus   = Op[Process, Empty]{"process.set_status"}
	ProcessClearStatus = Op[ProcessRef, Empty]{"process.clear_status"}
	ProcessListStatus  = Op[Empty, Processes]{"process.list_status"}
)

var (
	CommandStarted = Topic[CommandChange]{"command.started"}
	CommandEnded   = Topic[CommandChange]{"command.ended"}
	// ProcessChanged follows a change to what runs in a tab's foreground.
	ProcessChanged = Topic[ProcessChange]{"tab.process_changed"}
	RemoteChanged  = Topic[RemoteChange]{"tab.remote_changed"}
	// RemoteCwdChanged is for a directory that a shell inside a remote session reports.
	RemoteCwdChanged = Topic[CwdChange]{"tab.remote_cwd_changed"}
)

type TabTailParams struct {
	TabID ID `json:"tab_id"`
	// Lines is how many of the last lines to return, at most 5,000. 0 is the screen.
	Lines int `json:"lines,omitempty"`
	// Styled adds the screen with its colours.
	Styled bool `json:"styled,omitempty"`
}

type TabTailResult struct {
	// Text has wrapped rows joined, and no blank lines at its end.
	Text  string `json:"text"`
	Title string `json:"title"`
	Cwd   string `json:"cwd"`
	Cols  int    `json:"cols"`
	Rows  int    `json:"rows"`
	// VT draws the screen on a blank terminal of its size.
	VT string `json:"vt,omitempty"`
}

// TabSendParams has Text or Key.
type TabSendParams struct {
	TabID ID `json:"tab_id"`
	// Text is typed as it is or, with Submit, pasted and followed by Enter as tab.prompt would.
	Text   string `json:"text,omitempty"`
	Submit bool   `json:"submit,omitempty"`
	// Key is enter, tab, escape, backspace, up, down, left, right, or ctrl_ and a letter.
	Key string `json:"key,omitempty"`
}

type TabContextParams struct {
	TabID ID `json:"tab_id"`
	// Git asks for the state of the repository too, which takes longer.
	Git bool `json:"git,omitempty"`
}

// Context is what runs in a tab, and where.
type Context struct {
	Cwd     string  `json:"cwd"`
	Cols    int     `json:"cols"`
	Rows    int     `json:"rows"`
	Process Process `json:"process"`
	Remote  *Remote `json:"remote,omitempty"`
	// RemoteCwd is the directory that a remote shell has reported.
	RemoteCwd string      `json:"remote_cwd,omitempty"`
	Git       *GitContext `json:"git,omitempty"`
}

type Process struct {
	PID      int               `json:"pid"`
	Name     string            `json:"name"`
	Category string            `json:"category,omitempty"`
	Metadata map[string]string `json:"metadata,omitempty"`
}

type ProcessRef struct {
	PID int `json:"pid"`
}

type Processes struct {
	Processes []Process `json:"processes"`
}

// Remote is a session on another machine, or in a container, that a tab's program has opened.
type Remote struct {
	// Type is ssh or mosh, with Host, or container, with Target and Tool.
	Type   string `json:"type"`
	Host   string `json:"host,omitempty"`
	Target string `json:"target,omitempty"`
	Tool   string `json:"tool,omitempty"`
}

type GitContext struct {
	Branch   string `json:"branch"`
	RepoRoot string `json:"repo_root"`
	IsDirty  bool   `json:"is_dirty"`
	// Changed counts the files that differ from the index, untracked ones included.
	Changed int `json:"changed_count"`
	Staged  int `json:"staged_count"`
	Ahead   int `json:"ahead"`
	Behind  int `json:"behind"`
	// LastCommit is a short id and a subject.
	LastCommit *string `json:"last_commit"`
}

type CommandChange struct {
	TabID ID `json:"tab_id"`
	workspace.Command
}

type ProcessChange struct {
	TabID ID `json:"tab_id"`
	Process
}

// RemoteChange has no Remote when the session has ended.
type RemoteChange struct {
	TabID  ID      `json:"tab_id"`
	Remote *Remote `json:"remote,omitempty"`
}
