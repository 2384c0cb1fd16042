package dotfile

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"github.com/tailscale/hujson"
)

// TOML is a document in which deleting what was set gives back the same bytes.
// An edit is checked by the next [DecodeTOML].
type TOML struct{ source }

// ParseTOML opens a document, and decodes it into a struct.
func ParseTOML[T any](f *File, into *T) (*TOML, error) {
	s, err := newSource(f)
	if err != nil {
		return nil, err
	}
	d := &TOML{s}
	return d, DecodeTOML(d, into)
}

// DecodeTOML reads the document as it now stands.
func DecodeTOML[T any](d *TOML, into *T) error {
	err := toml.Unmarshal(d.text, into)
	if err == nil {
		return nil
	}
	problem := strings.TrimPrefix(err.Error(), "toml: ")
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return d.Unexpected("line %d: %s", line, problem)
	}
	return d.Unexpected("%s", problem)
}

// statement is a table's header, or a key with its value.
type statement struct {
	span
	key    Path // from the top of the document
	header bool
	depth  int  // how much of key the header or the inline table around it supplies
	value  span // of an inline table, only its opening brace
	table  bool // the value is an inline table
	inline bool // the statement is inside one
}

func (d *TOML) statements() (all []statement) {
	var visit func(node *unstable.Node, scope Path, inline bool) Path
	visit = func(node *unstable.Node, scope Path, inline bool) Path {
		s := statement{key: scope, header: node.Kind != unstable.KeyValue, depth: len(scope), inline: inline}
		for part := node.Key(); part.Next(); {
			s.key, s.span = s.key.Key(string(part.Node().Data)), spanOf(part.Node())
		}
		if !s.header {
			s.span, s.value, s.table = spanOf(node), spanOf(node.Value()), node.Value().Kind == unstable.InlineTable
		}
		all = append(all, s)
		if s.table {
			for member := node.Value().Children(); member.Next(); {
				visit(member.Node(), s.key, true)
			}
		}
		return s.key
	}
	var parser unstable.Parser
	var scope Path
	for parser.Reset(d.text); parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			visit(node, scope, false)
		} else {
			scope = visit(node, nil, false)
		}
	}
	return all
}

func spanOf(node *unstable.Node) span {
	return span{int(node.Raw.Offset), int(node.Raw.Offset + node.Raw.Length)}
}

func (p Path) within(table Path) bool {
	return len(p) >= len(table) && slices.Equal(p[:len(table)], table)
}

// membersOf lists what an inline table holds directly.
func membersOf(all []statement, table Path) (members []span) {
	for _, s := range all {
		if s.inline && s.depth == len(table) && s.key.within(table) {
			members = append(members, s.span)
		}
	}
	return members
}

// HasHeader reports whether a table has a header line of its own.
func (d *TOML) HasHeader(table Path) bool {
	return slices.ContainsFunc(d.statements(), func(s statement) bool { return s.header && slices.Equal(s.key, table) })
}

// Keys lists the names in a table, once for each statement that has them.
func (d *TOML) Keys(table Path) (keys []string) {
	for _, s := range d.statements() {
		if len(s.key) > len(table) && s.key.within(table) {
			keys = append(keys, s.key[len(table)])
		}
	}
	return keys
}

// Set gives a key of a table a string or a boolean, written as TOML. It follows
// the form that the table has: a header, dotted keys or braces.
func (d *TOML) Set(key Path, value string) {
	all, table := d.statements(), key.Parent()
	var braces, neighbour *statement
	for i, s := range all {
		switch {
		case !s.header && slices.Equal(s.key, key):
			d.splice(s.value, value)
			return
		case s.table && key.within(s.key):
			braces = &all[i]
		case s.header && slices.Equal(s.key, table):
			all[i].depth, neighbour = len(table), &all[i]
		case !s.header && !s.inline && s.depth <= len(table) && s.key.within(table):
			neighbour = &all[i]
		}
	}
	assignment := func(depth int) string { return dotted(key[depth:]) + " = " + value }
	switch {
	case braces != nil:
		if members := membersOf(all, braces.key); len(members) > 0 {
			d.insert(members[len(members)-1].end, ", "+assignment(len(braces.key)))
		} else {
			d.insert(braces.value.end, assignment(len(braces.key)))
		}
	case neighbour != nil:
		d.insert(d.lineEnd(neighbour.end), d.newline+d.indentAt(neighbour.start)+assignment(neighbour.depth))
	default:
		block := "[" + dotted(table) + "]" + d.newline + assignment(len(table))
		if len(d.text) == 0 {
			d.insert(0, block+d.newline)
		} else {
			d.insert(d.beforeNewline(len(d.text)), d.newline+d.newline+block)
		}
	}
}

// Delete takes out a key, if it is there.
func (d *TOML) Delete(key Path) {
	all := d.statements()
	i := slices.IndexFunc(all, func(s statement) bool { return !s.header && slices.Equal(s.key, key) })
	if i < 0 {
		return
	}
	s := all[i]
	if !s.inline {
		d.splice(d.lines(s.span), "")
	} else if members := membersOf(all, key[:s.depth]); len(members) > 1 {
		d.splice(withComma(members, slices.Index(members, s.span)), "")
	} else {
		d.splice(s.span, "")
	}
}

// Prune takes out the header of a table with no keys, and the blank line above it.
func (d *TOML) Prune(table Path) {
	all := d.statements()
	for i, s := range all {
		if s.header && slices.Equal(s.key, table) && (i+1 == len(all) || all[i+1].header) {
			gone := d.lines(s.span)
			gone.start = d.beforeNewline(gone.start)
			d.splice(gone, "")
			return
		}
	}
}

// lines widens a span to whole lines, with the line ending before them. The
// first line of a file has none, and takes the one after it.
func (d *TOML) lines(s span) span {
	start, end := d.lineStart(s.start), d.lineEnd(s.end)
	if start == 0 {
		end += bytes.IndexByte(d.text[end:], '\n') + 1
	}
	return span{d.beforeNewline(start), end}
}

func (d *TOML) lineEnd(at int) int {
	if n := bytes.IndexByte(d.text[at:], '\n'); n >= 0 {
		return d.beforeNewline(at + n + 1)
	}
	return len(d.text)
}

// beforeNewline steps back over a line ending, if one ends at this offset.
func (d *TOML) beforeNewline(at int) int {
	if before, found := bytes.CutSuffix(d.text[:at], []byte("\n")); found {
		return len(bytes.TrimSuffix(before, []byte("\r")))
	}
	return at
}

func dotted(key Path) string {
	const bare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	parts := slices.Clone(key)
	for i, part := range parts {
		if part == "" || strings.Trim(part, bare) != "" {
			parts[i] = Quote(part)
		}
	}
	return parts.String()
}

// Quote writes a string as JSON and TOML both read it, escaping only what it must.
func Quote(text string) string { return string(hujson.String(text)) }
