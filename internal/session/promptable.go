package session

import (
	"strings"
	"time"

	"roost/internal/agent"
	"roost/internal/known"
	"roost/internal/prompt"
	"roost/internal/sys"
	"roost/internal/vt"
)

// launching says what a tab is on its way to running. It needs the session's lock.
func (t *liveTab) launching(record *agent.Record, screen *vt.Terminal, agents known.Catalog, foreground []sys.Process) prompt.Launch {
	resuming := record.Resumable() && (t.watch.resumeAtPrompt || time.Since(t.watch.resumeTyped) < prompt.SlowLaunchTime)
	relaunched := record.Conversation.Stage == agent.Tried && record.Process.Identity == record.Conversation.Process
	switch {
	case resuming || relaunched:
		return prompt.Launch{Agent: record.Conversation.Source}
	case record.Driven() || record.Shell == agent.ShellAtPrompt || screen.BracketedPaste():
		return prompt.Launch{} // whatever is there takes input already
	case record.Shell == agent.ShellUnknown && time.Since(t.shellStarted) < prompt.SlowLaunchTime:
		return prompt.Launch{Shell: true}
	}
	var lines []string
	if record.Shell == agent.ShellForeground {
		lines = append(lines, screen.Title()) // the integration shows the command there
	}
	for _, process := range foreground {
		lines = append(lines, strings.Join(process.Args, " "))
	}
	if source := agents.Launches(strings.Join(lines, "\n")); prompt.Known(source) {
		return prompt.Launch{Agent: source}
	}
	return prompt.Launch{}
}

// agentListens reports whether text typed in a tab would go to an agent. A
// report alone does not show it: its sender may have left the tab to its shell.
func agentListens(record *agent.Record, foreground agent.Process, job []sys.Process) bool {
	reported := record.Driven() && record.Owner.Source != agent.SourceManual
	return foreground.PID != 0 || reported && record.Shell != agent.ShellAtPrompt && !known.BareShell(job)
}

// promptableAgent goes by the process in the foreground, since an agent that is
// starting has reported nothing, and by OSC 7501, which also crosses ssh.
func promptableAgent(record *agent.Record, foreground agent.Process) string {
	if record.Program != nil && prompt.Known(record.Program.Source) {
		return record.Program.Source
	}
	if prompt.Known(foreground.Source) {
		return foreground.Source
	}
	return ""
}
