package roosttest

import (
	"reflect"
	"slices"
	"testing"

	"roost/internal/wire"
)

// Equal fails the test unless the two values are deeply equal.
func Equal[T any](t testing.TB, what string, have, want T) {
	t.Helper()
	if !reflect.DeepEqual(have, want) {
		t.Fatalf("%s:\nhave %+v\nwant %+v", what, have, want)
	}
}

// StartQuiet starts a session whose shell prints nothing, so that every change is the test's.
func (h *Home) StartQuiet() *Conn {
	h.T.Helper()
	h.Env = append(h.Env, "SHELL=/bin/cat")
	return h.Start()
}

// Projects lists the projects with their tabs.
func (c *Conn) Projects() []wire.Project {
	c.T.Helper()
	return Must(c, wire.TabList, wire.Empty{}).Projects
}

// Lines is the tab's scrollback and then its screen, down to the last row with text.
func (c *Conn) Lines(id wire.ID) []string {
	c.T.Helper()
	dump := Must(c, wire.TabDump, wire.TabDumpParams{TabID: id, Scrollback: 10_000})
	lines := slices.Concat(dump.ScrollbackText, dump.RowsText)
	for len(lines) > 0 && lines[len(lines)-1] == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// Sent returns what the session has sent the tab's program since the last call.
func (c *Conn) Sent(id wire.ID) string {
	c.T.Helper()
	return string(Must(c, wire.TabCapturePTYInput, wire.TabCaptureParams{TabID: id, Drain: true}).Data)
}
