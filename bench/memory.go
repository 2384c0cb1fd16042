package main

import (
	"time"

	"roost/bench/memory"
)

const megabyte = 1_000_000

// restingMegabytes is the program's memory once it has had a few quiet seconds.
func (r *rig) restingMegabytes() (float64, error) {
	const rest = 3 * time.Second
	if err := r.settle(); err != nil {
		return 0, err
	}
	time.Sleep(rest)
	var pids []int
	for _, p := range r.processes() {
		pids = append(pids, p.pid)
	}
	used, err := memory.Of(pids...)
	return float64(used) / megabyte, err
}
