package main

import (
	"errors"
	"os/exec"
)

const bareName = "bare PTY"

var bareProgram = program{name: bareName, drive: func(r *rig) driver { return bare{r} }}

// bare is the shell straight on our terminal: the limit that the kernel sets.
type bare struct{ rig *rig }

func (b bare) client() (*exec.Cmd, error) { return b.rig.command(b.rig.shell), nil }

func (b bare) open(int) error { return b.rig.terminal.press("exec \"$SHELL\"\r") }

func (bare) show(int) error { return errors.ErrUnsupported }

func (bare) text(int) (string, error) { return "", errors.ErrUnsupported }

func (bare) list() *exec.Cmd { return &exec.Cmd{Err: errors.ErrUnsupported} }

func (bare) stop() error { return nil }
