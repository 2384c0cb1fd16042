package protocol_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

// raw is a connection on which the test writes the bytes itself.
type raw struct {
	t testing.TB
	*net.UnixConn
	replies *json.Decoder
}

func (s session) raw() raw {
	conn, _ := s.home.Dial().Hijack()
	return raw{s.T, conn.(*net.UnixConn), json.NewDecoder(conn)}
}

func (r raw) send(text string) {
	r.t.Helper()
	if _, err := io.WriteString(r, text); err != nil {
		r.t.Fatal(err)
	}
}

// expect reads a reply. An empty code is success.
func (r raw) expect(to, id string, code wire.Code) {
	r.t.Helper()
	var reply wire.Response
	if err := r.replies.Decode(&reply); err != nil {
		r.t.Fatalf("the reply to %.80s: %v", to, err)
	}
	if _, err := reply.Outcome(); reply.ID != id || wire.CodeOf(err) != code || reply.OK != (code == "") {
		r.t.Fatalf("%.80s: want id %s and code %q, have id %s and %v", to, id, code, reply.ID, err)
	}
}

const listRequest = `{"id":"1","op":"tab.list"}`

func TestEveryBadLineGetsItsErrorAndTheConnectionSurvives(t *testing.T) {
	s := start(t)
	r := s.raw()
	for _, c := range []struct {
		line, id string
		code     wire.Code
	}{
		{``, "0", wire.ParseError},
		{`nonsense`, "0", wire.ParseError},
		{"\xff\x00\xfe", "0", wire.ParseError},
		{`[1]`, "0", wire.ParseError},
		{`null`, "0", wire.ParseError},
		{strings.Repeat("[", 100_000), "0", wire.ParseError},
		{`{"id":"2","op":`, "0", wire.ParseError},
		{`{"id":3,"op":"tab.list"}`, "0", wire.ParseError},
		{`{"id":"x\"","op":"tab.list"}`, "0", wire.ParseError},
		{`{"op":"tab.list"}`, "0", wire.ParseError},
		{`{"id":"4"}`, "4", wire.ParseError},
		{`{"id":"5","op":7}`, "5", wire.ParseError},
		{`{"id":"6","op":"tab.fly"}`, "6", wire.UnknownOp},
		{`{"id":"6","op":"host.list"}`, "6", wire.UnknownOp},
		{`{"id":"7","op":"tab.list","params":{"all":true}}`, "7", wire.UnknownField},
		{`{"id":"7","op":"tab.close","params":{"TAB_ID":"3"}}`, "7", wire.UnknownField},
		{`{"id":"8","op":"tab.close"}`, "8", wire.MissingParam},
		{`{"id":"8","op":"tab.close","params":{"tab_id":null}}`, "8", wire.MissingParam},
		{`{"id":"9","op":"tab.close","params":[]}`, "9", wire.InvalidParam},
		{`{"id":"9","op":"tab.close","params":{"tab_id":3}}`, "9", wire.InvalidParam},
		{`{"id":"9","op":"tab.focus","params":{"tab_id":"h1.3"}}`, "9", wire.InvalidParam},
		{`{"id":"9","op":"project.reorder","params":{"project_ids":["01"]}}`, "9", wire.InvalidParam},
		{`{"id":"9","op":"project.reorder","params":{"project_ids":["+1"]}}`, "9", wire.InvalidParam},
		{`{"id":"9","op":"tab.write","params":{"tab_id":"3","data":"no base64"}}`, "9", wire.InvalidParam},
		{`{"id":"9","op":"tab.dump","params":{"tab_id":"3","scrollback":-1}}`, "9", wire.InvalidParam},
		{`{"id":"10","op":"tab.close","params":{"tab_id":"999"}}`, "10", wire.NotFound},
		{`{"id":"11","op":"window.attach","params":{"capabilities":["telex"]}}`, "11", wire.NotSupported},
		{`{"id":"9223372036854775807","op":"tab.list","params":null}` + "\r", "9223372036854775807", ""},
	} {
		r.send(c.line + "\n")
		r.expect(c.line, c.id, c.code)
	}
	s.expect()
}

func TestAProgramThatCannotStartIsAnErrorAndLeavesNoTab(t *testing.T) {
	s := start(t)
	refused(s.Conn, wire.TabOpen, wire.TabOpenParams{Argv: []string{"no-such-program"}}, wire.InvalidParam)
	refused(s.Conn, wire.TabOpen, wire.TabOpenParams{Argv: []string{s.home.Write("script", "#!/no/interpreter\n")}}, wire.Internal)
	s.expect()
}

func TestRequestsMayArriveInPiecesOrTogether(t *testing.T) {
	r := start(t).raw()
	for _, b := range []byte(listRequest + "\n") {
		r.send(string(b))
	}
	r.expect("single bytes", "1", "")
	var lines strings.Builder
	for id := range 100 {
		fmt.Fprintf(&lines, `{"id":"%d","op":"identify"}`+"\n", id)
	}
	r.send(lines.String() + listRequest)
	if err := r.CloseWrite(); err != nil {
		t.Fatal(err)
	}
	for id := range 100 {
		r.expect("a pipeline", fmt.Sprint(id), "")
	}
	r.expect("a last line with no newline", "1", "")
}

func TestALineOf16MiBIsServedAndALongerOneHarmsNobody(t *testing.T) {
	s := startCapped(t)
	r, padded := s.raw(), listRequest+strings.Repeat(" ", wire.MaxLine-len(listRequest))
	r.send(padded + "\n")
	r.expect("the longest line", "1", "")
	r.send(padded + " \n")
	r.expect("one byte more", "0", wire.FrameTooLarge)

	r.send(padded + strings.Repeat(" ", 1<<20))
	r.expect("a line that has not ended", "0", wire.FrameTooLarge)
	s.rename("served meanwhile")
	s.expect("project.renamed")
	r.send("the rest of it\n" + listRequest + "\n")
	r.expect("the line after", "1", "")
}

func TestTheSocketIsPrivate(t *testing.T) {
	socket := start(t).home.Socket()
	for path, want := range map[string]os.FileMode{socket: 0o600, filepath.Dir(socket): 0o700} {
		info, err := os.Stat(path)
		roosttest.Equal(t, path, err, nil)
		roosttest.Equal(t, path, info.Mode().Perm(), want)
	}
}

func TestIdentifyDescribesTheSessionAndItsOps(t *testing.T) {
	s := start(t)
	identity := roosttest.Must(s.Conn, wire.Identify, wire.IdentifyParams{ClientName: "test", ClientVersion: "1"})
	roosttest.Equal(t, "identify", identity, wire.Identity{
		SocketPath: s.home.Socket(), PID: identity.PID, ActiveProjectID: s.project, ActiveTabID: s.tab, AppLabel: "RoostSession",
		AppID: "ai.stridelabs.Roost", UIVersion: identity.UIVersion, ProtocolVersion: 1, LocalBackend: "session", Ops: identity.Ops,
	})
	own := roosttest.Must(s.Conn, wire.SessionIdentify, wire.Empty{})
	roosttest.Equal(t, "session_protocol", own.SessionProtocol, 6)
	roosttest.Equal(t, "session_id", own.SessionID, s.events.SessionID)
	for _, op := range identity.Ops {
		if _, err := s.Do(op, json.RawMessage(`{"bogus":1}`)); wire.CodeOf(err) != wire.UnknownField {
			t.Errorf("%s is listed, and answers an unknown key with %v", op, err)
		}
	}
}

func TestTestOpsNeedTestMode(t *testing.T) {
	h := roosttest.NewHome(t)
	h.Env = append(h.Env, "ROOST_TEST_MODE=")
	c := h.StartQuiet()
	tab := c.Active()
	refused(c, wire.TabFeedPTYBytes, wire.TabDataParams{TabID: tab, Data: []byte("x")}, wire.NotEnabled)
	refused(c, wire.TabCapturePTYInput, wire.TabCaptureParams{TabID: tab}, wire.NotEnabled)
	roosttest.Must(c, wire.TabDumpResolved, wire.TabParams{TabID: tab})
	ops := roosttest.Must(c, wire.Identify, wire.IdentifyParams{}).Ops
	if slices.Contains(ops, wire.TabFeedPTYBytes.Name) || slices.Contains(ops, wire.TabCapturePTYInput.Name) {
		t.Errorf("identify lists ops that are not enabled: %v", ops)
	}
}
