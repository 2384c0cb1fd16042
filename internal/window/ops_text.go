package window

import (
	"roost/internal/agent"
	"roost/internal/vt"
	"roost/internal/wire"
)

// extentOf returns where a tab's lines are, and the first of them on show.
func (w *Window) extentOf(tab wire.ID) (extent wire.TabText, first int64, err error) {
	if extent, err = request(w, wire.TabReadText, wire.TabReadTextParams{TabID: tab}); err != nil {
		return extent, 0, err
	}
	p := w.placeIn(tab)
	if p.epoch != extent.Epoch || p.alternate != extent.Alternate {
		*p, w.stale = place{epoch: extent.Epoch, alternate: extent.Alternate}, true
	}
	first = extent.Top
	if p.top != nil {
		first = min(first, *p.top)
	}
	return extent, first, nil
}

func (w *Window) serveSelectionSet(p wire.SelectionSetParams) (wire.Empty, error) {
	extent, first, err := w.extentOf(p.TabID)
	if err != nil {
		return wire.Empty{}, err
	}
	var ends [2]vt.Span
	for i, c := range []wire.Cell{p.Anchor, p.Cursor} {
		if c.Col < 0 || c.Col >= extent.Cols || c.Row < 0 || c.Row >= extent.Rows {
			return wire.Empty{}, wire.Errorf(wire.InvalidParam, "column %d of row %d is outside the tab's %d by %d", c.Col, c.Row, extent.Cols, extent.Rows)
		}
		ends[i] = cell(vt.Position{Line: first + int64(c.Row), Col: c.Col})
	}
	w.placeIn(p.TabID).selection, w.stale = &selection{ends[0], ends[1]}, true
	return wire.Empty{}, nil
}

func (w *Window) serveSelectionClear(p wire.TabParams) (wire.Empty, error) {
	_, _, err := w.extentOf(p.TabID)
	if err == nil {
		w.placeIn(p.TabID).selection, w.stale = nil, true
	}
	return wire.Empty{}, err
}

func (w *Window) serveSelectionDump(p wire.TabParams) (dump wire.SelectionDumpResult, err error) {
	extent, first, err := w.extentOf(p.TabID)
	if err != nil {
		return dump, err
	}
	if s := w.placeIn(p.TabID).selection; s != nil {
		visible := func(end vt.Span) bool { return end.Start.Line >= first && end.Start.Line < first+int64(extent.Rows) }
		text := w.selectedText(p.TabID)
		dump = wire.SelectionDumpResult{Text: &text, AnchorVisible: visible(s.anchor), CursorVisible: visible(s.head)}
	}
	return dump, nil
}

func checkTarget(target string) error {
	if err := agent.OneOf("target", target, wire.ClipboardSystem, wire.ClipboardSelection); err != nil {
		return invalid(err)
	}
	return nil
}

func (w *Window) serveClipboardDump(p wire.ClipboardParams) (dump wire.ClipboardText, err error) {
	if err := checkTarget(p.Target); err != nil {
		return dump, err
	}
	if text, ok := w.readClipboard(p.Target); ok {
		dump.Text = &text
	}
	return dump, nil
}

func (w *Window) serveClipboardWrite(p wire.ClipboardWriteParams) (wire.Empty, error) {
	err := checkTarget(p.Target)
	if err == nil {
		w.copyTo(p.Target, p.Text)
		w.stale = true
	}
	return wire.Empty{}, err
}
