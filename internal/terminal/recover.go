package terminal

import (
	"encoding/binary"
	"errors"
	"log/slog"
	"slices"

	"roost/internal/journal"
	"roost/internal/sys"
	"roost/internal/vt"
)

// checkpoint saves the emulator, and reports whether that worked.
func (t *Terminal) checkpoint() bool { return t.checkpointWith(nil) }

// A checkpoint is the length of some unsent input, that input, and a snapshot.
func (t *Terminal) checkpointWith(input []byte) bool {
	t.scratch = t.vt.Snapshot(append(binary.AppendUvarint(t.scratch[:0], uint64(len(input))), input...))
	err := t.journal.Save(journal.Checkpoint, t.scratch, t.parsed)
	if err != nil {
		slog.Error("cannot checkpoint a tab", "tab", t.options.ID, "error", err)
	}
	return err == nil
}

// Freeze stops the terminal for good, leaving all that it knows in the journal
// for the session that follows.
func (t *Terminal) Freeze() {
	t.halt()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.guard(func() { t.checkpointWith(t.input) })
}

// Recover rebuilds the terminal of a session that has ended, from the last
// checkpoint and the output since. If wary, that session crashed by itself,
// and a tab that it was replaying is reset instead.
func Recover(options Options, master sys.FD, j *journal.Journal, wary bool) (*Terminal, error) {
	t, err := assemble(options, master, j)
	if err != nil {
		return nil, err
	}
	t.head = j.Recover()
	err = errors.New("replaying it crashed the session")
	if interrupted := j.SetReplaying(true); !interrupted || !wary {
		err = t.replay()
	}
	j.SetReplaying(false)
	if err != nil {
		slog.Error("cannot recover a screen; resetting the tab", "tab", options.ID, "error", err)
		t.parsed = t.head
		j.SetHandled(t.head)
		t.resetScreen()
	}
	return t, nil
}

// replay brings the emulator up to the last output that had its effects. It
// stores nothing that the previous version could not read past.
func (t *Terminal) replay() (err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("its output crashes the emulator")
		}
	}()
	data, covered, err := t.journal.Load(journal.Checkpoint)
	if err != nil {
		return err
	}
	unsent, size := binary.Uvarint(data)
	t.input = append(t.input, data[size:size+int(unsent)]...)
	if t.vt, err = vt.Restore(data[size+int(unsent):], t.emulatorOptions()); err != nil {
		return err
	}
	t.journal.Resume(t.vt.Extents())
	t.parsed = max(covered, t.journal.Handled())
	output, ok := t.journal.Output(covered, t.parsed)
	if !ok {
		return errors.New("the ring has lost output")
	}
	for _, part := range output {
		t.vt.Write(part)
	}
	t.vt.Drain()
	return nil
}

// Resume acts on the output that the last session read but did not handle, and
// starts reading the PTY. Call it before anything else on a recovered terminal.
func (t *Terminal) Resume() {
	t.intake.Lock()
	defer t.intake.Unlock()
	output, _ := t.journal.Output(t.parsed, t.head)
	t.journal.SetReplaying(true) // this may be the output that ended the last session
	t.act(slices.Concat(output[0], output[1]), t.head)
	t.journal.SetReplaying(false)
	_ = t.use(func() {
		t.setSize()    // the last session may have died between the two halves of a resize
		t.checkpoint() // before any unsent input goes, so that it goes once
	})
	t.Start()
}
