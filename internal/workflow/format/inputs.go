package format

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// Input is something that a run is given.
type Input struct {
	Required bool
	Schema   *Schema
	// These repeat what a form needs of the schema. Type is empty unless there is exactly one.
	Description, Type string
	Default           any
	Enum              []any
}

func (in *Input) decode(d *decoder, p pair, f field) {
	in.Schema = &Schema{}
	if p.value.Value != "" {
		d.fault(at(p.value), fmt.Sprintf("the input %.60q must be a JSON Schema", f.name), fmt.Sprintf("write %s: {type: string}", f.name))
		return
	}
	in.Schema.read(d, p.value, f.name, true)
	if required := d.find(p.value, "required"); required.key != nil {
		in.Required = d.tree(required.value, textOf) == true
	}
	tree := in.Schema.tree
	in.Description, _ = tree["description"].(string)
	in.Type, _ = tree["type"].(string)
	in.Enum, _ = tree["enum"].([]any)
	if in.Default = tree["default"]; in.Default != nil && in.Schema.compiled != nil {
		if err := in.Schema.Check(in.Default); err != nil {
			d.fault(at(d.find(p.value, "default").value), "the default does not fit: "+err.Error(), "change the default or the schema")
		}
	}
}

// ParseInputs reads values as a person types them: as JSON if they are, and
// else as text. An input declared a string is always the text.
func (w *Workflow) ParseInputs(typed map[string]string) (map[string]any, error) {
	values := make(map[string]any, len(typed))
	for name, text := range typed {
		values[name] = text
		input, ok := w.Inputs.Get(name)
		if !ok || input.Type == "string" {
			continue
		}
		// The text stays where only it fits, as "1" does among the strings of an enum.
		if value, err := DecodeJSON([]byte(text)); err == nil && (input.Schema.Check(value) == nil || input.Schema.Check(text) != nil) {
			values[name] = value
		}
	}
	return w.CheckInputs(values)
}

// CheckInputs fills in the defaults, and names every input that is missing, unknown or does not fit.
func (w *Workflow) CheckInputs(given map[string]any) (map[string]any, error) {
	var problems []error
	values := map[string]any{}
	for name, input := range w.Inputs.All() {
		value, err := plain(given[name])
		if value == nil {
			value = input.Default
		} else if err == nil {
			err = input.Schema.Check(value)
		}
		switch {
		case err != nil:
			problems = append(problems, fmt.Errorf("input %q: %w", name, err))
		case value != nil:
			values[name] = value
		case input.Required && input.Description != "":
			problems = append(problems, fmt.Errorf("input %q is required: %s", name, printable(input.Description)))
		case input.Required:
			problems = append(problems, fmt.Errorf("input %q is required", name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if _, ok := w.Inputs.Get(name); !ok {
			problems = append(problems, fmt.Errorf("%s has no input %.60q; %s", w.ID, name, Suggest(name, "inputs", w.Inputs.Names())))
		}
	}
	if len(problems) > 0 {
		return nil, errors.Join(problems...)
	}
	return values, nil
}
