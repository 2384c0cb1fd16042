package web

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"path/filepath"
	"time"

	"roost/internal/web/api"
	"roost/internal/workflow"
	"roost/internal/workflow/format"
	"roost/internal/workflow/runs"
)

// ByRun names a run in a path.
type ByRun struct {
	ID string `path:"id"`
}

// InProject narrows a list.
type InProject struct {
	Project string `query:"project" doc:"The root of a repository. The default is every project."`
}

func (p InProject) filter() *string {
	if p.Project == "" {
		return nil
	}
	return &p.Project
}

type historyQuery struct {
	InProject
	Workflow string      `query:"workflow"`
	Status   runs.Status `query:"status" enum:"running,paused,completed,failed,cancelled"`
	Before   string      `query:"before" doc:"The id of the last run of the page before."`
	Limit    int         `query:"limit" default:"50" minimum:"1" maximum:"10000"`
}

type runQuery struct {
	ByRun
	Wait bool `query:"wait" doc:"Answers once the run has paused or ended."`
}

type traceQuery struct {
	ByRun
	After int64 `query:"after" minimum:"0" doc:"The id of the last node of the page before."`
	Limit int   `query:"limit" default:"1000" minimum:"1" maximum:"10000"`
}

type spendingQuery struct {
	InProject
	Days int `query:"days" default:"30" minimum:"1" maximum:"3660" doc:"How many days, counting today."`
}

type answerRequest struct {
	ByRun
	Body workflow.Answer
}

func (s *server) routeRuns() {
	route(s, http.MethodGet, "/runs", "List runs, newest first", s.history)
	route(s, http.MethodPost, "/runs", "Start a run", s.start)
	route(s, http.MethodGet, "/runs/{id}", "Get a run with its output and its pauses", s.run)
	route(s, http.MethodGet, "/runs/{id}/nodes", "List a run's nodes", s.trace)
	route(s, http.MethodGet, "/runs/{id}/source", "Get the workflow and the inputs that a run began with", s.runSource)
	route(s, http.MethodPost, "/runs/{id}/resume", "Give a person's answer", s.answering((*workflow.Engine).Answer))
	route(s, http.MethodPost, "/runs/{id}/advance", "Give the result of an ai node that was handed over", s.answering((*workflow.Engine).Advance))
	route(s, http.MethodPost, "/runs/{id}/cancel", "Cancel a run", func(ctx context.Context, in *ByRun) (runs.Run, error) {
		return s.engine.Cancel(ctx, in.ID)
	})
	route(s, http.MethodGet, "/spending", "Sum the spending by day and workflow", s.spending)
}

func (s *server) history(ctx context.Context, in *historyQuery) (api.Runs, error) {
	found, err := s.engine.List(ctx, runs.Filter{Project: in.filter(), Workflow: in.Workflow, Status: in.Status, Before: in.Before, Limit: in.Limit})
	return api.Runs{Runs: neverNull(found)}, err
}

func (s *server) run(ctx context.Context, in *runQuery) (runs.Run, error) {
	if in.Wait {
		return s.engine.Wait(ctx, in.ID)
	}
	return s.engine.Run(ctx, in.ID)
}

func (s *server) trace(ctx context.Context, in *traceQuery) (api.Trace, error) {
	nodes, err := s.engine.Nodes(ctx, in.ID, runs.Page{After: in.After, Limit: in.Limit})
	if err == nil && len(nodes) == 0 {
		_, err = s.engine.Run(ctx, in.ID)
	}
	return api.Trace{Nodes: neverNull(nodes)}, err
}

func (s *server) runSource(ctx context.Context, in *ByRun) (api.RunSource, error) {
	source, err := s.engine.Source(ctx, in.ID)
	if err != nil {
		return api.RunSource{}, err
	}
	w, err := s.engine.Workflow(ctx, in.ID)
	if err != nil {
		return api.RunSource{}, err
	}
	return api.RunSource{Text: w.Text, Definition: define(w), Inputs: source.Inputs}, nil
}

func (s *server) spending(ctx context.Context, in *spendingQuery) (api.SpendingReport, error) {
	year, month, day := time.Now().Date()
	rows, err := s.engine.Spending(ctx, in.filter(), time.Date(year, month, day-in.Days+1, 0, 0, 0, 0, time.Local))
	return api.SpendingReport{Today: time.Now().Format(time.DateOnly), Rows: neverNull(rows)}, err
}

func (s *server) answering(give func(*workflow.Engine, context.Context, string, workflow.Answer) error) func(context.Context, *answerRequest) (runs.Run, error) {
	return func(ctx context.Context, in *answerRequest) (runs.Run, error) {
		if err := give(s.engine, ctx, in.ID, in.Body); err != nil {
			return runs.Run{}, err
		}
		return s.engine.Run(ctx, in.ID)
	}
}

func (s *server) start(ctx context.Context, in *with[api.StartRequest]) (runs.Run, error) {
	request := in.Body
	w, err := s.workflowToStart(request)
	if err != nil {
		return runs.Run{}, err
	}
	inputs, err := inputsOf(w, request)
	if err != nil {
		return runs.Run{}, badRequest(err)
	}
	dir := cmp.Or(request.Dir, request.Project, s.roost.Home)
	if !filepath.IsAbs(dir) {
		return runs.Run{}, badRequest(errors.New("dir and project must be absolute paths"))
	}
	return s.engine.Start(ctx, workflow.Start{
		Workflow: w, Inputs: inputs, Project: request.Project, Dir: dir, Env: request.Env, Cap: request.Cap, HandAI: request.HandAI,
	})
}

func (s *server) workflowToStart(request api.StartRequest) (*format.Workflow, error) {
	if (request.Bundle == nil) == (request.Workflow == "") {
		return nil, badRequest(errors.New("give either workflow, an id, or bundle"))
	}
	if request.Bundle != nil {
		w, err := request.Bundle.Check()
		if err != nil {
			return nil, badRequest(err)
		}
		return w, nil
	}
	sources, entry, err := s.find(request.Project, request.Workflow, request.Source)
	if err != nil {
		return nil, err
	}
	return sources.Load(entry.Path)
}

func inputsOf(w *format.Workflow, request api.StartRequest) (map[string]any, error) {
	if request.Inputs == nil {
		return w.ParseInputs(request.Typed)
	}
	value, err := format.DecodeJSON(request.Inputs)
	inputs, isObject := value.(map[string]any)
	if err != nil || !isObject || len(request.Typed) > 0 {
		return nil, errors.New("inputs must be an object, and cannot be given with typed")
	}
	return inputs, nil
}

// neverNull makes an empty list [] in JSON.
func neverNull[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
