package review

import (
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"roost/internal/highlight"
	"roost/internal/tui"
	"roost/internal/wire"
	"roost/internal/words"
)

const (
	// chunkLines is how much of a hunk is coloured at once.
	chunkLines = 300
	maxChunks  = 500
	// maxShown is how many characters of a line are drawn.
	maxShown = 4000
	// maxColouredBytes leaves minified code plain.
	maxColouredBytes = 500
)

var classStyles = [...]tui.Style{
	highlight.Keyword: {Fg: ansi.Magenta}, highlight.Type: {Fg: ansi.Cyan}, highlight.Function: {Fg: ansi.Blue},
	highlight.String: {Fg: ansi.Green}, highlight.Number: {Fg: ansi.Yellow}, highlight.Comment: {Faint: true},
}

// colours has the syntax of what has been on screen.
type colours struct {
	client highlight.Client
	// runs are by line. Being kept by their text, they outlast a new diff.
	runs   map[highlight.Request][][]highlight.Run
	chunks map[chunk]highlight.Request
	asking bool
}

// chunk is a stretch of a hunk, as the file was or as it is.
type chunk struct {
	hunk  *wire.Hunk
	first int32
	old   bool
}

type coloured struct {
	request highlight.Request
	runs    []highlight.Run
}

func shownText(line wire.DiffLine) string {
	return tui.Plain(words.Cut(strings.TrimSuffix(line.Text, "\r"), maxShown))
}

// request has an empty line for each that is on the other side, which keeps them all in their places.
func (c *colours) request(it item) highlight.Request {
	key := chunk{it.hunk, it.line - it.line%chunkLines, it.diffLine().New == 0}
	request, known := c.chunks[key]
	if known {
		return request
	}
	var text strings.Builder
	for _, line := range it.hunk.Lines[key.first:min(int(key.first)+chunkLines, len(it.hunk.Lines))] {
		if (key.old && line.Old != 0 || !key.old && line.New != 0) && len(line.Text) <= maxColouredBytes {
			text.WriteString(shownText(line))
		}
		text.WriteByte('\n')
	}
	if c.chunks == nil {
		c.chunks = map[chunk]highlight.Request{}
	}
	c.chunks[key] = highlight.Request{Path: it.file.Path, Text: text.String()}
	return c.chunks[key]
}

// colourVisible asks for one chunk at a time, so none is coloured that has only scrolled past.
func (m *model) colourVisible() tea.Cmd {
	c := &m.colours
	if c.asking {
		return nil
	}
	for _, row := range m.diff.Visible() {
		it := m.itemAt(row.Item)
		if it.kind != lineItem {
			continue
		}
		request := c.request(it)
		if _, known := c.runs[request]; !known {
			c.asking = true
			return func() tea.Msg {
				runs, _ := c.client.Runs(request) // a diff reads without colour too
				return coloured{request, runs}
			}
		}
	}
	return nil
}

func (c *colours) take(answer coloured) {
	c.asking = false
	if len(c.runs) >= maxChunks {
		clear(c.runs)
		clear(c.chunks)
	}
	lines, text := [][]highlight.Run{nil}, answer.request.Text
	for _, run := range answer.runs {
		covered := text[:min(run.Bytes, len(text))]
		text = text[len(covered):]
		for i, part := range strings.Split(covered, "\n") {
			if i > 0 {
				lines = append(lines, nil)
			}
			lines[len(lines)-1] = append(lines[len(lines)-1], highlight.Run{Bytes: len(part), Class: run.Class})
		}
	}
	c.runs[answer.request] = lines
}

// line is a line of the diff, in the colours that are known for it.
func (c *colours) line(it item) (line tui.Line) {
	text := shownText(it.diffLine())
	if lines, i := c.runs[c.request(it)], int(it.line%chunkLines); i < len(lines) {
		for _, run := range lines[i] {
			line, text = append(line, classStyles[run.Class].Text(text[:run.Bytes])), text[run.Bytes:]
		}
	}
	return append(line, tui.Normal.Text(text))
}
