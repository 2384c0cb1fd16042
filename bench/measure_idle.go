package main

import (
	"fmt"
	"time"
)

func idleTabs(tabs int) measurement {
	return measurement{
		name: "idle", rounds: 1,
		rows: []row{
			{label: fmt.Sprintf("Memory, %d empty tabs", tabs), unit: "MB", quantile: median, targets: []target{{0.5, []string{zellijName}}}},
			{label: fmt.Sprintf("CPU, %d idle tabs and a window", tabs), unit: "%", quantile: median, targets: []target{{limit: 0.05}}},
		},
		run: func(r *rig) (samples, error) { return measureIdleTabs(r, tabs) },
	}
}

func measureIdleTabs(r *rig, tabs int) (samples, error) {
	const watched = 8 * time.Second
	for r.tabs < tabs {
		if _, err := r.runTask(""); err != nil {
			return nil, err
		}
	}
	used, err := r.restingMegabytes()
	if err != nil {
		return nil, err
	}
	share, err := r.busyShare(watched)
	return samples{{used}, {100 * share}}, err
}
