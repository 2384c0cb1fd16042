package wire

import (
	"roost/internal/agent"
	"roost/internal/workspace"
)

// ID names a project, a pane or a tab.
type ID = workspace.ID

// Empty is the parameters or the result of an op that has none.
type Empty struct{}

// Tab is a tab as clients see it.
type Tab struct {
	ID        ID     `json:"id"`
	ProjectID ID     `json:"project_id"`
	PaneID    ID     `json:"pane_id"`
	Title     string `json:"title"`
	Cwd       string `json:"cwd"`
	AgentView
	// AgentState always equals State; scripts know it by both names.
	AgentState      agent.State `json:"agent_state"`
	HasNotification bool        `json:"has_notification"`
	IsActive        bool        `json:"is_active"`
	UserTitled      bool        `json:"user_titled"`
	Position        int         `json:"position"`
	CreatedAt       int64       `json:"created_at"`
	LastActive      int64       `json:"last_active"`
	// Owned says that the orchestrator started its agent.
	Owned          bool           `json:"owned,omitempty"`
	DroppedReports *agent.Dropped `json:"dropped_reports,omitempty"`
}

// AgentView is a tab's agent record and what follows from it.
type AgentView struct {
	State      agent.State     `json:"state"`
	HookActive bool            `json:"hook_active"`
	Shell      agent.Shell     `json:"shell_state"`
	Lifecycle  agent.Lifecycle `json:"agent_lifecycle"`
	Ownership  *agent.Owner    `json:"ownership,omitempty"`
}

// Record returns the agent record that the view shows.
func (v AgentView) Record() *agent.Record {
	return &agent.Record{Shell: v.Shell, Lifecycle: v.Lifecycle, Owner: v.Ownership}
}

// Project is a project with the tabs of all its panes.
type Project struct {
	ID        ID     `json:"id"`
	Name      string `json:"name"`
	Cwd       string `json:"cwd"`
	Position  int    `json:"position"`
	CreatedAt int64  `json:"created_at"`
	Tabs      []Tab  `json:"tabs"`
	// SelectedTabID is the tab that shows when a window turns to the project.
	SelectedTabID ID `json:"selected_tab_id"`
	// GroupID is absent for the first group.
	GroupID ID `json:"group_id,omitempty"`
	TaskID  ID `json:"task_id,omitempty"`
}

type TabListResult struct {
	Projects []Project `json:"projects"`
	Revision uint64    `json:"revision"`
}

// Tab returns the listed tab with that id, or nil.
func (r *TabListResult) Tab(id ID) *Tab {
	for _, p := range r.Projects {
		for i := range p.Tabs {
			if p.Tabs[i].ID == id {
				return &p.Tabs[i]
			}
		}
	}
	return nil
}

type TabParams struct {
	TabID ID `json:"tab_id"`
}

type TabResult struct {
	Tab Tab `json:"tab"`
}

type TabOpenParams struct {
	ProjectID  ID       `json:"project_id,omitempty"`
	Cwd        string   `json:"cwd,omitempty"`
	Argv       []string `json:"argv,omitempty"`
	Cols       int      `json:"cols,omitempty"`
	Rows       int      `json:"rows,omitempty"`
	Title      string   `json:"title,omitempty"`
	Activate   *bool    `json:"activate,omitempty"`
	CwdFromTab ID       `json:"cwd_from_tab,omitempty"`
	// Command is run by the tab's shell at its first prompt, as if typed. The shell outlives it.
	Command string `json:"command,omitempty"`
	// Env is added to the tab's environment.
	Env map[string]string `json:"env,omitempty"`
}

type TabDataParams struct {
	TabID ID     `json:"tab_id"`
	Data  []byte `json:"data"`
}

type TabResizeParams struct {
	TabID ID  `json:"tab_id"`
	Cols  int `json:"cols"`
	Rows  int `json:"rows"`
}

type TabDumpParams struct {
	TabID      ID     `json:"tab_id"`
	Scrollback uint64 `json:"scrollback,omitempty"`
}

type TabDumpResult struct {
	Cols           int      `json:"cols"`
	Rows           int      `json:"rows"`
	Cursor         *Cursor  `json:"cursor,omitempty"`
	RowsText       []string `json:"rows_text"`
	ScrollbackRows int      `json:"scrollback_rows"`
	ScrollbackText []string `json:"scrollback_text,omitempty"`
}

type Cursor struct {
	Row     int  `json:"row"`
	Col     int  `json:"col"`
	Visible bool `json:"visible"`
}

type TabDumpResolvedResult struct {
	Cols  int            `json:"cols"`
	Rows  int            `json:"rows"`
	Cells []ResolvedCell `json:"cells"`
}

// ResolvedCell is a cell with its colours as they appear, inverse applied.
type ResolvedCell struct {
	Row           int    `json:"row"`
	Col           int    `json:"col"`
	Text          string `json:"text"`
	Fg            string `json:"fg"`
	Bg            string `json:"bg"`
	HasExplicitBg bool   `json:"has_explicit_bg"`
	Bold          bool   `json:"bold"`
	Italic        bool   `json:"italic"`
	Inverse       bool   `json:"inverse"`
}

type TabFocusResult struct {
	PreviousProjectID ID `json:"previous_project_id"`
	PreviousTabID     ID `json:"previous_tab_id"`
}

type TabSetTitleParams struct {
	TabID ID     `json:"tab_id"`
	Title string `json:"title"`
}

type TabSetStateParams struct {
	TabID ID          `json:"tab_id"`
	State agent.State `json:"state"`
}

type TabSetHookActiveParams struct {
	TabID  ID   `json:"tab_id"`
	Active bool `json:"active"`
}

type TabAgentReportParams struct {
	TabID ID `json:"tab_id"`
	agent.Report
}

type TabAgentReportResult struct {
	Accepted bool `json:"accepted"`
	Tab      Tab  `json:"tab"`
}

type TabClearNotificationParams struct {
	TabID      ID      `json:"tab_id"`
	Generation *uint64 `json:"generation,omitempty"`
}

type TabClearNotificationResult struct {
	Cleared bool `json:"cleared"`
}

type TabCaptureParams struct {
	TabID ID   `json:"tab_id"`
	Drain bool `json:"drain,omitempty"`
}

type TabCaptureResult struct {
	Data []byte `json:"data"`
}

type TabOrder struct {
	ProjectID ID   `json:"project_id"`
	TabIDs    []ID `json:"tab_ids"`
}

type NotificationCreateParams struct {
	TabID ID     `json:"tab_id"`
	Title string `json:"title"`
	Body  string `json:"body,omitempty"`
	// BadgeOnly marks the tab, even one that is in front, and raises no banner.
	BadgeOnly bool `json:"badge_only,omitempty"`
}

type ProjectParams struct {
	ProjectID ID `json:"project_id"`
}

type ProjectResult struct {
	Project Project `json:"project"`
}

type ProjectCreateParams struct {
	Name string `json:"name,omitempty"`
	Cwd  string `json:"cwd,omitempty"`
}

type ProjectEnsureParams struct {
	Name string `json:"name"`
	Cwd  string `json:"cwd,omitempty"`
}

type ProjectEnsureResult struct {
	Project Project `json:"project"`
	Created bool    `json:"created"`
}

type ProjectName struct {
	ProjectID ID     `json:"project_id"`
	Name      string `json:"name"`
}

type ProjectOrder struct {
	ProjectIDs []ID `json:"project_ids"`
}
