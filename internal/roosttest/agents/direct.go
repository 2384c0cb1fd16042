package agents

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// structuredTool is how claude -p has a model give an object.
const structuredTool = "StructuredOutput"

// direct answers a workflow's own call, and says whether the request is one.
func (m *Model) direct(r *http.Request, request messagesRequest, conversation []entry) (Reply, bool) {
	schema, viaTool := request.Output.Format.Schema, len(request.Tools) == 1 && request.Tools[0].Name == structuredTool
	isBareCLI := strings.Contains(r.UserAgent(), "sdk-cli") && (viaTool || len(request.Tools) == 0)
	if !isBareCLI && !strings.HasPrefix(r.UserAgent(), "Anthropic/Go") {
		return Reply{}, false
	}
	call := Call{Model: request.Model, System: request.System.text(), Key: cmp.Or(r.Header.Get("X-Api-Key"), strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "))}
	for _, e := range conversation {
		switch e.kind {
		case toolResult:
			return Reply{Text: "Done."}, true
		case userText:
			call.Prompt += e.text
		}
	}
	m.mu.Lock()
	m.calls = append(m.calls, call)
	m.mu.Unlock()

	reply := Reply{Text: "Scripted reply"}
	if script := m.find(call.System + "\n" + call.Prompt); script != nil {
		reply = script.answer(r, call)
	}
	if reply.Status != 0 {
		return reply, true
	} else if viaTool {
		reply.Tool, reply.Input = structuredTool, m.structured(request.Tools[0].Schema, reply)
	} else if schema != nil {
		reply.Text = m.structured(schema, reply)
	} else {
		reply.Text = cmp.Or(reply.JSON, reply.Text)
	}
	return reply, true
}

// structured is a reply as JSON. Where the schema has a member "output", a scripted JSON is that member.
func (m *Model) structured(schema map[string]any, reply Reply) string {
	value := fitting(schema, schema, cmp.Or(reply.Text, "Scripted reply"))
	object, _ := value.(map[string]any)
	if _, enveloped := object["output"]; reply.JSON != "" && (!enveloped || !json.Valid([]byte(reply.JSON))) {
		return reply.JSON
	} else if reply.JSON != "" {
		object["output"] = json.RawMessage(reply.JSON)
	}
	if _, chooses := object["transition"]; chooses && reply.Choice != "" {
		object["transition"] = reply.Choice
	}
	return m.encode(value)
}

// fitting makes a value for a schema out of its types, enums, lower bounds and references.
func fitting(schema, root map[string]any, text string) any {
	part := func(value any) any {
		inner, _ := value.(map[string]any)
		return fitting(inner, root, text)
	}
	if ref, ok := schema["$ref"].(string); ok {
		definitions, _ := root["$defs"].(map[string]any)
		return part(definitions[strings.TrimPrefix(ref, "#/$defs/")])
	} else if value, ok := schema["const"]; ok {
		return value
	} else if values, ok := schema["enum"].([]any); ok {
		return values[0]
	} else if variants, ok := schema["anyOf"].([]any); ok {
		return part(variants[0])
	}
	switch schema["type"] {
	case "object":
		object := map[string]any{}
		properties, _ := schema["properties"].(map[string]any)
		for name, property := range properties {
			object[name] = part(property)
		}
		return object
	case "array":
		return slices.Repeat([]any{part(schema["items"])}, bound(schema, "minItems", min(2, bound(schema, "maxItems", 2))))
	case "integer", "number":
		return bound(schema, "minimum", 1)
	case "boolean":
		return true
	case "null":
		return nil
	}
	return text
}

// bound reads a keyword, also where the SDK has moved it into the description.
func bound(schema map[string]any, keyword string, otherwise int) int {
	description, _ := schema["description"].(string)
	if number, ok := schema[keyword].(float64); ok {
		return int(number)
	} else if found := regexp.MustCompile(keyword + `: (-?\d+)`).FindStringSubmatch(description); found != nil {
		otherwise, _ = strconv.Atoi(found[1])
	}
	return otherwise
}
