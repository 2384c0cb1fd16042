package sys

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

func status(pid int) (Process, bool) {
	fd, err := unix.Open("/proc/"+strconv.Itoa(pid)+"/stat", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return Process{}, false
	}
	defer FD(fd).Close()
	var room [1024]byte
	n, _ := unix.Read(fd, room[:])
	stat := room[:max(n, 0)]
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
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	return strings.Split(strings.TrimSuffix(string(line), "\x00"), "\x00")
}

// Members lists a process group's leader and its descendants in the group, elders first.
func Members(group int) (members []Process) {
	for queue := []int{group}; len(queue) > 0 && len(members) < maxGenerations; queue = queue[1:] {
		p, ok := Inspect(queue[0])
		if !ok || p.Group != group {
			continue
		}
		members = append(members, p)
		children, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", p.PID))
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
