package sys

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// GroupNames names the leader of a process group and its descendants in that
// group, parents first. It follows links, so other processes cost nothing.
func GroupNames(group int) (names []string) {
	const most = 32
	for pids := []int{group}; len(pids) > 0 && len(names) < most; pids = pids[1:] {
		name, err := os.ReadFile(fmt.Sprintf("/proc/%d/comm", pids[0]))
		if its, _ := unix.Getpgid(pids[0]); err != nil || its != group {
			continue
		}
		names = append(names, strings.TrimSpace(string(name)))
		children, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", pids[0]))
		for child := range strings.FieldsSeq(string(children)) {
			pid, _ := strconv.Atoi(child)
			pids = append(pids, pid)
		}
	}
	return names
}
