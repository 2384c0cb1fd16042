package roosttest

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/creack/pty"

	"roost/internal/sys"
	"roost/internal/vt"
	"roost/internal/vt/vttest"
)

// HostOptions describe the terminal that a Host plays.
type HostOptions struct {
	Cols, Rows int
	// Command is the shell command to run, if not the window.
	Command string
	// Env is added to the home's environment.
	Env    []string
	Colors *vt.Palette
	// Ignores matches the sequences that this terminal does not know.
	Ignores *regexp.Regexp
}

// Host plays the person's terminal with our own emulator, so it speaks what
// tmux does not, and keeps every byte that it is sent.
type Host struct {
	home          *Home
	master, slave *os.File
	input         chan []byte
	closed        chan struct{}
	// Close closes the terminal, which hangs up whatever runs in it.
	Close func()

	mu       sync.Mutex
	emulator *vt.Terminal
	received []byte
	effects  []vt.Effect
	observe  func(*vt.Terminal)
}

// Host runs the window on a new PTY.
func (h *Home) Host(options HostOptions) *Host {
	h.T.Helper()
	host := &Host{
		home: h, input: make(chan []byte, 1024), closed: make(chan struct{}),
		emulator: vt.New(options.Cols, options.Rows, vt.Options{Theme: options.Colors}),
	}
	host.openPTY()
	host.Resize(options.Cols, options.Rows)
	cmd := h.Command("roost")
	if options.Command != "" {
		cmd = h.Command("/bin/sh", "-c", options.Command)
	}
	cmd.Env = slices.Concat(cmd.Env, []string{"COLORTERM=truecolor"}, options.Env)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = host.slave, host.slave, host.slave
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	host.must(cmd.Start())
	host.Close = sync.OnceFunc(func() {
		close(host.closed)
		host.master.Close()
		host.slave.Close()
		_ = cmd.Wait() // it ends by the hang-up
	})
	h.T.Cleanup(host.Close)
	go host.read(options.Ignores)
	go host.write()
	return host
}

func (h *Host) must(err error) {
	h.home.T.Helper()
	if err != nil {
		h.home.T.Fatal(err)
	}
}

// openPTY makes the master non-blocking, or closing it would wait for a read.
func (h *Host) openPTY() {
	master, slave, err := pty.Open()
	h.must(err)
	defer master.Close()
	fd, err := sys.Dup(master)
	h.must(err)
	h.must(syscall.SetNonblock(int(fd), true))
	h.master, h.slave = fd.File("host"), slave
}

func (h *Host) read(ignores *regexp.Regexp) {
	for buf := make([]byte, 64<<10); ; {
		n, err := h.master.Read(buf)
		if err != nil {
			return
		}
		h.act(func(t *vt.Terminal) []byte {
			data := buf[:n]
			h.received = append(h.received, data...)
			if ignores != nil {
				data = ignores.ReplaceAll(data, nil)
			}
			t.Write(data)
			if h.observe != nil {
				h.observe(t)
			}
			return nil
		})
	}
}

func (h *Host) write() {
	for {
		select {
		case data := <-h.input:
			_, _ = h.master.Write(data) // it fails only once closed
		case <-h.closed:
			return
		}
	}
}

// act sends the program what do returns, after any replies that are due.
func (h *Host) act(do func(*vt.Terminal) []byte) {
	h.mu.Lock()
	data := do(h.emulator)
	replies, effects := h.emulator.Drain()
	h.effects = append(h.effects, effects...)
	h.mu.Unlock()
	if data = append(replies, data...); len(data) > 0 {
		select {
		case h.input <- data:
		case <-h.closed:
		}
	}
}

// Use lends out the emulator.
func (h *Host) Use(use func(*vt.Terminal)) {
	h.act(func(t *vt.Terminal) []byte {
		use(t)
		return nil
	})
}

// Observe calls look after each read from now on.
func (h *Host) Observe(look func(*vt.Terminal)) { h.Use(func(*vt.Terminal) { h.observe = look }) }

// Type sends text, or escape sequences, as they are.
func (h *Host) Type(text string) { h.act(func(*vt.Terminal) []byte { return []byte(text) }) }

// Press sends a key in the protocol that the terminal has been asked for.
func (h *Host) Press(k vt.Key) { h.act(func(t *vt.Terminal) []byte { return t.AppendKey(nil, k) }) }

// Mouse sends a mouse event, if the terminal has been asked for its kind.
func (h *Host) Mouse(m vt.Mouse) { h.act(func(t *vt.Terminal) []byte { return t.AppendMouse(nil, m) }) }

// Paste pastes text.
func (h *Host) Paste(text string) {
	h.act(func(t *vt.Terminal) []byte { return t.AppendPaste(nil, text) })
}

// Focus gives the terminal focus, or takes it away.
func (h *Host) Focus(focused bool) {
	h.act(func(t *vt.Terminal) []byte { return t.AppendFocus(nil, focused) })
}

// Resize changes the terminal's size.
func (h *Host) Resize(cols, rows int) {
	h.home.T.Helper()
	h.Use(func(t *vt.Terminal) { t.Resize(cols, rows) })
	h.must(pty.Setsize(h.slave, &pty.Winsize{Cols: uint16(cols), Rows: uint16(rows)}))
}

// Received is every byte that the terminal has been sent.
func (h *Host) Received() (data string) {
	h.Use(func(*vt.Terminal) { data = string(h.received) })
	return data
}

// Effects lists the titles, bells or copies so far.
func (h *Host) Effects(kind vt.EffectKind) (found []vt.Effect) {
	h.Use(func(*vt.Terminal) {
		found = slices.DeleteFunc(slices.Clone(h.effects), func(e vt.Effect) bool { return e.Kind != kind })
	})
	return found
}

// Stty is the settings of the terminal's line, as stty lists them.
func (h *Host) Stty() string {
	h.home.T.Helper()
	cmd := h.home.Command("/bin/stty", "-a")
	cmd.Stdin = h.slave
	out, err := cmd.Output()
	h.must(err)
	return string(out)
}

// Screen is the text that the person sees.
func (h *Host) Screen() (text string) {
	h.Use(func(t *vt.Terminal) { text = strings.Join(vttest.Screen(t), "\n") })
	return text
}

// WaitText waits until the screen contains text.
func (h *Host) WaitText(text string) {
	h.home.T.Helper()
	Eventually(h.home.T, func() error { return Contains(h.Screen(), text) })
}
