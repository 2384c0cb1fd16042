package work

import (
	"context"
	"fmt"
	"slices"

	"roost/internal/launch"
	"roost/internal/wire"
)

// Task is an action on a Roost task.
type Task struct {
	Action string `json:"action"`
	Task   string `json:"task"`
	Commit string `json:"commit,omitempty"`
}

// endStages are where the actions that close a task leave it.
var endStages = map[string]wire.TaskStage{"merge": wire.StageMerged, "discard": wire.StageDiscarded}

// findTask takes an id, as an agent node's output gives it, or else the name of
// an open task or, failing that, of one at the other stage, if that is given.
func findTask(client *wire.Client, ref string, other wire.TaskStage) (wire.Task, error) {
	list, err := wire.TaskList.Call(client, wire.TaskListParams{All: true})
	if err != nil {
		return wire.Task{}, err
	}
	i := slices.IndexFunc(list.Tasks, func(t wire.Task) bool { return t.ID.String() == ref })
	for _, stage := range []wire.TaskStage{wire.StageOpen, other} {
		if i < 0 {
			i = slices.IndexFunc(list.Tasks, func(t wire.Task) bool { return t.Name == ref && t.Stage == stage })
		}
	}
	if i < 0 {
		return wire.Task{}, fmt.Errorf("there is no task %q", ref)
	}
	return list.Tasks[i], nil
}

func (s *Site) actOnTask(ctx context.Context, job *Job) Outcome {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	socket, err := ensureSession()
	if err != nil {
		return Failure(err)
	}
	client, err := launch.Dial(ctx, socket)
	if err != nil {
		return Failure(err)
	}
	var finished wire.TaskStage
	if job.Crashed {
		finished = endStages[job.Task.Action]
	}
	task, err := findTask(client, job.Task.Task, finished)
	if err != nil {
		return Failure(err)
	}
	var reply any
	switch ref, action := (wire.TaskRef{TaskID: task.ID}), job.Task.Action; {
	case task.Stage == finished:
		reply = wire.TaskPlace{TaskID: task.ID} // the session finished what the crash cut off
	case action == "merge":
		reply, err = wire.TaskMerge.Call(client, wire.TaskMergeParams{TaskRef: ref, Commit: job.Task.Commit})
	case action == "discard":
		reply, err = wire.TaskDiscard.Call(client, ref)
	default:
		var changes wire.TaskChanges
		if changes, err = wire.TaskDiff.Call(client, wire.TaskDiffParams{TaskRef: ref}); changes.Diff != nil {
			*changes.Diff = s.Hide(*changes.Diff)
		}
		reply = changes
	}
	if err != nil {
		return Failure(err)
	}
	return Result(reply)
}
