package wire

// Protocol numbers, as identify and session.identify report them.
const (
	Protocol        = 1
	SessionProtocol = 6
)

type IdentifyParams struct {
	ClientName    string `json:"client_name,omitempty"`
	ClientVersion string `json:"client_version,omitempty"`
}

// Identity describes the socket that was dialled.
type Identity struct {
	SocketPath      string `json:"socket_path"`
	PID             int    `json:"pid"`
	ActiveProjectID ID     `json:"active_project_id"`
	ActiveTabID     ID     `json:"active_tab_id"`
	AppLabel        string `json:"app_label"`
	AppID           string `json:"app_id"`
	UIVersion       string `json:"ui_version"`
	ProtocolVersion int    `json:"protocol_version"`
	LocalBackend    string `json:"local_backend"`
	// LocalSessionSocket and InstanceID are set on a window socket only.
	// InstanceID equals the session's SessionID.
	LocalSessionSocket string   `json:"local_session_socket,omitempty"`
	InstanceID         string   `json:"instance_id,omitempty"`
	Ops                []string `json:"ops"`
	PersistError       string   `json:"persist_error,omitempty"`
}

// SessionIdentity describes the session's process.
type SessionIdentity struct {
	AppVersion      string   `json:"app_version"`
	SessionProtocol int      `json:"session_protocol"`
	PayloadKinds    []string `json:"payload_kinds"`
	// LibghosttyBuild is always empty: the emulator is our own.
	LibghosttyBuild string   `json:"libghostty_build"`
	SessionID       string   `json:"session_id"`
	StartedAt       string   `json:"started_at"`
	Ops             []string `json:"ops"`
	PersistError    string   `json:"persist_error,omitempty"`
	// UpgradeError says why the last upgrade fell back to this version.
	UpgradeError string `json:"upgrade_error,omitempty"`
}

// ReapReport says how each tab's program ended when the session stopped.
type ReapReport struct {
	Reaped    []ID `json:"reaped"`
	Killed    []ID `json:"killed"`
	Abandoned []ID `json:"abandoned"`
}

type SubscribeParams struct {
	TabIDFilter  ID      `json:"tab_id_filter,omitempty"`
	FromRevision *uint64 `json:"from_revision,omitempty"`
	SessionID    string  `json:"session_id,omitempty"`
}

type SubscribeResult struct {
	Revision  uint64 `json:"revision"`
	SessionID string `json:"session_id"`
}

// AttachParams turns a connection into a window's stream; see package frame.
type AttachParams struct {
	// Capabilities lists the versions of the stream that the window speaks.
	Capabilities []string `json:"capabilities"`
	// Socket is where the session should serve the window socket, if anywhere.
	Socket string `json:"socket,omitempty"`
	// Profile is the window's profile, which identify reports on that socket.
	Profile string `json:"profile,omitempty"`
	// SSHAuthSock is the agent that tabs should use while this window is in use.
	SSHAuthSock string `json:"ssh_auth_sock,omitempty"`
	// Guest is for a viewer, such as a browser, that shows tabs and types in them
	// but is never the window used last, and gets no request or banner.
	Guest bool `json:"guest,omitempty"`
	// Key is the same for each attach of a window on another machine, and ends its earlier stream.
	Key string `json:"key,omitempty"`
	// TabID is the tab that a window which has reconnected was showing.
	TabID ID `json:"tab_id,omitempty"`
}

type AttachResult struct {
	Capabilities []string `json:"capabilities"`
	SessionID    string   `json:"session_id"`
	// Outdated says that the session's binary has been replaced on disk.
	Outdated bool `json:"outdated,omitempty"`
	// SidebarHidden says that a script put the sidebar away while no window was open.
	SidebarHidden bool `json:"sidebar_hidden,omitempty"`
	// Notice is something that the person should know.
	Notice string `json:"notice,omitempty"`
}

type SetThemeParams struct {
	Colors ThemeColors `json:"osc_colors"`
}

// ThemeColors are the answers to colour queries, each as #rrggbb.
type ThemeColors struct {
	Foreground string   `json:"foreground"`
	Background string   `json:"background"`
	Cursor     string   `json:"cursor"`
	Palette    []string `json:"palette"`
}

type SetThemeResult struct {
	Tabs int `json:"tabs"`
}

type SetSSHAgentParams struct {
	Socket string `json:"socket"`
}
