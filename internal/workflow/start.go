package workflow

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/oklog/ulid/v2"

	"roost/internal/config"
	"roost/internal/price"
	"roost/internal/workflow/format"
	"roost/internal/workflow/queue"
	"roost/internal/workflow/runs"
	"roost/internal/workflow/work"
)

// kept is what an engine holds of a run. The site is never stored; the workflow only saves parsing it again.
type kept struct {
	site     *work.Site
	workflow *format.Workflow
}

// refusal is an error of a kind, whose message need not name the kind.
type refusal struct {
	error
	kind error
}

func (r refusal) Unwrap() []error { return []error{r.error, r.kind} }

func refuse(kind error, message string, args ...any) error {
	return refusal{fmt.Errorf(message, args...), kind}
}

// Start records a run and sets it going.
func (e *Engine) Start(ctx context.Context, s Start) (runs.Run, error) {
	site := e.site
	if s.Env != nil {
		site = work.NewSite(s.Env)
	}
	run := runs.Run{
		ID: ulid.Make().String(), Workflow: s.Workflow.ID, Project: s.Project, Dir: s.Dir, Status: runs.Running,
		Cost: runs.Cost{BillingMode: runs.NotBilled}, HandAI: s.HandAI, StartedAt: time.Now(), Revision: 1,
		Cap: runs.Cap{USD: cmp.Or(s.Cap.USD, s.Workflow.SpendingCap.USD), Tokens: cmp.Or(s.Cap.Tokens, s.Workflow.SpendingCap.Tokens)},
	}
	needs := needsOf(s.Workflow, run)
	source, err := sourceOf(s, site)
	if err == nil {
		err = e.admit(&run, needs, site)
	}
	if err != nil {
		return runs.Run{}, refusal{err, ErrInvalid}
	}
	e.keep(run.ID, func(k *kept) { *k = kept{site, s.Workflow} })
	stretch, err := e.Create(context.WithoutCancel(ctx), run, source)
	if err != nil {
		e.forget(run.ID)
		return runs.Run{}, err
	}
	e.feed.publish(runs.Signal{Run: run.ID, Changed: true})
	if e.team != nil && !needs.files && e.team.serves(modelQueue(run.Backend)) {
		return run, e.enqueue(queue.Runs, queue.Item{Stretch: stretch})
	}
	return run, e.begin(stretch)
}

func (e *Engine) begin(stretch runs.Stretch) error {
	return e.persist(e.ctx, "start a run", func() error { return e.queues.Start(queue.Item{Stretch: stretch}) })
}

func (e *Engine) enqueue(name string, item queue.Item) error {
	return e.persist(e.ctx, "queue work", func() error { return e.queues.Enqueue(name, item) })
}

func sourceOf(s Start, site *work.Site) (source runs.Source, err error) {
	inputs, err := s.Workflow.CheckInputs(s.Inputs)
	if err != nil {
		return source, err
	}
	for name, value := range inputs {
		if variable := site.Exposed(format.Display(value)); variable != "" {
			return source, fmt.Errorf("the input %s holds the value of $%s, and inputs are stored; have the command read $%[2]s itself", name, variable)
		}
	}
	if source.Inputs, err = runs.Encode(inputs); err == nil {
		source.Bundle, err = runs.Encode(s.Workflow.Bundle())
	}
	return source, err
}

// admit refuses a run that could not finish, and records who is billed for it.
func (e *Engine) admit(run *runs.Run, needs needs, site *work.Site) error {
	switch {
	case run.Cap.USD < 0 || run.Cap.Tokens < 0:
		return errors.New("a spending cap cannot be negative")
	case needs.label != "" && e.team == nil:
		return fmt.Errorf("runs_on: %s needs a worker, and workers need PostgreSQL: set ROSCOE_DATABASE_URL", needs.label)
	case len(needs.models) == 0:
		return nil
	}
	billing, err := site.Billing()
	run.Backend = string(billing)
	if err != nil {
		return err
	}
	paths, err := config.FindPaths()
	if err != nil {
		return err
	}
	prices, err := price.Load(paths)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(needs.models)) {
		if _, priced := prices.Lookup(prices.Resolve(string(name))); !priced && needs.models[name] {
			return work.Unpriced(string(name))
		}
	}
	return nil
}

// needs is what a workflow, with its children, asks of the place where it runs.
type needs struct {
	// models says of each whether it is asked under a cap in dollars.
	models map[format.Model]bool
	// files says that some node must run where the run began. label is any node's runs_on.
	files bool
	label string
}

func needsOf(w *format.Workflow, run runs.Run) needs {
	type use struct {
		*format.Workflow
		capped bool
	}
	n, seen := needs{models: map[format.Model]bool{}}, map[use]bool{}
	var visit func(node *format.Node, capped bool)
	visitStates := func(w use) {
		if !seen[w] {
			seen[w] = true
			for _, state := range w.States.All() {
				visit(&state.Node, w.capped)
			}
		}
	}
	visit = func(node *format.Node, capped bool) {
		ask := func(model format.Model) { n.models[model] = n.models[model] || capped }
		n.label = cmp.Or(n.label, node.RunsOn)
		switch spec := node.Spec.(type) {
		case *format.AI:
			if !run.HandAI {
				ask(spec.Model)
			}
		case *format.Consensus:
			for _, voter := range spec.Voters {
				ask(voter.Model)
			}
		case *format.RoundRobin:
			for _, participant := range spec.Participants {
				ask(participant.Model)
			}
		case *format.Shell, *format.Agent, *format.Task:
			n.files = n.files || node.RunsOn == ""
		case *format.Map:
			visit(spec.Node, capped)
		case *format.Parallel:
			for _, branch := range spec.Nodes.All() {
				visit(branch, capped)
			}
		case *format.Call:
			visitStates(use{spec.Child, capped || spec.Child.SpendingCap.USD > 0})
		}
	}
	visitStates(use{w, run.Cap.USD > 0})
	return n
}

// Workflow returns a run's workflow as it was when the run began.
func (e *Engine) Workflow(ctx context.Context, id string) (*format.Workflow, error) {
	if w := e.recall(id).workflow; w != nil {
		return w, nil
	}
	source, err := e.Source(ctx, id)
	if err != nil {
		return nil, err
	}
	return openBundle(source)
}

func openBundle(source runs.Source) (*format.Workflow, error) {
	var bundle format.Bundle
	if err := json.Unmarshal(source.Bundle, &bundle); err != nil {
		return nil, err
	}
	return bundle.Open()
}

func (e *Engine) recall(id string) kept {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.kept[id]
}

func (e *Engine) keep(id string, change func(*kept)) {
	e.mu.Lock()
	defer e.mu.Unlock()
	k := e.kept[id]
	change(&k)
	e.kept[id] = k
}

func (e *Engine) forget(id string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	delete(e.kept, id)
}

// siteOf returns the environment of a run's caller or, where that is not known, the engine's own.
func (e *Engine) siteOf(id string) *work.Site { return cmp.Or(e.recall(id).site, e.site) }
