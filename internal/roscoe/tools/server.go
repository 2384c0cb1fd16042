// Package tools is roscoe mcp: workflows as tools for an agent.
package tools

import (
	"context"
	"io"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"roost/internal/mcp"
	"roost/internal/roscoe/local"
	"roost/internal/version"
	"roost/internal/workflow/format"
)

const instructions = `Roscoe runs durable workflows of models, commands, agents and people.
Find one with list_workflows, begin it with start_run, and then do what "next" says in each result until the run has ended.
A run may hand you a prompt: do that work yourself and call advance. Where it waits for a person, ask the user and pass on their decision with answer; never decide for them.`

type server struct{ local.Place }

// Serve answers the requests on in until it ends.
func Serve(ctx context.Context, place local.Place, in io.Reader, out io.Writer) error {
	s := server{place}
	m := sdk.NewServer(&sdk.Implementation{Name: "roscoe", Title: "Roscoe", Version: version.Number}, &sdk.ServerOptions{Instructions: instructions})
	add(m, reads, "list_workflows", "List the workflows of this project and the global ones, each with its inputs.", s.listWorkflows)
	add(m, reads, "validate_workflow", "Check a workflow file, and get every fault with its line and a suggestion.", s.validate)
	add(m, reads, "workflow_schema", "Get the JSON Schema of workflow files, to write one in .roscoe/workflows/<id>.workflow.yaml.", s.schema)
	add(m, acts, "start_run", "Start a workflow, and wait until it pauses or ends.", s.start)
	add(m, acts, "advance", "Give your result for an ai node that the run has handed to you. It cannot answer a question for a person.", s.advance)
	add(m, acts, "answer", "Pass on the user's answer to a question that the run has for a person. Ask the user first; never choose for them.", s.answer)
	add(m, acts, "wait_run", "Wait until a run pauses or ends.", s.wait)
	add(m, reads, "get_run", "Get a run as it stands, with the trace of its latest nodes.", s.get)
	add(m, reads, "list_runs", "List this project's latest runs.", s.listRuns)
	add(m, acts, "cancel_run", "Stop a run, and all that it has under way.", s.cancel)
	if err := m.Run(ctx, mcp.NewStdio(in, out)); ctx.Err() == nil {
		return err
	}
	return nil
}

const reads, acts = true, false

// add makes a tool of a function, whose result goes to the agent as JSON.
func add[In, Out any](m *sdk.Server, readOnly bool, name, description string, call func(context.Context, In) (Out, error)) {
	tool := &sdk.Tool{Name: name, Description: description, Annotations: &sdk.ToolAnnotations{ReadOnlyHint: readOnly}}
	sdk.AddTool(m, tool, func(ctx context.Context, _ *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
		out, err := call(ctx, in)
		if err != nil {
			return nil, nil, err
		}
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: format.Display(out)}}}, nil, nil
	})
}
