package sys

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

func status(pid int) (Process, bool) {
	const zombie = 5
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || pid <= 0 || info.Proc.P_stat == zombie {
		return Process{}, false
	}
	return Process{PID: pid, Parent: int(info.Eproc.Ppid), Group: int(info.Eproc.Pgid), Started: uint64(info.Proc.P_starttime.Nano())}, true
}

// The kernel gives a count, the program's path, padding, the arguments and the environment.
func arguments(pid int) []string {
	data, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(data) < 4 {
		return nil
	}
	_, rest, _ := strings.Cut(string(data[4:]), "\x00")
	words := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	return words[:min(len(words), int(binary.NativeEndian.Uint32(data)))]
}

// Members lists a process group, elders first.
func Members(group int) (members []Process) {
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.pgrp", group)
	for _, info := range all[:min(len(all), maxGenerations)] {
		if p, ok := Inspect(int(info.Proc.P_pid)); ok {
			members = append(members, p)
		}
	}
	slices.SortFunc(members, func(a, b Process) int { return cmp.Compare(a.Started, b.Started) })
	return members
}

func peerPID(socket int) int {
	pid, _ := unix.GetsockoptInt(socket, unix.SOL_LOCAL, unix.LOCAL_PEERPID)
	return pid
}
