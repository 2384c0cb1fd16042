package main

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"time"

	"roost/bench/workload"
	"roost/internal/roosttest/sshd"
)

const roundTrip = 100 * time.Millisecond

func remoteMeasurements(in inputs, keys int) []measurement {
	flood := in.file("remote-flood", func() []byte { return workload.ColouredLines(in.seed, historyLines) })
	both := []string{roostName, tmuxName}
	return []measurement{{
		name: "remote/echo", rounds: 3, only: both, through: overSSH,
		rows: []row{{label: "Key to echo over SSH at a round trip of 100 ms, p50", unit: "ms", quantile: median, targets: []target{{limit: milliseconds(roundTrip * 11 / 10)}}}},
		run: func(r *rig) (samples, error) {
			r.driver.(*remoteDriver).server.SetLink(sshd.Link{RoundTrip: roundTrip})
			latencies, err := timeKeys(r, in.seed, (keys+14)/15)
			return samples{latencies}, err
		},
	}, {
		name: "remote/interrupt", rounds: 5, only: both, through: overSSH,
		rows: []row{{label: "Ctrl+C to the prompt over SSH, in a flood at 1 Mbit/s", unit: "ms", quantile: median, targets: []target{{0.5, []string{tmuxName}}}}},
		run:  func(r *rig) (samples, error) { return measureInterrupt(r, flood) },
	}}
}

func measureInterrupt(r *rig, flood input) (samples, error) {
	const floodTime = 3 * time.Second
	path, err := flood()
	if err != nil {
		return nil, err
	}
	r.driver.(*remoteDriver).server.SetLink(sshd.Link{RoundTrip: roundTrip, BitsPerSecond: 1e6})
	// The prompt gets a new mark, so that a redraw of the old one is not taken for it.
	// It is one cat, as a loop misses a Ctrl+C that comes between two.
	if err := r.terminal.press(fmt.Sprintf("PS1=$'\\u%04x '; echo >~/report; cat $(yes %s | head -5000)\r", endMark, path)); err != nil {
		return nil, err
	}
	if _, err := r.report.receive(); err != nil {
		return nil, err
	}
	time.Sleep(floodTime)
	elapsed, err := r.terminal.timeKeys("\x03", endMark)
	return samples{{elapsed}}, err
}

// overSSH returns the program as it is used on a host, with the rig's home as that host's.
func overSSH(p *program) *program {
	remote := *p
	remote.drive = func(r *rig) driver { return &remoteDriver{driver: p.drive(r), rig: r} }
	return &remote
}

type remoteDriver struct {
	driver
	rig    *rig
	server *sshd.Server
}

// joinHost is the start-up file of the window's first shell.
const joinHost = `until roostctl host add --label box --target box; do sleep 0.05; done
roostctl host connect --id $(roostctl host list | cut -d' ' -f1)
until roostctl tab focus --tab h1.%s; do sleep 0.05; done
`

func (d *remoteDriver) client() (*exec.Cmd, error) {
	r := d.rig
	local, err := d.driver.client()
	if err != nil {
		return nil, err
	}
	path := "PATH=" + filepath.Dir(r.program.path) + ":/usr/bin:/bin"
	if d.server, err = sshd.Start(r.file("sshd"), r.dir, append(local.Env, path)); err != nil {
		return nil, err
	}
	session, isRoost := d.driver.(roost)
	if !isRoost {
		return r.command(d.server.SSH, append([]string{"-t", "box"}, local.Args...)...), nil
	}
	if err := succeed(session.ctl("session", "start")); err != nil {
		return nil, err
	}
	tab, errTab := session.tab(0)
	near, err := newHome(r.dir)
	if err = errors.Join(errTab, err); err != nil {
		return nil, err
	}
	window := near.command(r.program.path)
	window.Env = append(window.Env, path, "ROOST_SSH_BIN="+d.server.SSH)
	return window, near.write(".bashrc", fmt.Sprintf(joinHost, tab.ID))
}

func (d *remoteDriver) stop() error {
	defer d.server.Close()
	return d.driver.stop()
}
