package remote

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"roost/internal/wire"
	"roost/internal/workspace"
)

func TestClassify(t *testing.T) {
	for text, want := range map[string]Target{
		" localhost\n": {Localhost, "localhost"}, "Localhost": {SSH, "Localhost"}, "me@box": {SSH, "me@box"},
		"SSH://me@box:2222": {SSH, "ssh://me@box:2222"}, "ssh://[::1]:22": {SSH, "ssh://[::1]:22"},
		"/run/a:b.sock": {Socket, "/run/a:b.sock"}, "~/s": {Socket, "~/s"},
	} {
		if have, err := Classify(text); have != want || err != nil {
			t.Errorf("%q is %v, %v; want %v", text, have, err, want)
		}
	}
	for _, text := range []string{"", " ", "-oX=y", "-/x", "ssh://", "ssh://me@", "ssh://:22", "ssh://-x", "box:22", "::1", "a\x1bb"} {
		if have, err := Classify(text); err == nil {
			t.Errorf("%q is taken as %v", text, have)
		}
	}
}

func FuzzClassify(f *testing.F) {
	f.Add("ssh://me@box:22")
	f.Fuzz(func(t *testing.T, text string) {
		target, err := Classify(text)
		if again, _ := Classify(target.Address); err == nil && (again != target || target.Address[0] == '-') {
			t.Fatalf("%q is %v, and then %v", text, target, again)
		}
	})
}

func TestWhichFailuresAreRetried(t *testing.T) {
	for _, c := range []struct {
		stderr   string
		cutShort bool
		exit     int
		cause    Cause
		reason   string
	}{
		{"@ WARNING: " + changedKey + "! @\nHost key verification failed.", false, 255, Lasting, "key has changed"},
		{"Host key verification failed.", false, 255, Lasting, "not known"},
		{"me@box: Permission denied (publickey).", false, 255, Lasting, "refused the login"},
		{".bashrc: Permission denied\nroost-session: " + noSession, false, 1, NoSession, "not running"},
		{"sh: 1: exec: roost-session: not found", false, 127, NotInstalled, "not installed"},
		{"sh: 1: exec: roost-session: Permission denied", false, 126, NotInstalled, "does not run"},
		{"ssh: connect to host box port 22: Connection refused", false, 255, Passing, "refused the connection"},
		{"ssh: Could not resolve hostname box: Name or service not known", false, 255, Passing, "looked up"},
		{"", false, 0, Passing, "lost"},
		{"noise", true, 255, Lasting, "too much"},
	} {
		if have := classify("box", c.stderr, c.cutShort, c.exit); have.Cause != c.cause || !strings.Contains(have.Reason, c.reason) {
			t.Errorf("%q is %+v", c.stderr, *have)
		}
	}
}

func TestDelaysDoubleToHalfAMinute(t *testing.T) {
	for i, seconds := range []float64{1, 2, 4, 8, 16, 30, 30, 30, 30, 30} {
		if delay := Delay(i + 1); delay.Seconds() < seconds/2 || delay.Seconds() > seconds {
			t.Errorf("attempt %d waits %s", i+1, delay)
		}
	}
}

func TestIDsGoToAHostAndBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		host, ids := rapid.IntRange(1, workspace.MaxHost).Draw(t, "host"), rapid.Int64Range(1, int64(workspace.MaxOnHost))
		there := wire.TabOrder{ProjectID: wire.ID(ids.Draw(t, "project")), TabIDs: []wire.ID{wire.ID(ids.Draw(t, "tab")), 0}}
		sent, _ := json.Marshal(there)
		var here wire.TabOrder
		if err := Decode(host, sent, &here); err != nil {
			t.Fatal(err)
		}
		named, _, _ := wire.HostOf(here)
		parsed, _ := workspace.ParseRef(here.ProjectID.String())
		if back, _ := Encode(here); named != host || parsed != here.ProjectID || string(back) != string(sent) || here.TabIDs[0].Host() != host {
			t.Fatalf("%s came as %v, on host %d, and went back as %s", sent, here, named, back)
		}
	})
}

func FuzzDecode(f *testing.F) {
	f.Add(`{"tab_id":"7","label":"a\u001b[2J\u009b","preview":["\r"],"message":"\u0007"}`)
	f.Add(`{"tab_id":"h2.7"}`)
	f.Add(`{"tab_id":"562949953421319"}`)
	f.Fuzz(func(t *testing.T, data string) {
		var item wire.InboxItem
		if Decode(1, []byte(data), &item) != nil {
			return
		}
		texts := append(item.Preview, item.Label)
		if item.Message != nil {
			texts = append(texts, *item.Message)
		}
		acts := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
		if item.TabID != 0 && item.TabID.Host() != 1 || strings.ContainsFunc(strings.Join(texts, ""), acts) {
			t.Fatalf("%q gave %+v", data, item)
		}
	})
}
