package format

import (
	"fmt"

	"go.yaml.in/yaml/v4"
)

// checkGraph checks that the states form a way from the first to an end.
func (c checker) checkGraph() {
	states := c.find(c.top, "states")
	if len(c.States.Names()) == 0 {
		return
	}
	forward, backward := map[string][]string{}, map[string][]string{}
	// A state with another fault counts as an end, so that one slip is reported once.
	var ends []string
	hasEnd := false
	for _, n := range c.nodes {
		if n.state == nil {
			continue
		}
		name, targets := n.key.Value, c.targets(n)
		_, isEnd := n.Spec.(*End)
		hasEnd = hasEnd || isEnd || n.Spec == nil
		faulty := n.Spec == nil || len(targets) == 0
		for _, to := range targets {
			meant := c.checkTarget(to)
			faulty = faulty || meant == ""
			forward[name], backward[meant] = append(forward[name], meant), append(backward[meant], name)
		}
		if isEnd || faulty {
			ends = append(ends, name)
		}
	}
	if !hasEnd {
		c.fault(at(states.key), "there is no way to an end: no state has type end", "add a state such as finished: {type: end}, and lead to it")
	}
	initial := c.find(c.top, "initial").value
	if initial == nil || c.checkTarget(initial) == "" {
		return
	}
	reached, ending := closure(forward, c.checkTarget(initial)), closure(backward, ends...)
	for _, p := range c.entries(states.value) {
		if name := p.key.Value; !reached[name] {
			c.fault(at(p.key), fmt.Sprintf("the state %.60q is unreachable", name), "lead a transition to it, or remove it")
		} else if !ending[name] && hasEnd {
			c.fault(at(p.key), fmt.Sprintf("there is no way to an end from %.60q", name), "add a transition that leaves the loop, such as exhausted")
		}
	}
}

// targets lists the places where a state names another.
func (c checker) targets(n placedNode) (targets []*yaml.Node) {
	pairs := append([]pair{c.find(n.value, "next")}, c.entriesOf(n.value, "transitions")...)
	if cases := c.find(n.value, "cases").value; cases != nil && cases.Kind == yaml.SequenceNode {
		for _, item := range cases.Content {
			pairs = append(pairs, c.find(target(item), "to"))
		}
	}
	for _, p := range pairs {
		if p.key != nil {
			targets = append(targets, p.value)
		}
	}
	return targets
}

// checkTarget gives the state that is named, or was probably meant, or else nothing.
func (c checker) checkTarget(name *yaml.Node) string {
	if _, ok := c.States.Get(name.Value); ok {
		return name.Value
	} else if name.Kind != yaml.ScalarNode || isNull(name) || c.full() {
		return ""
	}
	c.fault(at(name), fmt.Sprintf("there is no state %.60q", name.Value), Suggest(name.Value, "states", c.States.Names()))
	return nearest(name.Value, c.States.Names())
}

// closure is every name that edges lead to from some.
func closure(edges map[string][]string, from ...string) map[string]bool {
	seen := map[string]bool{}
	for i := 0; i < len(from); i++ {
		if !seen[from[i]] {
			seen[from[i]], from = true, append(from, edges[from[i]]...)
		}
	}
	return seen
}
