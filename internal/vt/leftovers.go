package vt

// ResetModesUnderEditor is ResetModes for when a shell's line editor has
// already set its own modes, which stay.
func (t *Terminal) ResetModesUnderEditor() {
	editors := t.modes & (modeBracketedPaste | modeAppCursor | modeAppKeypad | redrawModes)
	t.ResetModes()
	t.modes |= editors
}

// TakenOver reports whether a mode is on that no shell's prompt would have set.
func (t *Terminal) TakenOver() bool {
	return t.screen == &t.alternate || t.mouse != MouseOff || t.modes&modeCursorVisible == 0
}

// Title is the last title that a program set.
func (t *Terminal) Title() string { return t.title }
