package window

import (
	"fmt"
	"slices"

	"roost/internal/config"
	"roost/internal/wire"
	"roost/internal/workspace"
)

// action is something that a person can do, by key, palette or menu.
type action struct {
	id, title string
	keys      []string // the defaults; the last is the one shown
	run       func(*Window)
	// topic is its heading in the leader's help.
	topic string
	// family names the one line of the leader's help that it shares with its like.
	family string
	// repeats means that its key works again, for a moment, without the leader.
	repeats bool
	// scrolls means that its key goes to a full-screen program, which has no scrollback.
	scrolls bool
}

// actions is filled in init, as some of them read it.
var actions []action

func init() {
	topic := "General"
	// add defines an action whose keys follow the leader.
	add := func(id, title string, run func(*Window), keys ...string) *action {
		a := action{id: id, title: title, run: run, topic: topic}
		for _, key := range keys {
			a.keys = append(a.keys, "leader "+key)
		}
		actions = append(actions, a)
		return &actions[len(actions)-1]
	}
	// pair defines an action that goes back, and one that goes on.
	pair := func(family string, ids, titles, keys [2]string, repeats bool, step func(*Window, int)) {
		for i, by := range []int{-1, 1} {
			a := add(ids[i], titles[i], func(w *Window) { step(w, by) }, keys[i])
			a.family, a.repeats = family, repeats
		}
	}
	type two = [2]string

	onProject := func(run func(*Window, *workspace.Project)) func(*Window) {
		return func(w *Window) { run(w, w.project()) }
	}

	add("command_palette", "Command palette", (*Window).openCommands, "p")
	add("command_launcher", "Launcher", (*Window).openLauncher, "T")
	add("custom_palette", "Providers", (*Window).openProviders, "e")
	add("detach", "Detach", func(w *Window) { w.end(farewellDetached, nil) }, "d")

	topic = "Agents"
	add("inbox", "Inbox", (*Window).openInbox, "i")
	add("jump_to_unread", "Next that needs you", (*Window).jumpToUnread, "u")
	add("agent_palette", "Find an agent", (*Window).openAgents, "o")
	add("view_notifications", "Notifications", (*Window).openNotifications, "I")
	add("send_to_agent", "Send to agent", (*Window).sendToAgent, "S")
	add("send_to_chosen_agent", "Send to an agent of your choice", (*Window).sendToChosenAgent)
	add("agent_timeline", "Agent timeline", onProject((*Window).openProjectTimeline), "C")
	add("toggle_orchestrator", "Toggle orchestrator", (*Window).toggleOrchestrator, "O")
	add("resume_agents", "Resume agents", (*Window).resumeAgents)
	add(consentAction, "Set up agent hooks", (*Window).openConsent, "a")

	topic = "Tasks"
	add("new_agent_task", "New agent task", (*Window).newTask, "N")
	add("review_changes", "Review changes", onProject((*Window).reviewChanges), "D")
	add("merge_task", "Merge task", onProject((*Window).mergeTask), "M")
	add("discard_task", "Discard task", onProject((*Window).discardTask), "X")
	add("restore_task", "Restore a task", (*Window).openRestorable, "U")

	topic = "Tabs"
	add("new_tab", "New tab", (*Window).newTab, "t")
	add("close_tab", "Close tab", func(w *Window) { w.closeTab(w.keyTab()) }, "w")
	add("rename_tab", "Rename tab", func(w *Window) { w.renameTab(w.selected) }, "r")
	pair("Previous, next tab", two{"cycle_tab_prev", "cycle_tab_next"}, two{"Previous tab", "Next tab"}, two{"[", "]"}, false, (*Window).cycleTab)
	add("last_tab", "Last tab used", func(w *Window) { w.focusTab(w.selectedBefore) }, ";", "tab")
	pair("Move tab", two{"move_tab_left", "move_tab_right"}, two{"Move tab left", "Move tab right"}, two{"{", "}"}, true, (*Window).shiftTab)

	topic = "Projects"
	add("new_project", "New project", (*Window).newProject, "n")
	add("close_project", "Close project", onProject((*Window).closeProject), "W")
	add("rename_project", "Rename project", onProject((*Window).renameProject), "R")
	pair("Switch project", two{"cycle_project_prev", "cycle_project_next"}, two{"Previous project", "Next project"}, two{"(", ")"}, false,
		(*Window).cycleProject)
	pair("Move project", two{"move_project_up", "move_project_down"}, two{"Move project up", "Move project down"}, two{"<", ">"}, true,
		func(w *Window, step int) { w.shiftProject(w.project(), step) })
	add("recipes", "Recipes", (*Window).openRecipes, "P")
	add("save_recipe", "Save project as a recipe", onProject((*Window).saveRecipe))
	add("switch_group", "Switch group", (*Window).openGroups, "g")
	add("new_group", "New group", (*Window).newGroup)
	add("move_project_to_new_group", "Move project to a new group", onProject((*Window).moveToNewGroup))
	add("merge_groups", "Merge all groups", func(w *Window) { call(w, wire.GroupMerge, wire.Empty{}) })
	add("toggle_sidebar", "Toggle sidebar", (*Window).toggleSidebar, "b")
	add("toggle_sidebar_agents", "Toggle agent rows", func(w *Window) { w.sidebar.showAgents = !w.sidebar.showAgents }, "A")

	topic = "Panes"
	add("split_right", "Split right", func(w *Window) { w.split(wire.Right) }, "%", `\`, "|")
	add("split_down", "Split down", func(w *Window) { w.split(wire.Down) }, `"`, "-")
	add("split_left", "Split left", func(w *Window) { w.split(wire.Left) })
	add("split_up", "Split up", func(w *Window) { w.split(wire.Up) })
	add("close_pane", "Close pane", (*Window).closePane, "x")
	add("zoom_pane", "Zoom pane", (*Window).toggleZoom, "z")
	add("swap_pane", "Swap with next pane", (*Window).swapPane, "s")
	add("equalize_panes", "Equalize panes", (*Window).equalizePanes, "=")
	sides := []wire.Side{wire.Left, wire.Down, wire.Up, wire.Right}
	for i, side := range sides {
		name := string(side)
		add("focus_pane_"+name, "Focus pane "+name, func(w *Window) { w.focusPane(side) }, name, "hjkl"[i:i+1]).family = "Focus pane"
	}
	for i, side := range sides {
		name := string(side)
		a := add("resize_pane_"+name, "Move divider "+name, func(w *Window) { w.resizePane(side) }, "shift+"+name, "HJKL"[i:i+1])
		a.family, a.repeats = "Resize pane", true
	}

	topic = "Text"
	add("search", "Search scrollback", (*Window).startSearch, "/")
	add("copy_mode", "Copy mode", func(w *Window) { w.startCopyMode() }, "y")
	add("copy", "Copy selection", (*Window).copySelection, "c")
	add("paste", "Paste", func(w *Window) { w.pasteFrom(wire.ClipboardSystem) }, "v")
	add("open_link", "Open a link", (*Window).openLinks, "f")
	pair("Jump to prompt", two{"previous_prompt", "next_prompt"}, two{"Previous prompt", "Next prompt"}, two{",", "."}, true, (*Window).jumpToPrompt)
	for _, way := range []string{"up", "down"} {
		a := add("scroll_page_"+way, "Scroll "+way+" a page", func(w *Window) { w.scrollPages(direction(way == "down")) })
		a.keys, a.scrolls = []string{"shift+page" + way}, true
	}

	topic = "General"
	add("view_agents", "View agents", (*Window).openAgents)
	add("clear_notifications", "Clear all notifications", (*Window).clearNotifications)
	add("select_theme", "Select theme", (*Window).openThemes)
	add("select_font", "Select the font of screenshots", (*Window).openFonts)
	add("font_increase", "Larger font in screenshots", func(w *Window) { w.setFontSize(w.font.Size + 1) })
	add("font_decrease", "Smaller font in screenshots", func(w *Window) { w.setFontSize(w.font.Size - 1) })
	add("font_reset", "Reset the font size of screenshots", func(w *Window) { w.setFontSize(w.settings.FontSize) })
	add("upgrade_session", "Upgrade the session", (*Window).upgradeSession)

	topic = "Tabs"
	for n := 1; n <= 9; n++ {
		a := add(fmt.Sprint("switch_tab_", n), fmt.Sprint("Go to tab ", n), func(w *Window) { w.switchTab(n - 1) }, fmt.Sprint(n))
		a.family, a.keys = "Go to tab", slices.Insert(a.keys, 0, fmt.Sprint("ctrl+", n))
	}
	topic = "Projects"
	for n := 1; n <= 9; n++ {
		a := add(fmt.Sprint("switch_project_", n), fmt.Sprint("Go to project ", n), func(w *Window) { w.switchProjectAt(n - 1) })
		a.keys = []string{fmt.Sprint("alt+", n)}
	}
}

func actionNamed(id string) *action {
	if i := slices.IndexFunc(actions, func(a action) bool { return a.id == id }); i >= 0 {
		return &actions[i]
	}
	return nil
}

// actionRow is an action's row in the palette.
func (w *Window) actionRow(id string) paletteRow {
	a := actionNamed(id)
	row := newRow(id, a.title, "", func() { a.run(w) })
	row.hint = w.keys.describe(id)
	return row
}

// footRows are actions that end a list whose rows have marks.
func (w *Window) footRows(ids ...string) (rows []paletteRow) {
	for i, id := range ids {
		rows = append(rows, w.actionRow(id))
		rows[i].mark = mark{glyph: "›", color: w.theme.Accent}
	}
	return rows
}

func (w *Window) setFontSize(size float64) {
	w.font.Size = max(config.MinFontSize, min(size, config.MaxFontSize))
	w.say("Screenshots use a font of %g pixels.", w.font.Size)
}
