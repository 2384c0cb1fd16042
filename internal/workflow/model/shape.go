package model

import (
	"slices"
	"strings"

	"roost/internal/workflow/format"
)

// The keys of an envelope. Models write them in this order, and so reason before they choose.
const (
	outputKey     = "output"
	transitionKey = "transition"
)

// shape is the form in which a request wants its reply.
type shape struct {
	Request
	// schema is nil for plain text.
	schema map[string]any
	// enveloped says that the output is a member of the reply, which must be an object.
	enveloped bool
}

func shapeOf(request Request) shape {
	s := shape{Request: request}
	if request.Schema == nil && len(request.Choices) == 0 {
		return s
	}
	output := map[string]any{"type": "string", "description": "Your answer, with the reason for your choice."}
	if request.Schema != nil {
		output = request.Schema.Tree()
		if output["type"] == "object" && len(request.Choices) == 0 {
			s.schema = output
			return s
		}
	}
	properties, required := map[string]any{outputKey: output}, []any{outputKey}
	if len(request.Choices) > 0 {
		properties[transitionKey] = map[string]any{"type": "string", "enum": request.Choices, "description": "Your choice."}
		required = append(required, transitionKey)
	}
	s.enveloped, s.schema = true, map[string]any{"type": "object", "properties": properties, "required": required}
	// A $ref counts from the top.
	for _, key := range []string{"$defs", "definitions"} {
		if definitions, ok := output[key]; ok {
			s.schema[key] = definitions
			delete(output, key)
		}
	}
	return s
}

func (s shape) read(text string) (reply Reply, _ *Error) {
	if strings.TrimSpace(text) == "" {
		return reply, failed(Malformed, "the model's reply was empty")
	} else if s.schema == nil {
		return Reply{Output: text}, nil
	}
	bare := strings.TrimPrefix(strings.Trim(strings.TrimSpace(text), "`"), "json")
	value, err := format.DecodeJSON([]byte(bare))
	if err != nil {
		return reply, failed(Malformed, "the model's reply is not the JSON that its schema asks for: %.200q", text)
	}
	reply.Output = value
	if s.enveloped {
		envelope, _ := value.(map[string]any)
		reply.Output = envelope[outputKey]
		if len(s.Choices) > 0 {
			if reply.Choice, _ = envelope[transitionKey].(string); !slices.Contains(s.Choices, reply.Choice) {
				return Reply{}, failed(Malformed, "the model chose %.60q, which is none of %s", reply.Choice, strings.Join(s.Choices, ", "))
			}
		}
	}
	if _, isText := reply.Output.(string); s.Schema == nil && !isText {
		return Reply{}, failed(Malformed, "the model's reply has a choice but no text")
	} else if s.Schema != nil {
		if err := s.Schema.Check(reply.Output); err != nil {
			return Reply{}, failed(Malformed, "the model's reply does not fit output_schema: %v", err)
		}
	}
	return reply, nil
}

// enforceable says whether the API's structured output can express a schema.
// It knows no value of any type and no object with keys of the model's choosing.
func enforceable(schema any) bool {
	s, _ := schema.(map[string]any)
	properties, _ := s["properties"].(map[string]any)
	definitions, _ := s["$defs"].(map[string]any)
	var parts []any
	for _, group := range []map[string]any{properties, definitions} {
		for _, part := range group {
			parts = append(parts, part)
		}
	}
	for _, key := range []string{"anyOf", "oneOf", "allOf"} {
		variants, _ := s[key].([]any)
		parts = append(parts, variants...)
	}
	switch more := s["additionalProperties"]; s["type"] {
	case "array":
		parts = append(parts, s["items"])
	case "object":
		if len(properties) == 0 || more != nil && more != false || s["definitions"] != nil {
			return false
		}
	case nil:
		if len(properties) > 0 || len(parts) == 0 && s["enum"] == nil && s["const"] == nil && s["$ref"] == nil {
			return false
		}
	case "string", "number", "integer", "boolean", "null":
	default:
		return false
	}
	return !slices.ContainsFunc(parts, func(part any) bool { return !enforceable(part) })
}
