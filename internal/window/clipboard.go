package window

import (
	"context"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"

	"roost/internal/host"
	"roost/internal/wire"
)

const clipboardPatience = 2 * time.Second

// clipboard has the last text copied to each target, for when the system's
// cannot be read, as over SSH.
type clipboard struct {
	texts map[string]string
	// written is closed when the last copy has reached the system.
	written chan struct{}
}

// clipboardTool returns the commands that write and read one of the system's
// clipboards, or nil.
func clipboardTool(target string) (write, read []string) {
	name := "clipboard"
	if target == wire.ClipboardSelection {
		name = "primary"
	}
	has := func(display, program string) bool {
		_, err := exec.LookPath(program)
		return os.Getenv(display) != "" && err == nil
	}
	switch {
	case runtime.GOOS == "darwin" && name == "clipboard" && os.Getenv("SSH_CONNECTION") == "":
		return []string{"pbcopy"}, []string{"pbpaste"}
	case has("WAYLAND_DISPLAY", "wl-copy") && name == "primary":
		return []string{"wl-copy", "--primary"}, []string{"wl-paste", "--no-newline", "--primary"}
	case has("WAYLAND_DISPLAY", "wl-copy"):
		return []string{"wl-copy"}, []string{"wl-paste", "--no-newline"}
	case has("DISPLAY", "xclip"):
		return []string{"xclip", "-in", "-selection", name}, []string{"xclip", "-out", "-selection", name}
	case has("DISPLAY", "xsel"):
		return []string{"xsel", "--input", "--" + name}, []string{"xsel", "--output", "--" + name}
	}
	return nil, nil
}

func runTool(argv []string, run func(*exec.Cmd) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), clipboardPatience)
	defer cancel()
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	// In a session of its own, as it stays to serve the text after the window has gone.
	cmd.WaitDelay, cmd.SysProcAttr = clipboardPatience, &syscall.SysProcAttr{Setsid: true}
	return run(cmd)
}

// copyTo copies both through the host terminal and through the system, since
// there is no telling which of them reaches the person.
func (w *Window) copyTo(target, text string) {
	c := &w.clipboard
	if c.texts == nil {
		c.texts = map[string]string{}
	}
	c.texts[target] = text
	w.host.Copy(text, target == wire.ClipboardSelection)
	write, _ := clipboardTool(target)
	if write == nil {
		return
	}
	previous, done := c.written, make(chan struct{})
	c.written = done
	w.spawn(func() {
		defer close(done)
		if previous != nil {
			<-previous
		}
		w.mu.Lock()
		current := c.texts[target] == text // of a burst, only the last is worth a process
		w.mu.Unlock()
		if current {
			_ = runTool(write, func(cmd *exec.Cmd) error { // the host terminal has it too
				cmd.Stdin = strings.NewReader(text)
				return cmd.Run()
			})
		}
	})
}

func (w *Window) readClipboard(target string) (text string, ok bool) {
	text, ok = w.clipboard.texts[target]
	if _, read := clipboardTool(target); read != nil {
		written := w.clipboard.written
		w.unlocked(func() {
			if written != nil {
				<-written
			}
			_ = runTool(read, func(cmd *exec.Cmd) error { // our own copy stands in
				out, err := cmd.Output()
				if err == nil {
					text, ok = string(out), true
				}
				return err
			})
		})
	}
	return text, ok
}

func (w *Window) pasteFrom(target string) {
	switch text, _ := w.readClipboard(target); {
	case text == "":
		w.say("Nothing has been copied here. Your terminal's own paste works too.")
	case len(text) > host.MaxPaste:
		w.handleInput(host.PasteTooLarge{})
	default:
		w.paste(text)
	}
}
