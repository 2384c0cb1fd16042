// Package desktop hands addresses to the person's browser or file manager.
package desktop

import (
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

// Opener is the command that opens an address, and whether the person has a desktop here to see it on.
func Opener(address string) (cmd *exec.Cmd, seen bool) {
	opener, seen := "xdg-open", os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY")+os.Getenv("BROWSER") != ""
	if runtime.GOOS == "darwin" {
		opener, seen = "open", os.Getenv("SSH_CONNECTION") == ""
	}
	cmd = exec.Command(opener, address)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd, seen
}
