package wire

// The ops that the session passes to the window used last.
var (
	PaletteOpen     = Op[PaletteOpenParams, PaletteState]{"palette.open"}
	PaletteShow     = Op[Empty, PaletteState]{"palette.state"}
	PaletteQuery    = Op[PaletteQueryParams, PaletteState]{"palette.query"}
	PaletteActivate = Op[PaletteActivateParams, PaletteState]{"palette.activate"}
	PaletteDismiss  = Op[Empty, PaletteState]{"palette.dismiss"}
	PalettePresent  = Op[PalettePresentParams, PalettePresentResult]{"palette.present"}

	AppScreenshot      = Op[ScreenshotParams, Screenshot]{"app.screenshot"}
	AppRenderStats     = Op[RenderStatsParams, RenderStats]{"app.render_stats"}
	AppSidebarDump     = Op[Empty, SidebarDump]{"app.sidebar_dump"}
	AppWindowMetrics   = Op[Empty, WindowMetrics]{"app.window_metrics"}
	AppNoticeDump      = Op[Empty, NoticeDump]{"app.notice_dump"}
	AppSelectedTabID   = Op[Empty, TabParams]{"app.selected_tab_id"}
	AppTerminalFocused = Op[Empty, TerminalFocused]{"app.active_terminal_focused"}
	AppToggleSidebar   = Op[Empty, SidebarVisible]{"app.toggle_sidebar"}
	AppCursorShape     = Op[Empty, PointerShape]{"app.cursor_shape"}

	SelectionSet   = Op[SelectionSetParams, Empty]{"selection.set"}
	SelectionClear = Op[TabParams, Empty]{"selection.clear"}
	SelectionDump  = Op[TabParams, SelectionDumpResult]{"selection.dump"}
	ClipboardDump  = Op[ClipboardParams, ClipboardText]{"clipboard.dump"}
	ClipboardWrite = Op[ClipboardWriteParams, Empty]{"clipboard.write"}
)

type PaletteOpenParams struct {
	Kind string `json:"kind,omitempty"`
}

type PaletteQueryParams struct {
	Query string `json:"query"`
}

type PaletteActivateParams struct {
	ID string `json:"id"`
}

// PaletteState has the rows that pass the filter, in the order shown.
type PaletteState struct {
	Open      bool          `json:"open"`
	Frame     string        `json:"frame,omitempty"`
	Query     string        `json:"query"`
	Selection int           `json:"selection"`
	Items     []PaletteItem `json:"items"`
}

type PaletteItem struct {
	ID       string        `json:"id"`
	Title    string        `json:"title"`
	Subtitle string        `json:"subtitle,omitempty"`
	Agent    *PaletteAgent `json:"agent,omitempty"`
}

type PaletteAgent struct {
	Lifecycle   string `json:"effective_lifecycle"`
	Agent       string `json:"agent"`
	Project     string `json:"project"`
	Name        string `json:"name"`
	StatusText  string `json:"status_text"`
	TimeText    string `json:"time_text"`
	MetricsText string `json:"metrics_text,omitempty"`
}

type PalettePresentParams struct {
	Title       string        `json:"title,omitempty"`
	Placeholder string        `json:"placeholder,omitempty"`
	Items       []PaletteItem `json:"items"`
}

type PalettePresentResult struct {
	SelectedID *string `json:"selected_id,omitempty"`
	Dismissed  bool    `json:"dismissed"`
}

type ScreenshotParams struct {
	Scale *int `json:"scale,omitempty"`
}

type Screenshot struct {
	PNG    []byte `json:"png"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	Scale  int    `json:"scale"`
}

type RenderStatsParams struct {
	Reset bool `json:"reset,omitempty"`
}

// RenderStats counts a window's work.
type RenderStats struct {
	// A refresh takes in one frame from the session.
	RefreshCalls int64 `json:"refresh_calls,string"`
	RefreshNanos int64 `json:"refresh_nanos,string"`
	// Rows, and their cells, that were copied from tabs to the window's grid.
	RowsRebuilt int64 `json:"rows_rebuilt,string"`
	CellsWalked int64 `json:"cells_walked,string"`
	// A draw compares the grid with the host terminal and writes the difference.
	DrawCalls int64 `json:"draw_calls,string"`
	DrawNanos int64 `json:"draw_nanos,string"`
	// Runs of text written to the grid: a tab's rows and the window's labels.
	FillTextCalls int64 `json:"fill_text_calls,string"`
	// A view composes the whole grid again.
	ViewCalls int64 `json:"view_calls,string"`
	ViewNanos int64 `json:"view_nanos,string"`
	// An elision cuts a label short.
	ElideCalls int64 `json:"elide_calls,string"`
	ElideNanos int64 `json:"elide_nanos,string"`
}

type SidebarDump struct {
	AgentsVisible bool             `json:"agents_visible"`
	Projects      []SidebarProject `json:"projects"`
	SidebarHosts
}

type SidebarProject struct {
	ProjectID ID             `json:"project_id"`
	Branch    string         `json:"branch,omitempty"`
	Agents    []SidebarAgent `json:"agents"`
}

type SidebarAgent struct {
	TabID      ID     `json:"tab_id"`
	Name       string `json:"name"`
	Lifecycle  string `json:"lifecycle"`
	StatusText string `json:"status_text"`
	TimeText   string `json:"time_text"`
	IsActive   bool   `json:"is_active"`
}

// WindowMetrics are in the pixels of a screenshot at scale 1, then in cells.
type WindowMetrics struct {
	WindowWidth      int    `json:"window_width"`
	WindowHeight     int    `json:"window_height"`
	SidebarWidth     int    `json:"sidebar_width"`
	SidebarCollapsed bool   `json:"sidebar_collapsed"`
	TerminalTop      *int   `json:"terminal_top,omitempty"`
	FontFamily       string `json:"terminal_font_family,omitempty"`
	Cols             int    `json:"cols"`
	Rows             int    `json:"rows"`
}

type NoticeDump struct {
	Generation uint64 `json:"generation"`
	// Terminal is a question that the window has put over the terminal.
	Terminal   *TerminalNotice `json:"terminal"`
	BottomLine *BottomLine     `json:"bottom_line"`
}

type TerminalNotice struct {
	Kind      string         `json:"kind"`
	Subject   string         `json:"subject"`
	Severity  string         `json:"severity"`
	Placement string         `json:"placement"`
	Message   string         `json:"message"`
	Detail    string         `json:"detail"`
	Actions   []NoticeAction `json:"actions"`
}

type NoticeAction struct {
	ID      string `json:"id"`
	Label   string `json:"label"`
	Primary bool   `json:"primary"`
}

type BottomLine struct {
	Text     string `json:"text"`
	Severity string `json:"severity"`
	Source   string `json:"source"`
}

type TerminalFocused struct {
	Focused bool `json:"focused"`
}

type PointerShape struct {
	Shape string `json:"shape"`
}

// Cell is a place in what a tab shows, counted from 0.
type Cell struct {
	Col int `json:"col"`
	Row int `json:"row"`
}

type SelectionSetParams struct {
	TabID  ID   `json:"tab_id"`
	Anchor Cell `json:"anchor"`
	Cursor Cell `json:"cursor"`
}

type SelectionDumpResult struct {
	Text          *string `json:"text,omitempty"`
	AnchorVisible bool    `json:"anchor_visible"`
	CursorVisible bool    `json:"cursor_visible"`
}

type ClipboardParams struct {
	Target string `json:"target"`
}

type ClipboardWriteParams struct {
	Target string `json:"target"`
	Text   string `json:"text"`
}

type ClipboardText struct {
	Text *string `json:"text,omitempty"`
}

type SidebarVisible struct {
	Visible bool `json:"visible"`
}
