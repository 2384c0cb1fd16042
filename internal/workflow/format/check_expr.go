package format

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/builtin"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
)

type visitor func(ast.Node)

func (v visitor) Visit(node *ast.Node) { v(*node) }

// checkExpression checks the names that an expression reads, which its compiler cannot know.
func (c checker) checkExpression(u use) {
	before := len(c.faults)
	fault := func(where file.Location, message, suggestion string) {
		runes := []rune(u.source)
		offset := len(string(runes[:max(0, min(where.From, len(runes)))]))
		c.fault(c.within(u.scalar, u.offset+offset), message, suggestion)
	}
	if tree, err := parser.Parse(u.source); err == nil && !c.full() {
		ast.Walk(&tree.Node, visitor(func(n ast.Node) {
			if message, suggestion := c.checkPath(pathOf(n), u.inMap); message != "" {
				if member, ok := n.(*ast.MemberNode); ok {
					n = member.Property
				}
				fault(n.Location(), message, suggestion)
			}
		}))
	}
	bad, ok := errors.AsType[*file.Error](u.err)
	if !ok {
		bad = &file.Error{Message: fmt.Sprint(u.err)}
	}
	if name, unknown := strings.CutPrefix(bad.Message, "unknown name "); u.err == nil || len(c.faults) > before || c.full() {
		return
	} else if unknown {
		fault(bad.Location, fmt.Sprintf("unknown name %.60q", name), c.suggestName(name))
	} else {
		fault(bad.Location, "bad expression: "+bad.Message, `expressions look like inputs.name + "!" or len(states.x.output) > 0; see expr-lang.org`)
	}
}

func (c checker) suggestName(name string) string {
	if _, ok := c.Inputs.Get(name); ok {
		return fmt.Sprintf("did you mean inputs.%s?", name)
	} else if _, ok := c.States.Get(name); ok {
		return fmt.Sprintf("did you mean states.%s?", name)
	}
	names := []string{"inputs", "states", "previous", "run", "item", "index"}
	if near := nearest(name, slices.Concat(names, builtin.Names)); near != "" {
		names = []string{near}
	}
	return Suggest(name, "names in scope", names)
}

// pathOf reads a.b["c"] as its names. Anything else has none.
func pathOf(n ast.Node) []string {
	switch n := n.(type) {
	case *ast.IdentifierNode:
		return []string{n.Value}
	case *ast.MemberNode:
		if name, ok := n.Property.(*ast.StringNode); ok {
			if base := pathOf(n.Node); base != nil && len(base) < 4 {
				return append(base, name.Value)
			}
		}
	}
	return nil
}

// checkPath checks the last name of a path; the walk meets each shorter one too.
func (c checker) checkPath(path []string, inMap bool) (message, suggestion string) {
	if len(path) == 0 {
		return "", ""
	}
	last, parent := path[len(path)-1], strings.Join(path[:len(path)-1], ".")
	_, isState := c.States.Get(last)
	var known []string
	what := "field"
	switch {
	case len(path) == 1 && (last == "item" || last == "index") && !inMap:
		return last + " is only known in a map's node", "read inputs, states or previous here"
	case parent == "inputs":
		what, known = "input", c.Inputs.Names()
	case parent == "states" && !isState:
		what, known = "state", c.States.Names()
	case parent == "run":
		known = []string{"id"}
	case parent == "previous", len(path) == 3 && path[0] == "states":
		known = []string{"output", "error", "transition", "visits", "name"}
	case len(path) == 4 && path[0] == "states" && path[2] == "output":
		state, _ := c.States.Get(path[1])
		if known = outputFields(state); known == nil {
			return "", ""
		} else if len(known) == 0 {
			return fmt.Sprintf("%s is text, so it has no field %.60q", parent, last), "give the node an output_schema"
		}
	default:
		return "", ""
	}
	if slices.Contains(known, last) || c.full() {
		return "", ""
	}
	suggestion = Suggest(last, what+"s", known)
	if i := slices.IndexFunc(known, func(name string) bool { return strings.HasPrefix(name, last+"-") }); i >= 0 {
		suggestion = fmt.Sprintf("a - reads as minus: write %s[%q]", parent, known[i])
	}
	if what == "field" {
		return fmt.Sprintf("%s has no field %.60q", parent, last), suggestion
	}
	return fmt.Sprintf("there is no %s %.60q", what, last), suggestion
}

// outputFields lists the fields of a state's output: none for text, and nil if they cannot be known.
func outputFields(state *State) []string {
	if state == nil {
		return nil
	}
	switch spec := state.Spec.(type) {
	case *Shell:
		return []string{"stdout", "stderr", "exit_code", "truncated"}
	case *Human:
		return []string{"choice", "note"}
	case *Agent:
		return []string{"reply", "tab_id", "task", "path", "branch"}
	case *Parallel:
		return spec.Nodes.Names()
	case *AI:
		if spec.OutputSchema == nil {
			return []string{}
		}
		properties, _ := spec.OutputSchema.tree["properties"].(map[string]any)
		if more := spec.OutputSchema.tree["additionalProperties"]; more == nil || more == false {
			return slices.Sorted(maps.Keys(properties))
		}
	}
	return nil
}
