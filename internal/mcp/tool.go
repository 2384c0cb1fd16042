package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// usualPatience is how long the session has to answer, unless a tool has more.
const usualPatience = 10 * time.Second

type effect int

const (
	adds effect = iota
	reads
	destroys
)

// tool is a command of the socket, as a model sees it.
type tool struct {
	name, description string
	effect            effect
	params            []param
	// cmd is the command, if its name is not the tool's.
	cmd      string
	patience time.Duration
	// prepare turns the arguments into the request, or refuses them.
	prepare func(from caller, args fields) error
	// result words the reply, which by default is shown whole.
	result func(from caller, reply fields) string
}

// param is an argument. Its kind is a JSON Schema type, or id.
type param struct {
	name, kind, description string
	required                bool
	choices                 []string
	byDefault               string // as JSON
}

// id is text, though a model that has seen "12" often sends 12.
const id, text, boolean, integer, number = "id", "string", "boolean", "integer", "number"

func (t *tool) describe() *sdk.Tool {
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}, Required: []string{}}
	for _, p := range t.params {
		property := &jsonschema.Schema{Type: p.kind, Description: p.description}
		if p.kind == id {
			property.Type = text
		}
		if p.byDefault != "" {
			property.Default = json.RawMessage(p.byDefault)
		}
		for _, choice := range p.choices {
			property.Enum = append(property.Enum, choice)
		}
		schema.Properties[p.name] = property
		if p.required {
			schema.Required = append(schema.Required, p.name)
		}
	}
	return &sdk.Tool{
		Name: t.name, Description: t.description, InputSchema: schema,
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: t.effect == reads, DestructiveHint: new(t.effect == destroys)},
	}
}

func (t *tool) call(ctx context.Context, from caller, raw json.RawMessage) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(t.patience, usualPatience))
	defer cancel()
	if from.pane == "" { // Codex gives its servers few of the tab's variables
		own, _ := from.send(ctx, "get_own_pane", fields{}) // outside a tab there is none
		from.pane, from.token = own.text("pane_id"), cmp.Or(from.token, own.text("token"))
	}
	args, err := t.arguments(raw)
	if err == nil && t.prepare != nil {
		err = t.prepare(from, args)
	}
	if err != nil {
		return "", err
	}
	switch reply, err := from.send(ctx, cmp.Or(t.cmd, t.name), args); {
	case err != nil:
		return "", err
	case reply.text("status") == "pending":
		return pending(reply), nil
	case t.result != nil:
		return t.result(from, reply), nil
	default:
		return reply.String(), nil
	}
}

func pending(reply fields) string {
	text := fmt.Sprintf("Waiting for the user to approve (approval_id %s). It runs if they allow it, so do not retry: "+
		"call wait_for_events and look for approval_resolved.", reply.text("approval_id"))
	if reply.text("reason") == "possible_loop" {
		text += " It was held because this looks like a loop between agents."
	}
	return text
}

// arguments checks them all here. The socket takes one of the wrong name or
// type for absent, and would then act on whatever pane is in front.
func (t *tool) arguments(raw json.RawMessage) (fields, error) {
	var given fields
	if len(raw) > 0 && json.Unmarshal(raw, &given) != nil {
		return nil, errors.New("the arguments must be an object")
	}
	args, names := fields{}, make([]string, len(t.params))
	for i, p := range t.params {
		value, err := p.read(given[p.name])
		if err != nil {
			return nil, err
		} else if value != nil {
			args[p.name] = value
		}
		names[i] = p.name
	}
	for name := range given {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("%s has no argument %.40q; it takes %s", t.name, name, cmp.Or(strings.Join(names, ", "), "none"))
		}
	}
	return args, nil
}

// read returns the value to send, or nil for none.
func (p *param) read(raw json.RawMessage) (json.RawMessage, error) {
	if raw == nil || string(raw) == "null" || p.kind == id && string(raw) == `""` {
		switch {
		case p.required:
			return nil, missing(p.name)
		case p.byDefault != "":
			return json.RawMessage(p.byDefault), nil
		}
		return nil, nil
	}
	var word string
	var n float64
	isText, isNumber := json.Unmarshal(raw, &word) == nil, json.Unmarshal(raw, &n) == nil
	switch {
	case p.choices != nil && !slices.Contains(p.choices, word):
		return nil, fmt.Errorf("%s must be one of %s", p.name, strings.Join(p.choices, ", "))
	case p.kind == id && isNumber:
		return encode(string(raw)), nil
	case p.kind == integer && isNumber && n == math.Trunc(n):
		return encode(int64(n)), nil
	case (p.kind == id || p.kind == text) && isText, p.kind == number && isNumber, p.kind == boolean && (raw[0] == 't' || raw[0] == 'f'):
		return raw, nil
	}
	return nil, fmt.Errorf("%s must be of type %s", p.name, strings.Replace(p.kind, id, text, 1))
}

func missing(name string) error {
	switch name {
	case "pane_id":
		return errors.New("pane_id is required (get_layout lists the panes)")
	case "tab_id":
		return errors.New("tab_id is required (list_agents lists the agents)")
	}
	return errors.New(name + " is required")
}
