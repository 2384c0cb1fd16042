package vt_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"roost/internal/vt"
	"roost/internal/vt/vttest"
)

// failer is a *testing.T or a *rapid.T.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func equal[T comparable](t failer, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

func sameLines(t failer, got, want []string) {
	t.Helper()
	for i := range min(len(got), len(want)) {
		equal(t, fmt.Sprint("line ", i), got[i], want[i])
	}
	equal(t, "number of lines", len(got), len(want))
}

func succeed(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// state spells out all that can be seen of a terminal.
func state(term *vt.Terminal) []string {
	return append(vttest.Rows(term, 0, vttest.Describe), fmt.Sprintf("%+v %v", term.Picture(), term.Overrides()))
}

// sketch is the scrollback, then "/", then the screen, with "|" between rows
// and without the blank rows at the end.
func sketch(term *vt.Terminal) string {
	rows, p := vttest.Rows(term, 0, (*vt.Row).String), term.Picture()
	return strings.Join(rows[:p.Top-p.First], "|") + "/" + strings.TrimRight(strings.Join(rows[p.Top-p.First:], "|"), "|")
}

func cursor(term *vt.Terminal) [2]int { return [2]int{term.Picture().CursorX, term.Picture().CursorY} }

// archive is a vt.Archive that panics if it is misused.
type archive struct {
	kept map[vt.Extent][]byte
	puts int64
}

func newArchive() *archive { return &archive{kept: map[vt.Extent][]byte{}} }

func (a *archive) Put(data []byte) (vt.Extent, error) {
	if a.puts++; a.puts%7 == 0 {
		return vt.Extent{}, errors.New("no space left")
	}
	extent := vt.Extent{Offset: a.puts, Size: int64(len(data))}
	a.kept[extent] = slices.Clone(data)
	return extent, nil
}

func (a *archive) Get(e vt.Extent, buf []byte) error {
	if copy(buf, a.kept[e]) != len(buf) {
		return fmt.Errorf("nothing is kept at %v", e)
	}
	return nil
}

func (a *archive) Free(e vt.Extent) {
	if a.kept[e] == nil {
		panic(fmt.Sprint("freed twice: ", e))
	}
	delete(a.kept, e)
}

func tidy(term *vt.Terminal) {
	for term.Tidy() {
	}
}
