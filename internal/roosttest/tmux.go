package roosttest

import (
	"os"
	"path/filepath"
	"strconv"
)

// Terminal is a private tmux that plays the person's own terminal.
type Terminal struct {
	home         *Home
	tmux, socket string
}

// Terminal runs a shell command in a new terminal of the given size.
func (h *Home) Terminal(cols, rows int, command string) *Terminal {
	h.T.Helper()
	dir, err := os.MkdirTemp(h.Dir, "tmux")
	if err != nil {
		h.T.Fatal(err)
	}
	t := &Terminal{h, Need(h.T, "tmux"), filepath.Join(dir, "socket")}
	conf := h.Write("tmux.conf", "set -g status off\nset -g default-terminal tmux-256color\n")
	t.Tmux("-u", "-f", conf, "new-session", "-d", "-x", strconv.Itoa(cols), "-y", strconv.Itoa(rows), command)
	h.T.Cleanup(t.Close)
	return t
}

// Window opens the real window in a new terminal, and waits for its sidebar.
func (h *Home) Window(cols, rows int) *Terminal {
	h.T.Helper()
	t := h.Terminal(cols, rows, "exec roost")
	t.WaitText("PROJECTS")
	return t
}

// Tmux runs a tmux command on this terminal.
func (t *Terminal) Tmux(args ...string) string {
	t.home.T.Helper()
	return t.home.Run(t.tmux, append([]string{"-S", t.socket}, args...)...)
}

// Close closes the terminal, which hangs up whatever runs in it.
func (t *Terminal) Close() { _ = t.home.Command(t.tmux, "-S", t.socket, "kill-server").Run() }

// Press presses keys, named as tmux names them: "Enter", "C-Space", "M-1".
func (t *Terminal) Press(keys ...string) {
	t.home.T.Helper()
	t.Tmux(append([]string{"send-keys"}, keys...)...)
}

// Type sends text, or escape sequences, as they are.
func (t *Terminal) Type(text string) {
	t.home.T.Helper()
	t.Tmux("send-keys", "-l", "--", text)
}

// Screen is the text that the person sees.
func (t *Terminal) Screen() string {
	t.home.T.Helper()
	return t.Tmux("capture-pane", "-p")
}

// WaitText waits until the screen contains text.
func (t *Terminal) WaitText(text string) {
	t.home.T.Helper()
	Eventually(t.home.T, func() error { return Contains(t.Screen(), text) })
}
