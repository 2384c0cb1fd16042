package workflow

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"

	"roost/internal/workflow/format"
	"roost/internal/workflow/runs"
	"roost/internal/workflow/work"
)

const maxItems = 100_000

// fan runs the parts of a map, a parallel, a consensus or a round robin.
type fan struct {
	driver *driver
	node   *node
	shape
	index map[string]int
	// results has one for each part; those that have not ended are zero.
	results []part
	size    int
	// next is the first part that may not have been begun.
	next    int
	begun   []bool
	failure string
}

// shape is what tells the four kinds apart.
type shape struct {
	names []string
	// width is how many parts may be under way at once, paused ones included.
	width   int
	onError format.OnError
	part    func(i int, results []part) *node
	gather  func(results []part) work.Outcome
}

// part is what is kept of one that has ended.
type part struct {
	output     json.RawMessage
	transition string
	failed     bool
}

func newFan(d *driver, n *node, items []any) *fan {
	f := &fan{driver: d, node: n, index: map[string]int{}}
	switch spec := n.def.Spec.(type) {
	case *format.Map:
		f.shape = mapShape(spec, n.scope, items)
	case *format.Parallel:
		f.shape = parallelShape(spec, n.scope)
	case *format.Consensus:
		f.shape = consensusShape(spec, n.scope)
	case *format.RoundRobin:
		f.shape = roundRobinShape(spec, n.scope)
	}
	for i, name := range f.names {
		f.index[name] = i
	}
	n.Parts = len(f.names)
	f.results, f.begun = make([]part, n.Parts), make([]bool, n.Parts)
	return f
}

func (f *fan) define(name string) *node {
	f.begun[f.index[name]] = true
	return f.part(f.index[name], f.results)
}

func (f *fan) ended(child *runs.Entry) {
	i := f.index[child.Name]
	f.begun[i] = true
	result := part{output: child.Output, transition: child.Transition, failed: child.Status != runs.Completed}
	if child.Status == runs.Failed {
		result.output, _ = runs.Encode(map[string]string{"error": child.Error})
		if f.onError != format.Continue {
			f.failure = cmp.Or(f.failure, child.Path+": "+child.Error)
		}
	}
	f.size += len(result.output) - len(f.results[i].output)
	f.results[i] = result
	if f.size > work.MaxOutput {
		f.failure = cmp.Or(f.failure, work.ErrTooLarge.Error())
	}
}

// again readies the next attempt, in which the parts that have finished do not run.
func (f *fan) again() {
	f.next, f.failure = 0, ""
	for i, result := range f.results {
		f.begun[i] = f.begun[i] && !result.failed
	}
}

func (f *fan) advance() {
	d, n := f.driver, f.node
	for room := min(f.width-len(n.children), maxReady); room > 0 && f.next < len(f.names) && f.failure == "" && n.Halt == nil; f.next++ {
		if !f.begun[f.next] {
			room--
			d.begin(d.spawn(n, f.names[f.next], 1))
		}
	}
	switch {
	case n.Halt != nil:
	case f.failure != "":
		d.halt(n, runs.Halt{Error: f.failure})
	case f.next == len(f.names) && len(n.children) == 0:
		d.conclude(n, f.gather(f.results))
	case f.next < len(f.names) && len(n.children) < f.width:
		d.wake(n)
	}
}

func mapShape(spec *format.Map, scope *format.Scope, items []any) shape {
	s := shape{names: make([]string, len(items)), width: spec.Concurrency, onError: spec.OnError}
	for i := range items {
		s.names[i] = strconv.Itoa(i)
	}
	s.part = func(i int, _ []part) *node {
		own := *scope
		own.Item, own.Index = items[i], i
		return &node{def: spec.Node, scope: &own}
	}
	s.gather = func(results []part) work.Outcome {
		outputs := make([]json.RawMessage, len(results))
		for i, result := range results {
			outputs[i] = result.output
		}
		return work.Result(outputs)
	}
	return s
}

func parallelShape(spec *format.Parallel, scope *format.Scope) shape {
	names := spec.Nodes.Names()
	return shape{
		names: names, width: len(names), onError: spec.OnError,
		part: func(i int, _ []part) *node {
			def, _ := spec.Nodes.Get(names[i])
			return &node{def: def, scope: scope}
		},
		gather: func(results []part) work.Outcome {
			outputs := map[string]json.RawMessage{}
			for i, result := range results {
				outputs[names[i]] = result.output
			}
			return work.Result(outputs)
		},
	}
}

// distinct numbers the names that are missing or that come twice.
func distinct(names []string, fallback string) []string {
	taken := map[string]bool{}
	for i, name := range names {
		for name == "" || taken[name] {
			name = fmt.Sprintf("%s-%d", cmp.Or(name, fallback), i+1)
		}
		names[i], taken[name] = name, true
	}
	return names
}
