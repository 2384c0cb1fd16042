package format

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"go.yaml.in/yaml/v4"
)

// decoder fills the format's structs from YAML. It goes on after a fault, so
// that one reading finds them all.
type decoder struct {
	document
	top      *yaml.Node
	programs map[string]*program
	// What the checks look at once every name is known.
	nodes   []placedNode
	uses    []use
	models  []*yaml.Node
	mapping int // how many maps' nodes are being read
}

// field is a key of the format, as a struct's tags describe it.
type field struct {
	name, doc string
	enum      []string
	index     []int
	of        reflect.Type
	// strict makes it an error for an expression in its text to have no value.
	required, positive, strict bool
}

var fieldCache sync.Map

func fieldsOf(t reflect.Type) []field {
	if known, ok := fieldCache.Load(t); ok {
		return known.([]field)
	}
	var fields []field
	for _, f := range reflect.VisibleFields(t) {
		if tag, ok := f.Tag.Lookup("key"); ok {
			words := strings.Split(tag, ",")
			fields = append(fields, field{
				name: words[0], doc: f.Tag.Get("doc"), index: f.Index, of: f.Type,
				enum:     strings.FieldsFunc(f.Tag.Get("enum"), func(r rune) bool { return r == ',' }),
				required: slices.Contains(words, "required"), positive: slices.Contains(words, "positive"), strict: slices.Contains(words, "strict"),
			})
		}
	}
	fieldCache.Store(t, fields)
	return fields
}

// custom is a type that the file writes in a way of its own.
type custom interface {
	decode(d *decoder, p pair, f field)
	describe() *description
}

// value decodes an entry's value into what into points to.
func (d *decoder) value(p pair, f field, into any) {
	v, n := reflect.ValueOf(into).Elem(), p.value
	if c, ok := into.(custom); ok {
		c.decode(d, p, f)
		return
	}
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		d.value(p, f, v.Interface())
	case reflect.Struct:
		if d.expect(n, yaml.MappingNode, f.name) {
			d.object(p, f.name, into)
		}
	case reflect.Slice:
		if !d.expect(n, yaml.SequenceNode, f.name) {
			return
		} else if f.required && len(n.Content) == 0 {
			d.fault(at(n), f.name+" is empty", "add at least one")
		}
		v.Set(reflect.MakeSlice(v.Type(), len(n.Content), len(n.Content)))
		for i, item := range n.Content {
			d.value(pair{item, target(item)}, field{name: "an entry of " + f.name, strict: f.strict}, v.Index(i).Addr().Interface())
		}
	default:
		if d.expect(n, yaml.ScalarNode, f.name) {
			d.scalar(n, f, v)
		}
	}
}

// object decodes a mapping into structs that share its keys between them.
func (d *decoder) object(p pair, what string, structs ...any) {
	var names, missing []string
	for _, into := range structs {
		v := reflect.ValueOf(into).Elem()
		for _, f := range fieldsOf(v.Type()) {
			names = append(names, f.name)
			if entry := d.find(p.value, f.name); entry.key == nil && f.required {
				missing = append(missing, f.name)
			} else if entry.key != nil && (!isNull(entry.value) || f.required || f.positive) { // a blank limit is a slip
				d.value(entry, f, v.FieldByIndex(f.index).Addr().Interface())
			}
		}
	}
	for _, entry := range d.entries(p.value) {
		// Keys that begin with x- are the author's own, to hold anchors.
		if key := entry.key.Value; !slices.Contains(names, key) && !strings.HasPrefix(key, "x-") && !d.full() {
			d.fault(at(entry.key), fmt.Sprintf("unknown key %.60q in %s", key, what), Suggest(key, "keys", names))
			missing = slices.DeleteFunc(missing, func(name string) bool { return name == nearest(key, names) })
		}
	}
	for _, name := range missing {
		d.fault(at(p.key), fmt.Sprintf("%s has no %s", what, name), fmt.Sprintf("add the key %q", name))
	}
}

func (d *decoder) scalar(n *yaml.Node, f field, v reflect.Value) {
	wrong := func(want, example string) {
		d.fault(at(n), fmt.Sprintf("%s must be %s, not %.60q", f.name, want, n.Value), fmt.Sprintf("write for example %s: %s", f.name, example))
	}
	number, isNumber := numberOf(n)
	isNumber = isNumber && (number > 0 || number == 0 && !f.positive)
	switch {
	case v.Type() == reflect.TypeFor[time.Duration]():
		if length, ok := parseDuration(n.Value); ok {
			v.SetInt(int64(length))
		} else {
			wrong("a length of time", "90s, 10m, 2h or 1d")
		}
	case v.Kind() == reflect.String && len(f.enum) > 0 && !slices.Contains(f.enum, n.Value):
		d.fault(at(n), fmt.Sprintf("unknown %s %.60q", f.name, n.Value), Suggest(n.Value, "choices", f.enum))
	case v.Kind() == reflect.String:
		v.SetString(n.Value)
	case v.Kind() == reflect.Bool:
		if n.Decode(v.Addr().Interface()) != nil {
			wrong("true or false", "true")
		}
	case v.CanInt() && isNumber && number == math.Trunc(number) && number < 1<<53:
		v.SetInt(int64(number))
	case v.CanInt():
		wrong("a whole number above 0", "3")
	case isNumber:
		v.SetFloat(number)
	default:
		wrong("a number above 0", "2.50")
	}
}

func numberOf(n *yaml.Node) (number float64, ok bool) {
	return number, n.Decode(&number) == nil && !math.IsInf(number, 0) && !math.IsNaN(number)
}

// parseDuration also takes days, and a bare number of seconds.
func parseDuration(text string) (time.Duration, bool) {
	factor := int64(1)
	if days, ok := strings.CutSuffix(text, "d"); ok {
		text, factor = days+"h", 24
	} else if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	length, err := time.ParseDuration(text)
	return time.Duration(int64(length) * factor), err == nil && length >= 0 && int64(length) < math.MaxInt64/factor
}

func (n *Named[T]) decode(d *decoder, p pair, f field) {
	if !d.expect(p.value, yaml.MappingNode, f.name) {
		return
	} else if f.required && len(p.value.Content) == 0 {
		d.fault(at(p.value), f.name+" is empty", "add at least one")
	}
	for _, entry := range d.entries(p.value) {
		var value T
		d.value(entry, field{name: entry.key.Value}, &value)
		n.add(entry.key.Value, value)
	}
}
