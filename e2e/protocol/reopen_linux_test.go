package protocol_test

import "testing"

func TestAProgramThatClosesItsTerminalMayOpenItAgain(t *testing.T) {
	s := start(t)
	tab := s.Open("/bin/sh", "-c", `exec </dev/null >/dev/null 2>&1; sleep 0.1; echo back >/dev/tty; exec sleep 1000`)
	s.WaitText(tab, "back")
}
