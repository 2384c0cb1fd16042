package vt_test

import (
	"testing"

	"pgregory.net/rapid"

	"roost/bench/workload"
	"roost/internal/vt"
	"roost/internal/vt/vttest"
)

// The twin is made to rewrap everything at once, by being looked at.
func TestRewrappingLaterGivesWhatRewrappingAtOnceDoes(t *testing.T) {
	history, more := workload.ColouredLines(1, 2500), workload.ColouredLines(2, 1500)
	rapid.Check(t, func(t *rapid.T) {
		options := vt.Options{Scrollback: rapid.SampledFrom([]int{1500, 2400, 10_000}).Draw(t, "scrollback")}
		term, twin := vt.New(workload.Cols, workload.Rows, options), vt.New(workload.Cols, workload.Rows, options)
		cols, rows := rapid.IntRange(10, 300).Draw(t, "cols"), rapid.IntRange(1, vt.MaxRows).Draw(t, "rows")
		after := more[:rapid.IntRange(0, len(more)).Draw(t, "bytes after")]
		for _, each := range []*vt.Terminal{term, twin} {
			each.Write(history)
			each.Resize(cols, rows)
		}
		twin.Picture()
		twin.Write(after)
		term.Write(after)
		term, err := vt.Restore(term.Snapshot(nil), options)
		if err != nil {
			t.Fatal(err)
		}
		sameLines(t, vttest.Rows(term, 0, (*vt.Row).String), vttest.Rows(twin, 0, (*vt.Row).String))
	})
}
