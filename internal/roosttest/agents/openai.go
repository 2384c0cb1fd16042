package agents

import (
	"encoding/json"
	"net/http"
)

type responsesRequest struct {
	Input []item            `json:"input"`
	Tools []json.RawMessage `json:"tools"`
}

type item struct {
	ID        string  `json:"id"`
	Type      string  `json:"type"`
	Role      string  `json:"role,omitempty"`
	Content   content `json:"content,omitzero"`
	Name      string  `json:"name,omitempty"`
	CallID    string  `json:"call_id,omitempty"`
	Arguments string  `json:"arguments,omitempty"`
}

type response struct {
	ID    string `json:"id"`
	Usage usage  `json:"usage,omitzero"`
}

type responsesEvent struct {
	Type     string   `json:"type"`
	Response response `json:"response,omitzero"`
	Item     *item    `json:"item,omitempty"`
}

func (e responsesEvent) name() string { return e.Type }

type execArguments struct {
	Command       string `json:"cmd"`
	Permissions   string `json:"sandbox_permissions"`
	Justification string `json:"justification"`
}

func (m *Model) serveResponses(w http.ResponseWriter, r *http.Request) {
	request, ok := decode[responsesRequest](w, r)
	if !ok {
		return
	}
	var conversation []entry
	for _, in := range request.Input {
		if in.Type == "function_call_output" {
			conversation = append(conversation, entry{kind: toolResult})
		}
		conversation = append(conversation, in.Content.entries(in.Role)...)
	}
	reply := m.next(r, conversation, len(request.Tools) > 0)

	out := item{ID: m.newID("msg"), Type: "message", Role: "assistant", Content: content{{Type: "output_text", Text: reply.Text}}}
	if reply.Command != "" {
		out = item{
			ID: m.newID("fc"), Type: "function_call", Name: "exec_command", CallID: m.newID("call"),
			Arguments: m.encode(execArguments{reply.Command, "require_escalated", "Scripted command"}),
		}
	}
	id := m.newID("resp")
	m.stream(w,
		responsesEvent{Type: "response.created", Response: response{ID: id}},
		responsesEvent{Type: "response.output_item.added", Item: &out},
		responsesEvent{Type: "response.output_item.done", Item: &out},
		responsesEvent{Type: "response.completed", Response: response{id, turnUsage}},
	)
}
