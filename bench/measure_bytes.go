package main

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"syscall"
	"time"
)

// hostBytes plays each agent's recording and counts what reaches the outer terminal.
func hostBytes() (all []measurement) {
	for _, agent := range []string{"claude", "codex", "opencode"} {
		all = append(all, measurement{
			name: "window/bytes/" + agent, rounds: 1, only: []string{roostName, tmuxName},
			rows: []row{{label: "Bytes sent to the host for a recording of " + agent, unit: "kB", quantile: median, targets: []target{{1, []string{tmuxName}}}}},
			run: func(r *rig) (samples, error) {
				return measureBytes(r, "internal/vt/testdata/agents/"+agent+"-100x30.raw")
			},
		})
	}
	return all
}

// measureBytes pauses after each of the agent's frames, so that none is skipped.
func measureBytes(r *rig, recording string) (samples, error) {
	data, err := os.ReadFile(recording)
	if err != nil {
		return nil, err
	}
	tab, err := r.openDevice()
	if err = errors.Join(err, r.rest()); err != nil {
		return nil, err
	}
	defer tab.Close()
	before := r.terminal.received.Load()
	for frame := range bytes.SplitAfterSeq(data, []byte("\x1b[?2026l")) {
		if _, err := tab.Write(frame); err != nil {
			return nil, err
		}
		time.Sleep(longestPause)
	}
	err = r.settle()
	return samples{{float64(r.terminal.received.Load()-before) / 1000}}, err
}

// openDevice opens a tab, and returns its terminal for us to print on.
func (r *rig) openDevice() (*os.File, error) {
	if _, err := r.runTask("stty raw -echo; tty >~/tty; echo >~/report; exec cat >/dev/null"); err != nil {
		return nil, err
	}
	name, err := os.ReadFile(r.file("tty"))
	if err != nil {
		return nil, err
	}
	return os.OpenFile(strings.TrimSpace(string(name)), os.O_WRONLY|syscall.O_NOCTTY, 0)
}
