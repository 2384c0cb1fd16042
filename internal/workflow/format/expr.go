package format

import (
	"errors"
	"fmt"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"
	"go.yaml.in/yaml/v4"
)

// Scope is what expressions see. Its values are plain JSON, as [DecodeJSON] gives them.
type Scope struct {
	Inputs   map[string]any     `expr:"inputs"`
	States   map[string]*Result `expr:"states"`
	Previous *Result            `expr:"previous"`
	Run      RunInfo            `expr:"run"`
	Item     any                `expr:"item"`
	Index    int                `expr:"index"`
}

// RunInfo is the run itself.
type RunInfo struct {
	ID string `expr:"id" json:"id"`
}

// Result is how a state's last visit ended.
type Result struct {
	Name       string  `expr:"name" json:"name"`
	Output     any     `expr:"output" json:"output"`
	Error      *string `expr:"error" json:"error"`
	Transition string  `expr:"transition" json:"transition"`
	Visits     int     `expr:"visits" json:"visits"`
}

// program is one compiled expression.
type program struct {
	source string
	code   *vm.Program
	err    error
}

// use is an expression's place: at a byte of a scalar, and inside a map or not.
type use struct {
	*program
	scalar *yaml.Node
	offset int
	inMap  bool
}

func (d *decoder) compile(source string, scalar *yaml.Node, offset int) *program {
	p := d.programs[source]
	if p == nil {
		p = &program{source: source}
		p.code, p.err = expr.Compile(source, expr.Env(&Scope{}), expr.Patch(forgiving{}), expr.Function(withFields, nilUnlessObject),
			expr.Patch(visitor(measureBeforeWriting)), expr.Function(measured, unlessTooLarge))
		d.programs[source] = p
	}
	d.uses = append(d.uses, use{p, scalar, offset, d.mapping > 0})
	return p
}

// forgiving makes x?.key nil also where x is text or a list, since states
// that lead to the same one seldom have outputs of one shape.
type forgiving struct{}

const withFields = "$object"

func (forgiving) Visit(node *ast.Node) {
	member, ok := (*node).(*ast.MemberNode)
	if !ok || !member.Optional || member.Method {
		return
	}
	if _, named := member.Property.(*ast.StringNode); named {
		member.Node = &ast.CallNode{Callee: &ast.IdentifierNode{Value: withFields}, Arguments: []ast.Node{member.Node}}
	}
}

func nilUnlessObject(args ...any) (any, error) {
	switch args[0].(type) {
	case string, bool, int, float64, []any:
		return nil, nil
	}
	return args[0], nil
}

func (p *program) eval(scope *Scope) (any, error) {
	// Room for a few passes over the longest list that a map takes.
	value, err := (&vm.VM{MemoryBudget: 4_000_000}).Run(p.code, scope)
	if err == nil {
		err = new(Room(MaxValue)).Take(value)
	}
	if err == nil {
		value, err = plain(value)
	}
	if bad, ok := errors.AsType[*file.Error](err); ok {
		err = errors.New(p.explain(bad))
	}
	if err != nil {
		return nil, fmt.Errorf("in {{ %s }}: %w", strings.TrimSpace(p.source), err)
	}
	return value, nil
}

// explain names the value that was nil, where the library speaks of reflection.
func (p *program) explain(bad *file.Error) string {
	if !strings.Contains(bad.Message, "zero Value") && !strings.Contains(bad.Message, "nil>") && !strings.Contains(bad.Message, "cannot get") {
		return bad.Message
	}
	message := bad.Message
	if tree, err := parser.Parse(p.source); err == nil {
		ast.Walk(&tree.Node, visitor(func(n ast.Node) {
			if member, ok := n.(*ast.MemberNode); ok && member.Location() == bad.Location {
				message = fmt.Sprintf("%s has no value yet (write ?. after what may be missing)", member.Node)
			}
		}))
	}
	return message
}

// Expr is an expression that needs no braces.
type Expr struct {
	source string
	value  Value
}

func (e Expr) String() string { return e.source }

func (e *Expr) decode(d *decoder, p pair, f field) {
	e.source = strings.TrimSpace(p.value.Value)
	if p.value.Kind == yaml.SequenceNode || strings.HasPrefix(e.source, "{{") {
		e.value.decode(d, p, f)
	} else if d.expect(p.value, yaml.ScalarNode, f.name) {
		e.value.tree = d.compile(p.value.Value, p.value, 0)
	}
}

// Bool evaluates a condition.
func (e Expr) Bool(scope *Scope) (bool, error) { return evalAs[bool](e, scope, "true or false") }

// List evaluates what a map runs over.
func (e Expr) List(scope *Scope) ([]any, error) { return evalAs[[]any](e, scope, "a list") }

func evalAs[T any](e Expr, scope *Scope, want string) (T, error) {
	value, err := e.value.Eval(scope)
	typed, ok := value.(T)
	if err == nil && !ok {
		err = fmt.Errorf("%s must be %s, but is %.60s", e.source, want, encode(value))
	}
	return typed, err
}
