package doctor

import (
	"time"

	"roost/internal/wire"
)

func hasAxes(tab *wire.Tab) bool { return tab.Shell != "" && tab.Lifecycle != "" }

// ofTab skips an entry about the selected tab's agent state if that cannot be seen.
func (x *exam) ofTab(look func(*wire.Tab) finding) finding {
	switch {
	case x.listError != nil:
		return x.noList()
	case x.tab == nil:
		return Skipped.because("unavailable, as no open tab is selected")
	case !hasAxes(x.tab):
		return Skipped.because("unavailable, as this Roost's tabs have no agent state")
	}
	return look(x.tab)
}

func (x *exam) selectedTab() Section {
	return section("tab", "Selected tab", "tab", "tab.selection",
		check("tab.selection", "Selection", x.selection()),
		observe("tab.shell_state", "Shell state", x.ofTab(func(tab *wire.Tab) finding { return fact("%s", tab.Shell) })),
		observe("tab.agent_lifecycle", "Agent lifecycle", x.ofTab(func(tab *wire.Tab) finding { return fact("%s", tab.Lifecycle) })),
		observe("tab.attention", "Attention", x.ofTab(attention)),
		observe("tab.ownership", "Ownership", x.ofTab(ownership)),
		observe("tab.derived", "Derived state", x.ofTab(derived)),
		observe("tab.raw_osc", "Raw OSC notifications", x.ofTab(rawOSC)),
		observe("tab.dropped_reports", "Dropped reports", x.ofTab(dropped)))
}

func (x *exam) selection() finding {
	from := "the active tab"
	if x.Tab != 0 {
		from = "--tab"
	} else if x.ownTab != 0 {
		from = "ROOST_TAB_ID"
	}
	switch {
	case x.selected == 0:
		return Skipped.because("no tab selected; pass --tab, or run doctor inside one")
	case x.listError != nil:
		return x.noList()
	case x.tab == nil:
		return Fail.because("tab %s (%s) is not open; `roostctl tab list` shows ids", x.selected, from)
	}
	return OK.because("tab %s (%s): %s", x.selected, from, x.tab.Title)
}

func attention(tab *wire.Tab) finding {
	if tab.HasNotification {
		return fact("a notification is pending")
	}
	return fact("none")
}

func ownership(tab *wire.Tab) finding {
	if !tab.Record().Owned() {
		return fact("none")
	}
	return fact("%s, session %q, last heard %s ago", tab.Ownership.Source, tab.Ownership.SessionID, since(tab.Ownership.LastEventAt))
}

func derived(tab *wire.Tab) finding {
	if tab.Record().Driven() {
		return fact("%s, from the agent", tab.State)
	}
	return fact("%s, from the shell", tab.State)
}

func rawOSC(tab *wire.Tab) finding {
	if tab.Record().Driven() {
		return fact("OSC 9, 99 and 777 are suppressed while %s drives the tab", tab.Ownership.Source)
	}
	return fact("OSC 9, 99 and 777 are delivered")
}

func dropped(tab *wire.Tab) finding {
	if tab.DroppedReports == nil {
		return fact("none")
	}
	last := tab.DroppedReports.Last
	return fact("%d; the last from %s, session %q, %s ago: %s", tab.DroppedReports.Count, last.Source, last.SessionID, since(last.At), last.Reason)
}

func since(unix int64) time.Duration { return time.Since(time.Unix(unix, 0)).Truncate(time.Second) }
