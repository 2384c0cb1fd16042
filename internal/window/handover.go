package window

import (
	"fmt"
	"slices"

	"roost/internal/wire"
	"roost/internal/workspace"
)

// recipients are the agents that can be sent a tab's text: the others on its host.
func (w *Window) recipients(from wire.ID) []*workspace.Tab {
	return slices.DeleteFunc(w.allTabs(), func(tab *workspace.Tab) bool {
		return tab.ID == from || tab.ID.Host() != from.Host() || !hasLiveAgent(tab)
	})
}

// handOver sends the selection or, given none, the last command's output. An agent of 0 is the nearest.
func (w *Window) handOver(from, agent wire.ID, selection string) {
	if _, ok := call(w, wire.AgentHandOver, wire.HandOverParams{FromTabID: from, ToTabID: agent, Selection: selection}); ok {
		w.placeIn(from).selection = nil
		w.leaveDrawer()
	}
}

func (w *Window) sendToAgent() {
	if from := w.keyTab(); from != 0 {
		w.handOver(from, 0, w.selectedText(from))
	}
}

func (w *Window) sendToChosenAgent() {
	from := w.keyTab()
	w.chooseRecipient(from, w.selectedText(from))
}

func (w *Window) chooseRecipient(from wire.ID, selection string) {
	title := "Send the selection to"
	if selection == "" {
		title = "Send the last command's output to"
	}
	w.openPalette(&paletteFrame{name: "recipients", title: title, rebuild: func() (rows []paletteRow) {
		for _, tab := range w.recipients(from) {
			row := w.agentRow(tab, "")
			row.run = func() { w.handOver(from, tab.ID, selection) }
			rows = append(rows, row)
		}
		return orElse(rows, "agents:empty", "No other agent is running")
	}})
}

// handOverItems are the entries of a tab's menu that send its text to an agent.
func (w *Window) handOverItems(v *view) (items []menuItem) {
	agents, keys := w.recipients(v.tab), w.keys.describe("send_to_agent")
	if len(agents) == 0 {
		return nil
	}
	add := func(what, selection string) {
		item := menuItem{"Send " + what + " to…", keys, func() { w.chooseRecipient(v.tab, selection) }}
		if len(agents) == 1 {
			item = menuItem{"Send " + what + " to " + agents[0].Agent.Owner.Source, keys, func() { w.handOver(v.tab, agents[0].ID, selection) }}
		}
		items, keys = append(items, item), ""
	}
	if selection := w.selectedText(v.tab); selection != "" {
		add("selection", selection)
	}
	if last, err := request(w, wire.TabLastCommand, wire.TabParams{TabID: v.tab}); err == nil && last.Output != "" {
		add(fmt.Sprintf("output of “%.24s”", gist(last.Command)), "")
	}
	return items
}
