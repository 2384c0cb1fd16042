package mcp

import (
	"fmt"
	"strings"
	"testing"

	"roost/internal/roosttest"
)

func TestTheServerDescribesItsSixteenTools(t *testing.T) {
	c := newClient(t)
	c.serve("tmp").Expect(t, `{"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"boo"},"instructions":"*"}}`)
	c.request("tools/list", "{}")
	var described []string
	for _, tool := range c.read().At("result.tools").Items() {
		tool.Expect(t, `{"description":"*","inputSchema":{"type":"object","properties":{}}}`)
		hints := map[string]string{"true false": " R", "false true": " D"}[tool.Text("annotations.readOnlyHint")+" "+tool.Text("annotations.destructiveHint")]
		described = append(described, tool.Text("name")+hints+strings.ReplaceAll(tool.Text("inputSchema.required"), `"`, ""))
	}
	roosttest.Equal(t, "the tools", described, []string{
		"agent_respond[tab_id]", "close_pane D[pane_id]", "discard_task D[tab_id]", "focus_pane[tab_id]", "get_layout R", "list_agents R",
		"merge_task D[tab_id]", "new_agent_task[prompt]", "open_review", "read_pane R", "run_recipe", "send_text[pane_id,text]",
		"split_pane", "task_diff R[tab_id]", "task_status R[tab_id]", "wait_for_events R",
	})
}

func TestBadMessagesAreAnsweredAndTheServerGoesOn(t *testing.T) {
	c := newClient(t)
	fmt.Fprint(c.in, "{nope\n\r\n[]\n")
	c.read().Expect(t, `{"id":null,"error":{"code":-32700,"message":"parse error"}}`)
	c.read().Expect(t, `{"id":null,"error":{"code":-32600}}`)
	c.request("nope", "{}")
	c.read().Expect(t, `{"error":{"code":-32601}}`)
	c.begin("nope", "{}")
	c.read().Expect(t, `{"error":{"code":-32602}}`)
	c.request("ping", "{}")
	c.read().Expect(t, `{"result":{}}`)

	c.fails("text is required", "send_text", `{"pane_id":"9"}`)
	c.fails("pane_id is required", "send_text", `{"text":"x","pane_id":""}`)
	c.fails("pane_id is required", "read_pane", `{}`)
	c.fails("tab_id is required", "merge_task", `{}`)
	c.fails("response (approve or deny) or text is required", "agent_respond", `{"tab_id":"9"}`)
	c.fails("direction must be one of", "split_pane", `{"direction":"sideways"}`)
	c.fails("submit must be of type boolean", "send_text", `{"pane_id":"9","text":"x","submit":"false"}`)
	c.fails(`split_pane has no argument "cmd"`, "split_pane", `{"cmd":"make"}`)
	c.fails("pane not found", "read_pane", `{"pane_id":999}`)
}

func TestAWaitHoldsUpNothingAndCanBeCancelled(t *testing.T) {
	c := newClient(t)
	cancelled, waiting := c.begin("wait_for_events", `{"since":0}`), c.begin("wait_for_events", `{"since":0}`)
	c.call("list_agents", "{}").Expect(t, `{"attention":0,"items":[],"ok":"-"}`)
	fmt.Fprintf(c.in, `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`+"\n", cancelled)
	c.read().Expect(t, `{"id":%d}`, cancelled)

	c.socket.OK(`{"cmd":"agent_event","tab_id":%q,"event":"working"}`, c.own.ID)
	events := c.read().Expect(t, `{"id":%d}`, waiting).Text("result.content.0.text")
	roosttest.JSON(events).Expect(t, `{"seq":1,"events":[{"type":"state_changed","state":"working"}]}`)
	c.call("wait_for_events", `{"timeout":0.01}`).Expect(t, `{"seq":1,"events":[]}`)
}

func TestCallsInAPipeAreAnsweredBeforeTheServerEnds(t *testing.T) {
	c := newClient(t)
	id := c.begin("split_pane", "{}")
	c.in.Close()
	c.read().Expect(t, `{"id":%d,"result":{"isError":"-"}}`, id)
}

func TestWithoutATabOrASession(t *testing.T) {
	c := newClient(t)
	c.serve("tmp")
	c.call("get_layout", "{}").Expect(t, `{"your_pane":null,"active_pane":%q}`, c.own.PaneID)
	c.socket.OK(`{"cmd":"agent_event","tab_id":%q,"event":"working"}`, c.own.ID)
	c.fails("send_text on this target needs the BOO_TOKEN of a Boo terminal", "send_text", `{"pane_id":%q,"text":"x"}`, c.own.PaneID)
	c.home.Run("roostctl", "session", "stop")
	c.fails("Boo is not running (no socket at "+c.home.BooSocket()+").", "list_agents", "{}")
	c.home.Start()
	c.call("list_agents", "{}")
}
