package session

import (
	"cmp"

	"roost/internal/vt"
	"roost/internal/wire"
)

// maxDumpScrollback is the most history that one tab.dump returns.
const maxDumpScrollback = 10_000

// withTerminal runs do on a tab's terminal, outside the workspace's lock.
func (s *Session) withTerminal(id wire.ID, do func(*liveTab) error) error {
	tab, err := s.terminal(id)
	if err != nil {
		return err
	}
	return do(tab)
}

// changeTerminal is withTerminal for what a stopping session refuses.
func (s *Session) changeTerminal(id wire.ID, do func(*liveTab) error) (wire.Empty, error) {
	s.mu.Lock()
	stopping := s.stopping
	s.mu.Unlock()
	if stopping {
		return wire.Empty{}, errStopping
	}
	return wire.Empty{}, s.withTerminal(id, do)
}

func (s *Session) readScreen(id wire.ID, look func(*vt.Terminal)) error {
	return s.withTerminal(id, func(tab *liveTab) error { return tab.Read(look) })
}

func (s *Session) writeTab(_ *call, p wire.TabDataParams) (wire.Empty, error) {
	return s.changeTerminal(p.TabID, func(tab *liveTab) error { return tab.Write(p.Data) })
}

func (s *Session) feedTab(_ *call, p wire.TabDataParams) (wire.Empty, error) {
	return s.changeTerminal(p.TabID, func(tab *liveTab) error { return tab.Feed(p.Data) })
}

func (s *Session) resizeTab(_ *call, p wire.TabResizeParams) (wire.Empty, error) {
	if err := checkSize(p.Cols, p.Rows); err != nil {
		return wire.Empty{}, err
	}
	return s.changeTerminal(p.TabID, func(tab *liveTab) error { return tab.Resize(p.Cols, p.Rows) })
}

func (s *Session) captureInput(_ *call, p wire.TabCaptureParams) (result wire.TabCaptureResult, err error) {
	err = s.withTerminal(p.TabID, func(tab *liveTab) (err error) {
		result.Data, err = tab.Captured(p.Drain)
		return err
	})
	return result, err
}

func (s *Session) dumpTab(_ *call, p wire.TabDumpParams) (dump wire.TabDumpResult, err error) {
	err = s.readScreen(p.TabID, func(t *vt.Terminal) {
		picture := t.Picture()
		dump = wire.TabDumpResult{
			Cols: picture.Cols, Rows: picture.Rows, ScrollbackRows: int(picture.Top - picture.First),
			Cursor:   &wire.Cursor{Row: picture.CursorY, Col: picture.CursorX, Visible: picture.CursorVisible},
			RowsText: make([]string, 0, picture.Rows),
		}
		from := picture.Top - int64(min(p.Scrollback, maxDumpScrollback))
		for line, row := range t.Lines(from, picture.Top+int64(picture.Rows)) {
			if line < picture.Top {
				dump.ScrollbackText = append(dump.ScrollbackText, row.String())
			} else {
				dump.RowsText = append(dump.RowsText, row.String())
			}
		}
	})
	return dump, err
}

func (s *Session) dumpResolved(_ *call, p wire.TabParams) (dump wire.TabDumpResolvedResult, err error) {
	err = s.readScreen(p.TabID, func(t *vt.Terminal) {
		picture, palette := t.Picture(), t.Palette()
		dump = wire.TabDumpResolvedResult{Cols: picture.Cols, Rows: picture.Rows}
		for line, row := range t.Lines(picture.Top, picture.Top+int64(picture.Rows)) {
			for x := range picture.Cols {
				style := row.Cell(x).Style
				attrs := style.Attrs()
				fg, bg := palette.Resolve(style.Fg(), vt.Foreground), palette.Resolve(style.Bg(), vt.Background)
				if attrs&vt.Inverse != 0 {
					fg, bg = bg, fg
				}
				dump.Cells = append(dump.Cells, wire.ResolvedCell{
					Row: int(line - picture.Top), Col: x, Text: cmp.Or(string(row.AppendText(nil, x, x+1)), " "),
					Fg: fg.String(), Bg: bg.String(), HasExplicitBg: style.Bg() != 0 || attrs&vt.Inverse != 0,
					Bold: attrs&vt.Bold != 0, Italic: attrs&vt.Italic != 0, Inverse: attrs&vt.Inverse != 0,
				})
			}
		}
	})
	return dump, err
}

func (s *Session) setTheme(_ *call, p wire.SetThemeParams) (result wire.SetThemeResult, err error) {
	var theme vt.Palette
	if len(p.Colors.Palette) != vt.Foreground {
		return result, wire.Errorf(wire.InvalidParam, "the palette has %d colours, not 256", len(p.Colors.Palette))
	}
	for i, text := range append(p.Colors.Palette, p.Colors.Foreground, p.Colors.Background, p.Colors.Cursor) {
		var ok bool
		if theme[i], ok = vt.ParseRGB(text); !ok || len(text) != len("#rrggbb") || text[0] != '#' {
			return result, wire.Errorf(wire.InvalidParam, "%.20q is not a colour such as #1e90ff", text)
		}
	}
	err = s.commit(func(tx *tx) error {
		result.Tabs = len(tx.live)
		tx.usePalette(&theme)
		return nil
	})
	return result, err
}

func (tx *tx) usePalette(palette *vt.Palette) {
	if *palette != *tx.theme.Swap(palette) {
		tx.record(nil, true)
		for _, tab := range tx.live {
			tab.SetTheme(palette)
		}
	}
}

const maxTailLines = 5000

func (s *Session) tailTab(_ *call, p wire.TabTailParams) (tail wire.TabTailResult, err error) {
	live, tab, err := s.tabAndRecord(p.TabID)
	if err != nil {
		return tail, err
	}
	tail.Title, tail.Cwd = tab.Title, tab.Cwd
	err = live.Read(func(t *vt.Terminal) {
		tail.Text = t.Tail(min(p.Lines, maxTailLines))
		tail.Cols, tail.Rows = t.Size()
		if p.Styled {
			tail.VT = string(t.AppendStyled(nil))
		}
	})
	return tail, err
}
