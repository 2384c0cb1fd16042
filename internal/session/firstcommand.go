package session

import (
	"bytes"
	"slices"
	"time"

	"roost/internal/agent"
	"roost/internal/prompt"
	"roost/internal/vt"
	"roost/internal/wire"
)

const (
	// editorPatience is allowed for a shell's line editor to take the terminal. Some shells have none.
	editorPatience = time.Second
	commandPoll    = 2 * time.Millisecond
	// canonicalChunk is below every system's limit on a line that no editor reads.
	canonicalChunk = 512
)

// typeFirstCommand waits for a new shell to be ready, so that nothing which its
// start-up files run can swallow the command.
func (s *Session) typeFirstCommand(id wire.ID, command string) {
	readySince := time.Now()
	for typed := false; !typed; time.Sleep(commandPoll) {
		live, record := s.agentOf(id)
		if live == nil {
			return
		} else if record.Shell == agent.ShellUnknown && time.Since(live.shellStarted) < prompt.SlowLaunchTime {
			readySince = time.Now()
			continue
		}
		_ = live.Respond(func(screen *vt.Terminal, _, now time.Time) []byte { // if it has closed, the next turn ends
			if typed = screen.BracketedPaste() || now.Sub(readySince) > editorPatience; !typed {
				return nil
			}
			keys := screen.AppendPaste(nil, command)
			if live.ReadsLines() { // Ctrl+D hands the shell what there is of a line
				keys = flushedInChunks(keys)
			}
			return append(keys, '\r')
		})
	}
}

func flushedInChunks(keys []byte) []byte {
	lines := bytes.Split(keys, []byte{'\r'})
	for i, line := range lines {
		lines[i] = bytes.Join(slices.Collect(slices.Chunk(line, canonicalChunk)), []byte{4})
	}
	return bytes.Join(lines, []byte{'\r'})
}
