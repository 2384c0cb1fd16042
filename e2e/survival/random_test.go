//go:build linux

package survival_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

var seed = flag.Uint64("kills.seed", 1, "the seed of the random kills")

// descriptors maps the paths of a process's descriptors to what they are.
func descriptors(p roosttest.Process) map[string]string {
	open := map[string]string{}
	paths, _ := filepath.Glob(p.Path("fd/*"))
	for _, path := range paths {
		open[path], _ = os.Readlink(path)
	}
	return open
}

// printer is a tab that prints numbered lines on request.
type printer struct {
	rig
	id            wire.ID
	checked, last int
}

const printedAfterNumber = " is a line of a length that soon wraps the ring"

func (r rig) newPrinter() *printer {
	id := r.Open("sh", "-c", `stty -echo; echo "0$0"; while read range; do seq -f "%.0f$0" $range; done`, printedAfterNumber)
	r.WaitText(id, printedAfterNumber)
	return &printer{rig: r, id: id}
}

func (p *printer) print(count int) {
	p.Type(p.id, fmt.Sprintf("%d %d\r", p.last+1, p.last+count))
	p.last += count
}

// check reads back the new lines, and some that were there before.
func (p *printer) check() {
	p.T.Helper()
	p.WaitText(p.id, fmt.Sprint(p.last, printedAfterNumber))
	dump := roosttest.Must(p.Conn, wire.TabDump, wire.TabDumpParams{TabID: p.id, Scrollback: uint64(p.last - p.checked + 100)})
	lines := slices.Concat(dump.ScrollbackText, slices.DeleteFunc(dump.RowsText, func(row string) bool { return row == "" }))
	roosttest.Equal(p.T, "enough lines", len(lines) > p.last-p.checked, true)
	p.checked = p.last
	for i, line := range lines {
		if want := fmt.Sprint(p.last-len(lines)+1+i, printedAfterNumber); line != want {
			p.T.Fatalf("tab %s: want %q, have %q", p.id, want, lines[max(0, i-1):min(len(lines), i+2)])
		}
	}
}

// changer makes random changes to a project of its own. Its picture of the
// project is the name and then the tabs' titles.
type changer struct {
	*wire.Client
	random       *rand.Rand
	project      wire.ID
	idle         string // the program for new tabs
	acknowledged int
}

func (c *changer) look() (picture []string, tabs []wire.ID, err error) {
	list, err := wire.TabList.Call(c, wire.Empty{})
	for _, p := range list.Projects {
		if p.ID == c.project {
			picture = append(picture, p.Name)
			for _, tab := range p.Tabs {
				picture, tabs = append(picture, tab.Title), append(tabs, tab.ID)
			}
		}
	}
	return picture, tabs, err
}

// change makes one change, and returns the picture that it leads to.
func (c *changer) change(before []string, tabs []wire.ID) (after []string, err error) {
	after, name, i := slices.Clone(before), fmt.Sprint(c.random.Uint64()), c.random.IntN(max(1, len(tabs)))
	switch kind := c.random.IntN(5); {
	case len(tabs) < 2 || kind == 0 && len(tabs) < 5:
		_, err = wire.TabOpen.Call(c, wire.TabOpenParams{ProjectID: c.project, Title: name, Argv: []string{c.idle, "600"}})
		after = append(after, name)
	case kind <= 1:
		_, err = wire.TabClose.Call(c, wire.TabParams{TabID: tabs[i]})
		after = slices.Delete(after, i+1, i+2)
	case kind == 2:
		_, err = wire.TabSetTitle.Call(c, wire.TabSetTitleParams{TabID: tabs[i], Title: name})
		after[i+1] = name
	case kind == 3:
		_, err = wire.TabReorder.Call(c, wire.TabOrder{ProjectID: c.project, TabIDs: tabs[i : i+1]})
		after = slices.Insert(slices.Delete(after, i+1, i+2), 1, before[i+1])
	default:
		_, err = wire.ProjectRename.Call(c, wire.ProjectName{ProjectID: c.project, Name: name})
		after[0] = name
	}
	return after, err
}

// run checks that each change is there if it was acknowledged, and else is whole or absent.
func (c *changer) run(ctx context.Context) error {
	var allowed [][]string
	for {
		have, tabs, err := c.look()
		switch {
		case err != nil:
			return err
		case allowed != nil && !slices.ContainsFunc(allowed, func(picture []string) bool { return slices.Equal(picture, have) }):
			return fmt.Errorf("project %s is %v, want one of %v", c.project, have, allowed)
		case ctx.Err() != nil:
			return nil
		}
		switch after, err := c.change(have, tabs); {
		case err == nil:
			allowed = [][]string{after}
			c.acknowledged++
		case errors.Is(err, wire.ErrConnection):
			allowed = [][]string{have, after}
		case strings.Contains(err.Error(), "the keeper died"):
			allowed = [][]string{have}
		default:
			return err
		}
	}
}

func TestRandomKillsLoseNothingAndLeakNothing(t *testing.T) {
	h := newHome(t)
	r, random := startQuiet(h), rand.New(rand.NewPCG(*seed, 0))
	printers := []*printer{r.newPrinter(), r.newPrinter()}
	r.killSession()
	countDescriptors := func() [2]int {
		session, keeper := r.Daemons()
		return [2]int{len(descriptors(session)), len(descriptors(keeper))}
	}
	r.waitSaved(screenFile(printers[1].id), printedAfterNumber)
	atFirst := countDescriptors()

	ctx, cancel := context.WithCancel(t.Context())
	var changers []*changer
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel()
	idle := install(h, "bin/sleep", roosttest.Need(t, "sleep"))
	for i := range uint64(2) {
		project := roosttest.Must(r.Conn, wire.ProjectCreate, wire.ProjectCreateParams{}).Project.ID
		c := &changer{Client: h.Dial().Client, random: rand.New(rand.NewPCG(*seed, i+1)), project: project, idle: idle}
		changers = append(changers, c)
		running.Go(func() {
			if err := c.run(ctx); err != nil {
				t.Error(err)
			}
		})
	}
	for kills := 0; kills < 200 && !t.Failed(); kills++ {
		session, keeper := r.Daemons()
		for _, p := range printers {
			p.print(1 + random.IntN(9000))
		}
		time.Sleep(time.Duration(random.Int64N(int64(10 * time.Millisecond))))
		r.end(unix.SIGKILL, []roosttest.Process{session, keeper}[random.IntN(2)])
		for _, p := range printers {
			p.check()
		}
	}
	cancel()
	running.Wait()
	for _, c := range changers {
		t.Logf("seed %d: %d changes acknowledged", *seed, c.acknowledged)
		roosttest.Must(r.Conn, wire.ProjectDelete, wire.ProjectParams{ProjectID: c.project})
		c.Close()
	}
	t.Logf("%d lines printed", printers[0].last+printers[1].last)
	roosttest.Eventually(t, func() error {
		if have, own := countDescriptors(), r.ownProcesses(); have[0] > atFirst[0] || have[1] > atFirst[1] || len(own) != 2 {
			return fmt.Errorf("descriptors went from %v to %v, and the processes are %v", atFirst, have, own)
		}
		return nil
	})
	r.stop()
	r.waitGone(r.ownProcesses()...)
}
