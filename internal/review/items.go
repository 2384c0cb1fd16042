package review

import (
	"slices"

	"roost/internal/comments"
	"roost/internal/wire"
)

type kind uint8

const (
	fileItem kind = iota
	hunkItem
	lineItem
	commentItem
)

// item is one stop of the cursor in the diff.
type item struct {
	// file is nil for a comment whose line has gone.
	file    *wire.FileDiff
	hunk    *wire.Hunk
	comment *wire.Comment
	// line is an index into the hunk's.
	line int32
	kind kind
}

func (it item) diffLine() wire.DiffLine { return it.hunk.Lines[it.line] }

// spot is where a comment is, or could be.
type spot struct {
	line    int
	removed bool
}

func spotOf(c wire.Comment) spot { return spot{c.Line, c.Removed} }

func (m *model) drafting() bool { return m.editor != nil && !m.sending }

// shown are the comments, with the draft among them, where their lines are now.
func (m *model) shown() []wire.Comment {
	all := slices.Clone(m.Comments)
	if m.drafting() {
		all = append(slices.DeleteFunc(all, func(c wire.Comment) bool { return c.ID == m.draft.ID }), m.draft)
	}
	return comments.Anchor(all, m.Files)
}

// arrange lists the items again, and keeps the cursor and the view where they were.
func (m *model) arrange() {
	cursor, top := m.itemAt(m.diff.Cursor), m.itemAt(m.diff.Top)
	shown, byPath, outdated := m.shown(), map[string][]*wire.Comment{}, []item(nil)
	for i := range shown {
		if c := &shown[i]; c.Outdated {
			outdated = append(outdated, item{kind: commentItem, comment: c})
		} else {
			byPath[c.Path] = append(byPath[c.Path], c)
		}
	}
	size := len(m.Files) + len(shown)
	for i := range m.Files {
		for _, hunk := range m.Files[i].Hunks {
			size += 1 + len(hunk.Lines)
		}
	}
	m.items, m.starts = make([]item, 0, size), m.starts[:0]
	for i := range m.Files {
		m.starts = append(m.starts, len(m.items))
		m.addFile(&m.Files[i], byPath[m.Files[i].Path])
	}
	m.items = append(m.items, outdated...)
	m.diff.Len, m.list.Len = len(m.items), len(m.Files)
	m.colours.chunks = nil
	m.diff.Cursor, m.diff.Top = m.find(cursor, m.diff.Cursor), m.find(top, m.diff.Top)
	if m.drafting() {
		m.diff.Cursor = m.find(item{kind: commentItem, comment: &m.draft}, m.diff.Cursor)
	}
}

func (m *model) addFile(file *wire.FileDiff, on []*wire.Comment) {
	m.items = append(m.items, item{kind: fileItem, file: file})
	for h := range file.Hunks {
		hunk := &file.Hunks[h]
		m.items = append(m.items, item{kind: hunkItem, file: file, hunk: hunk})
		for i, line := range hunk.Lines {
			here := item{kind: lineItem, file: file, hunk: hunk, line: int32(i)}
			m.items = append(m.items, here)
			for _, c := range on {
				here.kind, here.comment = commentItem, c
				if spotOf(*c) == spotOf(comments.On(file.Path, line)) {
					m.items = append(m.items, here)
				}
			}
		}
	}
}

func (m *model) itemAt(i int) item {
	if i < 0 || i >= len(m.items) {
		return item{}
	}
	return m.items[i]
}

// find returns the item that best stands for one of an earlier arrangement.
func (m *model) find(old item, fallback int) int {
	if old.comment != nil {
		if i := slices.IndexFunc(m.items, func(it item) bool { return it.comment != nil && it.comment.ID == old.comment.ID }); i >= 0 {
			return i
		}
	}
	f := slices.IndexFunc(m.Files, func(f wire.FileDiff) bool { return old.file != nil && f.Path == old.file.Path })
	if f < 0 {
		return fallback
	} else if old.hunk == nil || len(old.hunk.Lines) == 0 {
		return m.starts[f]
	}
	line := comments.Anchor([]wire.Comment{comments.On(old.file.Path, old.diffLine())}, m.Files[f:f+1])[0]
	best, nearest := m.starts[f], -1
	for i := best; i < len(m.items) && m.items[i].file == &m.Files[f]; i++ {
		if it := m.items[i]; it.kind == lineItem {
			here := comments.On("", it.diffLine())
			distance := 2 * max(here.Line-line.Line, line.Line-here.Line)
			if here.Removed != line.Removed {
				distance++
			}
			if nearest < 0 || distance < nearest {
				best, nearest = i, distance
			}
		}
	}
	if old.kind == hunkItem && m.itemAt(best-1).kind == hunkItem {
		best--
	}
	return best
}

// fileAt is the index of the file that an item is in, or follows.
func (m *model) fileAt(i int) int {
	f, isStart := slices.BinarySearch(m.starts, i)
	if !isStart {
		f--
	}
	return max(0, f)
}

// jump goes to the next or the previous item that is of a kind.
func (m *model) jump(to kind, step int) {
	for i := m.diff.Cursor + step; i >= 0 && i < len(m.items); i += step {
		if m.items[i].kind == to {
			m.diff.Raise(i)
			if to == commentItem { // with the lines that it is about
				m.diff.Scroll(-m.diff.Height / 3)
				m.diff.Select(i)
			}
			return
		}
	}
}
