package boo

import (
	"strconv"
	"testing"

	"roost/internal/roosttest"
)

const getLayout = `{"cmd":"get_layout"}`

func (s *scene) width(pane int) int {
	s.t.Helper()
	width, err := strconv.Atoi(s.OK(getLayout).At("panes").Items()[pane].Text("frame.width"))
	if err != nil {
		s.t.Fatal(err)
	}
	return width
}

func TestSplitsOnEachSide(t *testing.T) {
	withAndWithoutAWindow(t, func(t *testing.T, s *scene) {
		s.OK(getLayout).Expect(t, `{"workspace_id":%q,"workspace_visible":true,"active_pane":%q,"zoomed_pane":null,"tree":{"pane":%[2]q},
			"container":{"width":"*","height":"*"},"windows":[{"workspaces":1,"active":true}],
			"panes":[{"id":%[2]q,"active":true,"visible":true,"frame":{"x":0,"y":0},"terminal":"*","grid":{"columns":"*","rows":"*"},
				"tabs":[{"id":%q,"title":"*","type":"terminal","active":true,"cwd":%q}]}]}`, s.project, s.pane, s.tab, s.home.Dir)
		s.Fails("cannot close the only pane", `{"cmd":"close_pane"}`)
		s.OK(`{"cmd":"zoom_pane"}`).Expect(t, `{"zoomed":false}`)

		for side, want := range map[string][3]string{
			"right": {"horizontal", "first", "second"}, "left": {"horizontal", "second", "first"},
			"down": {"vertical", "first", "second"}, "up": {"vertical", "second", "first"},
		} {
			added := s.OK(`{"cmd":"split_pane","direction":%q}`, side).Expect(t, `{"started":true}`).Text("pane_id")
			s.OK(getLayout).Expect(t, `{"active_pane":%q,"tree":{"direction":%q,"ratio":0.5,%q:{"pane":%q},%q:{"pane":%[1]q}}}`, added, want[0], want[1], s.pane, want[2])
			s.OK(`{"cmd":"close_pane"}`).Expect(t, `{"active_pane":%q}`, s.pane)
		}

		s.home.Write("srv/.keep", "")
		added := s.OK(`{"cmd":"split_pane","cwd":"~/srv","command":"echo \"in ${PWD##*/} at $(stty size)\"; sleep 1000","focus":false}`).Text("pane_id")
		grid := s.Await(getLayout, `{"active_pane":%q,"tree":{"direction":"horizontal"},"panes":["*",{"tabs":[{"process":"sleep"}]}]}`, s.pane).At("panes.1.grid")
		s.ops.WaitText(s.tabOf(added), "in srv at "+grid.Text("rows")+" "+grid.Text("columns"))
		s.shows("in srv at")
		roosttest.Equal(t, "the pane's own id", s.variable(s.tabOf(s.OK(`{"cmd":"split_pane"}`).Text("pane_id")), "BOO_PANE_ID"), s.OK(getLayout).Text("active_pane"))
	})
}

func TestArrangingPanes(t *testing.T) {
	withAndWithoutAWindow(t, func(t *testing.T, s *scene) {
		left := s.pane
		top := s.OK(`{"cmd":"split_pane"}`).Text("pane_id")
		bottom := s.OK(`{"cmd":"split_pane","direction":"down","command":"echo bottom-$((6*7))"}`).Text("pane_id")
		s.shows("bottom-42")
		for _, step := range [][2]string{{"up", top}, {"up", top}, {"left", left}, {"previous", bottom}, {"next", left}, {"next", top}} {
			s.OK(`{"cmd":"focus_pane","direction":%q}`, step[0]).Expect(t, `{"active_pane":%q}`, step[1])
		}
		s.OK(`{"cmd":"focus_pane","pane_id":%q,"direction":"left"}`, bottom).Expect(t, `{"active_pane":%q}`, left)
		s.OK(`{"cmd":"focus_pane","pane_id":%q}`, top).Expect(t, `{"active_pane":%q}`, top)

		width := s.width(0)
		s.OK(`{"cmd":"resize_pane","pane_id":%q,"direction":"right","amount":10}`, left)
		roosttest.Equal(t, "the width", s.width(0), width+10)
		s.OK(`{"cmd":"resize_pane","direction":"left"}`)
		roosttest.Equal(t, "the width", s.width(0), width+8)
		s.OK(`{"cmd":"equalize_splits"}`)
		roosttest.Equal(t, "the width", s.width(0), width)

		s.OK(`{"cmd":"swap_pane","direction":"down"}`)
		s.OK(`{"cmd":"swap_pane","direction":"left","pane_id":%q}`, left)
		s.OK(getLayout).Expect(t, `{"active_pane":%q,"tree":{"first":{"pane":%q},"second":{"first":{"pane":%q},"second":{"pane":%[1]q}}}}`, top, left, bottom)

		s.OK(`{"cmd":"zoom_pane","pane_id":%q}`, left).Expect(t, `{"zoomed":true}`)
		s.OK(`{"cmd":"zoom_pane","zoomed":true}`).Expect(t, `{"zoomed":true}`)
		layout := s.OK(getLayout)
		layout.Expect(t, `{"zoomed_pane":%q,"panes":[{"visible":true,"frame":{"width":%s}},{"visible":false,"frame":"-","grid":"-"},{"visible":false}]}`,
			left, layout.At("container.width"))
		s.hides("bottom-42")
		s.OK(`{"cmd":"zoom_pane"}`).Expect(t, `{"zoomed":false}`)
		s.shows("bottom-42")

		for _, cmd := range []string{"focus_pane", "resize_pane", "swap_pane"} {
			s.Fails("direction must be left, right, up or down", `{"cmd":%q}`, cmd)
		}
		for _, cmd := range []string{"split_pane", "focus_pane", "resize_pane", "swap_pane"} {
			s.Fails("direction must be left, right, up or down", `{"cmd":%q,"direction":"sideways"}`, cmd)
		}
	})
}

func TestPanesOfABackgroundWorkspace(t *testing.T) {
	withAndWithoutAWindow(t, func(t *testing.T, s *scene) {
		s.OK(`{"cmd":"new_workspace"}`)
		front := s.ops.Active()
		added := s.OK(`{"cmd":"split_pane","pane_id":%q,"command":"echo ran-$((6*7))"}`, s.pane).Expect(t, `{"started":true}`).Text("pane_id")
		s.ops.WaitText(s.tabOf(added), "ran-42")
		roosttest.Equal(t, "the active tab", s.ops.Active(), front)
		s.OK(`{"cmd":"get_layout","pane_id":%q}`, added).
			Expect(t, `{"workspace_id":%q,"workspace_visible":false,"panes":[{"id":%q,"frame":"-"},{"id":%q,"frame":"-"}]}`, s.project, s.pane, added)

		for _, cmd := range []string{"focus_pane", "resize_pane", "swap_pane", "zoom_pane", "equalize_splits"} {
			s.Fails("pane is in a background workspace; switch to it first", `{"cmd":%q,"pane_id":%q,"direction":"left"}`, cmd, added)
		}
		s.OK(`{"cmd":"agent_event","tab_id":%q,"event":"needs-input","message":"May I?"}`, s.tab)
		s.OK(`{"cmd":"get_layout","scope":"app"}`).Expect(t, `{"scope":"app","attention":1,"orchestrator":{"running":false,"pane_id":null,"tab_id":null},
			"windows":[{"active":true,"workspaces":[{"id":%q,"name":"*","folder":%q,"active":false,"agent_task":false,"panes":[
				{"id":%q,"tabs":[{"agent":{"agent":"claude","state":"needs-input","message":"May I?","tool":null,"updated_at":"*","owned":false}}]},
				{"tabs":[{"agent":"-"}]}]},{"active":true}]}]}`, s.project, s.home.Dir, s.pane)

		s.OK(`{"cmd":"close_pane","pane_id":%q}`, added).Expect(t, `{"active_pane":%q}`, s.pane)
		for _, cmd := range []string{"split_pane", "close_pane", "get_layout", "focus_pane", "resize_pane", "swap_pane", "zoom_pane", "equalize_splits"} {
			s.Fails("pane not found", `{"cmd":%q,"pane_id":%q,"direction":"left"}`, cmd, added)
		}
	})
}
