package agents

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
)

type messagesRequest struct {
	Model    string    `json:"model"`
	Messages []message `json:"messages"`
	System   content   `json:"system"`
	Tools    []struct {
		Name   string         `json:"name"`
		Schema map[string]any `json:"input_schema"`
	} `json:"tools"`
	Output struct {
		Format struct{ Schema map[string]any }
	} `json:"output_config"`
}

type message struct {
	ID      string  `json:"id"`
	Type    string  `json:"type"`
	Role    string  `json:"role"`
	Model   string  `json:"model"`
	Content content `json:"content"`
	Usage   usage   `json:"usage"`
}

type messagesEvent struct {
	Type    string        `json:"type"`
	Index   int           `json:"index"`
	Message *message      `json:"message,omitempty"`
	Block   *block        `json:"content_block,omitempty"`
	Delta   messagesDelta `json:"delta,omitzero"`
	Usage   usage         `json:"usage,omitzero"`
}

func (e messagesEvent) name() string { return e.Type }

type messagesDelta struct {
	Type        string `json:"type,omitempty"`
	Text        string `json:"text,omitempty"`
	PartialJSON string `json:"partial_json,omitempty"`
	StopReason  string `json:"stop_reason,omitempty"`
}

type bashInput struct {
	Command     string `json:"command"`
	Description string `json:"description"`
}

type taskInput struct {
	Prompt      string `json:"prompt"`
	Description string `json:"description"`
	Type        string `json:"subagent_type"`
}

func generalSubagent(r *http.Request) string {
	if strings.HasPrefix(r.UserAgent(), "claude") {
		return "general-purpose"
	}
	return "general"
}

func (m *Model) serveMessages(w http.ResponseWriter, r *http.Request) {
	request, ok := decode[messagesRequest](w, r)
	if !ok {
		return
	}
	var conversation []entry
	for _, message := range request.Messages {
		conversation = append(conversation, message.Content.entries(message.Role)...)
	}
	reply, direct := m.direct(r, request, conversation)
	if !direct {
		reply = m.next(r, conversation, len(request.Tools) > 0)
	}
	if reply.Status != 0 {
		w.Header().Set("Retry-After-Ms", "1")
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(reply.Status)
		fmt.Fprintf(w, `{"type": "error", "error": {"type": "api_error", "message": %s}}`, m.encode(reply.Text))
		return
	}

	start, delta, stop := block{Type: "text"}, messagesDelta{Type: "text_delta", Text: reply.Text}, "end_turn"
	if reply.Command != "" {
		reply.Tool, reply.Input = "Bash", m.encode(bashInput{reply.Command, "Scripted command"})
	}
	if reply.Subagent != "" {
		reply.Tool, reply.Input = "Task", m.encode(taskInput{reply.Subagent, "Scripted task", generalSubagent(r)})
	}
	if reply.Tool != "" {
		start = block{Type: "tool_use", ID: m.newID("toolu"), Name: reply.Tool, Input: &struct{}{}}
		delta, stop = messagesDelta{Type: "input_json_delta", PartialJSON: reply.Input}, "tool_use"
	}
	used := usage{InputTokens: cmp.Or(reply.InputTokens, turnUsage.InputTokens), OutputTokens: cmp.Or(reply.OutputTokens, turnUsage.OutputTokens)}
	m.stream(w,
		messagesEvent{Type: "message_start", Message: &message{
			ID: m.newID("msg"), Type: "message", Role: "assistant", Model: request.Model, Content: content{}, Usage: used,
		}},
		messagesEvent{Type: "content_block_start", Block: &start},
		messagesEvent{Type: "content_block_delta", Delta: delta},
	)
	if reply.Stop == Broken {
		return
	} else if reply.Pause != nil {
		_ = http.NewResponseController(w).Flush()
		select {
		case <-reply.Pause:
		case <-r.Context().Done():
		}
	}
	m.stream(w,
		messagesEvent{Type: "content_block_stop"},
		messagesEvent{Type: "message_delta", Delta: messagesDelta{StopReason: cmp.Or(reply.Stop, stop)}, Usage: used},
		messagesEvent{Type: "message_stop"},
	)
}
