package format

import (
	"errors"
	"reflect"

	"github.com/expr-lang/expr/ast"
)

// MaxValue bounds what a node takes in and gives out, and so each expression.
const MaxValue = 16 << 20

var errValueTooLarge = errors.New("the value is over 16 MiB")

// Room is how many more bytes a value may have. One that names a large text
// many times is small in memory, so it is measured before it is written out.
type Room int

// Take counts no more than the value's JSON has, and stops once it is too much.
func (r *Room) Take(value any) error {
	r.count(reflect.ValueOf(value))
	if *r < 0 {
		return errValueTooLarge
	}
	return nil
}

func (r *Room) count(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		*r -= Room(v.Len())
	case reflect.Interface, reflect.Pointer:
		r.count(v.Elem())
	case reflect.Slice:
		for i := 0; i < v.Len() && *r >= 0; i++ {
			*r--
			r.count(v.Index(i))
		}
	case reflect.Map:
		for entries := v.MapRange(); entries.Next() && *r >= 0; *r-- {
			r.count(entries.Key())
			r.count(entries.Value())
		}
	case reflect.Struct:
		if result, ok := reflect.TypeAssert[Result](v); ok {
			r.count(reflect.ValueOf(result.Output))
		}
	}
}

const measured = "$measured"

// measureBeforeWriting guards the two functions that write a whole value out
// before the library looks at its budget.
func measureBeforeWriting(n ast.Node) {
	if call, ok := n.(*ast.BuiltinNode); ok && (call.Name == "toJSON" || call.Name == "string") && len(call.Arguments) == 1 {
		call.Arguments = []ast.Node{&ast.CallNode{Callee: &ast.IdentifierNode{Value: measured}, Arguments: call.Arguments}}
	}
}

func unlessTooLarge(args ...any) (any, error) { return args[0], new(Room(MaxValue)).Take(args[0]) }
