package boo

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

func TestABadLineIsAnsweredAndTheConnectionStays(t *testing.T) {
	s := newScene(t)
	for _, line := range []string{``, `{`, `[]`, `"get_theme"`, `null`, `{}`, `{"cmd":7}`, `{"op":"identify","id":"1"}`, "\xff"} {
		s.Fails("invalid json", "%s", line)
	}
	s.Fails("unknown command: nope", `{"cmd":"nope"}`)
	s.Fails("unknown command: no.plugin", `{"cmd":"no.plugin"}`)
	s.Fails("unknown statusbar command: statusbar.nope", `{"cmd":"statusbar.nope"}`)
	s.Fails("missing text", `{"cmd":"send_text","text":7}`)
	s.OK(`{"cmd":"get_theme","unknown":[1],"token":7}` + "\r")
	s.OK(`{"cmd":"get_screen","pane_id":%q,"lines":"many"}`, s.pane)
}

func TestPipelinedRepliesKeepTheirOrderAndOutliveAHalfClose(t *testing.T) {
	s := newScene(t)
	const rounds = 200
	var requests strings.Builder
	requests.WriteString(`{"cmd":"wait_for_events","timeout":0.05}` + "\n" + `{"cmd":"split_pane"}` + "\n")
	for i := range rounds {
		fmt.Fprintf(&requests, "{\"cmd\":\"get_layout\"}\n{\"cmd\":\"n%d\"}\n", i)
	}
	go func() {
		_, _ = io.WriteString(s.Conn, requests.String()+`{"cmd":"get_theme"}`) // the last has no newline
		_ = s.Conn.CloseWrite()
	}()
	s.Read().Expect(t, `{"ok":true,"events":[]}`)
	s.Read().Expect(t, `{"ok":true,"pane_id":"*"}`)
	for i := range rounds {
		s.Read().Expect(t, `{"panes":["*","*"]}`)
		s.Read().Expect(t, `{"error":"unknown command: n%d"}`, i)
	}
	s.Read().Expect(t, `{"theme":"*"}`)
	if rest, err := io.ReadAll(s.Lines); err != nil || len(rest) > 0 {
		t.Fatalf("after the last reply: %q, %v", rest, err)
	}
}

func TestARequestMayArriveInPiecesAndBeLarge(t *testing.T) {
	s := newScene(t)
	for _, piece := range []string{`{"cm`, `d":"get_theme","pad":"`, strings.Repeat("x", 1<<20)} {
		_, _ = io.WriteString(s.Conn, piece)
	}
	s.OK(`"}`)
	go func() { _, _ = io.WriteString(s.Conn, strings.Repeat("x", wire.MaxLine+1)+"\n") }()
	s.Read().Expect(t, `{"ok":false,"error":"*"}`)
	s.home.Boo().OK(`{"cmd":"get_theme"}`)
}

func TestTheSocketIsPrivateAndEveryTabKnowsIt(t *testing.T) {
	s := newScene(t)
	for path, want := range map[string]os.FileMode{s.home.BooSocket(): 0o600, s.home.Path(".boo"): 0o700} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != want {
			t.Errorf("%s: %v, %v", path, info.Mode(), err)
		}
	}
	tab := s.id(s.tab)
	for name, want := range map[string]string{"BOO_SOCK": s.home.BooSocket(), "BOO_TERM": "1", "BOO_PANE_ID": s.pane, "BOO_TAB_ID": s.tab} {
		roosttest.Equal(t, name, s.variable(tab, name), want)
	}
	token := s.variable(tab, "BOO_TOKEN")
	if !regexp.MustCompile(`^[0-9a-f]{64}$`).MatchString(token) || token == s.variable(s.ops.Open(), "BOO_TOKEN") {
		t.Errorf("the token %q is malformed, or not the tab's own", token)
	}
}
