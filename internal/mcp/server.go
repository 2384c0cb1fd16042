// Package mcp is `roost mcp`: the session's commands as tools for an agent. It
// speaks the {"cmd"} protocol with its tab's token, so the session's policy applies.
package mcp

import (
	"cmp"
	"context"
	"io"
	"os"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"roost/internal/config"
	"roost/internal/version"
)

const instructions = `These tools drive Roost, the terminal that you are running in.
Start a long-running process, such as a dev server or a test watcher, with split_pane, and read its output later with read_pane.
Give independent work to another agent with new_agent_task, follow it with wait_for_events instead of polling, then check it with task_status and task_diff.
The panes are the user's workspace: type into and close only those that you opened or were asked to use.`

// Serve answers the requests on in until it ends.
func Serve(in io.Reader, out io.Writer) error {
	paths, err := config.FindPaths()
	if err != nil {
		return err
	}
	cwd, _ := os.Getwd() // without one, the session chooses
	from := caller{
		socket: cmp.Or(os.Getenv("BOO_SOCK"), paths.BooSocket), token: os.Getenv("BOO_TOKEN"),
		pane: os.Getenv("BOO_PANE_ID"), cwd: cwd,
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "boo", Title: "Roost", Version: version.Number}, &sdk.ServerOptions{
		Instructions: instructions, Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
	})
	for _, t := range tools() {
		server.AddTool(t.describe(), func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			text, err := t.call(ctx, from, request.Params.Arguments)
			if err != nil {
				text = err.Error()
			}
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}, IsError: err != nil}, nil
		})
	}
	return server.Run(context.Background(), NewStdio(in, out))
}
