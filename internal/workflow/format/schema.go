package format

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Schema is a JSON Schema that an author wrote, for an input or a model's output.
type Schema struct {
	tree     map[string]any
	compiled *jsonschema.Schema
}

// MarshalJSON gives the schema as written.
func (s *Schema) MarshalJSON() ([]byte, error) { return json.Marshal(s.tree) }

// UnmarshalJSON reads and compiles a schema.
func (s *Schema) UnmarshalJSON(data []byte) error {
	if err := json.Unmarshal(data, &s.tree); err != nil {
		return err
	}
	return s.compile()
}

func (s *Schema) compile() error {
	const url = "roscoe:///schema.json"
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // a $ref reads no file and no network
	err := compiler.AddResource(url, s.tree)
	if err == nil {
		s.compiled, err = compiler.Compile(url)
	}
	return err
}

// Tree gives the schema as written. Only its top level is the caller's to change.
func (s *Schema) Tree() map[string]any { return maps.Clone(s.tree) }

// Check says in one line how a value fails to fit.
func (s *Schema) Check(value any) error {
	var problems []string
	for _, m := range mismatches(s.compiled.Validate(value)) {
		if len(m.path) > 0 {
			m.problem = "at " + strings.Join(m.path, ".") + ": " + m.problem
		}
		problems = append(problems, m.problem)
	}
	if len(problems) == 0 {
		return nil
	}
	slices.Sort(problems)
	return fmt.Errorf("%.600s", strings.Join(problems, "; "))
}

type mismatch struct {
	path    []string
	problem string
}

// mismatches lists the innermost causes of a failed validation.
func mismatches(err error) (found []mismatch) {
	bad, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return nil
	} else if len(bad.Causes) == 0 {
		return []mismatch{{bad.InstanceLocation, bad.ErrorKind.LocalizedString(message.NewPrinter(language.English))}}
	}
	for _, cause := range bad.Causes {
		found = append(found, mismatches(cause)...)
	}
	return found
}

func (s *Schema) decode(d *decoder, p pair, f field) { s.read(d, p.value, f.name, false) }

// read compiles a schema. That of an input may say required: true, which is not JSON Schema.
func (s *Schema) read(d *decoder, n *yaml.Node, name string, isInput bool) {
	before := len(d.faults)
	if !d.expect(n, yaml.MappingNode, name) {
		return
	}
	s.tree = d.tree(n, textOf).(map[string]any)
	if _, isFlag := s.tree["required"].(bool); isFlag && isInput {
		delete(s.tree, "required")
	}
	d.checkKeywords(n)
	if len(d.faults) > before {
		return
	}
	err := s.compile()
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		for _, m := range mismatches(invalid.Err) {
			d.fault(at(d.follow(n, m.path)), "invalid JSON Schema: "+m.problem, "see json-schema.org for what "+strings.Join(m.path, ".")+" takes")
		}
	} else if err != nil {
		d.fault(at(n), "invalid JSON Schema: "+err.Error(), "a $ref may only point into this schema's own $defs")
	}
}

// follow goes as far along a path as the YAML does.
func (d *decoder) follow(n *yaml.Node, path []string) *yaml.Node {
	for _, step := range path {
		if i, err := strconv.Atoi(step); err == nil && n.Kind == yaml.SequenceNode && i < len(n.Content) {
			n = target(n.Content[i])
		} else if p := d.find(n, step); p.key != nil {
			n = p.value
		}
	}
	return n
}

const (
	jsonTypes = "string number integer boolean array object null"
	keywords  = `type description default enum const title examples format required properties items additionalProperties
		minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength pattern minItems maxItems uniqueItems
		prefixItems contains minContains maxContains minProperties maxProperties patternProperties propertyNames
		dependentRequired dependentSchemas unevaluatedItems unevaluatedProperties allOf anyOf oneOf not if then else
		deprecated readOnly writeOnly contentEncoding contentMediaType definitions $defs $ref $schema $id $anchor $comment`
)

// checkKeywords finds the slips that JSON Schema lets pass, as it ignores what it does not know.
func (d *decoder) checkKeywords(n *yaml.Node) {
	known, types := strings.Fields(keywords), strings.Fields(jsonTypes)
	for _, p := range d.entries(n) {
		switch key := p.key.Value; {
		case d.full() || strings.HasPrefix(key, "x-"):
		case !slices.Contains(known, key):
			d.fault(at(p.key), fmt.Sprintf("unknown JSON Schema keyword %.60q", key), Suggest(key, "keywords", known))
		case key == "type" && p.value.Kind == yaml.ScalarNode && !slices.Contains(types, p.value.Value):
			d.fault(at(p.value), fmt.Sprintf("unknown JSON type %.60q", p.value.Value), Suggest(p.value.Value, "types", types))
		case key == "items":
			d.checkKeywords(p.value)
		case key == "properties" || key == "$defs":
			for _, property := range d.entries(p.value) {
				d.checkKeywords(property.value)
			}
		}
	}
}
