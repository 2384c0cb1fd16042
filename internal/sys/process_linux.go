package sys

import (
	"bytes"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// readProc is os.ReadFile in half the system calls, as every hook waits for several.
func readProc(pid int, name string) []byte {
	fd, err := unix.Open("/proc/"+strconv.Itoa(pid)+"/"+name, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer FD(fd).Close()
	for room := make([]byte, 1024); ; room = make([]byte, 8*len(room)) {
		if n, _ := unix.Pread(fd, room, 0); n < len(room) {
			return room[:max(n, 0)]
		}
	}
}

func status(pid int) (Process, bool) {
	stat := readProc(pid, "stat")
	// The name comes before these, and may hold anything.
	const state, parent, group, started = 0, 1, 2, 19
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= started || fields[state] == "Z" || fields[state] == "X" {
		return Process{}, false
	}
	p := Process{PID: pid}
	p.Parent, _ = strconv.Atoi(fields[parent])
	p.Group, _ = strconv.Atoi(fields[group])
	p.Started, _ = strconv.ParseUint(fields[started], 10, 64)
	return p, true
}

func arguments(pid int) []string {
	return strings.Split(strings.TrimSuffix(string(readProc(pid, "cmdline")), "\x00"), "\x00")
}

// Members lists a process group's leader and its descendants in the group, elders first.
func Members(group int) (members []Process) {
	for queue := []int{group}; len(queue) > 0 && len(members) < maxGenerations; queue = queue[1:] {
		p, ok := Inspect(queue[0])
		if !ok || p.Group != group {
			continue
		}
		members = append(members, p)
		children := readProc(p.PID, "task/"+strconv.Itoa(p.PID)+"/children")
		for child := range strings.FieldsSeq(string(children)) {
			pid, _ := strconv.Atoi(child)
			queue = append(queue, pid)
		}
	}
	return members
}

func peerPID(socket int) int {
	cred, err := unix.GetsockoptUcred(socket, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return 0
	}
	return int(cred.Pid)
}
