package roosttest

import "os/exec"

// Capped is Command with 1 GiB of memory and a minute of CPU, for the program
// and for each process that it starts. The race detector needs more of both.
func (h *Home) Capped(program string, args ...string) *exec.Cmd {
	if detectRaces {
		return h.Command(program, args...)
	}
	return h.Command("/bin/sh", append([]string{"-c", `ulimit -d 1048576 && ulimit -t 60 && exec "$0" "$@"`, program}, args...)...)
}
