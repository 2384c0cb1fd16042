package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/constant"
	"go/types"
	"reflect"
	"slices"
	"strings"
)

// node is a JSON Schema. The zero node allows anything.
type node struct {
	Ref         string           `json:"$ref,omitempty"`
	AnyOf       []*node          `json:"anyOf,omitempty"`
	Type        string           `json:"type,omitempty"`
	Const       json.RawMessage  `json:"const,omitempty"`
	Enum        []string         `json:"enum,omitempty"`
	Pattern     string           `json:"pattern,omitempty"`
	Encoding    string           `json:"contentEncoding,omitempty"`
	Minimum     *int             `json:"minimum,omitempty"`
	Items       *node            `json:"items,omitempty"`
	Properties  map[string]*node `json:"properties,omitempty"`
	Required    []string         `json:"required,omitempty"`
	Additional  *node            `json:"additionalProperties,omitempty"`
	Unevaluated *bool            `json:"unevaluatedProperties,omitempty"`
}

// describer turns Go types into schemas, by the rules of encoding/json.
type describer struct {
	defs  map[string]*node
	named map[string]*types.Named // the type behind each of defs
	err   error
}

func (d *describer) fail(format string, args ...any) *node {
	d.err = errors.Join(d.err, fmt.Errorf(format, args...))
	return &node{}
}

func (d *describer) describe(t types.Type) *node {
	if t.String() == "encoding/json.RawMessage" {
		return &node{}
	}
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		return d.refer(t)
	case *types.Pointer:
		return d.describe(t.Elem())
	case *types.Slice:
		if types.Identical(t.Elem(), types.Typ[types.Byte]) {
			return &node{Type: "string", Encoding: "base64"}
		}
		return &node{Type: "array", Items: d.describe(t.Elem())}
	case *types.Map:
		return &node{Type: "object", Additional: d.describe(t.Elem())}
	case *types.Struct:
		object := &node{Type: "object", Properties: map[string]*node{}}
		d.addFields(object, t)
		return object
	case *types.Basic:
		switch info := t.Info(); {
		case info&types.IsString != 0:
			return &node{Type: "string"}
		case info&types.IsBoolean != 0:
			return &node{Type: "boolean"}
		case info&types.IsUnsigned != 0:
			return &node{Type: "integer", Minimum: new(0)}
		case info&types.IsInteger != 0:
			return &node{Type: "integer"}
		case info&types.IsFloat != 0:
			return &node{Type: "number"}
		}
	}
	return d.fail("%s has no form in JSON", t)
}

// refer defines a named type once.
func (d *describer) refer(t *types.Named) *node {
	name := t.Obj().Name()
	if first := d.named[name]; first == nil {
		d.named[name] = t
		d.defs[name] = d.define(t)
	} else if first != t {
		d.fail("%s and %s would share a definition", first, t)
	}
	return &node{Ref: "#/$defs/" + name}
}

func (d *describer) define(t *types.Named) *node {
	switch t.String() {
	case "roost/internal/workspace.ID":
		return &node{Type: "string", Pattern: "^(0|[1-9][0-9]*)$"}
	case "roost/internal/wire.Code": // later versions add more
		return &node{Type: "string"}
	case "roost/internal/wire.HookChoice":
		return &node{AnyOf: []*node{{Type: "array", Items: &node{Type: "string"}}, {Enum: []string{"off"}}}}
	}
	for method := range t.Methods() {
		if name := method.Name(); name == "MarshalJSON" || name == "MarshalText" {
			return d.fail("%s has its own %s, so it needs a case in define", t, name)
		}
	}
	n := d.describe(t.Underlying())
	if n.Type == "string" {
		n.Enum = constantsOf(t)
	}
	return n
}

func constantsOf(t *types.Named) (values []string) {
	scope := t.Obj().Pkg().Scope()
	for _, name := range scope.Names() {
		if c, ok := scope.Lookup(name).(*types.Const); ok && c.Exported() && c.Type() == t {
			values = append(values, constant.StringVal(c.Val()))
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

func (d *describer) addFields(object *node, t *types.Struct) {
	for i := range t.NumFields() {
		field := t.Field(i)
		name, options, _ := strings.Cut(reflect.StructTag(t.Tag(i)).Get("json"), ",")
		if embedded, ok := field.Type().Underlying().(*types.Struct); ok && field.Embedded() && name == "" {
			d.addFields(object, embedded)
			continue
		} else if name == "-" || !field.Exported() {
			continue
		} else if name == "" {
			d.fail("the field %s has no JSON name", field.Name())
		}
		value := d.describe(field.Type())
		if strings.Contains(options, "string") {
			value = &node{Type: "string", Pattern: "^-?[0-9]+$"}
		}
		if !strings.Contains(options, "omit") {
			object.Required = append(object.Required, name)
			if _, nullable := field.Type().(*types.Pointer); nullable {
				value = &node{AnyOf: []*node{value, {Type: "null"}}}
			}
		}
		object.Properties[name] = value
	}
}
