package format

import (
	"cmp"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Template is text with {{ expressions }} in it.
type Template struct {
	source string
	// Each program follows the text of the same index, and one more text ends it.
	texts    []string
	programs []*program
	strict   bool
}

// IsZero says that the file gives no text.
func (t Template) IsZero() bool { return t.source == "" }

func (t Template) String() string { return t.source }

func literal(text string) Template { return Template{source: text, texts: []string{text}} }

func (t *Template) decode(d *decoder, p pair, f field) {
	if !d.expect(p.value, yaml.ScalarNode, f.name) {
		return
	}
	t.source, t.strict = p.value.Value, f.strict
	for done := 0; ; {
		text, rest, found := strings.Cut(t.source[done:], "{{")
		t.texts = append(t.texts, text)
		if !found {
			return
		}
		start, length := done+len(text)+2, expressionLength(rest)
		if length < 0 {
			d.fault(d.within(p.value, start-2), "this {{ is never closed", `end it with }}, or write {{ "{{" }} for the braces themselves`)
			return
		}
		t.programs = append(t.programs, d.compile(rest[:length], p.value, start))
		done = start + length + 2
	}
}

// expressionLength finds the }} that is neither in a string nor ends a literal map.
func expressionLength(text string) int {
	var quote byte
	for i, depth := 0, 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0 && quote != '`' && c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'' || c == '`':
			quote = c
		case c == '{':
			depth++
		case c == '}' && depth > 0:
			depth--
		case strings.HasPrefix(text[i:], "}}"):
			return i
		}
	}
	return -1
}

// Text fills the expressions in. A value that is not text is written as JSON,
// and nil as nothing, except where that would change a command or a path.
func (t Template) Text(scope *Scope) (string, error) {
	if len(t.programs) == 0 {
		return t.source, nil
	}
	var text strings.Builder
	for i, p := range t.programs {
		value, err := p.eval(scope)
		if err != nil {
			return "", err
		} else if value == nil && t.strict {
			return "", fmt.Errorf(`{{%s}} has no value (add ?? "" if it may be empty)`, p.source)
		}
		text.WriteString(t.texts[i])
		text.WriteString(Display(value))
		if text.Len() > MaxValue {
			return "", errValueTooLarge
		}
	}
	return text.String() + t.texts[len(t.programs)], nil
}

// Value is any YAML whose strings are templates.
type Value struct {
	// tree is JSON, with a Template or a *program in place of each string.
	tree any
}

func (v *Value) decode(d *decoder, p pair, _ field) {
	v.tree = d.tree(p.value, func(n *yaml.Node) any {
		var t Template
		t.decode(d, pair{n, n}, field{})
		if len(t.programs) == 1 && len(t.texts) == 2 && t.texts[0]+t.texts[1] == "" {
			return t.programs[0]
		}
		return t
	})
}

// Eval gives plain JSON. A string that is a single expression keeps that one's type.
func (v Value) Eval(scope *Scope) (any, error) { return v.eval(scope, new(Room(MaxValue))) }

func (v Value) eval(scope *Scope, left *Room) (value any, err error) {
	switch tree := v.tree.(type) {
	case *program:
		value, err = tree.eval(scope)
		return value, cmp.Or(err, left.Take(value))
	case Template:
		value, err = tree.Text(scope)
		return value, cmp.Or(err, left.Take(value))
	case []any:
		list := make([]any, len(tree))
		for i, item := range tree {
			if list[i], err = (Value{item}).eval(scope, left); err != nil {
				return nil, err
			}
		}
		return list, nil
	case map[string]any:
		object := make(map[string]any, len(tree))
		for key, item := range tree {
			if object[key], err = (Value{item}).eval(scope, left); err != nil {
				return nil, err
			}
		}
		return object, nil
	}
	return v.tree, nil
}
