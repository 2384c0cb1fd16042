package vt

import "strings"

// isPointerName holds for names such as "text" and "ew-resize", and for "".
func isPointerName(name string) bool {
	const longest = 32
	return len(name) <= longest && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_") == ""
}

// setPointer is OSC 22, which names the mouse pointer's shape.
func (t *Terminal) setPointer(name string) {
	if name = strings.TrimPrefix(name, "="); isPointerName(name) {
		t.pointer = strings.Clone(name)
	}
}
