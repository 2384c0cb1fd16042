package sys

import "golang.org/x/sys/unix"

// IsTerminal reports whether the descriptor is a terminal.
func (fd FD) IsTerminal() bool {
	_, err := unix.IoctlGetTermios(int(fd), getTermios)
	return err == nil
}

// ReadsLines reports whether a terminal is in canonical mode, which a line editor turns off.
func (fd FD) ReadsLines() bool {
	modes, err := unix.IoctlGetTermios(int(fd), getTermios)
	return err == nil && modes.Lflag&unix.ICANON != 0
}

// Foreground returns the process group in a terminal's foreground, or 0.
func (fd FD) Foreground() int {
	group, err := unix.IoctlGetInt(int(fd), unix.TIOCGPGRP)
	if err != nil {
		return 0
	}
	return group
}
