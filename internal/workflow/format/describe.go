package format

import (
	"encoding/json"
	"reflect"
	"time"
)

// description is the part of JSON Schema that describes the format.
type description struct {
	Dialect     string                  `json:"$schema,omitempty"`
	Ref         string                  `json:"$ref,omitempty"`
	Title       string                  `json:"title,omitempty"`
	Description string                  `json:"description,omitempty"`
	Type        any                     `json:"type,omitempty"`
	Enum        []string                `json:"enum,omitempty"`
	Above       *int                    `json:"exclusiveMinimum,omitempty"`
	Items       *description            `json:"items,omitempty"`
	Required    []string                `json:"required,omitempty"`
	Properties  map[string]*description `json:"properties,omitempty"`
	Patterns    map[string]*description `json:"patternProperties,omitempty"`
	Additional  any                     `json:"additionalProperties,omitempty"`
	AnyOf       []*description          `json:"anyOf,omitempty"`
	AllOf       []*description          `json:"allOf,omitempty"`
	If          *description            `json:"if,omitempty"`
	Then        *description            `json:"then,omitempty"`
	Definitions map[string]*description `json:"definitions,omitempty"`
}

// JSONSchema describes workflow files to an editor.
func JSONSchema() []byte {
	root := describeObject(reflect.TypeFor[Workflow]())
	root.Dialect, root.Title = "http://json-schema.org/draft-07/schema#", "Roscoe workflow"
	root.Definitions = map[string]*description{"state": describeNode(reflect.TypeFor[State]()), "node": describeNode(reflect.TypeFor[Node]())}
	text, err := json.MarshalIndent(root, "", "  ")
	if err != nil {
		panic(err) // the description holds only strings, lists and maps
	}
	return append(text, '\n')
}

func describe(t reflect.Type) *description {
	if c, ok := reflect.New(t).Interface().(custom); ok {
		return c.describe()
	} else if t == reflect.TypeFor[time.Duration]() {
		return &description{Type: []string{"string", "number"}}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return describe(t.Elem())
	case reflect.Struct:
		return describeObject(t)
	case reflect.Slice:
		return &description{Type: "array", Items: describe(t.Elem())}
	case reflect.Bool:
		return &description{Type: "boolean"}
	case reflect.Int, reflect.Int64:
		return &description{Type: "integer", Above: new(0)}
	case reflect.Float64:
		return &description{Type: "number", Above: new(0)}
	}
	return &description{Type: "string"}
}

func describeObject(structs ...reflect.Type) *description {
	object := &description{Type: "object", Properties: map[string]*description{}, Patterns: map[string]*description{"^x-": {}}, Additional: false}
	for _, t := range structs {
		for _, f := range fieldsOf(t) {
			property := describe(f.of)
			property.Description, property.Enum = f.doc, f.enum
			object.Properties[f.name] = property
			if f.required {
				object.Required = append(object.Required, f.name)
			}
		}
	}
	return object
}

// describeNode picks the keys by type with if and then, for which editors give the clearest errors.
func describeNode(common reflect.Type) *description {
	kind := &description{}
	node := &description{Type: "object", Required: []string{"type"}, Properties: map[string]*description{"type": kind}}
	for _, t := range nodeTypes {
		kind.Enum = append(kind.Enum, t.name)
		keys := describeObject(common, reflect.TypeOf(t.spec).Elem())
		keys.Properties["type"].Description = t.doc
		is := &description{Required: node.Required, Properties: map[string]*description{"type": {Enum: []string{t.name}}}}
		node.AllOf = append(node.AllOf, &description{If: is, Then: keys})
	}
	return node
}

func anyOf(choices ...*description) *description { return &description{AnyOf: choices} }

func (*State) describe() *description  { return &description{Ref: "#/definitions/state"} }
func (*Node) describe() *description   { return &description{Ref: "#/definitions/node"} }
func (*Value) describe() *description  { return &description{} }
func (*Schema) describe() *description { return &description{Type: "object"} }
func (*Input) describe() *description  { return &description{Type: "object"} }

func (*Template) describe() *description {
	return &description{Type: []string{"string", "number", "boolean"}}
}

func (*Expr) describe() *description {
	return &description{Type: []string{"string", "boolean", "array"}}
}

func (*Named[T]) describe() *description {
	return &description{Type: "object", Additional: describe(reflect.TypeFor[T]())}
}

func (*Model) describe() *description {
	return anyOf(&description{Enum: []string{"haiku", "sonnet", "opus"}}, &description{Type: "string"})
}

func (*Command) describe() *description {
	return anyOf(&description{Type: "string"}, describe(reflect.TypeFor[[]Template]()))
}

func (*Voters) describe() *description {
	return anyOf(describe(reflect.TypeFor[int]()), describe(reflect.TypeFor[[]Voter]()))
}

func (*Quorum) describe() *description {
	return anyOf(&description{Enum: []string{"majority", "unanimous"}}, describe(reflect.TypeFor[int]()))
}
