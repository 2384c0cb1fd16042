package vt

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

// SnapshotVersion numbers the format of snapshots, packed rows included.
const SnapshotVersion = 1

// Snapshot appends the terminal's whole state. Sealed scrollback is named by
// its place in the archive, so the snapshot needs that archive to be restored.
func (t *Terminal) Snapshot(dst []byte) []byte {
	c := codec{data: dst}
	t.code(&c)
	return c.data
}

// Export appends a snapshot that holds the scrollback too.
func (t *Terminal) Export(dst []byte) []byte {
	c := codec{data: dst, inline: true}
	t.code(&c)
	return c.data
}

// Restore returns the terminal of a snapshot. Callers check the bytes against
// a checksum; this only refuses another version or a snapshot that is cut short.
func Restore(snapshot []byte, options Options) (*Terminal, error) {
	t := New(1, 1, options)
	c := codec{data: snapshot, reading: true}
	t.code(&c)
	if c.err != nil {
		return nil, c.err
	}
	return t, nil
}

// Reopen readies a terminal restored from an Export for a new program, whose
// output will start below the old one's.
func (t *Terminal) Reopen() {
	for i, c := range t.history.sealed {
		t.history.sealed[i] = t.history.store(c)
	}
	t.parser, t.overrides, t.title = parser{}, nil, ""
	t.ResetModes()
	last := t.rows - 1
	for last >= 0 && t.primary.rows[last].TextLen() == 0 {
		last--
	}
	t.moveTo(0, last)
	if last >= 0 {
		t.lineFeed()
	}
}

// AppendTo appends the picture and a program's colours, for a window.
func (p Picture) AppendTo(dst []byte, overrides Overrides) []byte {
	c := codec{data: dst}
	p.code(&c)
	c.overrides(&overrides)
	return c.data
}

// ReadPicture reads what AppendTo wrote, and returns the rest of src.
func ReadPicture(src []byte) (p Picture, overrides Overrides, rest []byte, err error) {
	c := codec{data: src, reading: true}
	p.code(&c)
	c.overrides(&overrides)
	if !p.possible() {
		c.fail(errors.New("the screen's size or cursor is out of range"))
	}
	return p, overrides, c.data, c.err
}

// Extents lists the places in the archive that the terminal uses.
func (t *Terminal) Extents() []Extent {
	var extents []Extent
	for _, c := range t.history.sealed {
		if c.data == nil {
			extents = append(extents, c.extent)
		}
	}
	return extents
}

// code visits every field once, to write it or to read it.
func (t *Terminal) code(c *codec) {
	version := SnapshotVersion
	number(c, &version)
	if version != SnapshotVersion && c.err == nil {
		c.fail(fmt.Errorf("the screen is stored in format %d, and this version reads %d", version, SnapshotVersion))
	}
	numbers(c, &t.cols, &t.rows, &t.top, &t.bottom, &t.mouseEncoding, &t.modifyOtherKeys)
	numbers(c, &t.modes, &t.savedModes)
	numbers(c, &t.frames, &t.epoch)
	number(c, &t.mouse)
	number(c, &t.cursorShape)
	number(c, &t.lastChar)
	c.cursor(&t.cur)
	list(c, &t.tabStops, c.flag)
	c.text(&t.title)
	c.text(&t.pointer)
	list(c, &t.titleStack, c.text)
	c.overrides(&t.overrides)

	alternate := t.screen == &t.alternate
	c.flag(&alternate)
	if alternate {
		t.screen = &t.alternate
	}
	for _, s := range []*screen{&t.primary, &t.alternate} {
		list(c, &s.rows, c.row)
		c.cursor(&s.saved)
		c.bytes(&s.keyboard)
	}
	t.history.code(c)
	t.parser.code(c)
	if t.modes&modeSync != 0 {
		if c.reading {
			t.held = &heldFrame{}
		}
		t.held.code(c)
	}
}

func (c *codec) overrides(overrides *Overrides) {
	var entries []int
	if len(*overrides) > 0 {
		entries = slices.Sorted(maps.Keys(*overrides))
	}
	list(c, &entries, func(entry *int) {
		color := (*overrides)[*entry]
		number(c, entry)
		number(c, &color)
		if c.reading && *entry >= 0 && *entry < PaletteSize {
			if *overrides == nil {
				*overrides = Overrides{}
			}
			(*overrides)[*entry] = color
		}
	})
}

func (f *heldFrame) code(c *codec) {
	f.Picture.code(c)
	list(c, &f.rows, c.row)
}

func (p *Picture) code(c *codec) {
	numbers(c, &p.Cols, &p.Rows, &p.CursorX, &p.CursorY)
	numbers(c, &p.First, &p.Top)
	number(c, &p.Epoch)
	number(c, &p.CursorShape)
	number(c, &p.Mouse)
	number(c, &p.Keyboard)
	c.text(&p.Pointer)
	c.flag(&p.CursorVisible)
	c.flag(&p.Alternate)
	c.flag(&p.ReverseVideo)
}

func (h *history) code(c *codec) {
	l := loaders.Get().(*loader)
	defer loaders.Put(l)
	visit := func(k *chunk) {
		if c.inline {
			whole := *k
			whole.data, whole.extent = l.fetch(h, *k), Extent{}
			k = &whole
		}
		numbers(c, &k.rows, &k.widest)
		numbers(c, &k.extent.Offset, &k.extent.Size)
		c.flag(&k.wrapped)
		c.flag(&k.continues)
		c.flag(&k.compressed)
		c.bytes(&k.data)
	}
	numbers(c, &h.base, &h.first, &h.end)
	numbers(c, &h.newest, &h.backlog.chunks, &h.backlog.cols, &h.backlog.pushed)
	list(c, &h.sealed, visit)
	visit(&h.open)
}

func (p *parser) code(c *codec) {
	number(c, &p.state)
	numbers(c, &p.private, &p.intermediate)
	number(c, &p.count)
	number(c, &p.colons)
	c.flag(&p.malformed)
	for i := range p.params {
		number(c, &p.params[i])
	}
	c.bytes(&p.text)
}

func (c *codec) cursor(cur *cursor) {
	numbers(c, &cur.x, &cur.y)
	numbers(c, &cur.pen.fg, &cur.pen.bg)
	numbers(c, &cur.shift, &cur.charsets[0], &cur.charsets[1], &cur.charsets[2], &cur.charsets[3])
	number(c, &cur.extra.UnderlineColor)
	c.text(&cur.extra.Link)
	c.flag(&cur.wrapNext)
	c.flag(&cur.origin)
}

func (c *codec) row(row **Row) {
	if !c.reading {
		c.data = (*row).Pack(c.data)
		return
	}
	*row = new(Row)
	var err error
	if c.data, err = (*row).Unpack(c.data); err != nil {
		c.fail(err)
	}
}
