package main

import (
	"errors"
	"fmt"
	"syscall"
	"time"

	"roost/internal/wire"
)

func recovery(files []input) measurement {
	what := fmt.Sprintf("%d full tabs served again after ", len(files))
	return measurement{
		name: "recover", rounds: 1, only: []string{roostName},
		rows: []row{
			{label: what + "`kill -9`", unit: "ms", quantile: median, targets: []target{{limit: 500}}},
			{label: what + "an upgrade", unit: "ms", quantile: median},
		},
		run: func(r *rig) (samples, error) { return measureRecovery(r, files) },
	}
}

func measureRecovery(r *rig, files []input) (samples, error) {
	const times = 5
	paths, err := r.fillTabs(files...)
	if err != nil {
		return nil, err
	}
	session, taken := roost{r}, make(samples, 2)
	for range times {
		for i, end := range []func(pid int) error{
			func(pid int) error { return syscall.Kill(pid, syscall.SIGKILL) },
			func(int) error {
				_, err := call(session, wire.SessionUpgrade, wire.Empty{})
				return err
			},
		} {
			elapsed, err := timeRestart(session, end)
			if err = errors.Join(err, r.settle()); err != nil {
				return nil, err
			}
			taken[i] = append(taken[i], milliseconds(elapsed))
		}
	}
	return taken, checkHistories(r, paths)
}

// timeRestart runs until another process has given the screen of every tab.
func timeRestart(session roost, end func(pid int) error) (time.Duration, error) {
	old, err := call(session, wire.Identify, wire.IdentifyParams{})
	if err != nil {
		return 0, err
	}
	began := time.Now()
	if err := end(old.PID); err != nil {
		return 0, err
	}
	for now := old; now.PID == old.PID; {
		if now, err = call(session, wire.Identify, wire.IdentifyParams{}); err != nil {
			return 0, err
		}
	}
	list, err := call(session, wire.TabList, wire.Empty{})
	if err != nil {
		return 0, err
	}
	for _, tab := range list.Projects[0].Tabs {
		if _, err := call(session, wire.TabDump, wire.TabDumpParams{TabID: tab.ID}); err != nil {
			return 0, err
		}
	}
	return time.Since(began), nil
}
