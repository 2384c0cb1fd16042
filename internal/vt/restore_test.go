package vt_test

import (
	"testing"

	"roost/internal/vt"
	"roost/internal/vt/vttest"
)

// FuzzRestore checks the framing of a snapshot. What is inside rests on its checksum.
func FuzzRestore(f *testing.F) {
	for seed := range 16 {
		term := vt.New(10, 4, vt.Options{Scrollback: 30})
		for part := range 3 {
			term.SealChunk()
			term.Write([]byte(vttest.AnyOutput.Example(seed*3 + part)))
		}
		f.Add(term.Export(nil))
	}
	f.Fuzz(func(t *testing.T, snapshot []byte) {
		term, err := vt.Restore(snapshot, vt.Options{Scrollback: 30})
		if err != nil {
			return
		}
		written := term.Snapshot(nil)
		again, err := vt.Restore(written, vt.Options{})
		succeed(t, err)
		equal(t, "the snapshot", string(again.Snapshot(nil)), string(written))
		if _, err := vt.Restore(written[:len(snapshot)%len(written)], vt.Options{}); err == nil {
			t.Fatal("a snapshot that is cut short passes")
		}
	})
}
