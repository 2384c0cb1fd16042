//go:build linux

package survival_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"roost/internal/roosttest"
)

// runsBinaryOnDisk reports whether both processes do.
func (r rig) runsBinaryOnDisk() bool {
	session, keeper := r.Daemons()
	onDisk, _ := os.Stat(r.home.Path(binaryFile))
	sessionFile, _ := os.Stat(session.Path("exe"))
	keeperFile, _ := os.Stat(keeper.Path("exe"))
	return os.SameFile(onDisk, sessionFile) && os.SameFile(onDisk, keeperFile)
}

func TestAnUpgradeKeepsEveryProcessAndLineOf65FullTabs(t *testing.T) {
	h := newHome(t)
	r := startQuiet(h)
	var programs []program
	var lines [][]string
	for i := range 65 {
		p := r.run(fmt.Sprintf("seq -f 'tab %d, line %%g: the quick brown fox jumps over the lazy dog' 7000", i))
		programs, lines = append(programs, p), append(lines, r.Lines(p.id))
		roosttest.Equal(t, "lines", len(lines[i]), 7001)
	}
	_, keeper := r.Daemons()
	install(h, binaryFile, roosttest.Bin("roost-session"))
	began := time.Now()
	r.upgrade()
	t.Logf("65 tabs of 7,000 lines were upgraded in %s", time.Since(began))
	roosttest.Equal(t, "on the new binary", r.runsBinaryOnDisk(), true)
	for i, p := range programs {
		roosttest.Equal(t, "lines", r.Lines(p.id), lines[i])
		roosttest.Equal(t, "the program's parent", p.pid.Number("PPid"), int(keeper))
		p.checkAlive()
	}
}

func TestInputThatWaitsForAProgramSurvivesAnUpgrade(t *testing.T) {
	h := newHome(t)
	r := startQuiet(h)
	tab := r.Open("sh", "-c", "stty raw -echo; echo ready; until [ -e ~/go ]; do sleep 0.02; done; exec cat >~/received")
	r.WaitText(tab, "ready")
	input := strings.Repeat("0123456", 50_000)
	r.Type(tab, input)
	r.upgrade()
	r.upgrade()
	r.Type(tab, "end")
	h.Write("go", "")
	r.until("the input", func() bool { return strings.HasSuffix(read(h.Path("received")), "end") })
	roosttest.Equal(t, "the input is whole", read(h.Path("received")) == input+"end", true)
}

func TestAFailedUpgradeLeavesTheOldVersionServing(t *testing.T) {
	t.Parallel()
	passesCheck := "#!/bin/sh\n[ $1 = formats ] && exec " + roosttest.Bin("roost-session") + " formats\n"
	for name, c := range map[string]struct{ binary, says string }{
		"not a program":   {"\x7fELF", "does not run"},
		"another program": {"#!/bin/sh\necho hello\n", "is not roost-session"},
		"other formats":   {"#!/bin/sh\necho '{\"facts\":[99]}'\n", "cannot read facts format 1"},
		"exits":           {passesCheck + "exit 7\n", "status 7"},
		"hangs":           {passesCheck + "exec sleep 600\n", "did not come up"},
		"dies as it starts to serve": {
			passesCheck + `(while [ -e /proc/$$/exe ]; do :; done; printf '\020\0\0\0{"kind":"ready"}' >&3) &`, "did not come up",
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			r := startQuiet(h)
			p := r.run("seq 500")
			projects, lines := r.Projects(), r.Lines(p.id)
			install(h, binaryFile, h.Write("next", c.binary))
			fails(h, "upgrade", c.says)
			roosttest.Equal(t, "projects", r.Projects(), projects)
			roosttest.Equal(t, "lines", r.Lines(p.id), lines)
			p.checkAlive()

			install(h, binaryFile, roosttest.Bin("roost-session"))
			r.upgrade()
			roosttest.Equal(t, "on the mended binary", r.runsBinaryOnDisk(), true)
			p.checkAlive()
		})
	}
}
