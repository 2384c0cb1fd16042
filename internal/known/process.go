package known

import (
	"path/filepath"
	"slices"
	"strings"

	"roost/internal/agent"
	"roost/internal/sys"
)

// HookDepth is how far above a hook's roostctl its agent may be, with shells between.
const HookDepth = 4

// Recognise returns the agent that a process is, if it is one.
func (c Catalog) Recognise(p sys.Process) (agent.Process, bool) {
	args := withoutInterpreter(p.Args)
	if len(args) == 0 {
		return agent.Process{}, false
	}
	name := filepath.Base(args[0])
	if slices.Contains([]string{".js", ".mjs", ".py", ".exe"}, filepath.Ext(name)) {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	for _, a := range c {
		if slices.Contains(a.processes, name) {
			found := Unnamed(p, a.Source)
			found.Named, found.Command = true, withoutPrompt(a.Source, args)
			return found, true
		}
	}
	return agent.Process{}, false
}

// First returns the first agent among processes.
func (c Catalog) First(processes []sys.Process) (agent.Process, bool) {
	for _, p := range processes {
		if found, isAgent := c.Recognise(p); isAgent {
			return found, true
		}
	}
	return agent.Process{}, false
}

// Unnamed is a process that is taken for source on other evidence than its name.
func Unnamed(p sys.Process, source string) agent.Process {
	return agent.Process{Identity: agent.Identity{PID: p.PID, Started: p.Started}, Group: p.Group, Source: source}
}

// withoutInterpreter returns a script's own command line.
func withoutInterpreter(args []string) []string {
	if len(args) == 0 {
		return nil
	}
	name := strings.TrimRight(strings.ToLower(filepath.Base(args[0])), "0123456789.")
	if !slices.Contains([]string{"node", "nodejs", "bun", "python", "sh", "bash"}, name) {
		return args
	}
	for i, arg := range args[1:] {
		if !strings.HasPrefix(arg, "-") {
			return args[i+1:]
		} else if !strings.HasPrefix(arg, "--") && strings.Contains(arg, "c") {
			break // what follows is a program's text
		}
	}
	return nil
}

// Role is what the agent behind a hook is to the tab that the hook names.
type Role int

const (
	// NoAgent ran the hook: a person or a script did.
	NoAgent Role = iota
	// Own is the outermost agent in the tab.
	Own
	// Nested was started by the tab's agent.
	Nested
	// Shared is Codex's daemon, whose environment is that of whichever tab started it.
	Shared
	// Outside does not descend from the tab's program.
	Outside
)

// Sender says who ran a hook for source. The ancestry runs up from the hook's
// parent, and ends with the tab's program if inTab, or else at HookDepth.
func (c Catalog) Sender(source string, ancestry []sys.Process, inTab bool) (Role, agent.Process) {
	var sender agent.Process
	nearest, outermost, nested := -1, -1, false
	for i, p := range ancestry {
		found, isAgent := c.Recognise(p)
		switch {
		case !isAgent:
			continue
		case nearest < 0:
			nearest = i
		// A launcher script is its agent's parent, and in its process group. A tool is not.
		case i != outermost+1 || found.Group != sender.Group || found.Source != sender.Source:
			nested = true
		}
		sender, outermost = found, i
	}
	switch {
	case nearest < 0:
		return NoAgent, agent.Process{}
	case source == agent.SourceCodex && (nested || !inTab) && slices.Contains(ancestry[nearest].Args, "app-server"):
		return Shared, agent.Process{Identity: agent.Identity{PID: ancestry[nearest].PID, Started: ancestry[nearest].Started}}
	case !inTab:
		return Outside, agent.Process{}
	case nested || sender.Source != source:
		return Nested, agent.Process{}
	}
	return Own, sender
}
