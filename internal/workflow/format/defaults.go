package format

import (
	"cmp"
	"slices"

	"go.yaml.in/yaml/v4"
)

// parse decodes a file and fills in its defaults. The workflow is nil only if the YAML is no mapping.
func parse(path, text string) (*Workflow, *decoder) {
	d := &decoder{document: document{path: path}, programs: map[string]*program{}}
	top := d.parse(text)
	if top == nil && len(d.faults) == 0 {
		d.fault(place{}, "the file is empty", "begin with id, initial and states")
	}
	if top == nil || !d.expect(top, yaml.MappingNode, "a workflow") {
		return nil, d
	}
	w := &Workflow{Path: path, Text: text, children: map[string]*Workflow{}}
	d.top = top
	d.object(pair{top, top}, "the workflow", w)
	w.Model = cmp.Or(w.Model, defaultModel)
	for _, n := range d.nodes {
		w.fill(n)
	}
	return w, d
}

func (w *Workflow) fill(n placedNode) {
	n.Retry.Attempts = max(1, n.Retry.Attempts)
	if s := n.state; s != nil {
		s.MaxVisits = cmp.Or(s.MaxVisits, defaultMaxVisits)
		if _, taken := s.Transitions.Get(Done); s.Next != "" && !taken {
			s.Transitions.add(Done, s.Next)
		}
	}
	switch spec := n.Spec.(type) {
	case *AI:
		spec.Model = cmp.Or(spec.Model, w.Model)
		if choices := n.choices(nil); !slices.Equal(choices, []string{Done}) {
			spec.Choices = choices
		}
	case *Human:
		spec.Choices = n.choices(spec.Choices)
	case *Consensus:
		spec.Model = cmp.Or(spec.Model, w.Model)
		spec.Choices = slices.DeleteFunc(n.choices(spec.Choices), func(name string) bool { return name == NoConsensus })
		for i := range spec.Voters {
			spec.Voters[i].Model = cmp.Or(spec.Voters[i].Model, spec.Model)
		}
		switch spec.Quorum {
		case majority:
			spec.Quorum = Quorum(len(spec.Voters)/2 + 1)
		case unanimous:
			spec.Quorum = Quorum(len(spec.Voters))
		}
	case *Map:
		spec.Concurrency, spec.OnError = cmp.Or(spec.Concurrency, defaultConcurrency), cmp.Or(spec.OnError, Fail)
	case *Parallel:
		spec.OnError = cmp.Or(spec.OnError, Fail)
	case *RoundRobin:
		spec.Model, spec.Rounds = cmp.Or(spec.Model, w.Model), max(1, spec.Rounds)
		for i := range spec.Participants {
			spec.Participants[i].Model = cmp.Or(spec.Participants[i].Model, spec.Model)
		}
	case *Agent:
		if spec.Agent.IsZero() {
			spec.Agent = literal("claude")
		}
	case *End:
		spec.Status = cmp.Or(spec.Status, "completed")
	}
}

// isEngines says that the engine takes a transition, so nobody may choose it.
func isEngines(transition string) bool {
	return transition == Error || transition == Exhausted || transition == Timeout
}

// choices are a state's own transitions, or those given to a node that has none.
func (n placedNode) choices(given []string) []string {
	if n.state == nil {
		return given
	}
	return slices.DeleteFunc(slices.Clone(n.state.Transitions.Names()), isEngines)
}
