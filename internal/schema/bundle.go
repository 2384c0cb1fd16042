// Package schema describes the protocol in JSON Schema. It reads package wire's
// source, so an op or an event is in the bundle by being declared there.
package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"

	"golang.org/x/tools/go/packages"

	"roost/internal/wire"
)

type bundle struct {
	Dialect         string           `json:"$schema"`
	SchemaVersion   int              `json:"schema_version"`
	Protocol        int              `json:"protocol_version"`
	SessionProtocol int              `json:"session_protocol_version"`
	Envelopes       map[string]*node `json:"envelopes"`
	Ops             map[string]op    `json:"ops"`
	Events          map[string]*node `json:"events"`
	Defs            map[string]*node `json:"$defs"`
}

type op struct {
	Params *node `json:"params"`
	Result *node `json:"result"`
}

// Generate returns the bundle. It needs the go command and the module's source.
func Generate() ([]byte, error) {
	mode := packages.NeedName | packages.NeedTypes | packages.NeedSyntax | packages.NeedTypesInfo
	loaded, err := packages.Load(&packages.Config{Mode: mode}, "roost/internal/wire")
	if err != nil {
		return nil, err
	} else if len(loaded[0].Errors) > 0 {
		return nil, loaded[0].Errors[0]
	}
	source, d := loaded[0], &describer{defs: map[string]*node{}, named: map[string]*types.Named{}}
	b := bundle{
		Dialect: "https://json-schema.org/draft/2020-12/schema", SchemaVersion: 1,
		Protocol: wire.Protocol, SessionProtocol: wire.SessionProtocol,
		Envelopes: envelopes(d, source.Types.Scope()), Ops: map[string]op{}, Events: map[string]*node{}, Defs: d.defs,
	}
	for _, declared := range source.TypesInfo.InitOrder {
		kind, isNamed := declared.Lhs[0].Type().(*types.Named)
		literal, isLiteral := declared.Rhs.(*ast.CompositeLit)
		if !isNamed || !isLiteral || kind.TypeArgs().Len() == 0 {
			continue
		}
		switch name := nameIn(literal, source.TypesInfo); kind.Obj().Name() {
		case "Op":
			params := d.describe(kind.TypeArgs().At(0))
			params.Unevaluated = new(false) // a server refuses unknown keys, while a client ignores them
			b.Ops[name] = op{params, d.describe(kind.TypeArgs().At(1))}
		case "Topic":
			b.Events[name] = d.describe(kind.TypeArgs().At(0))
		}
	}
	text, err := json.MarshalIndent(b, "", "  ")
	return append(text, '\n'), errors.Join(err, d.err)
}

// nameIn reads the one field of an Op or a Topic.
func nameIn(literal *ast.CompositeLit, info *types.Info) string {
	field := literal.Elts[0]
	if keyed, ok := field.(*ast.KeyValueExpr); ok {
		field = keyed.Value
	}
	return constant.StringVal(info.Types[field].Value)
}

func envelopes(d *describer, scope *types.Scope) map[string]*node {
	describe := func(name string) *node { return d.describe(scope.Lookup(name).Type()) }
	reply := func(ok bool, member string) *node {
		n := describe("Response")
		n.Properties, n.Required = map[string]*node{"ok": {Const: json.RawMessage(fmt.Sprint(ok))}}, []string{member}
		return n
	}
	lastLine := func(event string) *node {
		n := describe("Event")
		n.Properties = map[string]*node{"event": {Enum: []string{event}}, "data": describe("StreamEnd")}
		return n
	}
	return map[string]*node{
		"request": describe("Request"), "response": reply(true, "result"), "error": reply(false, "error"),
		"event_batch": describe("Batch"), "session_stopping": lastLine(wire.SessionStopping.Name),
		"stream_ended": lastLine("stream.ended"), // in the protocol, though no server of ours sends it
	}
}
