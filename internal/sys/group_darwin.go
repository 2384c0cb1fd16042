package sys

import "golang.org/x/sys/unix"

// GroupNames names the processes of a group.
func GroupNames(group int) (names []string) {
	processes, _ := unix.SysctlKinfoProcSlice("kern.proc.pgrp", group)
	for _, process := range processes {
		names = append(names, unix.ByteSliceToString(process.Proc.P_comm[:]))
	}
	return names
}
