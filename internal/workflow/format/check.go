package format

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"

	"roost/internal/price"
)

// checker finds the faults that take more than one key to see.
type checker struct {
	*decoder
	*Workflow
}

func (c checker) check(prices *price.Table) {
	if id := c.find(c.top, "id").value; id != nil && id.Kind == yaml.ScalarNode && !isID(c.ID) {
		c.fault(at(id), fmt.Sprintf("%.60q cannot be an id", c.ID), "use letters, digits, dots, - and _")
	}
	for _, n := range c.models {
		c.checkModel(n, prices)
	}
	for _, n := range c.nodes {
		c.checkNode(n)
	}
	c.checkGraph()
	for _, u := range c.uses {
		c.checkExpression(u)
	}
}

// isName says that a name is safe in a node's path.
func isName(name string) bool {
	return name != "" && len(name) <= 200 && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && r != '_' && r != '-'
	})
}

func isID(id string) bool { return isName(strings.ReplaceAll(id, ".", "")) && id[0] != '.' }

// checkModel lets a model of a known family pass without a price: it may be newer than the table.
func (c checker) checkModel(n *yaml.Node, prices *price.Table) {
	if _, priced := prices.Lookup(n.Value); priced {
		return
	}
	if !regexp.MustCompile(`^claude-([\d-]+-)?(haiku|sonnet|opus)-(\d|latest)[\w.-]*$`).MatchString(n.Value) {
		c.fault(at(n), fmt.Sprintf("unknown model %.60q", n.Value),
			Suggest(n.Value, "short names", []string{"haiku", "sonnet", "opus"})+" (an API id works too; add any other model to prices.conf)")
	}
}

func (c checker) checkNode(n placedNode) {
	key := func(name string) pair { return c.find(n.value, name) }
	if !isName(n.key.Value) {
		c.fault(at(n.key), fmt.Sprintf("%.60q cannot be a name", n.key.Value), "use letters, digits, - and _")
	}
	switch spec := n.Spec.(type) {
	case *Branch, *End:
		if n.state == nil {
			c.fault(at(key("type").value), fmt.Sprintf("a map or parallel cannot hold a node of type %s", n.Type), "make it a state, or run a workflow that has it")
		}
	case *Human:
		c.checkChoices(n, spec.Choices)
	case *Consensus:
		c.checkChoices(n, spec.Choices)
		if int(spec.Quorum) > len(spec.Voters) && len(spec.Voters) > 0 {
			c.fault(at(key("quorum").value), fmt.Sprintf("a quorum of %d is more than the %d voters", spec.Quorum, len(spec.Voters)), "lower it, or write unanimous")
		}
	case *RoundRobin:
		if spec.Rounds > maxVoices/max(1, len(spec.Participants)) {
			c.fault(at(n.key), fmt.Sprintf("%.60q has more than %d turns", n.key.Value, maxVoices), "use fewer rounds")
		}
	case *Agent:
		if !spec.Worktree.IsZero() && !spec.Task.IsZero() {
			c.fault(at(key("task").key), "an agent cannot have both worktree and task", "keep worktree for a new task, or task to join one")
		}
	case *Shell:
		for _, p := range c.entriesOf(n.value, "env") {
			if p.key.Value == "" || strings.ContainsAny(p.key.Value, "=\x00") {
				c.fault(at(p.key), fmt.Sprintf("%.60q cannot name a variable", p.key.Value), "use letters, digits and _")
			}
		}
	}
	if n.state != nil && n.Spec != nil {
		c.checkTransitions(n)
	}
}

// entriesOf lists the mapping under a key, if there is one.
func (d *document) entriesOf(n *yaml.Node, key string) []pair {
	if p := d.find(n, key); p.key != nil {
		return d.entries(p.value)
	}
	return nil
}

func (c checker) checkChoices(n placedNode, choices []string) {
	switch given := c.find(n.value, "choices"); {
	case n.state != nil && given.key != nil:
		c.fault(at(given.key), "choices is only for a node inside a map or parallel", "remove it: a state's choices are its transitions")
	case n.state == nil && len(choices) == 0:
		c.fault(at(n.key), fmt.Sprintf("the %s node %.60q has no choices", n.Type, n.key.Value), "add for example choices: [approve, reject]")
	case len(choices) == 0:
		c.fault(at(n.key), fmt.Sprintf("the %s node %.60q offers nothing to choose", n.Type, n.key.Value), "add for example transitions: {approve: STATE, reject: STATE}")
	case n.state == nil && slices.ContainsFunc(choices, isEngines):
		c.fault(at(given.value), "error, exhausted and timeout cannot be chosen", "use other words")
	}
}

// checkTransitions checks the names on the left; checkGraph follows them.
func (c checker) checkTransitions(n placedNode) {
	next, listed := c.find(n.value, "next"), c.entriesOf(n.value, "transitions")
	possible, needsDone := []string{Done, Error, Exhausted, Timeout}, true
	switch spec := n.Spec.(type) {
	case *End:
		if len(n.state.Transitions.Names()) > 0 {
			c.fault(at(n.key), fmt.Sprintf("the end %.60q has a transition", n.key.Value), "remove it: nothing runs after an end")
		}
		return
	case *AI:
		possible, needsDone = nil, len(spec.Choices) == 0
	case *Human, *Consensus:
		possible, needsDone = nil, false
	case *Branch:
		needsDone = false
	}
	for _, p := range listed {
		switch name := p.key.Value; {
		case possible != nil && !slices.Contains(possible, name):
			needsDone = needsDone && nearest(name, possible) != Done
			c.fault(at(p.key), fmt.Sprintf("a node of type %s never takes the transition %.60q", n.Type, name), Suggest(name, "transitions", possible))
		case name == Done && next.key != nil:
			c.fault(at(next.key), "next and the transition done are the same thing", "keep one of them")
		case name == Timeout && c.find(n.value, "timeout").key == nil:
			c.fault(at(p.key), "this is never taken, as the state has no timeout", "add for example timeout: 1h")
		case strings.TrimSpace(name) == "" || name != printable(name):
			c.fault(at(p.key), fmt.Sprintf("%.60q cannot name a transition", name), "use a word, such as approve")
		}
	}
	if _, ok := n.state.Transitions.Get(Done); needsDone && !ok {
		c.fault(at(n.key), fmt.Sprintf("%.60q does not say where to go when it is done", n.key.Value), "add next: STATE")
	}
}
