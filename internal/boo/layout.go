package boo

import (
	"cmp"
	"slices"

	"roost/internal/wire"
	"roost/internal/workspace"
)

func init() {
	commands["get_layout"] = func(r *request) ([]byte, error) {
		pane, err := r.pane(r.PaneID)
		if r.Scope.Value == "app" || pane.Drawer {
			return marshal(r.appLayout())
		} else if err != nil {
			return nil, err
		}
		return marshal(r.workspaceLayout(pane))
	}
}

type tree struct {
	Pane      wire.ID             `json:"pane,omitempty"`
	Direction workspace.Direction `json:"direction,omitempty"`
	Ratio     float64             `json:"ratio,omitempty"`
	First     *tree               `json:"first,omitempty"`
	Second    *tree               `json:"second,omitempty"`
}

func describeTree(n *workspace.Node) *tree {
	if n.Pane != nil {
		return &tree{Pane: n.Pane.ID}
	}
	return &tree{0, n.Direction, n.Ratio, describeTree(n.First), describeTree(n.Second)}
}

type grid struct {
	Columns int `json:"columns"`
	Rows    int `json:"rows"`
}

type layoutAgent struct {
	Agent     string          `json:"agent"`
	State     wire.InboxState `json:"state"`
	Message   *string         `json:"message"`
	Tool      *string         `json:"tool"`
	UpdatedAt float64         `json:"updated_at"`
	Owned     bool            `json:"owned"`
}

type layoutTab struct {
	ID      wire.ID      `json:"id"`
	Title   string       `json:"title"`
	Type    string       `json:"type"`
	Active  bool         `json:"active"`
	Cwd     string       `json:"cwd,omitempty"`
	Process string       `json:"process,omitempty"`
	Agent   *layoutAgent `json:"agent,omitempty"`
}

type layoutPane struct {
	ID       wire.ID     `json:"id"`
	Active   bool        `json:"active"`
	Visible  *bool       `json:"visible,omitempty"`
	Frame    *wire.Rect  `json:"frame,omitempty"`
	Terminal *wire.Rect  `json:"terminal,omitempty"`
	Grid     *grid       `json:"grid,omitempty"`
	Tabs     []layoutTab `json:"tabs"`
	size     grid        // of the tab that shows
}

// describePanes leaves out a pane or a tab that has closed since the overview.
func (r *request) describePanes(project wire.Project, agents []wire.InboxItem) []layoutPane {
	panes := []layoutPane{}
	layout, err := wire.PaneList.Call(r.ops, wire.ProjectParams{ProjectID: project.ID})
	if err != nil {
		return panes
	}
	for pane := range layout.Tree.Panes() {
		described := layoutPane{ID: pane.ID, Active: pane.Selected == project.SelectedTabID, Tabs: []layoutTab{}}
		for _, tab := range project.Tabs {
			if tab.PaneID != pane.ID {
				continue
			}
			found, _ := wire.TabContext.Call(r.ops, wire.TabContextParams{TabID: tab.ID})
			row := layoutTab{tab.ID, tab.Title, "terminal", tab.ID == pane.Selected, cmp.Or(found.Cwd, tab.Cwd), found.Process.Name, nil}
			if row.Process == "roost" { // a review or a timeline
				row.Type = "pluginView"
			}
			if i := slices.IndexFunc(agents, func(item wire.InboxItem) bool { return item.TabID == tab.ID }); i >= 0 {
				row.Agent = &layoutAgent{agents[i].Agent, agents[i].State, agents[i].Message, agents[i].Tool, agents[i].UpdatedAt, tab.Owned}
			}
			described.Tabs = append(described.Tabs, row)
			if row.Active {
				described.size = grid{found.Cols, found.Rows}
			}
		}
		panes = append(panes, described)
	}
	return panes
}

type windowCount struct {
	Workspaces int  `json:"workspaces"`
	Active     bool `json:"active"`
}

type size struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

type layoutReply struct {
	WorkspaceID      wire.ID       `json:"workspace_id"`
	WorkspaceVisible bool          `json:"workspace_visible"`
	ActivePane       wire.ID       `json:"active_pane"`
	ZoomedPane       *wire.ID      `json:"zoomed_pane"`
	Container        size          `json:"container"`
	Windows          []windowCount `json:"windows"`
	Tree             *tree         `json:"tree"`
	Panes            []layoutPane  `json:"panes"`
}

func (r *request) workspaceLayout(of wire.PanePlace) (reply layoutReply, err error) {
	named := wire.ProjectParams{ProjectID: of.ProjectID}
	o, listErr := r.overview()
	inbox, inboxErr := wire.InboxList.Call(r.ops, wire.InboxParams{})
	layout, layoutErr := wire.PaneList.Call(r.ops, named)
	frames, err := wire.PaneFrames.Call(r.ops, named)
	if err = cmp.Or(listErr, inboxErr, layoutErr, err); err != nil {
		return reply, err
	}
	project, _ := o.project(of.ProjectID)
	reply = layoutReply{
		WorkspaceID: of.ProjectID, WorkspaceVisible: of.InFront, Container: size{frames.Container.Width, frames.Container.Height},
		Tree: describeTree(layout.Tree), Panes: r.describePanes(project, inbox.Items),
	}
	for _, group := range o.groups() {
		reply.Windows = append(reply.Windows, windowCount{len(group), group[0].GroupID == o.active.GroupID})
	}
	for i := range reply.Panes {
		pane := &reply.Panes[i]
		at := slices.IndexFunc(frames.Frames, func(f wire.PaneFrame) bool { return f.PaneID == pane.ID })
		if pane.Visible = new(at >= 0 && of.InFront); *pane.Visible {
			pane.Frame, pane.Terminal, pane.Grid = &frames.Frames[at].Frame, &frames.Frames[at].Terminal, &pane.size
		}
		if pane.Active {
			reply.ActivePane = pane.ID
		}
	}
	if layout.Zoomed {
		reply.ZoomedPane = new(reply.ActivePane)
	}
	return reply, nil
}

type appWorkspace struct {
	ID        wire.ID      `json:"id"`
	Name      string       `json:"name"`
	Folder    string       `json:"folder"`
	Active    bool         `json:"active"`
	AgentTask bool         `json:"agent_task"`
	Panes     []layoutPane `json:"panes"`
}

type appWindow struct {
	Active     bool           `json:"active"`
	Workspaces []appWorkspace `json:"workspaces"`
}

type appReply struct {
	Scope        string            `json:"scope"`
	Attention    int               `json:"attention"`
	Orchestrator wire.Orchestrator `json:"orchestrator"`
	Windows      []appWindow       `json:"windows"`
}

func (r *request) appLayout() (appReply, error) {
	o, listErr := r.overview()
	inbox, inboxErr := wire.InboxList.Call(r.ops, wire.InboxParams{})
	orchestrator, err := wire.OrchestratorGet.Call(r.ops, wire.Empty{})
	reply := appReply{"app", inbox.Attention, orchestrator, []appWindow{}}
	for _, group := range o.groups() {
		window := appWindow{Active: group[0].GroupID == o.active.GroupID}
		for _, p := range group {
			window.Workspaces = append(window.Workspaces, appWorkspace{p.ID, p.Name, p.Cwd, p.ID == o.active.ID, p.TaskID != 0, r.describePanes(p, inbox.Items)})
		}
		reply.Windows = append(reply.Windows, window)
	}
	return reply, cmp.Or(listErr, inboxErr, err)
}
