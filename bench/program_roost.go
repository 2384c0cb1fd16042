package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"roost/internal/wire"
)

const roostName = "roost"

var roostProgram = program{name: roostName, drive: func(r *rig) driver { return roost{r} }}

// roost runs with its default settings, which keep historyLines.
type roost struct{ rig *rig }

// call dials anew each time, so that no connection of ours is open during a measurement.
func call[P, R any](r roost, op wire.Op[P, R], params P) (result R, err error) {
	session, err := wire.Dial(r.socket())
	if err != nil {
		return result, err
	}
	defer session.Close()
	session.SetDeadline(time.Now().Add(patience))
	if result, err = op.Call(session, params); err != nil {
		return result, fmt.Errorf("%s: %w", op.Name, err)
	}
	return result, nil
}

// tab finds a tab of the first project by its number.
func (r roost) tab(number int) (wire.Tab, error) {
	list, err := call(r, wire.TabList, wire.Empty{})
	if err != nil {
		return wire.Tab{}, err
	}
	if len(list.Projects) == 0 || number >= len(list.Projects[0].Tabs) {
		return wire.Tab{}, fmt.Errorf("no tab %d among %+v", number, list.Projects)
	}
	return list.Projects[0].Tabs[number], nil
}

func (r roost) client() (*exec.Cmd, error) { return r.rig.command(r.rig.program.path), nil }

// open uses the last project.
func (r roost) open(int) error {
	list, err := call(r, wire.TabList, wire.Empty{})
	if err == nil {
		_, err = call(r, wire.TabOpen, wire.TabOpenParams{ProjectID: list.Projects[len(list.Projects)-1].ID})
	}
	return err
}

func (r roost) show(number int) error {
	tab, err := r.tab(number)
	if err == nil {
		_, err = call(r, wire.TabFocus, wire.TabParams{TabID: tab.ID})
	}
	return err
}

func (r roost) text(number int) (string, error) {
	tab, err := r.tab(number)
	if err != nil {
		return "", err
	}
	dump, err := call(r, wire.TabDump, wire.TabDumpParams{TabID: tab.ID, Scrollback: historyLines})
	return strings.Join(append(dump.ScrollbackText, dump.RowsText...), "\n"), err
}

func (r roost) socket() string { return r.rig.file(".local/state/roost-session/run/roost.sock") }

func (r roost) ctl(args ...string) *exec.Cmd {
	return r.rig.command(filepath.Join(filepath.Dir(r.rig.program.path), "roostctl"), args...)
}

func (r roost) list() *exec.Cmd { return r.ctl("tab", "list") }

func (r roost) stop() error {
	_, err := call(r, wire.SessionStop, wire.Empty{})
	return err
}
