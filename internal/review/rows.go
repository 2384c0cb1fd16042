package review

import (
	"cmp"
	"image"
	"image/color"
	"slices"
	"strconv"
	"strings"

	"roost/internal/tui"
	"roost/internal/wire"
)

var (
	green  = color.RGBA{R: 0x2e, G: 0xb0, B: 0x50}
	red    = color.RGBA{R: 0xf0, G: 0x48, B: 0x48}
	yellow = color.RGBA{R: 0xe0, G: 0xb0, B: 0x30}
)

// twoNumbersWidth is the least diff that has room for both of a line's numbers.
const twoNumbersWidth = 72

func (m *model) itemRows(i int) []tui.Line {
	switch it := m.items[i]; it.kind {
	case fileItem:
		return m.fileRows(it.file, i > 0)
	case hunkItem:
		return []tui.Line{{tui.Gap(1), tui.Faint.Text(strings.TrimSuffix(it.hunk.Header, "\r"))}}
	case lineItem:
		return m.lineRows(it, i == m.diff.Cursor && !m.inList)
	default:
		return m.commentRows(it)
	}
}

func (m *model) fileRows(file *wire.FileDiff, apart bool) (rows []tui.Line) {
	if apart {
		rows = append(rows, nil)
	}
	rows = append(rows, m.fileLine(file, m.diffWidth(), tui.Bold).On(m.Raised()))
	note := func(text string) { rows = append(rows, tui.Faint.Wrap(" "+text, m.diffWidth())...) }
	if file.OldPath != "" {
		note("Renamed from " + tui.Plain(file.OldPath))
	}
	if file.OldMode != "" && file.Mode != "" {
		note("Mode " + file.OldMode + " → " + file.Mode)
	}
	switch {
	case file.Binary:
		note("Binary file")
	case file.TooLarge:
		note("Too large to show")
	case len(file.Hunks) == 0 && (file.Status == wire.FileAdded || file.Status == wire.FileDeleted):
		note("Empty file")
	}
	return rows
}

func (m *model) fileRow(i int) []tui.Line {
	return []tui.Line{m.fileLine(&m.Files[i], m.listWidth(), tui.Normal)}
}

func (m *model) fileLine(file *wire.FileDiff, width int, name tui.Style) tui.Line {
	status := tui.Warning.Text(" M ")
	switch file.Status {
	case wire.FileAdded:
		status = tui.Good.Text(" A ")
	case wire.FileDeleted:
		status = tui.Bad.Text(" D ")
	case wire.FileRenamed:
		status = tui.Accent.Text(" R ")
	}
	right := append(sizes(file.Additions, file.Deletions), tui.Gap(1))
	if slices.ContainsFunc(m.Comments, func(c wire.Comment) bool { return c.Path == file.Path }) {
		right = slices.Insert(right, 0, tui.Warning.Text(" ●"))
	}
	return tui.Apart(tui.Line{status, name.Text(tui.Tail(file.Path, width-3-right.Width()))}, right, width)
}

func sizes(added, removed int) (line tui.Line) {
	if added > 0 {
		line = append(line, tui.Good.Textf(" +%d", added))
	}
	if removed > 0 {
		line = append(line, tui.Bad.Textf(" -%d", removed))
	}
	return line
}

// gutter has a line's numbers, in columns as wide as its file needs.
func (m *model) gutter(it item) tui.Span {
	lines := it.file.Hunks[len(it.file.Hunks)-1].Lines
	first, last := lines[0], lines[len(lines)-1]
	digits := max(3, len(strconv.Itoa(max(first.Old, last.Old, last.New))))
	number := func(n int) string {
		if n == 0 {
			return ""
		}
		return strconv.Itoa(n)
	}
	line := it.diffLine()
	if m.diffWidth() < twoNumbersWidth {
		return tui.Faint.Textf(" %*s ", digits, number(cmp.Or(line.New, line.Old)))
	}
	return tui.Faint.Textf(" %*s %*s ", digits, number(line.Old), digits, number(line.New))
}

func (m *model) lineRows(it item, current bool) []tui.Line {
	line, text, gutter := it.diffLine(), m.colours.line(it), m.gutter(it)
	sign, tint, share := tui.Gap(2), color.Color(nil), 0.14
	if current {
		share = 0.3
	}
	switch line.Sign() {
	case '+':
		sign, tint = tui.Good.Text("+ "), m.Tint(green, share)
	case '-':
		sign, tint = tui.Bad.Text("- "), m.Tint(red, share)
	}
	if tint != nil && strings.HasSuffix(line.Text, "\r") {
		text = append(text, tui.Faint.Text("\r"))
	}
	if line.NoNewline {
		text = append(text, tui.Faint.Text("  (no newline at the end)"))
	}
	margin := tui.Line{gutter, sign}
	rows := text.Fold(m.diffWidth() - margin.Width())
	for i, row := range rows {
		rows[i] = slices.Concat(margin, row).Fit(m.diffWidth()).On(tint)
		margin = tui.Line{tui.Gap(margin.Width())}
	}
	return rows
}

const commentIndent = 4

// commentRows also notes where the caret is in them, if they are being typed.
func (m *model) commentRows(it item) (rows []tui.Line) {
	c, width := it.comment, m.diffWidth()-commentIndent-1
	if c.Outdated {
		rows = append(tui.Faint.Wrap(tui.Plain(c.Path)+":"+strconv.Itoa(c.Line)+" is no longer in the diff", width),
			tui.Line{tui.Faint.Text("> " + strings.TrimSpace(c.Source))})
	}
	if m.drafting() && c.ID == m.draft.ID {
		typed, caret := m.editor.Rows(width, m.diff.Height-len(rows)-1)
		m.caret = caret.Add(image.Pt(commentIndent, len(rows)))
		if m.editor.String() == "" {
			typed[0] = tui.Line{tui.Faint.Textf("Comment on line %d", c.Line)}
		}
		rows = append(rows, typed...)
	} else {
		rows = append(rows, tui.Normal.Wrap(c.Text, width)...)
	}
	for i, row := range rows {
		box := append(tui.Line{tui.Warning.Text("▎ ")}, row...).Fit(m.diffWidth() - 2).On(m.Tint(yellow, 0.13))
		rows[i] = append(tui.Line{tui.Gap(2)}, box...)
	}
	if c.Outdated {
		rows = slices.Insert(rows, 0, nil)
		if m.drafting() && c.ID == m.draft.ID {
			m.caret.Y++
		}
	}
	return rows
}
