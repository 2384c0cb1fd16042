package window

import (
	"fmt"
	"slices"
)

// action is something that a person can do, by key, palette or menu.
type action struct {
	id, title string
	keys      []string // the defaults
	run       func(*Window)
}

// actions is filled in init, as some of them read it.
var actions []action

func leader(keys ...string) []string {
	for i := range keys {
		keys[i] = "leader " + keys[i]
	}
	return keys
}

func init() {
	actions = []action{
		{"new_tab", "New tab", leader("c", "t"), (*Window).newTab},
		{"close_tab", "Close tab", leader("w"), func(w *Window) { w.closeTab(w.selected) }},
		{"rename_tab", "Rename tab", leader("r"), func(w *Window) { w.renameTab(w.selected) }},
		{"cycle_tab_prev", "Previous tab", leader("["), func(w *Window) { w.cycleTab(-1) }},
		{"cycle_tab_next", "Next tab", leader("]"), func(w *Window) { w.cycleTab(1) }},
		{"new_project", "New project", leader("n"), (*Window).newProject},
		{"close_project", "Close project", leader("W"), func(w *Window) { w.closeProject(w.project()) }},
		{"rename_project", "Rename project", leader("R"), func(w *Window) { w.renameProject(w.project()) }},
		{"cycle_project_prev", "Previous project", leader("("), func(w *Window) { w.cycleProject(-1) }},
		{"cycle_project_next", "Next project", leader(")"), func(w *Window) { w.cycleProject(1) }},
		{"jump_to_unread", "Next that needs you", leader("u"), (*Window).jumpToUnread},
		{"toggle_sidebar", "Toggle sidebar", leader("b"), func(w *Window) { w.sidebar.toggled = !w.sidebar.toggled }},
		{"toggle_sidebar_agents", "Toggle agent rows", leader("A"), func(w *Window) { w.sidebar.showAgents = !w.sidebar.showAgents }},
		{"scroll_page_up", "Scroll up a page", []string{"shift+pageup"}, func(w *Window) { w.scrollPages(-1) }},
		{"scroll_page_down", "Scroll down a page", []string{"shift+pagedown"}, func(w *Window) { w.scrollPages(1) }},
		{"detach", "Detach", leader("d"), func(w *Window) { w.end(farewellDetached, nil) }},
		{"upgrade_session", "Upgrade the session", nil, (*Window).upgradeSession},
	}
	for n := 1; n <= 9; n++ {
		actions = append(actions,
			action{fmt.Sprint("switch_tab_", n), fmt.Sprint("Go to tab ", n), []string{fmt.Sprint("ctrl+", n), fmt.Sprint("leader ", n)},
				func(w *Window) { w.switchTab(n - 1) }},
			action{fmt.Sprint("switch_project_", n), fmt.Sprint("Go to project ", n), []string{fmt.Sprint("alt+", n)},
				func(w *Window) { w.switchProjectAt(n - 1) }})
	}
}

func actionNamed(id string) *action {
	if i := slices.IndexFunc(actions, func(a action) bool { return a.id == id }); i >= 0 {
		return &actions[i]
	}
	return nil
}
