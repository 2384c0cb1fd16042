package cli

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

func checkedIn(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(roosttest.Root(), name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// bundle is the schema that roostctl prints.
type bundle struct {
	t        *testing.T
	compiler *jsonschema.Compiler
}

func loadBundle(t *testing.T, h *roosttest.Home) bundle {
	text := h.Run("roostctl", "schema")
	if text != checkedIn(t, "docs/reference/api/roost-ipc.schema.json") || text != h.Run("roostctl", "schema", "--json") {
		t.Fatal("roostctl schema differs from the checked-in file")
	}
	b := bundle{t, jsonschema.NewCompiler()}
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	if err == nil {
		err = b.compiler.AddResource("bundle.json", document)
	}
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func (b bundle) validate(pointer string, document []byte) error {
	b.t.Helper()
	schema, err := b.compiler.Compile("bundle.json#/" + pointer)
	if err != nil {
		b.t.Fatalf(`%v; "go generate ." brings the bundle up to date`, err)
	}
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(document))
	if err != nil {
		b.t.Fatal(err)
	}
	return schema.Validate(value)
}

func (b bundle) check(pointer string, document []byte) {
	b.t.Helper()
	if err := b.validate(pointer, document); err != nil {
		b.t.Errorf("%s: %v\n%.500s", pointer, err, document)
	}
}

func TestRealTrafficFitsTheSchema(t *testing.T) {
	t.Parallel()
	h := roosttest.NewHome(t)
	b, c := loadBundle(t, h), h.Start()
	h.Window(100, 24)
	events, tab := h.Subscribe(), c.Open("cat")
	for _, op := range roosttest.Must(c, wire.Identify, wire.IdentifyParams{}).Ops {
		if b.validate("ops/"+op+"/params", []byte(`{"no_such_key":1}`)) == nil {
			t.Errorf("the schema of %s allows a key that the session refuses", op)
		}
	}

	fill := strings.NewReplacer("TAB", `"tab_id":"`+tab.String()+`"`, "PROJECT", `"project_id":"`+c.Tab(tab).ProjectID.String()+`"`,
		"ID", `"`+tab.String()+`"`, "HOME", h.Dir)
	for line := range strings.Lines(fill.Replace(`identify {}
		session.identify {}
		project.create {"name":"empty"}
		project.ensure {"name":"empty"}
		project.rename {PROJECT,"name":"renamed"}
		project.reorder {"project_ids":[]}
		tab.open {PROJECT,"argv":["cat"]}
		tab.reorder {PROJECT,"tab_ids":[ID]}
		pane.list {PROJECT}
		tab.prompt {TAB,"text":"hello"}
		tab.send_file {"tab":ID,"paths":["HOME/.bashrc","HOME"]}
		tab.feed_pty_bytes {TAB,"data":"BxtdNztmaWxlOi8vL3RtcAc="}
		tab.capture_pty_input {TAB}
		tab.agent_report {TAB,"source":"toy","ownership_action":"claim","lifecycle":"waiting"}
		tab.agent_report {TAB,"source":"stranger","ownership_action":"preserve"}
		notification.create {TAB,"title":"look"}
		tab.list {}
		tab.clear_notification {TAB}
		tab.focus {TAB}
		tab.dump {TAB,"scrollback":5}
		tab.dump_resolved {TAB}
		tab.git {TAB}
		palette.open {"kind":"agents"}
		palette.query {"query":"no such row"}
		palette.dismiss {}
		app.screenshot {}
		app.render_stats {}
		app.sidebar_dump {}
		app.window_metrics {}
		app.notice_dump {}
		app.selected_tab_id {}
		app.cursor_shape {}
		selection.dump {TAB}
		tab.close {TAB}`)) {
		op, params, _ := strings.Cut(strings.TrimSpace(line), " ")
		b.check("ops/"+op+"/params", []byte(params))
		result, err := c.Do(op, json.RawMessage(params))
		if err != nil {
			t.Fatalf("%s: %v", op, err)
		}
		b.check("ops/"+op+"/result", result)
	}
	kinds := map[string]bool{}
	for _, event := range events.Since(c) {
		kinds[event.Name] = true
		b.check("events/"+event.Name, event.Data)
	}
	if len(kinds) < 15 {
		t.Errorf("only these events were checked: %v", kinds)
	}
	if b.validate("events/tab.state_changed", []byte(`{"tab_id":"1","state":"asleep"}`)) == nil {
		t.Error("the schema allows a fifth state")
	}
}

func TestRealLinesFitTheEnvelopes(t *testing.T) {
	t.Parallel()
	h := roosttest.NewHome(t)
	b, c := loadBundle(t, h), h.StartQuiet()
	conn, _ := h.Dial().Hijack()
	lines := json.NewDecoder(conn)
	expect := func(envelope string) {
		var line json.RawMessage
		if err := lines.Decode(&line); err != nil {
			t.Fatal(err)
		}
		b.check("envelopes/"+envelope, line)
	}
	for _, exchange := range [][2]string{{`{"id":"1","op":"no.such"}`, "error"}, {`{"id":"2","op":"events.subscribe"}`, "response"}} {
		b.check("envelopes/request", []byte(exchange[0]))
		if _, err := conn.Write([]byte(exchange[0] + "\n")); err != nil {
			t.Fatal(err)
		}
		expect(exchange[1])
	}
	roosttest.Must(c, wire.ProjectCreate, wire.ProjectCreateParams{})
	expect("event_batch")
	h.Run("roostctl", "session", "stop")
	expect("session_stopping")
}
