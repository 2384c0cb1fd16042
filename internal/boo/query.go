package boo

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"roost/internal/theme"
	"roost/internal/wire"
)

// statePreview is how many lines of a waiting agent's screen get_state has.
const statePreview = 18

func init() {
	command("get_context", (*request).getContext)
	command("get_theme", (*request).getTheme)
	command("list_themes", (*request).listThemes)
	command("get_settings", (*request).getSettings)
	command("get_workspaces", (*request).getWorkspaces)
	command("get_state", (*request).getState)
	command("get_screen", (*request).getScreen)
}

type contextReply struct {
	Context struct {
		TerminalID      wire.ID           `json:"terminal_id"`
		PaneID          wire.ID           `json:"pane_id"`
		Cwd             string            `json:"cwd"`
		ProcessName     string            `json:"process_name"`
		ProcessMetadata map[string]string `json:"process_metadata"`
		ProcessPID      int               `json:"process_pid,omitempty"`
		ProcessCategory string            `json:"process_category,omitempty"`
		PaneCount       int               `json:"pane_count"`
		TabCount        int               `json:"tab_count"`
		IsRemote        bool              `json:"is_remote"`
		Environment     string            `json:"environment"`
		RemoteSession   *wire.Remote      `json:"remote_session,omitempty"`
		RemoteCwd       string            `json:"remote_cwd,omitempty"`
		Git             *wire.GitContext  `json:"git,omitempty"`
	} `json:"context"`
}

func (r *request) getContext() (reply contextReply, err error) {
	pane, err := r.pane(r.PaneID)
	if err != nil {
		return reply, err
	}
	o, listErr := r.overview()
	found, err := wire.TabContext.Call(r.ops, wire.TabContextParams{TabID: pane.TabID, Git: true})
	project, _ := o.project(pane.ProjectID)
	c, job := &reply.Context, found.Process
	c.TerminalID, c.PaneID, c.PaneCount, c.TabCount = pane.ID, pane.ID, countPanes(project), len(pane.TabIDs)
	c.Cwd, c.Git, c.Environment = found.Cwd, found.Git, "local"
	c.ProcessName, c.ProcessPID, c.ProcessCategory, c.ProcessMetadata = job.Name, job.PID, job.Category, orEmpty(job.Metadata)
	if remote := found.Remote; remote != nil {
		c.IsRemote, c.RemoteSession, c.RemoteCwd = true, remote, found.RemoteCwd
		c.Environment = cmp.Or(remote.Tool, remote.Type) + ": " + remote.Host + remote.Target
	}
	return reply, cmp.Or(listErr, err)
}

func orEmpty(metadata map[string]string) map[string]string {
	if metadata == nil {
		return map[string]string{}
	}
	return metadata
}

type themeReply struct {
	Theme wire.Theme `json:"theme"`
}

func (r *request) getTheme() (themeReply, error) {
	settings, err := wire.SettingsGet.Call(r.ops, wire.Empty{})
	return themeReply{settings.Theme}, err
}

type themesReply struct {
	Themes []string `json:"themes"`
}

func (r *request) listThemes() (themesReply, error) {
	settings, err := wire.SettingsGet.Call(r.ops, wire.Empty{})
	return themesReply{settings.Themes}, err
}

// settings has some that no option changes here; those say what the window does.
type settings struct {
	ThemeName       string  `json:"theme_name"`
	AutoTheme       bool    `json:"auto_theme"`
	FontName        string  `json:"font_name"`
	FontSize        float64 `json:"font_size"`
	CursorStyle     string  `json:"cursor_style"`
	SidebarPosition string  `json:"sidebar_position"`
	SidebarDensity  string  `json:"sidebar_density"`
	ShowHiddenFiles bool    `json:"show_hidden_files"`
	ShowPath        bool    `json:"status_bar_show_path"`
	ShowTime        bool    `json:"status_bar_show_time"`
	ShowPaneInfo    bool    `json:"status_bar_show_pane_info"`
	ShowShell       bool    `json:"status_bar_show_shell"`
	ShowConnection  bool    `json:"status_bar_show_connection"`
}

type settingsReply struct {
	Settings settings `json:"settings"`
}

func (r *request) getSettings() (settingsReply, error) {
	s, err := wire.SettingsGet.Call(r.ops, wire.Empty{})
	density := "compact"
	if s.SidebarAgents {
		density = "comfortable"
	}
	return settingsReply{settings{
		ThemeName: s.Theme.Name, AutoTheme: s.Theme.Name == theme.Host, FontName: s.FontFamily, FontSize: s.FontSize,
		CursorStyle: "block", SidebarPosition: "left", SidebarDensity: density, ShowPath: true,
	}}, err
}

type workspaceRow struct {
	Index     int     `json:"index"`
	ID        wire.ID `json:"id"`
	Name      string  `json:"name"`
	Path      string  `json:"path"`
	IsActive  bool    `json:"is_active"`
	PaneCount int     `json:"pane_count"`
}

type workspacesReply struct {
	Workspaces []workspaceRow `json:"workspaces"`
}

func (r *request) getWorkspaces() (workspacesReply, error) {
	o, err := r.overview()
	reply := workspacesReply{[]workspaceRow{}}
	for i, p := range o.front() {
		reply.Workspaces = append(reply.Workspaces, workspaceRow{i, p.ID, p.Name, p.Cwd, p.ID == o.active.ID, countPanes(p)})
	}
	return reply, err
}

type stateWorkspace struct {
	Index  int    `json:"index"`
	Name   string `json:"name"`
	Path   string `json:"path"`
	Active bool   `json:"active"`
}

type stateTab struct {
	Index  int    `json:"index"`
	Title  string `json:"title"`
	Active bool   `json:"active"`
}

type statePane struct {
	ID     wire.ID    `json:"id"`
	Active bool       `json:"active"`
	Tabs   []stateTab `json:"tabs"`
}

type stateAgent struct {
	TabID     wire.ID         `json:"tab_id"`
	Agent     string          `json:"agent"`
	Label     string          `json:"label"`
	State     wire.InboxState `json:"state"`
	Summary   string          `json:"summary"`
	UpdatedAt float64         `json:"updated_at"`
	Preview   string          `json:"preview,omitempty"`
}

type stateTheme struct {
	wire.Theme
	Background string   `json:"background"`
	Foreground string   `json:"foreground"`
	Cursor     string   `json:"cursor"`
	Accent     string   `json:"accent"`
	ANSI       []string `json:"ansi"`
}

type stateReply struct {
	Workspaces []stateWorkspace `json:"workspaces"`
	Panes      []statePane      `json:"panes"`
	Agents     []stateAgent     `json:"agents"`
	Theme      stateTheme       `json:"theme"`
}

func (r *request) getState() (stateReply, error) {
	reply := stateReply{Workspaces: []stateWorkspace{}, Panes: []statePane{}, Agents: []stateAgent{}}
	o, listErr := r.overview()
	inbox, inboxErr := wire.InboxList.Call(r.ops, wire.InboxParams{Preview: statePreview})
	s, err := wire.SettingsGet.Call(r.ops, wire.Empty{})
	if err = cmp.Or(listErr, inboxErr, err); err != nil {
		return reply, err
	}
	for i, p := range o.front() {
		reply.Workspaces = append(reply.Workspaces, stateWorkspace{i, p.Name, p.Cwd, p.ID == o.active.ID})
	}
	if layout, err := wire.PaneList.Call(r.ops, wire.ProjectParams{ProjectID: o.active.ID}); err == nil { // else there is no project
		for pane := range layout.Tree.Panes() {
			described := statePane{ID: pane.ID, Active: pane.Selected == o.active.SelectedTabID}
			for _, tab := range o.active.Tabs {
				if tab.PaneID == pane.ID {
					described.Tabs = append(described.Tabs, stateTab{len(described.Tabs), tab.Title, tab.ID == pane.Selected})
				}
			}
			reply.Panes = append(reply.Panes, described)
		}
	}
	for _, item := range slices.DeleteFunc(inbox.Items, func(item wire.InboxItem) bool { return !item.Attention }) {
		summary, _, _ := strings.Cut(*cmp.Or(item.Message, new(string(item.State))), "\n")
		described := stateAgent{item.TabID, item.Agent, item.Label, item.State, summary, item.UpdatedAt, ""}
		if item.State == wire.InboxNeedsInput {
			described.Preview = strings.Join(item.Preview, "\n")
		}
		reply.Agents = append(reply.Agents, described)
	}
	c, ansi := s.Colors, strings.Fields(strings.ToUpper(strings.Join(s.Colors.Palette, " ")))
	reply.Theme = stateTheme{s.Theme, strings.ToUpper(c.Background), strings.ToUpper(c.Foreground), strings.ToUpper(c.Cursor), ansi[4], ansi}
	return reply, nil
}

type screenReply struct {
	PaneID wire.ID `json:"pane_id,omitempty"`
	TabID  wire.ID `json:"tab_id,omitempty"`
	Text   string  `json:"text"`
	Title  string  `json:"title"`
	Cwd    string  `json:"cwd"`
	VT     string  `json:"vt,omitempty"`
	Cols   int     `json:"cols,omitempty"`
	Rows   int     `json:"rows,omitempty"`
}

func (r *request) getScreen() (reply screenReply, err error) {
	plain := !r.TabID.Set && !r.PaneID.Set && !r.Lines.Set
	params, missing := wire.TabTailParams{TabID: r.TabID.ID, Lines: r.Lines.Value, Styled: plain}, "no open terminal tab with that tab_id"
	reply.TabID = r.TabID.ID
	if !r.TabID.Set {
		pane, err := r.pane(r.PaneID)
		if plain && errors.Is(err, errNoWorkspace) {
			return screenReply{Title: "No active terminal"}, nil
		} else if err != nil {
			return reply, err
		}
		reply.PaneID, params.TabID, missing = pane.ID, pane.TabID, noTerminal
	}
	tail, err := wire.TabTail.Call(r.ops, params)
	reply.Text, reply.Title, reply.Cwd = tail.Text, tail.Title, tail.Cwd
	if plain {
		reply.VT, reply.Cols, reply.Rows = tail.VT, tail.Cols, tail.Rows
	}
	return reply, reword(err, wire.NotFound, missing)
}
