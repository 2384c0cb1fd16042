package wire

// The ops on the hosts that a window has saved.
var (
	HostAdd        = Op[HostAddParams, HostResult]{"host.add"}
	HostRemove     = Op[HostRef, Empty]{"host.remove"}
	HostList       = Op[Empty, Hosts]{"host.list"}
	HostConnect    = Op[HostRef, HostTurned]{"host.connect"}
	HostDisconnect = Op[HostRef, HostTurned]{"host.disconnect"}
	HostStatus     = Op[HostStatusParams, HostReports]{"host.status"}
)

// The ops that a window on another machine asks of a session.
var (
	SessionPutFile = Op[PutFileParams, PutFileResult]{"session.put_file"}
	// SessionSetAgentHooks adds agents to agent-hooks, and never takes one away.
	SessionSetAgentHooks = Op[RaiseHooksParams, HookOutcome]{"session.set_agent_hooks"}
)

const (
	HostUnavailable Code = "host-unavailable"
	// StoreFull refuses an upload that the session has no more room for.
	StoreFull Code = "store-full"
)

// Host is a saved way to reach a session.
type Host struct {
	ID string `json:"id"`
	// Number is the n of h<n>.<id>.
	Number int    `json:"number"`
	Label  string `json:"label"`
	Target string `json:"target"`
	// LastConnected is in ISO 8601.
	LastConnected string `json:"last_connected,omitempty"`
}

type HostState string

const (
	HostDisconnected HostState = "disconnected"
	HostConnecting   HostState = "connecting"
	HostConnected    HostState = "connected"
	// HostStopped follows the session's own word that it was stopping.
	HostStopped HostState = "stopped"
	// HostNeedsRestart is for a session whose version this window cannot speak to.
	HostNeedsRestart HostState = "needs-restart"
)

type HostAddParams struct {
	Label  string `json:"label"`
	Target string `json:"target"`
}

type HostRef struct {
	ID string `json:"id"`
}

type HostResult struct {
	Host Host `json:"host"`
}

type Hosts struct {
	Hosts []Host `json:"hosts"`
}

type HostTurned struct {
	Host  Host      `json:"host"`
	State HostState `json:"state"`
}

type HostStatusParams struct {
	ID string `json:"id,omitempty"`
}

type HostReports struct {
	Hosts []HostReport `json:"hosts"`
}

// HostReport is all that the sidebar draws a host's heading from.
type HostReport struct {
	Host
	// Generation counts the attempts to connect that have begun.
	Generation uint64    `json:"generation"`
	State      HostState `json:"state"`
	Tabs       int       `json:"tabs"`
	// Reason says in plain words why it is not connected, and Detail has what ssh said.
	Reason      string          `json:"reason,omitempty"`
	Detail      string          `json:"detail,omitempty"`
	Rollup      string          `json:"rollup,omitempty"`
	Retry       *HostRetry      `json:"retry,omitempty"`
	PayloadKind string          `json:"payload_kind,omitempty"`
	Connect     *HostConnection `json:"connect,omitempty"`
}

// HostRetry is an attempt that is due.
type HostRetry struct {
	DelayMS int64  `json:"delay_ms"`
	ArmedAt string `json:"armed_at"`
	Attempt int    `json:"attempt"`
	Budget  int    `json:"budget"`
	Reason  string `json:"reason"`
}

type HostConnection struct {
	SessionID string `json:"session_id"`
	// ReducedFidelity is always false: every session draws its own screens.
	ReducedFidelity bool `json:"reduced_fidelity"`
	// Resumed says that the link was lost, and has come back to the same process.
	Resumed bool `json:"resumed"`
}

type PutFileParams struct {
	Name string `json:"name"`
	Data []byte `json:"data"`
}

type PutFileResult struct {
	Path  string `json:"path"`
	Bytes int64  `json:"bytes"`
}

type RaiseHooksParams struct {
	Agents []string `json:"agents"`
	// Client names the machine that asks.
	Client string `json:"client"`
}

// SidebarHosts is the part of a [SidebarDump] that a window with saved hosts has.
type SidebarHosts struct {
	Hosts    []SidebarHost    `json:"hosts,omitempty"`
	Sections []SidebarSection `json:"sections,omitempty"`
}

type SidebarHost struct {
	ID       string               `json:"id"`
	Label    string               `json:"label"`
	State    HostState            `json:"state"`
	Projects []SidebarHostProject `json:"projects"`
}

type SidebarHostProject struct {
	Key  ID               `json:"key"`
	Name string           `json:"name"`
	Tabs []SidebarHostTab `json:"tabs"`
}

type SidebarHostTab struct {
	Key   ID     `json:"key"`
	Title string `json:"title"`
}

type SidebarSection struct {
	// Role is session for this machine's, and else host.
	Role  string    `json:"role"`
	Label string    `json:"label"`
	State HostState `json:"state"`
	// Dot is connected, pending or offline.
	Dot          string `json:"dot"`
	SavedID      string `json:"saved_id,omitempty"`
	ReconnectRow bool   `json:"reconnect_row"`
}
