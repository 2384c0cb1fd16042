package format

import (
	"fmt"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v4"
)

// maxVoices bounds the votes of a consensus and the turns of a round robin.
const maxVoices = 1000

// nodeTypes is the table of the thirteen types.
var nodeTypes = []struct {
	name string
	spec Spec
	doc  string
}{
	{"ai", (*AI)(nil), "Asks a model."},
	{"shell", (*Shell)(nil), "Runs a command."},
	{"set", (*Set)(nil), "Computes a value."},
	{"branch", (*Branch)(nil), "Goes to the first case that is true."},
	{"human", (*Human)(nil), "Waits for a person."},
	{"consensus", (*Consensus)(nil), "Has several models vote."},
	{"map", (*Map)(nil), "Runs a node for each item of a list."},
	{"parallel", (*Parallel)(nil), "Runs several nodes at once."},
	{"round_robin", (*RoundRobin)(nil), "Has models speak in turn."},
	{"workflow", (*Call)(nil), "Runs another workflow."},
	{"agent", (*Agent)(nil), "Prompts a coding agent in a Roost tab."},
	{"task", (*Task)(nil), "Shows, merges or discards a Roost task."},
	{"end", (*End)(nil), "Ends the run."},
}

// placedNode is a node and its YAML. Its state is nil inside a map or parallel.
type placedNode struct {
	*Node
	pair
	state *State
}

func (s *State) decode(d *decoder, p pair, _ field) { d.node(placedNode{&s.Node, p, s}, s) }
func (n *Node) decode(d *decoder, p pair, f field) {
	if f.required { // only a map's node is
		d.mapping++
		defer func() { d.mapping-- }()
	}
	d.node(placedNode{n, p, nil}, n)
}

// node decodes the keys that all nodes have into common, and the rest by type.
func (d *decoder) node(n placedNode, common any) {
	d.nodes = append(d.nodes, n)
	if !d.expect(n.value, yaml.MappingNode, n.key.Value) {
		return
	}
	kind := d.find(n.value, "type")
	var names []string
	for _, t := range nodeTypes {
		if kind.key != nil && kind.value.Value == t.name {
			n.Spec = reflect.New(reflect.TypeOf(t.spec).Elem()).Interface().(Spec)
			d.object(n.pair, fmt.Sprintf("the %s node %.60q", t.name, n.key.Value), n.Spec, common)
			return
		}
		names = append(names, t.name)
	}
	if kind.key == nil {
		d.fault(at(n.key), fmt.Sprintf("%.60q has no type", n.key.Value), Suggest("", "types", names))
	} else {
		d.fault(at(kind.value), fmt.Sprintf("unknown type %.60q", kind.value.Value), Suggest(kind.value.Value, "types", names))
	}
	// Its ways out still count, or every state after it would seem unreachable.
	if p := d.find(n.value, "transitions"); p.key != nil && n.state != nil {
		d.value(p, field{name: "transitions"}, &n.state.Transitions)
	}
	if p := d.find(n.value, "next"); p.key != nil && n.state != nil {
		n.state.Next = p.value.Value
	}
}

func (m *Model) decode(d *decoder, p pair, f field) {
	if d.expect(p.value, yaml.ScalarNode, f.name) {
		*m, d.models = Model(p.value.Value), append(d.models, p.value)
	}
}

func (c *Command) decode(d *decoder, p pair, f field) {
	f.strict = true
	if p.value.Kind == yaml.SequenceNode {
		d.value(p, f, &c.Args)
		return
	}
	d.value(p, f, &c.Script)
	if i := strings.Index(c.Script, "{{"); i >= 0 {
		d.fault(d.within(p.value, i), "a script cannot hold {{ … }}, as data would become shell code",
			`pass the value in env: {NAME: "{{ … }}"} and write "$NAME", or make run a list of arguments`)
	}
}

func (v *Voters) decode(d *decoder, p pair, f field) {
	count := len(p.value.Content)
	if p.value.Kind == yaml.SequenceNode {
		d.value(p, f, (*[]Voter)(v))
	} else {
		d.value(p, field{name: f.name, positive: true}, &count)
		*v = make(Voters, min(count, maxVoices))
	}
	if count > maxVoices {
		d.fault(at(p.value), fmt.Sprintf("there are more than %d voters", maxVoices), "use fewer")
	}
}

// Until the voters are counted, a quorum in words is one of these.
const (
	majority  Quorum = 0
	unanimous Quorum = -1
)

func (q *Quorum) decode(d *decoder, p pair, f field) {
	if _, isNumber := numberOf(p.value); isNumber {
		d.value(p, field{name: f.name, positive: true}, (*int)(q))
		return
	}
	var word string
	d.value(p, field{name: f.name, enum: []string{"majority", "unanimous"}}, &word)
	if word == "unanimous" {
		*q = unanimous
	}
}
