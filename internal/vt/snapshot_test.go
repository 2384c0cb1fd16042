package vt_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"roost/bench/workload"
	"roost/internal/vt"
	"roost/internal/vt/vttest"
)

// sameAsOneRead checks that nothing shows of output being cut into reads, whatever happens between them.
func sameAsOneRead(t *rapid.T, between func(*vt.Terminal) *vt.Terminal) {
	cols, rows := vttest.Size(t)
	output := vttest.AnyOutput.Draw(t, "output")
	whole, split := vttest.Terminal(cols, rows, output), vttest.Terminal(cols, rows, "")
	var replies []byte
	for _, read := range vttest.Reads(t, output) {
		split.Write(read)
		more, _ := split.Drain()
		replies, split = append(replies, more...), between(split)
	}
	want, _ := whole.Drain()
	equal(t, "replies", string(replies), string(want))
	sameLines(t, state(split), state(whole))
	for _, term := range []*vt.Terminal{whole, split} {
		term.Write([]byte("\x18\x1b[?2026lq\t\x1b8q\x1b[?1049lq\x1b[2J")) // brings out what was hidden
	}
	sameLines(t, state(split), state(whole))
}

func TestAnySplitGivesTheSameTerminal(t *testing.T) {
	vttest.Check(t, func(t *rapid.T) { sameAsOneRead(t, func(term *vt.Terminal) *vt.Terminal { return term }) })
}

func TestRestoringAtAnyByteLeavesNoTrace(t *testing.T) {
	vttest.Check(t, func(t *rapid.T) {
		options := vt.Options{Scrollback: 100, Archive: newArchive()}
		sameAsOneRead(t, func(term *vt.Terminal) *vt.Terminal {
			term.SealChunk()
			restored, err := vt.Restore(term.Snapshot(nil), options)
			succeed(t, err)
			return restored
		})
	})
}

func TestSnapshotThatIsCutShortOrNewerIsRefused(t *testing.T) {
	snapshot := vttest.Terminal(6, 4, fourRows+"\n\x1b[?1049;2026h\x1b]4;1;#fff\a\x1b]2;half").Snapshot(nil)
	for n := range snapshot {
		if _, err := vt.Restore(snapshot[:n], vt.Options{}); err == nil {
			t.Fatalf("%d of %d bytes passed", n, len(snapshot))
		}
	}
	snapshot[0]++
	_, err := vt.Restore(snapshot, vt.Options{})
	equal(t, fmt.Sprint(err), strings.Contains(fmt.Sprint(err), "format"), true)
}

func TestReopenedExportKeepsTheHistoryAndStartsBelowIt(t *testing.T) {
	term := vt.New(workload.Cols, workload.Rows, vt.Options{Scrollback: 10_000, Archive: newArchive()})
	term.Write(workload.ColouredLines(1, 3000))
	term.Tidy()
	term.Write([]byte("$ vim"))
	want := append(vttest.Rows(term, 0, (*vt.Row).String), "$ new")
	term.Write([]byte("\x1b[?1049;1003;2026h\x1b(0text\x1b]2;half"))

	store := newArchive()
	reopened, err := vt.Restore(term.Export(nil), vt.Options{Scrollback: 10_000, Archive: store})
	succeed(t, err)
	reopened.Reopen()
	reopened.Write([]byte("$ new"))
	sameLines(t, vttest.Rows(reopened, 0, (*vt.Row).String), want)
	equal(t, "mouse", reopened.Picture().Mouse, vt.MouseOff)
	equal(t, "the history is in the new archive", len(store.kept) > 1 && len(store.kept) == len(reopened.Extents()), true)
}
