package dotfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

// JSON is a document whose top is an object. Removing what was added to a
// container with something in it gives back the same bytes.
type JSON struct {
	source
	root hujson.Value
}

// Path leads to a value, by the names of members and the indexes of elements.
type Path []string

// Key is the path of a member of the object at p.
func (p Path) Key(name string) Path { return append(slices.Clip(p), name) }

// Index is the path of an element of the array at p.
func (p Path) Index(i int) Path { return p.Key(strconv.Itoa(i)) }

// Parent is the path of the container that holds p.
func (p Path) Parent() Path { return p[:len(p)-1] }

func (p Path) String() string { return strings.Join(p, ".") }

// Kind is the type of a JSON value.
type Kind byte

// The kinds that an edit tells apart.
const (
	Absent Kind = 0
	Object Kind = '{'
	Array  Kind = '['
)

// ParseJSON reads strict JSON. A blank file reads as an empty object.
func ParseJSON(f *File) (*JSON, error) {
	s, err := newSource(f)
	if err != nil {
		return nil, err
	}
	if len(bytes.Trim(s.text, " \t\r\n")) == 0 {
		s.text = []byte("{}" + s.newline)
	}
	// hujson takes comments and trailing commas, which the agents do not.
	if bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(s.text, new(json.RawMessage))); ok {
		return nil, s.Unexpected("line %d: %v", 1+bytes.Count(s.text[:max(0, bad.Offset-1)], []byte("\n")), bad)
	}
	d := &JSON{source: s}
	d.reparse()
	if d.Kind(nil) != Object {
		return nil, d.Unexpected("it is not a JSON object")
	}
	return d, nil
}

func (d *JSON) reparse() {
	root, err := hujson.Parse(d.text)
	if err != nil {
		panic(err) // the text was valid, and every edit keeps it so
	}
	d.root = root
}

// item is a member, from its name to the end of its value, or an element.
type item struct {
	span
	key    string
	before hujson.Extra
	value  *hujson.Value
}

func itemsOf(container *hujson.Value) (items []item) {
	if container == nil {
		return nil
	}
	switch c := container.Value.(type) {
	case *hujson.Object:
		for i, m := range c.Members {
			name, _ := m.Name.Value.(hujson.Literal)
			items = append(items, item{span{m.Name.StartOffset, m.Value.EndOffset}, name.String(), m.Name.BeforeExtra, &c.Members[i].Value})
		}
	case *hujson.Array:
		for i, e := range c.Elements {
			items = append(items, item{span{e.StartOffset, e.EndOffset}, strconv.Itoa(i), e.BeforeExtra, &c.Elements[i]})
		}
	}
	return items
}

func indexOf(items []item, key string) int {
	return slices.IndexFunc(items, func(it item) bool { return it.key == key })
}

func (d *JSON) find(path Path) *hujson.Value {
	value := &d.root
	for _, key := range path {
		items := itemsOf(value)
		i := indexOf(items, key)
		if i < 0 {
			return nil
		}
		value = items[i].value
	}
	return value
}

// Kind is the type of the value at path.
func (d *JSON) Kind(path Path) Kind {
	if value := d.find(path); value != nil {
		return Kind(value.Value.Kind())
	}
	return Absent
}

// Keys lists the names or the indexes in the container at path.
func (d *JSON) Keys(path Path) (keys []string) {
	for _, it := range itemsOf(d.find(path)) {
		keys = append(keys, it.key)
	}
	return keys
}

// Expect refuses a value that is there but is not this kind of container, and
// an object with a name twice, as programs disagree on which of the two counts.
func (d *JSON) Expect(path Path, kind Kind) error {
	if have := d.Kind(path); have != Absent && have != kind {
		return d.Unexpected("%s is not an %s", path, map[Kind]string{Object: "object", Array: "array"}[kind])
	}
	keys := d.Keys(path)
	slices.Sort(keys)
	for i := 1; i < len(keys); i++ {
		if keys[i] == keys[i-1] {
			return d.Unexpected("%s is there twice", path.Key(keys[i]))
		}
	}
	return nil
}

// Raw is the value at path as it is written, or nil.
func (d *JSON) Raw(path Path) json.RawMessage {
	if value := d.find(path); value != nil {
		return d.text[value.StartOffset:value.EndOffset]
	}
	return nil
}

// Replace writes valid JSON, as it is, over the value at path.
func (d *JSON) Replace(path Path, raw json.RawMessage) {
	value := d.find(path)
	d.splice(span{value.StartOffset, value.EndOffset}, string(raw))
	d.reparse()
}

// Add makes valid JSON the last item of the container at path, laid out like
// its neighbours. An array has no use for the name.
func (d *JSON) Add(path Path, name string, raw json.RawMessage) {
	container, unit := d.find(path), d.indentUnit()
	items := itemsOf(container)
	write := func(indent string, onLines bool) string {
		text, colon := bytes.NewBuffer(slices.Clone(raw)), ":"
		if onLines {
			text.Reset()
			_ = json.Indent(text, raw, indent, unit)
			colon = ": "
		}
		value := strings.ReplaceAll(text.String(), "\n", d.newline)
		if Kind(container.Value.Kind()) == Array {
			return value
		}
		return Quote(name) + colon + value
	}
	inside := span{container.StartOffset + 1, container.EndOffset - 1}
	switch outer := d.indentAt(container.StartOffset); {
	case len(items) > 0:
		last := items[len(items)-1]
		onLines, gap := bytes.ContainsRune(last.before, '\n'), string(last.before)
		if onLines {
			gap = d.newline + d.indentAt(last.start)
		}
		d.insert(last.end, ","+gap+write(d.indentAt(last.start), onLines))
	case unit == "":
		d.splice(inside, write("", false))
	default:
		d.splice(inside, d.newline+outer+unit+write(outer+unit, true)+d.newline+outer)
	}
	d.reparse()
}

// indentUnit is one level of the file's indentation, if it has any.
func (d *JSON) indentUnit() string {
	if items := itemsOf(&d.root); len(items) > 0 {
		return d.indentAt(items[0].start)
	}
	return "  "
}

// Remove takes out the value at path.
func (d *JSON) Remove(path Path) {
	container := d.find(path.Parent())
	items := itemsOf(container)
	gone := span{container.StartOffset + 1, container.EndOffset - 1}
	if len(items) > 1 {
		spans := make([]span, len(items))
		for i, it := range items {
			spans[i] = it.span
		}
		gone = withComma(spans, indexOf(items, path[len(path)-1]))
	}
	d.splice(gone, "")
	d.reparse()
}

// Compact encodes a value on one line, and leaves &, < and > readable.
func Compact[T any](value T) json.RawMessage {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err) // a type of our own that JSON cannot hold
	}
	return bytes.TrimSpace(text.Bytes())
}
