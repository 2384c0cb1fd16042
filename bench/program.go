package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"roost/bench/workload"
)

const historyLines = 10_000

// driver operates one run of a program. Tabs are numbered from 0 as they open.
type driver interface {
	// client configures the program, and returns the command that starts it.
	client() (*exec.Cmd, error)
	// open opens and shows the tab of that number, with the shell in it.
	open(tab int) error
	show(tab int) error
	// text is the tab's history and screen.
	text(tab int) (string, error)
	// list is the command line that lists the tabs.
	list() *exec.Cmd
	stop() error
}

// program is something to measure.
type program struct {
	name  string
	path  string
	drive func(*rig) driver
	// A peer has a flag that prints its version, and a release to install.
	versionFlag, release string
	// dir holds the program's homes, and the cache that they share.
	dir string
	// outer is the size of terminal at which a tab is as large as the workloads want.
	outer size
}

type size struct{ cols, rows int }

var tabSize = size{workload.Cols, workload.Rows}

// findPrograms returns those named that are installed, and the bare PTY, ready to run.
func findPrograms(names []string, bin, dir string) ([]*program, error) {
	known := map[string]program{roostName: roostProgram, tmuxName: tmuxProgram, zellijName: zellijProgram, bareName: bareProgram}
	var found []*program
	for _, name := range append(names, bareName) {
		p, ok := known[name]
		if !ok {
			return nil, fmt.Errorf("-programs takes roost, tmux and zellij, each once, not %q", name)
		}
		delete(known, name)
		p.dir = filepath.Join(dir, name)
		if err := p.locate(bin); err != nil && p.release == "" {
			return nil, err
		} else if err != nil {
			fmt.Printf("%s is left out, as it is neither in .tools/bin nor on PATH. To get it: "+
				"`micromamba create -p ~/peers -c conda-forge %[1]s=%s`, and add ~/peers/bin to PATH.\n", name, p.release)
			continue
		}
		if err := p.calibrate(); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		found = append(found, &p)
	}
	return found, nil
}

func (p *program) locate(bin string) (err error) {
	switch p.name {
	case roostName:
		if p.path, err = exec.LookPath(filepath.Join(bin, "roost")); err != nil {
			return fmt.Errorf("%w; make bench builds it", err)
		}
	case bareName:
		p.path, err = findShell()
	default:
		if p.path, err = exec.LookPath(filepath.Join(".tools/bin", p.name)); err != nil {
			p.path, err = exec.LookPath(p.name)
		}
	}
	if err == nil {
		p.path, err = filepath.Abs(p.path)
	}
	return err
}

// calibrate finds the outer size, whatever the program draws around a tab. Its
// runs also warm the page cache and the program's own.
func (p *program) calibrate() error {
	if err := os.MkdirAll(p.dir, 0o700); err != nil {
		return err
	}
	p.outer = tabSize
	for range 5 {
		inner, err := withRig(p, (*rig).firstTabSize)
		if err != nil {
			return err
		}
		if inner == tabSize {
			return p.announce()
		}
		p.outer = size{p.outer.cols + tabSize.cols - inner.cols, p.outer.rows + tabSize.rows - inner.rows}
	}
	return errors.New("no size of terminal gives a tab of the right size")
}

func (p *program) announce() error {
	if p.versionFlag == "" {
		return nil
	}
	h, err := newHome(p.dir)
	if err != nil {
		return err
	}
	version, err := output(h.command(p.path, p.versionFlag))
	if err == nil {
		fmt.Printf("%s, in a %dx%d terminal.\n", strings.TrimSpace(version), p.outer.cols, p.outer.rows)
	}
	return err
}
