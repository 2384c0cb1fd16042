package mcp

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
)

func TestAnAgentArrangesItsOwnWorkspace(t *testing.T) {
	c := newClient(t)
	c.home.Write("tmp/dev.json", `{"folder":"~","layout":{}}`)
	front := c.call("run_recipe", `{"path":"dev.json"}`).Expect(t, `{"name":"dev"}`).Text("workspace_id")
	c.fails(`No recipe named "x".`, "run_recipe", `{"name":"x"}`)

	pane := c.call("split_pane", `{"direction":"down","command":"echo \"in ${PWD##*/} <&>\"; seq 300"}`).Text("pane_id")
	c.call("get_layout", "{}").Expect(t, `{"your_pane":%q,"active_pane":%[1]q,"workspace_visible":false,"tree":{"direction":"vertical","second":{"pane":%q}}}`, c.own.PaneID, pane)
	c.call("get_layout", `{"scope":"app"}`).Expect(t, `{"windows":[{"workspaces":["*",{"id":%q,"active":true}]}]}`, front)
	c.reads(`{"pane_id":`+pane+`,"lines":400}`, "in tmp <&>\n1\n")
	c.reads(`{"pane_id":`+pane+`}`, "300\n$")
	roosttest.Equal(t, "the lines read", strings.Count(string(c.call("read_pane", `{"pane_id":%q}`, pane)), "\n")+1, 100)

	roosttest.Equal(t, "the result", c.call("send_text", `{"pane_id":%q,"text":"echo $((6 * ","submit":false}`, pane), "sent")
	c.call("send_text", `{"pane_id":%q,"text":"7))x"}`, pane)
	c.reads(`{"pane_id":`+pane+`}`, "\n42x\n")

	c.fails("Refusing to type into your own pane.", "send_text", `{"pane_id":%s,"text":"x"}`, c.own.PaneID)
	c.fails("Refusing to close your own pane.", "close_pane", `{"pane_id":%q}`, c.own.PaneID)
	roosttest.Equal(t, "the result", c.call("close_pane", `{"pane_id":%q}`, pane), "closed")
	c.call("get_layout", "{}").Expect(t, `{"tree":{"pane":%q}}`, c.own.PaneID)
}

func TestAnAgentAnswersAnother(t *testing.T) {
	c := newClient(t)
	other := c.ops.Open("/bin/sh", "-c", "echo Apply?; read -r _; echo applied; exec cat")
	c.ops.Open()
	c.socket.OK(`{"cmd":"agent_event","tab_id":%q,"event":"needs-input","agent":"aider","message":"Apply?"}`, other)
	item := c.call("list_agents", "{}").Expect(t, `{"attention":1,"items":[{"tab_id":%q,"message":"Apply?"}]}`, other).At("items.0")
	c.fails("the agent asked something new, look again", "agent_respond", `{"tab_id":%q,"response":"approve","updated_at":1}`, other)
	roosttest.Equal(t, "the result", c.call("agent_respond", `{"tab_id":%q,"response":"approve","updated_at":%s}`, other, item.At("updated_at")), "sent")
	c.reads(fmt.Sprintf(`{"tab_id":%q,"pane_id":"999"}`, other), "applied")
	roosttest.Equal(t, "the result", c.call("focus_pane", `{"tab_id":%q}`, other), "focused")
	roosttest.Equal(t, "the active tab", c.ops.Active(), other)

	c.socket.OK(`{"cmd":"agent_event","tab_id":%q,"event":"needs-input"}`, c.own.ID)
	c.fails("a tab may not answer its own dialog", "agent_respond", `{"tab_id":%q,"response":"approve"}`, c.own.ID)
}

func TestAnAgentStartsReviewsMergesAndDiscardsTasks(t *testing.T) {
	t.Parallel()
	h, model := roosttest.NewHome(t), agents.NewModel(t)
	agents.Claude(h, model)
	model.On("write notes", agents.Reply{Text: "Nothing to it"})
	shell := func(dir, script string) { h.Run("/bin/sh", "-ec", `cd "$0"; `+script, dir) }
	h.Write(".gitconfig", "[user]\nname = t\nemail = t@example.com\n")
	shell(h.Dir, "git init -q -b main shop; cd shop; git commit -q --allow-empty -m first")
	c := connect(t, h, "shop")

	kept := c.call("new_agent_task", `{"prompt":"write notes","name":"kept"}`).
		Expect(t, `{"tab_id":"*","workspace_id":"*","path":%q,"branch":"boo/kept"}`, h.Path(".boo/worktrees/shop/kept"))
	if err := roosttest.Contains(string(c.call("wait_for_events", `{"since":0}`)), `"type": "task_spawned"`); err != nil {
		t.Error(err)
	}
	tab := `{"tab_id":` + string(kept.At("tab_id"))
	shell(kept.Text("path"), "echo hello >notes")
	c.call("task_status", "%s}", tab).Expect(t, `{"dirty":true,"mergeable":false,"blocker":"dirty","target":"main"}`)
	c.call("task_diff", `%s,"stat_only":true}`, tab).Expect(t, `{"additions":1,"files":[{"path":"notes","status":"added"}],"diff":"-"}`)
	if err := roosttest.Contains(c.call("task_diff", "%s}", tab).Text("diff"), "+hello"); err != nil {
		t.Error(err)
	}
	c.fails(c.call("task_status", "%s}", tab).Text("hint"), "merge_task", "%s}", tab)

	layout := c.call("get_layout", `{"scope":"app"}`)
	roosttest.Equal(t, "the result", c.call("open_review", `{"pane_id":%s}`, layout.At("windows.0.workspaces.1.panes.0.id")), "opened")
	c.ops.WaitText(c.ops.Active(), "hello")

	shell(kept.Text("path"), "git add notes; git commit -qm notes")
	c.call("merge_task", `%s,"summary":"Adds notes"}`, tab).Expect(t, `{"merged":1,"target":"main"}`)
	shell(h.Path("shop"), "grep -q hello notes")

	dropped := c.call("new_agent_task", `{"prompt":"write notes again"}`)
	c.call("discard_task", `{"tab_id":%s}`, dropped.At("tab_id"))
	for _, task := range []roosttest.JSON{kept, dropped} {
		if _, err := os.Stat(task.Text("path")); err == nil {
			t.Errorf("%s is still there", task.Text("path"))
		}
	}
	roosttest.Equal(t, "the projects", len(c.ops.Projects()), 1)
}
