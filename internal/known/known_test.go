package known_test

import (
	"strings"
	"testing"

	"roost/internal/agent"
	"roost/internal/known"
	"roost/internal/roosttest"
	"roost/internal/sys"
)

func shipped(t *testing.T) known.Catalog {
	catalog, err := known.Load("")
	roosttest.Equal(t, "faults in the built-in file", err, nil)
	return catalog
}

func TestResumeKeepsFlagsAndDropsThePrompt(t *testing.T) {
	for line, want := range map[string]string{
		"claude --model opus fix --verbose":                 "claude --resume=ID --model opus --verbose",
		"claude --dangerously-skip-permissions fix":         "claude --resume=ID --dangerously-skip-permissions",
		"claude -r old --add-dir a b --effort=high -w tree": "claude --resume=ID --add-dir a b --effort=high",
		"claude --resume=old --model -- -- --not-a-flag":    "claude --resume=ID --model --",
		"claude -p fix": "",
		"node --no-warnings /bin/codex.js -p work -i a.png fix": "/bin/codex.js resume --no-daemon -p work -- ID",
		"codex resume --no-daemon -c a=b -- old":                "codex resume --no-daemon -c a=b -- ID",
		"codex exec fix":                                        "",
		"opencode dir --prompt fix -m a/b -c":                   "opencode --session=ID -m a/b",
		"python3.12 -m aider":                                   "",
	} {
		process, isAgent := shipped(t).Recognise(sys.Process{Args: strings.Fields(line)})
		roosttest.Equal(t, line+" is an agent", isAgent, true)
		have := ""
		if process.Command != nil {
			have = strings.Join(known.ResumeCommand(agent.Conversation{Source: process.Source, SessionID: "ID", Command: process.Command}, false), " ")
		}
		roosttest.Equal(t, line, have, want)
	}
}

func TestSender(t *testing.T) {
	// Each ancestor is its process group and its command line, nearest first.
	for _, c := range []struct {
		source, ancestry string
		inTab            bool
		want             known.Role
	}{
		{"claude", "1 bash", true, known.NoAgent},
		{"claude", "2 sh -c claude,2 vim claude,1 bash", true, known.NoAgent},
		{"claude", "3 sh -c hook,2 claude,1 bash", true, known.Own},
		{"codex", "3 sh,2 codex,2 node codex,1 bash", true, known.Own},
		{"claude", "4 sh,3 claude -p,2 claude,1 bash", true, known.Nested},
		{"claude", "2 claude -p,2 bash,2 claude", true, known.Nested},
		{"codex", "3 sh,2 claude", true, known.Nested},
		{"codex", "4 sh,3 codex app-server,2 codex,1 bash", true, known.Shared},
		{"codex", "4 sh,3 codex app-server", false, known.Shared},
		{"claude", "4 sh,3 claude,2 tmux", false, known.Outside},
	} {
		var ancestry []sys.Process
		for line := range strings.SplitSeq(c.ancestry, ",") {
			ancestry = append(ancestry, sys.Process{Group: int(line[0]), Args: strings.Fields(line[1:])})
		}
		role, _ := shipped(t).Sender(c.source, ancestry, c.inTab)
		roosttest.Equal(t, c.ancestry, role, c.want)
	}
}

func TestAUsersFileReplacesByNameAndLosesOnlyItsBadLines(t *testing.T) {
	catalog, err := known.Load("\uFEFF[aider]\r\nprocess = 'a, b'\r\nworking-title = (\r\ncolour = red\r\nIdle-Screen=^> $\r\n[]\r\nprocess = c")
	for _, line := range []string{"line 3", "line 4", "line 6", "line 7"} {
		roosttest.Equal(t, "the error", roosttest.Contains(err.Error(), line), nil)
	}
	for name, want := range map[string]string{"b": "aider", "aider": "", "c": "", "claude": "claude"} {
		process, _ := catalog.Recognise(sys.Process{Args: []string{name}})
		roosttest.Equal(t, name, process.Source, want)
	}
	roosttest.Equal(t, "the appearance", catalog.Find("aider").Appearance("", "text\n> \n"), agent.Finished)
}

func TestACommentEndsAnyLineButAPattern(t *testing.T) {
	catalog, err := known.Load("[mine] # new\nname = C# helper\t# mine\nannounces = TRUE # so it says\nidle-screen = ^root #$")
	roosttest.Equal(t, "the error", err, nil)
	roosttest.Equal(t, "the name", catalog.Find("mine").Name, "C# helper")
	roosttest.Equal(t, "with the #", catalog.Find("mine").Appearance("", "root #"), agent.Finished)
	roosttest.Equal(t, "without", catalog.Find("mine").Appearance("", "root"), "")
}
