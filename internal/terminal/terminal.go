// Package terminal runs one tab: it reads the PTY into the journal and the
// emulator, queues input for the program, and sends frames to those who watch.
// None of that waits for a client or takes the workspace's lock.
package terminal

import (
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"roost/internal/journal"
	"roost/internal/sys"
	"roost/internal/vt"
	"roost/internal/wire"
)

const (
	// maxQueuedInput is what may wait for a program that does not read.
	maxQueuedInput = 16 << 20
	// frameTimeout is how long a program may take over a synchronized frame.
	frameTimeout = time.Second
	// settleDelay is the silence after which memory is tidied.
	settleDelay = 500 * time.Millisecond
	// trimAfter is how much output makes the ring's pages worth giving back.
	trimAfter = 8 << 10
)

var (
	// ErrClosed is returned once the tab has closed.
	ErrClosed = errors.New("the tab has closed")
	// ErrInputFull is returned for input that would overfill the queue.
	ErrInputFull = errors.New("16 MiB of input is already waiting for a program that does not read it")
)

// Options configure a Terminal.
type Options struct {
	ID         wire.ID
	Scrollback int
	Theme      *vt.Palette
	// CaptureInput keeps a copy of all that is sent to the program, for tests.
	CaptureInput bool
	// OnEffects is called, with no lock of the terminal's but the one that keeps
	// output in order, for titles, marks and the like. It calls handled once they
	// are safely recorded, and before anybody is told of them.
	OnEffects func(effects []vt.Effect, handled func())
	// OnChange is called at the first output or resize since the last Export.
	OnChange func()
}

// Terminal is a running tab.
type Terminal struct {
	options           Options
	master            sys.FD
	wakeRead, wakeEnd sys.FD
	journal           *journal.Journal
	waiter            sys.Waiter // the pump's
	pumping           sync.WaitGroup

	// intake is held from reading output until its effects are done. It comes
	// before the workspace's lock, which comes before mu.
	intake  sync.Mutex
	trimmed uint64 // the ring's head when its pages were last given back
	head    uint64 // the ring's head when it was recovered

	mu                sync.Mutex
	vt                *vt.Terminal
	parsed            uint64 // the ring offset that vt has reached
	closed            bool   // written under both locks
	input             []byte
	captured          []byte
	views             []*View
	scratch           []byte
	lastInput         time.Time
	lastKey           time.Time
	exported, busy    bool
	settle, frameOver *time.Timer
	openFrame         uint64
	afterOutput       func()
	agentExited       func() bool // set while an agent may leave modes on
}

// New opens a PTY and a journal. It returns the PTY's slave, for the caller to
// start a program on and close. If export is a screen that Export made, the
// terminal starts with that above the cursor, and at its size.
func New(options Options, cols, rows int, export []byte) (*Terminal, sys.FD, error) {
	j, err := journal.Create("tab-" + options.ID.String())
	if err != nil {
		return nil, -1, err
	}
	master, slave, err := openPTY()
	if err != nil {
		j.Close()
		return nil, -1, fmt.Errorf("opening a PTY: %w", err)
	}
	t, err := assemble(options, master, j)
	if err != nil {
		slave.Close()
		return nil, -1, err
	}
	t.vt = vt.New(cols, rows, t.emulatorOptions())
	if export != nil {
		t.guard(func() {
			old, err := vt.Restore(export, t.emulatorOptions())
			if err != nil {
				slog.Warn("cannot restore a screen", "tab", options.ID, "error", err)
				return
			}
			old.Reopen()
			t.vt = old
		})
	}
	t.setSize()
	t.checkpoint()
	return t, slave, nil
}

// openPTY returns descriptors of our own, as the library's files turn blocking
// when they are used.
func openPTY() (master, slave sys.FD, err error) {
	masterFile, slaveFile, err := pty.Open()
	if err != nil {
		return -1, -1, err
	}
	defer masterFile.Close()
	defer slaveFile.Close()
	if master, err = sys.Dup(masterFile); err != nil {
		return -1, -1, err
	}
	if slave, err = sys.Dup(slaveFile); err != nil {
		master.Close()
		return -1, -1, err
	}
	return master, slave, errors.Join(unix.SetNonblock(int(master), true), unix.SetNonblock(int(slave), false), slave.EraseUTF8())
}

func assemble(options Options, master sys.FD, j *journal.Journal) (*Terminal, error) {
	t := &Terminal{options: options, master: master, journal: j, exported: true, lastInput: time.Now()}
	var err error
	if t.wakeRead, t.wakeEnd, err = sys.Pipe(); err != nil {
		master.Close()
		j.Close()
		return nil, err
	}
	return t, nil
}

func (t *Terminal) emulatorOptions() vt.Options {
	return vt.Options{Scrollback: t.options.Scrollback, Archive: t.journal, Theme: t.options.Theme}
}

// Descriptors returns what the keeper must hold for the tab to survive.
func (t *Terminal) Descriptors() (master, journal sys.FD) {
	return t.master, sys.FD(t.journal.File().Fd())
}

// Journal is for the tab's record. It must not be used after Close.
func (t *Terminal) Journal() *journal.Journal { return t.journal }

// use runs do under the lock, unless the tab has closed.
func (t *Terminal) use(do func()) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.closed {
		return ErrClosed
	}
	t.guard(do)
	return nil
}

// guard confines a fault in the emulator to this tab, whose screen starts afresh.
func (t *Terminal) guard(do func()) {
	defer func() {
		if fault := recover(); fault != nil {
			slog.Error("the emulator failed; resetting the tab", "tab", t.options.ID, "fault", fault, "stack", string(debug.Stack()))
			t.resetScreen()
			t.checkpoint()
		}
	}()
	do()
}

func (t *Terminal) resetScreen() {
	cols, rows := 80, 24
	if size, err := unix.IoctlGetWinsize(int(t.master), unix.TIOCGWINSZ); err == nil && CheckSize(int(size.Col), int(size.Row)) == nil {
		cols, rows = int(size.Col), int(size.Row)
	}
	t.journal.Resume(nil)
	t.vt = vt.New(cols, rows, t.emulatorOptions())
	t.vt.Write([]byte("\x1b[2m[Roost lost this screen and has reset it; the program is still running]\x1b[m\r\n"))
	for _, v := range t.views {
		v.encoder.Reset()
	}
}

// Read runs look on the emulator, at one instant.
func (t *Terminal) Read(look func(*vt.Terminal)) error {
	return t.use(func() { look(t.vt) })
}

// SetTheme changes the colours that the program is told of.
func (t *Terminal) SetTheme(theme *vt.Palette) {
	_ = t.use(func() {
		t.options.Theme = theme
		t.vt.SetTheme(theme)
		replies, _ := t.vt.Drain()
		_ = t.send(replies)
	})
}

// CheckSize refuses a size that no terminal may have.
func CheckSize(cols, rows int) error {
	if cols < 1 || cols > vt.MaxCols || rows < 1 || rows > vt.MaxRows {
		return fmt.Errorf("a terminal has 1 to %d columns and 1 to %d rows, not %d by %d", vt.MaxCols, vt.MaxRows, cols, rows)
	}
	return nil
}

// Resize gives the terminal a size that CheckSize has passed.
func (t *Terminal) Resize(cols, rows int) error {
	return t.use(func() { t.resize(cols, rows) })
}

func (t *Terminal) resize(cols, rows int) {
	if oldCols, oldRows := t.vt.Size(); cols == oldCols && rows == oldRows || cols == 0 { // a view that only watches has no size
		return
	}
	t.vt.Resize(cols, rows)
	t.checkpoint() // the ring holds only output, so a replay would miss this
	t.setSize()
	t.changed()
}

func (t *Terminal) setSize() {
	cols, rows := t.vt.Size()
	_ = unix.IoctlSetWinsize(int(t.master), unix.TIOCSWINSZ, &unix.Winsize{Col: uint16(cols), Row: uint16(rows)})
}

// Export asks for OnChange again. If wanted, and the tab is still open, it
// returns the screen with its scrollback.
func (t *Terminal) Export(wanted bool) (export []byte) {
	_ = t.use(func() {
		t.exported = true
		if wanted {
			export = t.vt.Export(nil)
		}
	})
	if len(export) > 128<<10 {
		releaseHeapSoon()
	}
	return export
}

// Close ends the terminal. The keeper's descriptors are the caller's to drop first.
func (t *Terminal) Close() {
	t.halt()
	t.master.Close()
	t.wakeRead.Close()
	t.wakeEnd.Close()
	t.journal.Close()
}
