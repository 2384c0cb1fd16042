package mcp

import (
	"cmp"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	// agentPatience covers the wait for an agent to be able to take a prompt.
	agentPatience = time.Minute
	// gitPatience covers submodules and a repository's own hooks.
	gitPatience = 9 * time.Minute
	// waitPatience is beyond the longest wait that the session allows.
	waitPatience = 555 * time.Second
)

func tools() []tool { return slices.Concat(paneTools(), agentTools(), taskTools()) }

func paneTools() []tool {
	ownPane := param{name: "pane_id", kind: id, description: "Default: your own pane."}
	otherPane := param{name: "pane_id", kind: id, required: true, description: "From split_pane or get_layout. Not your own."}
	return []tool{{
		name: "get_layout", effect: reads,
		description: "List the panes of your workspace, with each one's tabs, directory and running process. your_pane is the one that you run in.",
		params: []param{ownPane,
			{name: "scope", kind: text, choices: []string{"workspace", "app"}, description: "app lists every workspace, with its agents."},
		},
		prepare: inOwnPane,
		result: func(from caller, reply fields) string {
			reply.fill("your_pane", from.pane)
			if from.pane == "" {
				reply["your_pane"] = json.RawMessage("null")
			}
			return reply.String()
		},
	}, {
		name:        "split_pane",
		description: "Open a pane beside yours and run a command in its shell, such as a dev server or a test watcher. It keeps running; read it with read_pane.",
		params: []param{
			{name: "command", kind: text, description: "A shell command. The shell stays when it ends."},
			{name: "direction", kind: text, choices: []string{"right", "down", "left", "up"}, description: "The side of the new pane. Default: right."},
			{name: "cwd", kind: text, description: "Default: your working directory."},
			{name: "focus", kind: boolean, byDefault: "false", description: "Move the user's focus to the new pane."},
			ownPane,
		},
		prepare: func(from caller, args fields) error {
			from.resolve(args, "cwd")
			return inOwnPane(from, args)
		},
		result: showing("pane_id"),
	}, {
		name: "read_pane", cmd: "get_screen", effect: reads,
		description: "Read the last lines of a pane's output, or of an agent's tab, scrollback included.",
		params: []param{
			{name: "pane_id", kind: id, description: "From split_pane or get_layout."},
			{name: "tab_id", kind: id, description: "From list_agents. It wins over pane_id."},
			{name: "lines", kind: integer, byDefault: "100", description: "At most 5000."},
		},
		prepare: func(_ caller, args fields) error {
			if args["tab_id"] != nil {
				delete(args, "pane_id")
			} else if args["pane_id"] == nil {
				return missing("pane_id")
			}
			return nil
		},
		result: func(_ caller, reply fields) string { return reply.text("text") },
	}, {
		name: "send_text", patience: agentPatience,
		description: "Type into another pane, and press Return.",
		params: []param{otherPane,
			{name: "text", kind: text, required: true, description: `With submit false it is typed as it is: "\u0003" is Ctrl+C.`},
			{name: "submit", kind: boolean, byDefault: "true", description: "Paste the text as one input, then press Return."},
		},
		prepare: notOwnPane(errTypeIntoOwn), result: saying("sent"),
	}, {
		name: "close_pane", effect: destroys,
		description: "Close another pane, and end what runs in it.",
		params:      []param{otherPane},
		prepare:     notOwnPane(errCloseOwn), result: saying("closed"),
	}, {
		name: "run_recipe", patience: agentPatience,
		description: "Open a saved recipe, a layout of panes with their commands, as a new workspace. An unknown name's error lists the recipes.",
		params: []param{
			{name: "name", kind: text, description: "A file in ~/.boo/recipes, without .json."},
			{name: "path", kind: text, description: "A recipe file elsewhere. It wins over name."},
		},
		prepare: func(from caller, args fields) error {
			if args.text("path") != "" {
				from.resolve(args, "path")
			}
			return nil
		},
		result: showing("workspace_id", "name"),
	}, {
		name: "open_review", cmd: "review_changes",
		description: "Show the user the changes in your workspace, as a diff that they can comment on. Their comments reach you as a prompt.",
		params:      []param{ownPane},
		prepare:     inOwnPane, result: saying("opened"),
	}}
}

func agentTools() []tool {
	agent := param{name: "tab_id", kind: id, required: true, description: "The agent's tab, from list_agents."}
	return []tool{{
		name: "list_agents", cmd: "agent_inbox", effect: reads,
		description: "List every coding agent with its state (working, needs-input, done or error) and its question. Those that need attention come first.",
	}, {
		name: "wait_for_events", effect: reads, patience: waitPatience,
		description: "Wait until an agent changes state, a task starts or finishes, a pane closes or an approval is resolved. " +
			"Pass the seq of one result as since in the next call, and no event is lost.",
		params: []param{
			{name: "since", kind: integer, description: "Return the events after this seq. Default: only new ones."},
			{name: "timeout", kind: number, description: "Seconds until an empty list is returned. Default 300, at most 540."},
		},
	}, {
		name: "agent_respond", patience: agentPatience,
		description: "Answer another agent: approve (once) or deny what it asks, pick an option of its question, or send a prompt to one that has no dialog open. " +
			"Read its screen first.",
		params: []param{agent,
			{name: "response", kind: text, choices: []string{"approve", "deny"}},
			{name: "option", kind: integer, description: "One of the dialog's options, counted from 1."},
			{name: "text", kind: text, description: "A prompt."},
			{name: "updated_at", kind: number, description: "From list_agents. The answer is refused if the agent has asked something newer."},
		},
		prepare: func(_ caller, args fields) error {
			if len(args.only("response", "option", "text")) == 0 {
				return errors.New("response (approve or deny) or text is required")
			}
			return nil
		},
		result: saying("sent"),
	}, {
		name: "focus_pane", cmd: "agent_jump",
		description: "Bring an agent's tab to the front, for the user to look at.",
		params:      []param{agent},
		result:      saying("focused"),
	}}
}

func taskTools() []tool {
	task := param{name: "tab_id", kind: id, required: true, description: "The task's tab, from new_agent_task or list_agents."}
	return []tool{{
		name: "new_agent_task", patience: gitPatience,
		description: "Start another agent on a branch and git worktree of its own, in a new workspace.",
		params: []param{
			{name: "prompt", kind: text, required: true, description: "Its first message. It knows nothing of your conversation."},
			{name: "name", kind: text, description: "Names the workspace and the branch. Default: the start of the prompt."},
			{name: "repo", kind: text, description: "A directory of the repository. Default: your working directory."},
			{name: "base", kind: text, description: "The commit to start from. Default: the main checkout's HEAD."},
			{name: "agent", kind: text, choices: []string{"claude", "codex", "opencode"}, description: "Default: claude."},
			{name: "model", kind: text, description: "Default: the agent's own."},
		},
		prepare: func(from caller, args fields) error {
			from.resolve(args, "repo")
			return nil
		},
		result: showing("tab_id", "workspace_id", "path", "branch"),
	}, {
		name: "task_status", effect: reads, patience: gitPatience,
		description: "Say whether a task can be merged: its commits, uncommitted changes and conflicts, and whether the main checkout is dirty.",
		params:      []param{task},
	}, {
		name: "task_diff", effect: reads, patience: gitPatience,
		description: "Show all that a task has changed, committed or not.",
		params:      []param{task, {name: "stat_only", kind: boolean, description: "List the files and their counts, without the diff."}},
	}, {
		name: "merge_task", effect: destroys, patience: gitPatience,
		description: "Merge a task's branch into its main checkout. A merge that cannot be clean changes nothing, and says why.",
		params: []param{task,
			{name: "cleanup", kind: boolean, byDefault: "true", description: "Then close the task, and remove its worktree and branch."},
			{name: "summary", kind: text, description: "What the task did, for the user who approves the merge."},
		},
	}, {
		name: "discard_task", effect: destroys, patience: gitPatience,
		description: "Close a task without merging, and remove its worktree and branch. The user can restore it.",
		params:      []param{task},
	}}
}

func inOwnPane(from caller, args fields) error {
	args.fill("pane_id", from.pane)
	return nil
}

func notOwnPane(refusal error) func(caller, fields) error {
	return func(from caller, args fields) error {
		if args.text("pane_id") == from.pane {
			return refusal
		}
		return nil
	}
}

// resolve makes a path argument mean to the session what it means to the agent.
func (c caller) resolve(args fields, key string) {
	if path := cmp.Or(args.text(key), "."); c.cwd != "" && !filepath.IsAbs(path) && !strings.HasPrefix(path, "~") {
		args[key] = encode(filepath.Join(c.cwd, path))
	}
}

func saying(word string) func(caller, fields) string {
	return func(caller, fields) string { return word }
}

func showing(keys ...string) func(caller, fields) string {
	return func(_ caller, reply fields) string { return reply.only(keys...).String() }
}
