package wire

// The ops on tasks: a branch, a worktree, a project and an agent.
var (
	TaskNew     = Op[TaskNewParams, Task]{"task.new"}
	TaskList    = Op[TaskListParams, Tasks]{"task.list"}
	TaskStatus  = Op[TaskRef, TaskState]{"task.status"}
	TaskDiff    = Op[TaskDiffParams, TaskChanges]{"task.diff"}
	TaskMerge   = Op[TaskMergeParams, TaskMerged]{"task.merge"}
	TaskDiscard = Op[TaskRef, TaskDiscarded]{"task.discard"}
	TaskRestore = Op[TaskRef, Task]{"task.restore"}
	// TaskJoin starts one more agent, in an existing task or in any directory.
	TaskJoin = Op[TaskJoinParams, TabParams]{"task.join"}
	// AgentStart is how `roostctl start-agent` learns what a tab was opened to run.
	AgentStart = Op[TabParams, AgentRelaunchResult]{"agent.start"}
)

// TaskChanged follows a task's creation, merge, discard and restore.
var TaskChanged = Topic[Task]{"task.changed"}

// TaskStarted comes once for a task, when it has its first agent.
var TaskStarted = Topic[Task]{"task.started"}

// TaskStage is where a task stands.
type TaskStage string

const (
	// StagePreparing lasts until the worktree is whole. A task that a crash leaves there can only be discarded.
	StagePreparing TaskStage = "preparing"
	// StageOpen lasts while the task has its worktree, even after a merge.
	StageOpen      TaskStage = "open"
	StageMerged    TaskStage = "merged"
	StageDiscarded TaskStage = "discarded"
)

// TaskRef names a task by its id, by its name, or by any tab or directory in its worktree.
type TaskRef struct {
	TaskID ID     `json:"task_id,omitempty"`
	Name   string `json:"name,omitempty"`
	TabID  ID     `json:"tab_id,omitempty"`
	Dir    string `json:"dir,omitempty"`
}

// AgentLaunch is an agent to start, with its first prompt.
type AgentLaunch struct {
	// Agent is claude, the default, codex or opencode.
	Agent  string   `json:"agent,omitempty"`
	Model  string   `json:"model,omitempty"`
	Args   []string `json:"args,omitempty"`
	Prompt string   `json:"prompt,omitempty"`
	// Env is added to the tab's environment, and is never stored.
	Env map[string]string `json:"env,omitempty"`
	// BudgetUSD has the agent interrupted when its cost crosses it.
	BudgetUSD float64 `json:"budget_usd,omitempty"`
	Activate  *bool   `json:"activate,omitempty"`
	// Key makes the request safe to repeat: one with the same key gets the first one's result.
	Key string `json:"key,omitempty"`
}

type TaskNewParams struct {
	Name string `json:"name,omitempty"`
	// Repo is any directory of the repository; the default is the active tab's.
	Repo string `json:"repo,omitempty"`
	Base string `json:"base,omitempty"`
	AgentLaunch
}

type TaskJoinParams struct {
	// TaskID is 0 for an agent that works in Cwd, outside any task.
	TaskID ID     `json:"task_id,omitempty"`
	Cwd    string `json:"cwd,omitempty"`
	AgentLaunch
}

type Task struct {
	ID     ID        `json:"task_id"`
	Name   string    `json:"name"`
	Stage  TaskStage `json:"stage"`
	Repo   string    `json:"repo"`
	Path   string    `json:"path"`
	Branch string    `json:"branch"`
	Agent  string    `json:"agent"`
	// Port is the first of the task's ten.
	Port      int   `json:"port"`
	CreatedAt int64 `json:"created_at"`
	// Ref has the whole tree as it was when the worktree was last removed.
	Ref string `json:"ref,omitempty"`
	// Warnings are what went wrong in setting the worktree up, short of failure.
	Warnings []string `json:"warnings,omitempty"`
	// ProjectID and TabID are absent once they have closed.
	ProjectID ID `json:"project_id,omitempty"`
	TabID     ID `json:"tab_id,omitempty"`
}

type TaskListParams struct {
	// All includes the tasks that were merged or discarded.
	All bool `json:"all,omitempty"`
}

type Tasks struct {
	Tasks []Task `json:"tasks"`
}

// TaskMark is what the sidebar shows of a task.
type TaskMark struct {
	TaskID    ID     `json:"task_id"`
	ProjectID ID     `json:"project_id"`
	Name      string `json:"name"`
	Files     int    `json:"files"`
	Added     int    `json:"added"`
	Removed   int    `json:"removed"`
	// Overlaps are the other tasks that have changed a file which this one has.
	Overlaps []TaskOverlap `json:"overlaps,omitempty"`
}

type TaskOverlap struct {
	TaskID ID       `json:"task_id"`
	Name   string   `json:"name"`
	Paths  []string `json:"paths"`
}

// TaskPlace is part of every reply about one task.
type TaskPlace struct {
	TaskID    ID `json:"task_id"`
	ProjectID ID `json:"project_id,omitempty"`
	TabID     ID `json:"tab_id,omitempty"`
}

// What keeps a task from being merged, in the order in which it is looked for.
const (
	BlockerNoTarget       = "no_target"
	BlockerDirty          = "dirty"
	BlockerTargetDirty    = "target_dirty"
	BlockerConflicts      = "conflicts"
	BlockerNothingToMerge = "nothing_to_merge"
	// BlockerGit is known only by trying: git, or one of its hooks, has refused.
	BlockerGit = "git_refused"
)

type TaskState struct {
	TaskPlace
	Path        string   `json:"path"`
	Branch      *string  `json:"branch"`
	Target      *string  `json:"target"`
	Ahead       int      `json:"ahead"`
	Behind      int      `json:"behind"`
	Dirty       bool     `json:"dirty"`
	TargetDirty bool     `json:"target_dirty"`
	Conflicts   []string `json:"conflicts"`
	Mergeable   bool     `json:"mergeable"`
	Blocker     *string  `json:"blocker"`
	Hint        *string  `json:"hint"`
}

type TaskDiffParams struct {
	TaskRef
	StatOnly bool `json:"stat_only,omitempty"`
	// Whole lifts the limit of 100,000 characters.
	Whole bool `json:"whole,omitempty"`
}

type TaskChanges struct {
	TaskPlace
	Base      string        `json:"base"`
	Branch    *string       `json:"branch"`
	Additions int           `json:"additions"`
	Deletions int           `json:"deletions"`
	Files     []ChangedFile `json:"files"`
	Diff      *string       `json:"diff,omitempty"`
	Truncated *bool         `json:"truncated,omitempty"`
}

type ChangedFile struct {
	Path      string `json:"path"`
	Status    string `json:"status"`
	Additions int    `json:"additions"`
	Deletions int    `json:"deletions"`
	OldPath   string `json:"old_path,omitempty"`
	Binary    bool   `json:"binary,omitempty"`
}

// Name is the path, after the old one if the file was renamed.
func (f ChangedFile) Name() string {
	if f.OldPath != "" {
		return f.OldPath + " → " + f.Path
	}
	return f.Path
}

// TaskMergeParams is refused with [Blocked], and the error's Reason names the blocker.
type TaskMergeParams struct {
	TaskRef
	Cleanup *bool `json:"cleanup,omitempty"`
	// Summary is what an approval card shows.
	Summary string `json:"summary,omitempty"`
	// Commit is a message under which uncommitted work is committed first.
	Commit string `json:"commit,omitempty"`
}

type TaskMerged struct {
	TaskPlace
	Merged int    `json:"merged"`
	Target string `json:"target"`
	// Ref is set if the worktree was removed, and Warning if that failed.
	Ref     string `json:"ref,omitempty"`
	Warning string `json:"warning,omitempty"`
}

type TaskDiscarded struct {
	TaskPlace
	// Ref has the whole tree as it was.
	Ref string `json:"ref"`
}
