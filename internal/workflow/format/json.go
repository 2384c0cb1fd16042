package format

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// DecodeJSON reads a value for expressions to use. Whole numbers become int,
// so that they count, index and print as they were written.
func DecodeJSON(data []byte) (value any, err error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		return nil, err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("there is more after the JSON value")
	}
	return withNumbers(value), nil
}

func withNumbers(value any) any {
	switch v := value.(type) {
	case json.Number:
		if whole, err := v.Int64(); err == nil {
			return int(whole)
		}
		if number, err := v.Float64(); err == nil {
			return simplest(number)
		}
		return v.String()
	case []any:
		for i, item := range v {
			v[i] = withNumbers(item)
		}
	case map[string]any:
		for key, item := range v {
			v[key] = withNumbers(item)
		}
	}
	return value
}

func simplest(number float64) any {
	if number == math.Trunc(number) && math.Abs(number) < 1<<53 {
		return int(number)
	}
	return number
}

// plain gives a value the form that it would have after being stored and read again.
func plain(value any) (any, error) {
	if !needsEncoding(value) {
		return value, nil
	}
	data, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return DecodeJSON(data)
}

func needsEncoding(value any) bool {
	switch v := value.(type) {
	case nil, string, bool, int:
		return false
	case float64:
		return v == math.Trunc(v) || math.IsNaN(v)
	case []any:
		return slices.ContainsFunc(v, needsEncoding)
	case map[string]any:
		for _, item := range v {
			if needsEncoding(item) {
				return true
			}
		}
		return false
	}
	return true
}

// Display writes a value as a template does: text as it is, nil as nothing, the rest as JSON.
func Display(value any) string {
	if text, ok := value.(string); ok || value == nil {
		return text
	}
	return encode(value)
}

func encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return fmt.Sprint(value)
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// tree turns YAML into JSON, with each string as text makes it.
func (d *decoder) tree(n *yaml.Node, text func(*yaml.Node) any) any {
	switch n = target(n); {
	case n.Kind == yaml.SequenceNode:
		list := make([]any, len(n.Content))
		for i, item := range n.Content {
			list[i] = d.tree(item, text)
		}
		return list
	case n.Kind == yaml.MappingNode:
		object := map[string]any{}
		for _, p := range d.entries(n) {
			object[p.key.Value] = d.tree(p.value, text)
		}
		return object
	case isNull(n):
		return nil
	case n.ShortTag() == "!!bool":
		return strings.EqualFold(n.Value, "true")
	case n.ShortTag() == "!!int" || n.ShortTag() == "!!float":
		var whole int
		if n.ShortTag() == "!!int" && n.Decode(&whole) == nil {
			return whole
		}
		number, ok := numberOf(n)
		if !ok {
			d.fault(at(n), fmt.Sprintf("JSON has no number %.60s", n.Value), "put quotes around it to make it text")
			return nil
		}
		return simplest(number)
	}
	return text(n)
}

func textOf(n *yaml.Node) any { return n.Value }
