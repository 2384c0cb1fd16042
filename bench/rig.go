package main

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"time"
)

// Marks are characters that no program draws of its own accord. One character
// cannot be split by the cursor movements of a redraw.
const (
	promptMark = 'Ω'
	readyMark  = '¤'
	endMark    = '¶'
)

// rig is one run of a program: a new home, and its client on a terminal of ours.
// There is one at a time, so every descendant of this process belongs to it.
type rig struct {
	home
	driver
	program  *program
	terminal *terminal
	// The harness starts a tab's task through cue, and hears back through report.
	cue, report *fifo
	tabs        int
	startup     time.Duration // from exec to the prompt
}

// launching is taken for good by an interrupt, so that no program starts after the clean-up.
var launching sync.Mutex

// withRig starts the program, lets it settle, calls use, and leaves nothing behind.
func withRig[T any](p *program, use func(*rig) (T, error)) (result T, err error) {
	r := &rig{program: p, tabs: 1}
	r.driver = p.drive(r)
	defer r.dismantle()
	if err := r.start(); err != nil {
		return result, err
	}
	if result, err = use(r); err != nil {
		return result, err
	}
	return result, r.stop()
}

func (r *rig) start() (err error) {
	if r.home, err = newHome(r.program.dir); err != nil {
		return err
	}
	if r.cue, err = newFIFO(r.file("cue")); err != nil {
		return err
	}
	if r.report, err = newFIFO(r.file("report")); err != nil {
		return err
	}
	client, err := r.client()
	if err != nil {
		return err
	}
	if r.terminal, err = newTerminal(r.program.outer, r.program.name == bareName); err != nil {
		return err
	}
	launching.Lock()
	r.startup, err = r.terminal.timeUntil(promptMark, func() error {
		defer launching.Unlock()
		return r.terminal.start(client)
	})
	if err != nil {
		return err
	}
	return r.settle()
}

func (r *rig) dismantle() {
	killDescendants()
	if r.terminal != nil {
		r.terminal.close()
	}
	r.cue.close()
	r.report.close()
	_ = os.RemoveAll(r.dir)
}

func (r *rig) firstTabSize() (inner size, err error) {
	if err := r.terminal.press("stty size >~/report\r"); err != nil {
		return inner, err
	}
	line, err := r.report.receive()
	if err == nil {
		_, err = fmt.Sscan(line, &inner.rows, &inner.cols)
	}
	return inner, err
}

// taskPreamble reports once the tab has its size, and waits for the cue.
var taskPreamble = fmt.Sprintf(`until [ "$(stty size)" = "%d %d" ]; do sleep 0.01; done
printf '%c\r'; echo >~/report; read <~/cue
`, tabSize.rows, tabSize.cols, readyMark)

// openTask opens a tab and returns once it is on the screen. On the cue, its
// shell runs the script ahead of its first prompt.
func (r *rig) openTask(script string) (tab int, err error) {
	if err := r.write("task", taskPreamble+script+"\n"); err != nil {
		return 0, err
	}
	tab = r.tabs
	r.tabs++
	_, err = r.terminal.timeUntil(readyMark, func() error {
		if err := r.open(tab); err != nil {
			return err
		}
		_, err := r.report.receive()
		return err
	})
	if err != nil {
		return 0, fmt.Errorf("opening tab %d: %w", tab, err)
	}
	return tab, os.Remove(r.file("task"))
}

// runTask opens a tab and waits until it has run the script.
func (r *rig) runTask(script string) (tab int, err error) {
	if tab, err = r.openTask(script + "\necho >~/report"); err != nil {
		return 0, err
	}
	return tab, r.cueAndWait()
}

func (r *rig) cueAndWait() error {
	if err := r.cue.send(); err != nil {
		return err
	}
	_, err := r.report.receive()
	return err
}

// hideTask turns back to the first tab, and returns once its prompt is on the screen.
func (r *rig) hideTask() error {
	if r.program.name == bareName {
		return nil
	}
	if _, err := r.terminal.timeUntil(promptMark, func() error { return r.show(0) }); err != nil {
		return fmt.Errorf("showing the first tab: %w", err)
	}
	return nil
}

// cpu is the processor time that the program has used so far. The bare PTY's
// is that of the thread that reads it.
func (r *rig) cpu() (time.Duration, error) {
	if r.program.name == bareName {
		return threadCPU(r.terminal.readerThread)
	}
	return totalCPU(r.processes())
}

// processes are the program's own: its client, and those that have no terminal,
// which leaves out what runs in the tabs.
func (r *rig) processes() []process {
	var own []process
	for _, p := range descendants() {
		if !p.zombie && (!p.hasTerminal || p.session == r.terminal.clientPID) {
			own = append(own, p)
		}
	}
	return own
}

// busyShare is the part of one core that the program uses over the coming period.
func (r *rig) busyShare(period time.Duration) (float64, error) {
	before, errBefore := r.cpu()
	began := time.Now()
	time.Sleep(period)
	after, errAfter := r.cpu()
	return float64(after-before) / float64(time.Since(began)), errors.Join(errBefore, errAfter)
}

// settle waits until the program has finished any work that it put off.
func (r *rig) settle() error {
	const period, quietShare = 100 * time.Millisecond, 0.05
	for range patience / period {
		if share, err := r.busyShare(period); err != nil || share < quietShare {
			return err
		}
	}
	return errors.New("it never went quiet")
}

// rest is settle, but it also waits for what Roost does after a pause in
// output: compressing the scrollback, and saving it.
func (r *rig) rest() error {
	if r.program.name == roostName {
		time.Sleep(1200 * time.Millisecond)
	}
	return r.settle()
}
