package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"roost/internal/disk"
	"roost/internal/web/api"
	"roost/internal/workflow/format"
	"roost/internal/workflow/project"
	"roost/internal/workflow/runs"
)

// OfProject adds a project's workflows to the global ones.
type OfProject struct {
	Project string `query:"project" doc:"The root of a registered repository."`
}

type workflowQuery struct {
	OfProject
	ID     string        `path:"id"`
	Source format.Source `query:"source" enum:"repo,global" doc:"The default is the project's, or else the global one."`
}

func (s *server) routeWorkflows() {
	registry := project.Registry{Home: s.home}
	// Each change answers with the registry as it then is.
	changing := func(change func(path string) error) func(context.Context, *with[api.ProjectRequest]) (project.List, error) {
		return func(_ context.Context, in *with[api.ProjectRequest]) (project.List, error) {
			path := disk.Resolve(strings.TrimSpace(in.Body.Path), s.roost.Home, "")
			if !filepath.IsAbs(path) {
				return project.List{}, badRequest(errors.New("give the project's whole path, starting with / or ~/"))
			} else if err := change(path); err != nil {
				return project.List{}, badRequest(err)
			}
			return registry.Load()
		}
	}
	route(s, http.MethodGet, "/projects", "List the registered projects", func(context.Context, *none) (project.List, error) {
		return registry.Load()
	})
	route(s, http.MethodPost, "/projects", "Register a project and make it the active one", changing(func(path string) error {
		_, err := registry.Add(path, true)
		return err
	}))
	route(s, http.MethodPost, "/projects/activate", "Make a project the active one", changing(registry.Activate))
	route(s, http.MethodPost, "/projects/remove", "Unregister a project, which deletes no file", changing(registry.Remove))
	route(s, http.MethodGet, "/workflows", "List workflows", s.workflows)
	route(s, http.MethodGet, "/workflows/{id}", "Get a workflow's source, with its faults or its definition", s.workflow)
}

// sources is the only way from a request to a file.
func (s *server) sources(root string) (format.Sources, error) {
	if root != "" {
		list, err := project.Registry{Home: s.home}.Load()
		if err != nil {
			return format.Sources{}, err
		}
		if !slices.ContainsFunc(list.Projects, func(p project.Project) bool { return p.Path == root }) {
			return format.Sources{}, &api.Error{Status: http.StatusNotFound, Message: fmt.Sprintf("%q is not a registered project", root)}
		}
	}
	sources := format.NewSources(root, s.home)
	sources.Confined = true
	return sources, nil
}

func (s *server) find(root, id string, only format.Source) (format.Sources, format.Entry, error) {
	sources, err := s.sources(root)
	if err != nil {
		return sources, format.Entry{}, err
	}
	entry, err := sources.Find(id, only)
	return sources, entry, err
}

func (s *server) workflows(_ context.Context, in *OfProject) (api.Workflows, error) {
	sources, err := s.sources(in.Project)
	if err != nil {
		return api.Workflows{}, err
	}
	entries, err := sources.List()
	return api.Workflows{Workflows: entries}, err
}

func (s *server) workflow(_ context.Context, in *workflowQuery) (api.Workflow, error) {
	sources, entry, err := s.find(in.Project, in.ID, in.Source)
	if err != nil {
		return api.Workflow{}, err
	}
	file := api.Workflow{Entry: entry, Text: entry.Text}
	w, err := sources.Load(entry.Path)
	if err == nil {
		file.Definition = new(define(w))
	} else if !errors.As(err, &file.Faults) {
		return file, badRequest(err)
	}
	return file, nil
}

func define(w *format.Workflow) api.Definition {
	d := api.Definition{Initial: w.Initial, Inputs: []api.Input{}, Cap: runs.Cap(w.SpendingCap)}
	for name, state := range w.States.All() {
		box := api.State{Name: name, Type: state.Type, Description: state.Description, Edges: []api.Edge{}}
		for _, edge := range state.Edges() {
			box.Edges = append(box.Edges, api.Edge(edge))
		}
		d.States = append(d.States, box)
	}
	for name, input := range w.Inputs.All() {
		field := api.Input{Name: name, Type: input.Type, Description: input.Description, Required: input.Required}
		if input.Default != nil {
			field.Default = asTyped(input, input.Default)
		}
		for _, choice := range input.Enum {
			field.Choices = append(field.Choices, asTyped(input, choice))
		}
		d.Inputs = append(d.Inputs, field)
	}
	return d
}

// asTyped is the text that --input would read as the value.
func asTyped(input *format.Input, value any) string {
	if text, ok := value.(string); ok && (input.Type == "string" || !json.Valid([]byte(text))) {
		return text
	}
	text, _ := json.Marshal(value) // it came from JSON's kinds
	return string(text)
}
