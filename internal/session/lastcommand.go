package session

import (
	"math"
	"net/url"
	"strconv"
	"strings"
	"time"

	"roost/internal/agent"
	"roost/internal/vt"
	"roost/internal/wire"
	"roost/internal/workspace"
)

func init() { handle(wire.TabLastCommand, (*Session).lastCommand, ungated) }

// followCommand keeps the record of the shell's last command, by the fields of an OSC 133 mark.
func (tx *tx) followCommand(tab *workspace.Tab, mark string) {
	fields, command, watch := strings.Split(mark, ";"), &tab.Command, &tx.live[tab.ID].watch
	switch now := unixSeconds(time.Now()); {
	case fields[0] == "C" && tab.Agent.Shell != agent.ShellForeground: // a shell's own integration may mark it too
		*command = workspace.Command{Line: watch.commandLine, Cwd: tab.Cwd, StartedAt: now}
		for _, field := range fields[1:] {
			if escaped, ok := strings.CutPrefix(field, "cmdline_url="); ok { // fish's own way to say it
				command.Line, _ = url.PathUnescape(escaped)
			}
		}
		command.Line, watch.commandLine = kept(command.Line), ""
		tx.emit(wire.CommandStarted.Event(wire.CommandChange{TabID: tab.ID, Command: *command}))
	case fields[0] == "D" && command.StartedAt != 0 && command.ExitCode == nil:
		code, _ := strconv.Atoi(fields[min(1, len(fields)-1)])
		command.ExitCode, command.Duration = &code, math.Round((now-command.StartedAt)*1000)/1000
		tx.emit(wire.CommandEnded.Event(wire.CommandChange{TabID: tab.ID, Command: *command}))
	default:
		return
	}
	tx.touch(tab)
}

func (s *Session) lastCommand(_ *call, p wire.TabParams) (last wire.LastCommand, err error) {
	live, tab, err := s.tabAndRecord(p.TabID)
	if err != nil {
		return last, err
	}
	last, found := wire.LastCommand{Command: tab.Command.Line, Cwd: tab.Command.Cwd, ExitCode: tab.Command.ExitCode}, false
	err = live.Read(func(t *vt.Terminal) { last.Output, found = t.LastOutput() })
	if err == nil && (tab.Command.StartedAt == 0 || !found && last.ExitCode != nil) {
		err = wire.Errorf(wire.NotFound, "this tab shows no command's output; finding it takes shell integration")
	}
	return last, err
}
