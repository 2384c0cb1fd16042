package format

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// maxFaults keeps the report on a file that is no workflow at all short and quick.
const maxFaults = 200

// document is a file's YAML, and the faults found in it so far.
type document struct {
	path   string
	lines  []string
	faults Diagnostics
	pairs  map[*yaml.Node][]pair
}

type pair struct{ key, value *yaml.Node }

// place is a line and column.
type place struct{ line, column int }

func at(n *yaml.Node) place { return place{n.Line, n.Column} }

func (d *document) full() bool { return len(d.faults) >= maxFaults }

func (d *document) fault(p place, message, suggestion string) {
	if d.full() {
		return
	}
	p = place{max(1, min(p.line, len(d.lines))), max(1, p.column)}
	fault := Diagnostic{File: d.path, Line: p.line, Column: p.column, Message: printable(message), Suggestion: printable(suggestion)}
	fault.Source, fault.Caret = excerpt([]rune(d.lines[p.line-1]), p.column)
	if !slices.Contains(d.faults, fault) { // an anchor is read once for each alias
		d.faults = append(d.faults, fault)
	}
}

// parse returns the top of the YAML, or nil if it is empty or has a fault.
func (d *document) parse(text string) *yaml.Node {
	d.lines, d.pairs = strings.Split(text, "\n"), map[*yaml.Node][]pair{}
	for i, line := range d.lines {
		if !utf8.ValidString(line) {
			column := slices.Index([]rune(line), utf8.RuneError) + 1
			d.fault(place{i + 1, column}, "the file is not UTF-8", "save it as UTF-8")
			return nil
		}
	}
	var first, second yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	err := decoder.Decode(&first)
	if errors.Is(err, io.EOF) || err == nil && len(first.Content) == 0 {
		return nil
	} else if err == nil {
		err = decoder.Decode(&second)
	}
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		d.syntaxFault(err)
		return nil
	case err == nil && len(second.Content) > 0 && !isNull(second.Content[0]):
		d.fault(at(&second), "the file holds a second document", "give each workflow a file of its own")
	}
	if budget := MaxFileSize; !d.fits(first.Content[0], &budget, 0) {
		return nil
	}
	return first.Content[0]
}

func (d *document) syntaxFault(err error) {
	bad, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		bad = &yaml.LoadError{Message: err.Error()}
	}
	p, suggestion := place{bad.Mark.Line, bad.Mark.Column}, "check the indentation, and that each quote and bracket is closed"
	line := d.lines[max(1, min(p.line, len(d.lines)))-1]
	switch {
	case strings.Contains(line, ": {{"):
		p.column, suggestion = utf8.RuneCountInString(line[:strings.Index(line, ": {{")])+3, quoteBraces
	case strings.Contains(line, "\u00a0"):
		suggestion = "the line has a no-break space; type a plain one in its place"
	case strings.HasPrefix(line, "```"):
		suggestion = "remove the Markdown fence"
	case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
		suggestion = "indent with spaces, not tabs"
	case strings.Count(line, ": ") > 1 && strings.Contains(bad.Message, "mapping values"):
		suggestion = `put quotes around a value that holds ": "`
	case bad.ContextMark.Line > 0 && bad.ContextMark.Line != p.line:
		suggestion += fmt.Sprintf(", from line %d on", bad.ContextMark.Line)
	}
	d.fault(p, "invalid YAML: "+bad.Message, suggestion)
}

const quoteBraces = `put quotes around a value that begins with {{, as in "{{ inputs.name }}"`

// fits checks that a node, with its aliases expanded, is within the limits.
func (d *document) fits(n *yaml.Node, budget *int, depth int) bool {
	const maxNesting = 100
	if *budget -= max(1, len(n.Value)); *budget < 0 {
		d.fault(at(n), "with its aliases expanded the file is larger than 1 MiB", "move the repeated part into a workflow of its own")
		return false
	} else if depth > maxNesting {
		d.fault(at(n), fmt.Sprintf("values are nested more than %d deep", maxNesting), "flatten them, and let no alias point into itself")
		return false
	}
	return !slices.ContainsFunc(target(n).Content, func(child *yaml.Node) bool { return !d.fits(child, budget, depth+1) }) &&
		(n.Kind != yaml.AliasNode || n.Alias.Kind != yaml.ScalarNode || d.fits(n.Alias, budget, depth))
}

// target looks through an alias.
func target(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null" }

// entries lists a mapping, with what << merges into it.
func (d *document) entries(n *yaml.Node) []pair {
	if known, ok := d.pairs[n]; ok || n.Kind != yaml.MappingNode {
		return known
	}
	var own, merged []pair
	seen := map[string]*yaml.Node{}
	for kv := range slices.Chunk(n.Content, 2) {
		switch key, value := target(kv[0]), target(kv[1]); {
		case key.Kind != yaml.ScalarNode:
			d.fault(at(n), "YAML reads this as a mapping, not as text", quoteBraces)
		case key.ShortTag() == "!!merge":
			sources := []*yaml.Node{value}
			if value.Kind == yaml.SequenceNode {
				sources = value.Content
			}
			for _, source := range sources {
				if d.expect(target(source), yaml.MappingNode, "<<") {
					merged = append(merged, d.entries(target(source))...)
				}
			}
		case seen[key.Value] != nil:
			d.fault(at(key), fmt.Sprintf("%.60q is here twice", key.Value), fmt.Sprintf("remove or rename this, or the one on line %d", seen[key.Value].Line))
		default:
			own, seen[key.Value] = append(own, pair{key, value}), key
		}
	}
	for _, p := range merged {
		if seen[p.key.Value] == nil {
			own, seen[p.key.Value] = append(own, p), p.key
		}
	}
	d.pairs[n] = own
	return own
}

// find is a mapping's entry. Both halves of a missing one are nil.
func (d *document) find(n *yaml.Node, key string) pair {
	if n != nil {
		for _, p := range d.entries(n) {
			if p.key.Value == key {
				return p
			}
		}
	}
	return pair{}
}

// expect checks the kind of a key's value.
func (d *document) expect(n *yaml.Node, kind yaml.Kind, name string) bool {
	kinds := map[yaml.Kind]string{yaml.ScalarNode: "a single value", yaml.MappingNode: "a mapping", yaml.SequenceNode: "a list"}
	examples := map[yaml.Kind]string{yaml.ScalarNode: "VALUE", yaml.MappingNode: "{KEY: VALUE, …}", yaml.SequenceNode: "[FIRST, …]"}
	switch {
	case isNull(n):
		d.fault(at(n), name+" has no value", fmt.Sprintf("write %s: %s", name, examples[kind]))
	case n.Kind == kind:
		return true
	case n.Kind == yaml.MappingNode && len(n.Content) > 0 && n.Content[0].Kind == yaml.MappingNode:
		d.entries(n) // reports the unquoted braces
	default:
		d.fault(at(n), fmt.Sprintf("%s must be %s, not %s", name, kinds[kind], kinds[n.Kind]), fmt.Sprintf("write %s: %s", name, examples[kind]))
	}
	return false
}

// within finds the place in the file of a byte of a scalar's value. Quotes,
// escapes and folding only add characters, so it matches the visible ones in order.
func (d *document) within(n *yaml.Node, offset int) place {
	wanted := []rune(strings.Join(strings.Fields(n.Value[:min(offset, len(n.Value))]), ""))
	if next := strings.TrimSpace(n.Value[min(offset, len(n.Value)):]); next != "" {
		first, _ := utf8.DecodeRuneInString(next)
		wanted = append(wanted, first)
	}
	start := at(n)
	if n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		start = place{n.Line + 1, 1}
	} else if n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		start.column++
	}
	for line := start.line; line <= len(d.lines) && len(wanted) > 0 && !d.full(); line++ {
		for i, r := range []rune(d.lines[line-1]) {
			if line == start.line && i+1 < start.column || unicode.IsSpace(r) || r != wanted[0] {
				continue
			} else if wanted = wanted[1:]; len(wanted) == 0 {
				return place{line, i + 1}
			}
		}
	}
	return at(n)
}
