package vt

// control performs a C0 control character.
func (t *Terminal) control(b byte) {
	switch b {
	case '\r':
		t.cur.x, t.cur.wrapNext = 0, false
	case '\n', '\v', '\f':
		t.lineFeed()
		if t.modes&modeNewline != 0 {
			t.cur.x = 0
		}
	case '\b':
		t.backspace()
	case '\t':
		t.tabForward(1)
	case bel:
		t.emit(Effect{Kind: EffectBell})
	case 0x0e:
		t.cur.shift = 1
	case 0x0f:
		t.cur.shift = 0
	}
}

// escape performs a sequence of ESC, perhaps an intermediate, and a final byte.
func (t *Terminal) escape(intermediate, final byte) {
	switch {
	case intermediate >= '(' && intermediate <= '+':
		if final != '0' && final != 'A' {
			final = 0
		}
		t.cur.charsets[intermediate-'('] = final
		return
	case intermediate == '#' && final == '8':
		t.alignmentPattern()
		return
	case intermediate != 0:
		return
	}
	switch final {
	case '7':
		t.screen.saved = t.cur
	case '8':
		t.restoreCursor()
	case 'D':
		t.lineFeed()
	case 'E':
		t.cur.x = 0
		t.lineFeed()
	case 'H':
		t.tabStops[t.cur.x] = true
	case 'M':
		t.reverseLineFeed()
	case 'Z':
		t.reply(primaryAttributes)
	case 'c':
		t.reset()
		t.history.clear()
	case 'n', 'o':
		t.cur.shift = 2 + final - 'n'
	case '=', '>':
		t.modes.set(modeAppKeypad, final == '=')
	}
}

// csi performs the control sequence that the parser holds.
func (t *Terminal) csi(final byte) {
	p := &t.parser
	if p.private|p.intermediate != 0 {
		t.extendedCSI(final)
		return
	}
	if final == 'm' {
		t.selectGraphics()
		return
	}
	n := p.param(0, 1)
	switch final {
	case 'H', 'f':
		t.moveWithinOrigin(p.param(1, 1)-1, n-1)
	case 'A':
		t.moveUp(n)
	case 'B':
		t.moveDown(n)
	case 'e':
		if t.cur.origin {
			t.moveDown(n)
		} else {
			t.moveTo(t.cur.x, t.cur.y+n)
		}
	case 'C', 'a':
		t.moveTo(t.cur.x+n, t.cur.y)
	case 'D':
		t.moveTo(t.cur.x-n, t.cur.y)
	case 'E':
		t.moveDown(n)
		t.cur.x = 0
	case 'F':
		t.moveUp(n)
		t.cur.x = 0
	case 'G', '`':
		t.moveTo(n-1, t.cur.y)
	case 'd':
		t.moveWithinOrigin(t.cur.x, n-1)
	case 'I':
		t.tabForward(n)
	case 'Z':
		t.tabBackward(n)
	case 'g':
		t.clearTabStops(p.param(0, 0))
	case 'J':
		t.eraseDisplay(p.param(0, 0), t.erase)
	case 'K':
		t.eraseLine(p.param(0, 0), t.erase)
	case 'X':
		t.cur.wrapNext = false
		t.erase(t.row(), t.cur.x, min(t.cur.x+n, t.cols))
	case '@':
		t.insertCells(n)
	case 'P':
		t.deleteCells(n)
	case 'L':
		t.shiftLines(n, t.scrollDown)
	case 'M':
		t.shiftLines(n, t.scrollUp)
	case 'S':
		t.scrollRegionUp(n)
	case 'T':
		if p.count == 0 { // with more parameters it is a mouse mode
			t.scrollDown(t.top, n)
		}
	case 'b':
		t.repeat(n)
	case 'r':
		t.setRegion(n-1, min(p.param(1, t.rows), t.rows))
	case 's':
		t.screen.saved = t.cur
	case 'u':
		t.restoreCursor()
	case 'h', 'l':
		for _, number := range p.all() {
			t.modes.set(ansiModes[int(number)], final == 'h')
		}
	case 'c':
		if p.param(0, 0) == 0 {
			t.reply(primaryAttributes)
		}
	case 'n':
		t.reportStatus(p.param(0, 0), "")
	case 't':
		t.windowOperation(p.param(0, 0))
	}
}

// extendedCSI performs a control sequence with a private or intermediate byte.
func (t *Terminal) extendedCSI(final byte) {
	p := &t.parser
	first := p.param(0, 0)
	switch [3]byte{p.private, p.intermediate, final} {
	case [3]byte{'?', 0, 'h'}, [3]byte{'?', 0, 'l'}:
		for _, number := range p.all() {
			t.setPrivateMode(int(number), final == 'h')
		}
	case [3]byte{'?', 0, 's'}:
		for _, number := range p.all() {
			t.savePrivateMode(int(number))
		}
	case [3]byte{'?', 0, 'r'}:
		for _, number := range p.all() {
			t.restorePrivateMode(int(number))
		}
	case [3]byte{'?', 0, 'J'}:
		t.eraseDisplay(first, t.eraseUnprotected)
	case [3]byte{'?', 0, 'K'}:
		t.eraseLine(first, t.eraseUnprotected)
	case [3]byte{0, '"', 'q'}:
		t.cur.pen = t.cur.pen.Without(protected)
		if first == 1 {
			t.cur.pen = t.cur.pen.With(protected)
		}
	case [3]byte{0, ' ', 'q'}:
		if first <= int(maxCursorShape) {
			t.cursorShape = CursorShape(first)
		}
	case [3]byte{0, '!', 'p'}:
		t.softReset()
	case [3]byte{'?', 0, 'n'}:
		t.reportStatus(first, "?")
	case [3]byte{0, '$', 'p'}, [3]byte{'?', '$', 'p'}:
		t.reportMode(first, p.private == '?')
	case [3]byte{'>', 0, 'c'}:
		t.reply(secondaryAttributes)
	case [3]byte{'>', 0, 'q'}:
		t.reply(versionReport)
	case [3]byte{'>', 0, 'm'}, [3]byte{'>', 0, 'n'}:
		if first == 4 || first == 0 && p.count == 0 {
			t.modifyOtherKeys = min(p.param(1, 0), 2)
		}
	case [3]byte{'?', 0, 'm'}:
		if first == 4 {
			t.replyf("\x1b[>4;%dm", t.modifyOtherKeys)
		}
	case [3]byte{'?', 0, 'u'}:
		t.replyf("\x1b[?%du", t.KeyboardFlags())
	case [3]byte{'>', 0, 'u'}:
		t.pushKeyboardFlags(KeyboardFlags(first))
	case [3]byte{'<', 0, 'u'}:
		t.screen.keyboard = t.screen.keyboard[:max(0, len(t.screen.keyboard)-p.param(0, 1))]
	case [3]byte{'=', 0, 'u'}:
		t.changeKeyboardFlags(KeyboardFlags(first), p.param(1, 1))
	}
}
