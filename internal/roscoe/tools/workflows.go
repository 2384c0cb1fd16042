package tools

import (
	"context"
	"encoding/json"

	"roost/internal/workflow/format"
)

type listed struct {
	format.Entry
	Inputs   map[string]*format.Schema `json:"inputs,omitempty"`
	Required []string                  `json:"required,omitempty"`
	Invalid  bool                      `json:"invalid,omitempty"`
}

func (s server) listWorkflows(context.Context, struct{}) ([]listed, error) {
	entries, err := s.Sources().List()
	list := make([]listed, len(entries))
	for i, entry := range entries {
		w, err := s.Sources().Load(entry.Path)
		list[i] = (listed{Entry: entry, Inputs: map[string]*format.Schema{}, Invalid: err != nil})
		if err != nil {
			continue
		}
		for name, input := range w.Inputs.All() {
			list[i].Inputs[name] = input.Schema
			if input.Required {
				list[i].Required = append(list[i].Required, name)
			}
		}
	}
	return list, err
}

type workflowRef struct {
	Workflow string        `json:"workflow" jsonschema:"an id, or the path of a .workflow.yaml file"`
	Source   format.Source `json:"source,omitempty" jsonschema:"repo or global, to look for the id only there"`
}

func (s server) validate(_ context.Context, in workflowRef) (string, error) {
	_, err := s.Load(in.Workflow, in.Source)
	return in.Workflow + " is valid", err
}

func (server) schema(context.Context, struct{}) (json.RawMessage, error) {
	return format.JSONSchema(), nil
}
