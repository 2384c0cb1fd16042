package protocol_test

import (
	"bufio"
	"fmt"
	"testing"
	"time"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

// crowd starts idle processes, which end when their input does.
func crowd(h *roosttest.Home, size int) {
	cmd := h.Command("/bin/sh", "-c", `exec 3<&0; for i in $(seq $0); do read line <&3 & done; echo ready; wait`, fmt.Sprint(size))
	input, _ := cmd.StdinPipe()
	output, _ := cmd.StdoutPipe()
	roosttest.Equal(h.T, "starting the crowd", cmd.Start(), nil)
	h.T.Cleanup(func() {
		input.Close()
		_ = cmd.Wait()
	})
	said, _ := bufio.NewReader(output).ReadString('\n')
	roosttest.Equal(h.T, "the crowd", said, "ready\n")
}

func usage(processes ...roosttest.Process) (switches, memoryKB int) {
	for _, p := range processes {
		memoryKB += p.Number("RssAnon") + p.Number("RssShmem")
		for _, thread := range p.Threads() {
			switches += thread.Number("voluntary_ctxt_switches") + thread.Number("nonvoluntary_ctxt_switches")
		}
	}
	return switches, memoryKB
}

func TestIdleAgentsOnABusyMachineCostNothing(t *testing.T) {
	s := start(t)
	for range 20 {
		tab := s.Open("sh", "-c", `seq 2000; printf '\033]7501;state=done:app=bot\007'; cat`)
		s.WaitTab(tab, "an agent", func(tab *wire.Tab) bool { return tab.HookActive })
	}
	session, keeper := s.Daemons()
	crowd(s.home, 3000)
	// Once the output has been saved, a whole span passes in which no thread runs.
	const span = 3 * time.Second
	var lastSwitches, memoryThen int
	var quietSince time.Time
	roosttest.Eventually(t, func() error {
		switches, memory := usage(session, keeper)
		if switches != lastSwitches {
			lastSwitches, memoryThen, quietSince = switches, memory, time.Now()
		}
		if quiet := time.Since(quietSince); quiet < span || switches == 0 || memory > memoryThen {
			return fmt.Errorf("quiet for %s, after %d switches; %d KB became %d", quiet, switches, memoryThen, memory)
		}
		return nil
	})
	t.Logf("the session and the keeper hold %d KB", memoryThen)
}
