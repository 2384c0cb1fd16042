package roscoe

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
)

const judged = `a:
    type: ai
    prompt: Rate the shop.
    output_schema: {type: object, required: [score], properties: {score: {type: integer}}}
    transitions: {good: b, bad: z}
  b: {type: human, prompt: "Publish {{ states.a.output.score }}?", transitions: {approve: z}}`

func TestClaudeCodeDrivesARun(t *testing.T) {
	u := newUser(t).withClaude()
	u.workflow("judge", judged)
	u.ok("install-mcp")
	u.model.OnCall("Run this Roscoe workflow: judge", func(call agents.Call) agents.Reply {
		if len(call.Results) == 0 {
			return agents.Reply{Tool: "mcp__roscoe__start_run", Input: `{"workflow": "judge"}`}
		}
		first, _, _ := strings.Cut(call.Results[len(call.Results)-1], "\n")
		switch run := roosttest.JSON(first); run.Text("pauses.0.prompt") {
		case "Rate the shop.":
			return agents.Reply{Tool: "mcp__roscoe__advance", Input: fmt.Sprintf(`{"runId": %s, "output": {"score": 9}, "transition": "good"}`, run.At("runId"))}
		case "Publish 9?":
			return agents.Reply{Tool: "mcp__roscoe__answer", Input: fmt.Sprintf(`{"runId": %s, "transition": "approve", "note": "fine"}`, run.At("runId"))}
		}
		return agents.Reply{Text: first}
	})
	claude := u.Command(u.Path("agents/claude/claude"), "-p", "/roscoe judge", "--allowedTools", "mcp__roscoe")
	claude.Dir = u.repo.Dir
	out, err := claude.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	roosttest.JSON(out).Expect(t, `{"status": "completed", "output": {"note": "fine"}, "inputTokens": 0}`)
}

func TestTheTools(t *testing.T) {
	u := newUser(t)
	u.workflow("judge", judged+"\ninputs: {n: {type: integer, required: true}}")
	u.workflow("broken", "a: {type: sett, next: z}")
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: u.command("mcp")}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	// call expects the complaint, unless that is empty.
	call := func(tool, complaint, arguments string, args ...any) roosttest.JSON {
		t.Helper()
		result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(fmt.Sprintf(arguments, args...))})
		if err != nil {
			t.Fatal(err)
		}
		text := result.Content[0].(*sdk.TextContent).Text
		if result.IsError != (complaint != "") || !strings.Contains(text, complaint) {
			t.Fatalf("%s: want %q, got %s", tool, complaint, text)
		}
		return roosttest.JSON(text)
	}
	call("list_workflows", "", `{}`).Expect(t, `[{"id": "broken", "invalid": true}, {"id": "judge", "required": ["n"]}]`)
	call("validate_workflow", `did you mean "set"?`, `{"workflow": "broken"}`)
	call("workflow_schema", "", `{}`).Expect(t, `{"required": ["id", "initial", "states"]}`)
	call("start_run", `"n" is required`, `{"workflow": "judge"}`)
	call("start_run", "ANTHROPIC_API_KEY", `{"workflow": "judge", "inputs": {"n": 1}, "ownModels": true}`)

	id := call("start_run", "", `{"workflow": "judge", "inputs": {"n": 1}}`).Expect(t, `{"pauses": [{"kind": "ai", "outputSchema": "*"}]}`).Text("runId")
	call("advance", "want integer", `{"runId": %q, "output": {"score": "high"}, "transition": "good"}`, id)
	call("advance", "", `{"runId": %q, "output": "{\"score\": 9}", "transition": "good"}`, id).Expect(t, `{"pauses": [{"kind": "human"}]}`)
	call("advance", "person", `{"runId": %q, "output": "", "transition": "approve"}`, id)
	call("wait_run", "", `{"runId": %q}`, id).Expect(t, `{"status": "paused"}`)
	call("cancel_run", "", `{"runId": %q}`, id).Expect(t, `{"status": "cancelled"}`)
	call("get_run", "", `{"runId": %q}`, id).Expect(t, `{"nodes": [{"output": {"score": 9}}, {"name": "b"}]}`)
	call("list_runs", "", `{}`).Expect(t, `[{"runId": %q}]`, id)
}
