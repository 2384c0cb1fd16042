//go:build linux

package cost_test

import (
	"fmt"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

func TestTheTimelineOp(t *testing.T) {
	h := roosttest.NewHome(t)
	path, c := withRecording(h), h.Start()
	params := wire.TimelineParams{Conversation: wire.Conversation{TabID: c.Active(), SessionID: recordedSession}, Turns: new(1)}
	timeline := roosttest.Must(c, wire.AgentTimeline, params)
	roosttest.Equal(t, "at its end", fmt.Sprint(*timeline.Cost, timeline.CostExact, timeline.Prompts, len(timeline.Turns)), "0.1267 true 3 1")

	long := strings.Repeat("word ", 200) + "end"
	appendTo(t, path, prompt("again"), reply("new", "claude-opus-5-6", `{"type":"text","text":"`+long+`"}`))
	timeline = roosttest.Must(c, wire.AgentTimeline, params)
	roosttest.Equal(t, "resumed", fmt.Sprint(*timeline.Cost, timeline.CostExact, len([]rune(timeline.Turns[0].Reply))), "0.1286 false 500")
	roosttest.Equal(t, "the whole reply", roosttest.Must(c, wire.AgentUsage, params.Conversation).Reply, long)

	for want, conversation := range map[string]wire.Conversation{
		"missing tab_id or session_id": {}, "no session for this tab": {TabID: c.Active()}, "no transcript for session gone": {SessionID: "gone"},
		"no transcript for session ../": {SessionID: "../-home-user-project/" + recordedSession},
	} {
		refused(c, wire.AgentTimeline, wire.TimelineParams{Conversation: conversation}, want)
	}
}

func TestTheTimelineFollowsItsTranscriptInATab(t *testing.T) {
	h := roosttest.NewHome(t)
	path, c := withRecording(h), h.Start()
	shell, conversation := c.Active(), wire.Conversation{SessionID: recordedSession}
	tab := roosttest.Must(c, wire.TimelineOpen, conversation).TabID
	roosttest.Must(c, wire.TabResize, wire.TabResizeParams{TabID: tab, Cols: 60, Rows: 30})
	for _, text := range []string{" $0.13", "3 prompts · 2 tool calls", "6.1k in subagents", "Bash   touch made.txt", "API Error: 400"} {
		c.WaitText(tab, text)
	}
	roosttest.Equal(t, "the tab's title", c.Tab(tab).Title, "Timeline: Mock session")
	roosttest.Must(c, wire.TabFocus, wire.TabParams{TabID: shell})
	roosttest.Must(c, wire.AgentTimeline, wire.TimelineParams{Conversation: conversation, Open: true})
	roosttest.Equal(t, "the tab that opening again goes to", c.Active(), tab)

	call := func(id int, tool, input string) string {
		return reply(fmt.Sprint("m", id), "claude-opus-5-6", fmt.Sprintf(`{"type":"tool_use","id":"t%d","name":%q,"input":%s}`, id, tool, input))
	}
	lines := []string{prompt(`again \u001b]0;taken\u0007\u001b[2J`), call(0, "Edit", `{"file_path":"/home/user/project/src/a.go"}`)}
	for id := 1; id <= 3; id++ {
		lines = append(lines, call(id, "Bash", `{"command":"make test"}`))
	}
	appendTo(t, path, append(lines, `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t3","is_error":true,"content":"no rule to make"}]}}`)...)
	for _, text := range []string{"≈ $0.19", "again ^[]0;taken^G^[[2J", "Edit   src/a.go", "make test  loop ×3  1 failed"} {
		c.WaitText(tab, text)
	}
	c.Type(tab, "l\r")
	c.WaitText(tab, "no rule to make")
	if screen := c.Screen(tab); strings.Contains(screen, "src/a.go") || strings.Contains(screen, "made.txt") {
		t.Fatalf("the filter leaves\n%s", screen)
	}
	c.Type(tab, "f")
	c.WaitText(tab, "1 edit  src/a.go")

	// A subagent's folder that did not exist is followed too.
	h.Write(strings.TrimPrefix(strings.TrimSuffix(path, ".jsonl"), h.Dir)+"/subagents/deep/agent-2.jsonl", reply("sub", "novel", "")+"\n")
	c.WaitText(tab, "≈ $0.19 + unpriced")
	for _, size := range [][2]int{{1, 1}, {5, 3}, {100, 20}} {
		roosttest.Must(c, wire.TabResize, wire.TabResizeParams{TabID: tab, Cols: size[0], Rows: size[1]})
		c.Type(tab, "fjk\r")
	}
	c.WaitText(tab, "q quit")
}
