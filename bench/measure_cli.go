package main

import (
	"fmt"
	"os/exec"
	"time"
)

func cliCall() measurement {
	return measurement{
		name: "cli", rounds: 5,
		rows: []row{{label: "One CLI call, to list the tabs", unit: "ms", quantile: median, targets: []target{{1.1, []string{tmuxName}}}}},
		run:  measureCLI,
	}
}

func measureCLI(r *rig) (samples, error) {
	if listed, err := output(r.list()); err != nil {
		return nil, err
	} else if listed == "" {
		return nil, fmt.Errorf("%s printed nothing", r.list())
	}
	return timeCalls(r.list)
}

func timeCalls(command func() *exec.Cmd) (samples, error) {
	const calls = 40
	var times []float64
	for range calls {
		cmd, began := command(), time.Now()
		if err := finish(cmd); err != nil {
			return nil, fmt.Errorf("%s: %w", cmd, err)
		}
		times = append(times, milliseconds(time.Since(began)))
	}
	return samples{times}, nil
}
