package recipe

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var errTooLarge = fmt.Errorf("it is larger than %d MiB", MaxBytes>>20)

// Parse reads a recipe. An error says where in the file the first fault is.
func Parse(data []byte) (*Recipe, error) {
	if len(data) > MaxBytes {
		return nil, errTooLarge
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(data) {
		return nil, errors.New("not UTF-8")
	}
	if fault, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage))); ok {
		return nil, fmt.Errorf("not JSON: line %d: %w", 1+bytes.Count(data[:max(fault.Offset-1, 0)], []byte("\n")), fault)
	}
	tree, err := hujson.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("not JSON: %w", err)
	}
	var p parser
	if recipe := p.recipe(value{json: tree.Value}); p.fault == nil {
		return recipe, nil
	}
	return nil, p.fault
}

// value is a part of the file, with its place, such as layout.a.tabs[0]. An absent one has no json.
type value struct {
	json  hujson.ValueTrimmed
	place string
}

func (v value) given() bool { return v.json != nil && v.json.Kind() != 'n' }

func (v value) member(key string, json hujson.ValueTrimmed) value {
	return value{json, strings.TrimPrefix(v.place+"."+key, ".")}
}

// parser keeps the first fault, after which what it returns is of no use.
type parser struct {
	fault        error
	splits, tabs int
}

func (p *parser) fail(at value, format string, args ...any) {
	if p.fault == nil {
		p.fault = errors.New(strings.TrimPrefix(at.place+": ", ": ") + fmt.Sprintf(format, args...))
	}
}

func (p *parser) recipe(v value) *Recipe {
	// Other keys here, such as a description, change nothing that runs.
	keys, _ := p.object(v, "version", "name", "folder", "layout")
	if version := p.number(keys["version"], Version); version > Version {
		p.fail(v, "it has version %v, and this Roost reads up to %d", version, Version)
	}
	recipe := &Recipe{Version: Version, Name: p.text(keys["name"]), Folder: p.text(keys["folder"])}
	if recipe.Folder == "" {
		p.fail(v, `missing "folder"`)
	}
	recipe.Layout = p.part(v, keys, "layout")
	return recipe
}

// part reads the node that an object must have under a key.
func (p *parser) part(object value, keys map[string]value, key string) *Node {
	if !keys[key].given() {
		p.fail(object, "missing %q", key)
	}
	if p.fault != nil {
		return nil
	}
	return p.node(keys[key])
}

func (p *parser) node(v value) *Node {
	keys := p.only(v, "split", "ratio", "a", "b", "tabs")
	if !keys["split"].given() {
		if keys["a"].given() || keys["b"].given() {
			p.fail(v, `missing "split"`)
		}
		return p.pane(keys["tabs"])
	}
	node := &Node{Split: Split(strings.ToLower(p.text(keys["split"]))), Ratio: ClampRatio(p.number(keys["ratio"], 0.5))}
	switch p.splits++; {
	case node.Split != Right && node.Split != Down:
		p.fail(keys["split"], `must be "right" or "down"`)
	case keys["tabs"].given():
		p.fail(v, `a split has no "tabs"; put them in "a" or "b"`)
	case p.splits >= MaxPanes:
		p.fail(value{}, "it has more than %d panes", MaxPanes)
	}
	node.A, node.B = p.part(v, keys, "a"), p.part(v, keys, "b")
	return node
}

func (p *parser) pane(tabs value) *Node {
	var listed []hujson.Value
	if array, ok := tabs.json.(*hujson.Array); ok {
		listed = array.Elements
	} else if tabs.given() {
		p.fail(tabs, "must be a list")
	}
	count := max(1, len(listed))
	if p.tabs += count; p.tabs > MaxTabs {
		p.fail(value{}, "it has more than %d tabs", MaxTabs)
		return nil
	}
	node := &Node{Tabs: make([]Tab, count)}
	for i, tab := range listed {
		node.Tabs[i] = p.tab(value{tab.Value, fmt.Sprintf("%s[%d]", tabs.place, i)})
	}
	return node
}

func (p *parser) tab(v value) Tab {
	keys := p.only(v, "command", "cwd", "env", "title", "lastCommand")
	return Tab{
		Title: p.text(keys["title"]), Command: p.text(keys["command"]), Cwd: p.text(keys["cwd"]),
		Env: p.env(keys["env"]), LastCommand: p.text(keys["lastCommand"]),
	}
}

func (p *parser) env(v value) map[string]string {
	if !v.given() {
		return nil
	}
	env := map[string]string{}
	for _, member := range p.members(v) {
		name := nameOf(member)
		if name == "" || strings.ContainsAny(name, "=\x00") {
			p.fail(v, "%.40q cannot be a variable's name", name)
		}
		env[name] = p.text(v.member(name, member.Value.Value))
	}
	if len(env) == 0 {
		return nil
	}
	return env
}

func nameOf(member hujson.ObjectMember) string { return member.Name.Value.(hujson.Literal).String() }

func (p *parser) members(v value) []hujson.ObjectMember {
	object, ok := v.json.(*hujson.Object)
	if !ok {
		p.fail(v, "must be an object")
		return nil
	}
	return object.Members
}

// object finds the known keys, in any case, and the first key that is not one.
func (p *parser) object(v value, known ...string) (keys map[string]value, unknown string) {
	keys = map[string]value{}
	for _, member := range p.members(v) {
		name := nameOf(member)
		i := slices.IndexFunc(known, func(key string) bool { return strings.EqualFold(key, name) })
		if i < 0 {
			unknown = cmp.Or(unknown, name)
			continue
		}
		if _, twice := keys[known[i]]; twice {
			p.fail(v, "%q is there twice", known[i])
		}
		keys[known[i]] = v.member(known[i], member.Value.Value)
	}
	return keys, unknown
}

// only is object where a misspelt key would have a command run elsewhere, or not at all.
func (p *parser) only(v value, known ...string) map[string]value {
	keys, unknown := p.object(v, known...)
	if unknown != "" {
		p.fail(v, "unknown key %.40q; expected %s", unknown, strings.Join(known, ", "))
	}
	return keys
}

func (p *parser) text(v value) string {
	if !v.given() {
		return ""
	} else if v.json.Kind() != '"' {
		p.fail(v, "must be text in quotes")
		return ""
	}
	text := v.json.(hujson.Literal).String()
	if strings.ContainsRune(text, 0) {
		p.fail(v, "cannot have a NUL character")
	}
	return text
}

func (p *parser) number(v value, absent float64) float64 {
	if !v.given() {
		return absent
	} else if v.json.Kind() != '0' {
		p.fail(v, "must be a number")
		return absent
	}
	number, _ := strconv.ParseFloat(string(v.json.(hujson.Literal)), 64) // past its range it is infinite
	return number
}
