package vt

// SealChunk does at once what 64 KB of scrollback would, so that short inputs reach sealed chunks.
func (t *Terminal) SealChunk() {
	if h := &t.history; h.open.rows > 1 {
		var newest Row
		mustUnpack(&newest, h.open.data[h.newest:])
		h.truncate(h.end - 1)
		h.seal()
		h.append(&newest)
	}
}

// HiddenState is what a Picture leaves out, and decides whether terminals agree on a sequence.
type HiddenState struct {
	WrapNext, Origin, Insert, AutoWrap, Newline, Linked bool
	Pen                                                 Style
	RegionTop, RegionBottom                             int
}

func (t *Terminal) HiddenState() HiddenState {
	return HiddenState{
		t.cur.wrapNext, t.cur.origin, t.modes&modeInsert != 0, t.modes&modeAutoWrap != 0,
		t.modes&modeNewline != 0, t.cur.extra.Link != "", t.cur.pen, t.top, t.bottom,
	}
}
