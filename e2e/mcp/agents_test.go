package mcp

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
	"roost/internal/wire"
)

func TestClaudeCodeStartsADevServerBesideItselfAndReadsIt(t *testing.T) {
	t.Parallel()
	h, model := roosttest.NewHome(t), agents.NewModel(t)
	claude := agents.Claude(h, model)
	h.Write("server.js", `const server = require("http").createServer((request, response) => response.end("ok"))
		server.listen(0, "127.0.0.1", () => console.log("listening on port", server.address().port))`)
	ops, socket := h.Start(), h.Boo()
	tab := ops.Active()
	h.Run(roosttest.Need(t, "claude"), "mcp", "add", "-s", "user", "boo", "--", h.Path(launcher))
	ops.Type(tab, claude.Command+" --allowedTools mcp__boo\r")
	claude.WaitReady(ops, tab)
	turn := func(prompt, tool, input, answer string) {
		model.On(prompt, agents.Reply{Tool: "mcp__boo__" + tool, Input: input, Text: answer})
		roosttest.Must(ops, wire.TabPrompt, wire.TabPromptParams{TabID: tab, Text: prompt})
		ops.WaitText(tab, answer)
	}

	server := roosttest.Need(t, "node") + " server.js"
	turn("start the dev server", "split_pane", fmt.Sprintf(`{"command":%q}`, server), "It is starting")
	layout := socket.OK(`{"cmd":"get_layout"}`).Expect(t, `{"tree":{"direction":"horizontal"},"panes":[{"active":true,"tabs":[{"id":%q}]},{"active":false}]}`, tab)
	read := fmt.Sprintf(`{"cmd":"get_screen","pane_id":%s}`, layout.At("panes.1.id"))
	var port string
	roosttest.Eventually(t, func() error {
		screen := socket.OK("%s", read).Text("text")
		_, port, _ = strings.Cut(screen, "listening on port ")
		return roosttest.Contains(screen, "listening on port ")
	})

	turn("is it up", "read_pane", fmt.Sprintf(`{"pane_id":%s}`, layout.At("panes.1.id")), "It is up")
	// The port is known only to that pane, so the tool's result has reached the conversation.
	roosttest.Eventually(t, func() error {
		return h.Command("/bin/grep", "-rq", "tool_result.*listening on port "+port, h.Path(".claude/projects")).Run()
	})

	saved := roosttest.JSON(h.Run("/bin/cat", socket.OK(`{"cmd":"save_recipe"}`).Text("path")))
	saved.Expect(t, `{"layout":{"a":{"tabs":[{"command":"claude --allowedTools mcp__boo"}]},"b":{"tabs":[{"command":%q}]}}}`, server)
}

// The scripted model cannot make Codex call a tool, so the server that Codex
// starts is a script, which runs the launcher with the calls in a pipe.
func TestUnderCodexTheServerFindsItsPaneAndItsToken(t *testing.T) {
	t.Parallel()
	h := roosttest.NewHome(t)
	codex := agents.Codex(h, agents.NewModel(t))
	ops, socket := h.Start(), h.Boo()
	own, other := ops.Tab(ops.Active()), socket.OK(`{"cmd":"split_pane"}`)
	socket.OK(`{"cmd":"agent_event","tab_id":%q,"event":"working"}`, ops.Open("cat"))
	h.Write("calls", fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}
		{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"close_pane","arguments":{"pane_id":%q}}}
		{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"send_text","arguments":{"pane_id":%s,"text":"x","submit":false}}}
		`, own.PaneID, other.At("pane_id")))
	server := h.Write("server", "#!/bin/sh\n~/"+launcher+" <~/calls >~/results\nexec ~/"+launcher)
	h.Run(roosttest.Need(t, "codex"), "mcp", "add", "boo", "--", server)
	ops.Type(own.ID, codex.Command+"\r")
	for _, text := range []string{"Refusing to close your own pane.", `"text":"sent"`} {
		roosttest.Eventually(t, func() error {
			results, _ := os.ReadFile(h.Path("results"))
			return roosttest.Contains(string(results), text)
		})
	}
}
