package agents

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// decode reads a request's body, and reports whether it could.
func decode[T any](w http.ResponseWriter, r *http.Request) (request T, ok bool) {
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return request, false
	}
	return request, true
}

func (m *Model) encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}

type event interface{ name() string }

// stream answers with server-sent events.
func (m *Model) stream(w http.ResponseWriter, events ...event) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, e := range events {
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", e.name(), m.encode(e))
	}
}

type usage struct {
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`
	TotalTokens  int `json:"total_tokens"`
}

var turnUsage = usage{100, 10, 110}

// block is a part of a message's content, in either API.
type block struct {
	Type  string    `json:"type"`
	Text  string    `json:"text"`
	ID    string    `json:"id,omitempty"`
	Name  string    `json:"name,omitempty"`
	Input *struct{} `json:"input,omitempty"`
	// Content is a tool's result.
	Content content `json:"content,omitempty"`
}

// content is a list of blocks, which both APIs let a plain string stand for.
type content []block

func (c *content) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*c = content{{Type: "text", Text: text}}
		return nil
	}
	return json.Unmarshal(data, (*[]block)(c))
}

func (c content) entries(role string) []entry {
	var entries []entry
	for _, b := range c {
		switch {
		case b.Type == "tool_result":
			entries = append(entries, entry{toolResult, b.Content.text()})
		case role == "user":
			entries = append(entries, entry{userText, b.Text})
		case role == "assistant" && b.Text != "":
			entries = append(entries, entry{modelText, b.Text})
		}
	}
	return entries
}

func (c content) text() string {
	var texts []string
	for _, b := range c {
		texts = append(texts, b.Text)
	}
	return strings.Join(texts, "\n")
}
