package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"time"

	"roost/bench/workload"
)

// echoKeys are in no program's bars, so that a redraw of those is not taken for an echo.
const echoKeys = "%&{}^`"

// The pauses are those of a key held down: longer than a frame at 60 Hz, and
// uneven, so that they keep step with no timer.
const shortestPause, longestPause = 20 * time.Millisecond, 40 * time.Millisecond

func idleEcho(seed uint64, keys int) measurement {
	return measurement{
		name: "echo/idle", rounds: 3,
		rows: []row{{label: "Key to echo, idle, p50", unit: "ms", quantile: median, targets: []target{{1.25, []string{tmuxName}}}}},
		run: func(r *rig) (samples, error) {
			latencies, err := timeKeys(r, seed, keys)
			return samples{latencies}, err
		},
	}
}

func floodedEcho(in inputs, keys int) measurement {
	flood := in.file("flood", func() []byte { return workload.ColouredLines(in.seed, 3*historyLines) })
	return measurement{
		name: "echo/flood", rounds: 3,
		rows: []row{
			{label: "Key to echo beside a flood, p50", unit: "ms", quantile: median},
			{label: "Key to echo beside a flood, p99", unit: "ms", quantile: 0.99, targets: []target{{0.5, []string{tmuxName}}}},
			{label: "The flood meanwhile", unit: "MB/s", quantile: median},
		},
		run: func(r *rig) (samples, error) { return measureFloodedEcho(r, flood, in.seed, keys) },
	}
}

// measureFloodedEcho also gives the flood's rate, since stalling it would be a cheap way to win.
func measureFloodedEcho(r *rig, flood input, seed uint64, keys int) (samples, error) {
	path, err := flood()
	if err != nil {
		return nil, err
	}
	if _, err := r.runTask(fmt.Sprintf("echo >~/report; while cat %s; do echo >>~/laps; done", path)); err != nil {
		return nil, err
	}
	began := time.Now()
	latencies, err := timeKeys(r, seed, keys)
	if err != nil {
		return nil, err
	}
	laps, errLaps := os.Stat(r.file("laps"))
	lap, errLap := os.Stat(path)
	if err := errors.Join(errLaps, errLap); err != nil {
		return nil, fmt.Errorf("the flood never got through its file: %w", err)
	}
	rate := float64(laps.Size()*lap.Size()) / megabyte / time.Since(began).Seconds()
	return samples{latencies, latencies, {rate}}, nil
}

// timeKeys opens a tab whose program echoes keys itself, as shells and agents do, and types into it.
func timeKeys(r *rig, seed uint64, keys int) (latencies []float64, err error) {
	const warmUpKeys = 10
	if _, err := r.runTask("stty raw -echo; echo >~/report; exec cat"); err != nil {
		return nil, err
	}
	pauses := rand.New(rand.NewPCG(seed, 0))
	for i := range warmUpKeys + keys {
		time.Sleep(shortestPause + time.Duration(pauses.Int64N(int64(longestPause-shortestPause))))
		key := rune(echoKeys[i%len(echoKeys)])
		latency, err := r.terminal.timeUntil(key, func() error { return r.terminal.press(string(key)) })
		if err != nil {
			return nil, err
		}
		latencies = append(latencies, milliseconds(latency))
	}
	return latencies[warmUpKeys:], nil
}
