package vt_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"roost/internal/vt"
	"roost/internal/vt/vttest"
)

var (
	xtermSeed    = flag.Uint64("xterm.seed", 1, "the seed of the scripts that are compared with @xterm/headless")
	xtermScripts = flag.Int("xterm.scripts", 400, "how many scripts are compared")
)

var sharedControls = []string{
	"\r\n", "\r\n", "\n", "\r", "\b", "\t", "\v", "\x1bM", "\x1bD", "\x1bE", "\x1bH", "\x1b7", "\x1b8", "\x1b[s", "\x1b[u", "\x1b#8", "\x1bc", "\x1b[!p",
	"\x1b[4h", "\x1b[4l", "\x1b[20h", "\x1b[20l", "\x1b[?6h", "\x1b[?6l", "\x1b[?7l", "\x1b[?7h", "\x1b[?1049h", "\x1b[?1049l", "\x1b[r",
	"\x1b[J", "\x1b[1J", "\x1b[2J", "\x1b[3J", "\x1b[K", "\x1b[1K", "\x1b[2K", "\x1b[g", "\x1b[3g", "\x1b(0", "\x1b(B",
	"\x1b[3\x18", "\x1b]2;title\a", "\x1b_ignored\x1b\\", "\x1b[>1;2z",
}

func randomStep(r *rand.Rand) step {
	pick := func(list []string) string { return list[r.IntN(len(list))] }
	var output string
	switch n := r.IntN(20); {
	case n == 0:
		return randomSize(r)
	case n < 8:
		output = pick(vttest.Words)
	case n < 9:
		output = pick(vttest.Pens)
	case n < 10:
		output = fmt.Sprintf("\x1b[%dm", r.IntN(108))
	case n < 14:
		output = pick(sharedControls)
	case n < 16:
		output = fmt.Sprintf("\x1b[%d;%d%c", r.IntN(8), r.IntN(16), "Hfr"[r.IntN(3)])
	default:
		const finals = "ABCDEFG`adeIZX@PLMST"
		output = fmt.Sprintf("\x1b[%d%c", r.IntN(1+r.IntN(20)), finals[r.IntN(len(finals))])
	}
	if r.IntN(50) == 0 {
		output = fmt.Sprintf("x\x1b[%db", r.IntN(12))
	}
	return step{Output: []byte(output)}
}

// shellStep only prints lines and resizes, which is where rewrapping can be compared.
func shellStep(r *rand.Rand) step {
	switch r.IntN(5) {
	case 0, 1:
		return randomSize(r)
	case 2:
		return step{Output: []byte("\r\n")}
	}
	for {
		if s := randomStep(r); s.prints() && !s.printsCluster() || s.is("[m") {
			return s
		}
	}
}

func randomSize(r *rand.Rand) step { return step{Cols: 6 + r.IntN(16), Rows: 2 + r.IntN(6)} }

func TestRandomScriptsLookAsInXterm(t *testing.T) {
	r := rand.New(rand.NewPCG(*xtermSeed, 0))
	scripts, ours := make([][]step, *xtermScripts), make([][][]string, *xtermScripts)
	for i := range scripts {
		term := vt.New(1, 1, vt.Options{Scrollback: 1000})
		draw := []func(*rand.Rand) step{randomStep, randomStep, randomStep, shellStep}[i%4]
		for next := randomSize(r); len(scripts[i]) < 60; next = draw(r) {
			if len(scripts[i]) == 0 || !differsByIntent(term, scripts[i], next) {
				next.apply(term)
				scripts[i], ours[i] = append(scripts[i], next), append(ours[i], view(term))
			}
		}
	}
	steps := slices.Concat(scripts...)
	t.Logf("%d steps, of which %d are resizes", len(steps), len(slices.DeleteFunc(steps, func(s step) bool { return !s.resizes() }))-len(scripts))
	for i, theirs := range xtermViews(t, scripts) {
		for n := range theirs {
			if !slices.Equal(ours[i][n], theirs[n]) {
				t.Errorf("seed %d, script %d: after %v\nbefore %q\n  ours %q\ntheirs %q", *xtermSeed, i, scripts[i][:n+1], ours[i][max(0, n-1)], ours[i][n], theirs[n])
				break
			}
		}
	}
}
