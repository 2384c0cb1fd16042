package hosts_test

import (
	"fmt"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

func TestLocalhostIsASecondNameForTheLocalTabs(t *testing.T) {
	t.Parallel()
	h := newHome(t, "here")
	d := openDesk(t, h)
	other := must(d, wire.TabOpen, wire.TabOpenParams{Argv: []string{"cat"}, Activate: new(false)}).Tab
	d.ctl("project", "rename", "--id", other.ProjectID.String(), "--name", "only-once")
	d.ctl("tab", "report", "--tab", other.ID.String(), "--source", "bot", "--session-id", "1", "--claim", "--lifecycle", "waiting")

	host := d.add("self", "localhost")
	report := d.connect(host)
	session := roosttest.Must(h.Dial(), wire.SessionIdentify, wire.Empty{}).SessionID
	roosttest.Equal(t, "the report", []any{report.Tabs, report.Rollup, report.Connect.SessionID}, []any{2, "1 agent", session})

	ref := fmt.Sprintf("h%d.%s", host.Number, other.ID)
	d.ctl("tab", "focus", "--tab", ref)
	roosttest.Equal(t, "the selected tab", d.selected(), other.ID)
	file := h.Write("notes.txt", "")
	roosttest.Equal(t, "what was pasted", d.ctl("tab", "send-file", "--tab", ref, file), file)
	d.WaitText(file)
	d.has(d.ctl("tab", "dump", "--tab", ref), file)
	d.WaitText("1 waiting")
	roosttest.Equal(t, "the project's rows", strings.Count(d.Screen(), "only-once"), 1)
	dump := must(d, wire.AppSidebarDump, wire.Empty{})
	roosttest.Equal(t, "the sections", []any{len(dump.Projects), len(dump.Sections), dump.Sections[0].SavedID}, []any{1, 1, host.ID})

	d.ctl("host", "disconnect", "--id", host.ID)
	d.has(d.ctlFails("tab", "dump", "--tab", ref), "self is not connected")
	d.has(d.ctl("tab", "dump", "--tab", other.ID.String()), file)
}
