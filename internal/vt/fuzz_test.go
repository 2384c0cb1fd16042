package vt_test

import (
	"bytes"
	"testing"

	"roost/internal/vt"
	"roost/internal/vt/vttest"
)

// FuzzWrite takes output in steps. Each starts with 0xfe, which UTF-8 never
// has, and two bytes that say what happens to the terminal first.
func FuzzWrite(f *testing.F) {
	for seed := range 32 {
		var script []byte
		for step := range 4 {
			script = append(script, 0xfe, byte(seed*7+step*3), byte(seed+step))
			script = append(script, vttest.AnyOutput.Example(seed*4+step)...)
		}
		f.Add(script)
	}
	f.Fuzz(func(t *testing.T, script []byte) {
		store := newArchive()
		options := vt.Options{Scrollback: 30, Archive: store}
		term := vt.New(12, 5, options)
		for step := range bytes.SplitSeq(script[:min(len(script), 4096)], []byte{0xfe}) {
			if len(step) >= 2 {
				term = disturb(t, term, options, int(step[0]), int(step[1]))
				succeed(t, term.CheckIntegrity())
				step = step[2:]
			}
			term.Write(step)
			term.Drain()
			succeed(t, term.CheckIntegrity())
			equal(t, "extents in the archive", len(store.kept), len(term.Extents()))
		}
	})
}

func disturb(t *testing.T, term *vt.Terminal, options vt.Options, action, operand int) *vt.Terminal {
	switch action % 8 {
	case 0:
		term.SealChunk()
	case 1:
		term.Tidy()
	case 2:
		restored, err := vt.Restore(term.Snapshot(nil), options)
		succeed(t, err)
		sameLines(t, state(restored), state(term))
		return restored
	case 3:
		restored, err := vt.Restore(term.Export(nil), options)
		succeed(t, err)
		for _, extent := range term.Extents() {
			options.Archive.Free(extent)
		}
		restored.Reopen()
		return restored
	default:
		term.Resize(1+operand%32, 1+action/8%8)
	}
	return term
}
