package boo

import (
	"cmp"
	"errors"

	"roost/internal/wire"
)

func init() {
	command("new_agent_task", (*request).newTask)
	command("review_changes", (*request).reviewChanges)

	taskCommand("task_status", func(r *request, ref wire.TaskRef) (wire.TaskState, error) { return wire.TaskStatus.Call(r.ops, ref) })
	taskCommand("task_diff", func(r *request, ref wire.TaskRef) (wire.TaskChanges, error) {
		return wire.TaskDiff.Call(r.ops, wire.TaskDiffParams{TaskRef: ref, StatOnly: r.StatOnly.Value})
	})
	taskCommand("merge_task", func(r *request, ref wire.TaskRef) (wire.TaskMerged, error) {
		return wire.TaskMerge.Call(r.ops, wire.TaskMergeParams{TaskRef: ref, Cleanup: r.Cleanup.pointer(), Summary: r.Summary.Value})
	})
	taskCommand("discard_task", func(r *request, ref wire.TaskRef) (wire.TaskDiscarded, error) {
		return wire.TaskDiscard.Call(r.ops, ref)
	})
	taskCommand("restore_task", func(r *request, ref wire.TaskRef) (wire.Task, error) { return wire.TaskRestore.Call(r.ops, ref) })
}

// taskCommand adds workspace_id to a reply, as this protocol's name for the project.
func taskCommand[R any](name string, do func(*request, wire.TaskRef) (R, error)) {
	commands[name] = func(r *request) ([]byte, error) {
		o, err := r.overview()
		tab := o.Tab(r.TabID.ID)
		switch {
		case err != nil:
			return nil, err
		case !r.TabID.Set && !r.TaskID.Set:
			return nil, errNoTabID
		case tab == nil && r.TabID.Set:
			return nil, errors.New("no tab with that tab_id")
		}
		fields, err := marshal(do(r, wire.TaskRef{TabID: r.TabID.ID, TaskID: r.TaskID.ID}))
		if err != nil || tab == nil {
			return fields, err
		}
		return append([]byte(`{"workspace_id":"`+tab.ProjectID.String()+`",`), fields[1:]...), nil
	}
}

type taskReply struct {
	wire.Task
	WorkspaceID wire.ID `json:"workspace_id"`
}

func (r *request) newTask() (reply taskReply, err error) {
	repo, err := r.folder(r.Repo.Value, "")
	if err != nil {
		return reply, errors.New(r.Repo.Value + " is not a git repository.")
	}
	reply.Task, err = wire.TaskNew.Call(r.ops, wire.TaskNewParams{
		Name: r.Name.Value, Repo: repo, Base: r.Base.Value,
		AgentLaunch: wire.AgentLaunch{Agent: r.Agent.Value, Model: r.Model.Value, Prompt: r.Prompt.Value, BudgetUSD: r.Budget.Value, Activate: r.Focus.pointer()},
	})
	reply.WorkspaceID = reply.ProjectID
	return reply, err
}

func (r *request) reviewChanges() (wire.TabParams, error) {
	o, err := r.overview()
	project, found := o.project(cmp.Or(r.WorkspaceID.ID, o.active.ID))
	if r.PaneID.Set {
		pane, _ := r.pane(r.PaneID) // no pane has no project
		project, found = o.project(pane.ProjectID)
	}
	if err != nil || !found {
		return wire.TabParams{}, cmp.Or(err, errors.New("no workspace"))
	}
	return wire.ReviewOpen.Call(r.ops, wire.ReviewOpenParams{ProjectID: project.ID})
}
