package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// process is what /proc/<pid>/stat says of a process.
type process struct {
	pid, parent, session int
	zombie, hasTerminal  bool
	// reapedCPU is the time used by children that it has waited for.
	reapedCPU time.Duration
}

func readProcess(statFile string) (process, error) {
	// Fields are counted from the one after the name, which may hold spaces.
	const state, parent, session, terminal, reapedUser, reapedSystem = 0, 1, 3, 4, 13, 14
	const tick = 10 * time.Millisecond
	stat, err := os.ReadFile(statFile)
	if err != nil {
		return process{}, err
	}
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= reapedSystem {
		return process{}, fmt.Errorf("%s is cut short", statFile)
	}
	number := func(field int) int {
		n, _ := strconv.Atoi(fields[field])
		return n
	}
	pid, err := strconv.Atoi(filepath.Base(filepath.Dir(statFile)))
	return process{
		pid: pid, parent: number(parent), session: number(session),
		zombie: fields[state] == "Z", hasTerminal: number(terminal) != 0,
		reapedCPU: time.Duration(number(reapedUser)+number(reapedSystem)) * tick,
	}, err
}

// descendants lists all that we started. Thanks to adoptOrphans that includes daemons.
func descendants() []process {
	children := map[int][]process{}
	files, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, file := range files {
		if p, err := readProcess(file); err == nil { // else it has just ended
			children[p.parent] = append(children[p.parent], p)
		}
	}
	found := children[os.Getpid()]
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].pid]...)
	}
	return found
}

// killDescendants goes round until none is left, since they may restart each other.
func killDescendants() {
	for left := descendants(); len(left) > 0; left = descendants() {
		for _, p := range left {
			_ = syscall.Kill(p.pid, syscall.SIGKILL)
		}
		time.Sleep(time.Millisecond)
		for _, p := range left {
			_, _ = syscall.Wait4(p.pid, nil, syscall.WNOHANG, nil)
		}
	}
}

// The kinds of CPU clock, as clock_getcpuclockid and pthread_getcpuclockid
// encode them. They count nanoseconds, and a process's includes ended threads.
const processClock, threadClock = 2, 6

func readClock(id int, kind int32) (time.Duration, error) {
	var used unix.Timespec
	err := unix.ClockGettime(^int32(id)<<3|kind, &used)
	return time.Duration(used.Nano()), err
}

func threadCPU(thread int) (time.Duration, error) { return readClock(thread, threadClock) }

func totalCPU(processes []process) (total time.Duration, err error) {
	for _, p := range processes {
		// A short-lived helper may have ended; its parent will account for it.
		if used, err := readClock(p.pid, processClock); err == nil {
			total += used + p.reapedCPU
		}
	}
	if total == 0 {
		return 0, fmt.Errorf("none of its %d processes has a CPU clock", len(processes))
	}
	return total, nil
}
