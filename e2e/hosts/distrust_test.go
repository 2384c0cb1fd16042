package hosts_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"roost/internal/frame"
	"roost/internal/remote"
	"roost/internal/roosttest"
	"roost/internal/vt"
	"roost/internal/wire"
	"roost/internal/workspace"
)

func TestAHostIsServedNoOp(t *testing.T) {
	s := newStandIn(t, "")
	must(s.desk, wire.ClipboardWrite, wire.ClipboardWriteParams{Target: wire.ClipboardSystem, Text: "copied-secret"})
	file := s.home.Write("key", "file-secret")
	s.show("hello", "hello")
	params := map[string]any{
		wire.ClipboardDump.Name: wire.ClipboardParams{Target: wire.ClipboardSystem},
		wire.HostAdd.Name:       wire.HostAddParams{Label: "x", Target: "localhost"},
		wire.TabSendFile.Name:   wire.TabSendFileParams{Tab: s.farTab, Paths: []string{file}},
	}
	ops := must(s.desk, wire.Identify, wire.IdentifyParams{}).Ops
	for i, op := range ops {
		request := wire.Request{ID: fmt.Sprint(i), Op: op}
		if params[op] != nil {
			request.Params = marshal(params[op])
		}
		s.send(frame.JSON(frame.KindRequest, request))
	}
	s.sync()
	s.mu.Lock()
	responses := s.responses
	s.mu.Unlock()
	roosttest.Equal(t, "the responses", len(responses), len(ops))
	for i, response := range responses {
		if response.Error == nil || response.Error.Code != wire.NotSupported {
			t.Errorf("%s got %+v", ops[i], response)
		}
	}
	roosttest.Equal(t, "whether a secret went", s.hasHeard("secret") || s.hasHeard(file), false)
	roosttest.Equal(t, "the hosts", len(must(s.desk, wire.HostList, wire.Empty{}).Hosts), 1)
}

func TestNoRawByteOfAHostReachesTheTerminal(t *testing.T) {
	const text = "seen\x1b]1337;EVIL\a\u009d1337;EVIL\u009c\x1bPEVIL\x1b\\\r"
	s := newStandIn(t, "")
	s.reply(wire.TabGit.Name, wire.GitStatus{Branch: text})
	s.reply(wire.TabDump.Name, wire.TabDumpResult{RowsText: []string{text}})
	s.replyRaw(wire.TabOpen.Name, `"error":`+string(marshal(wire.Error{Code: text, Message: "refused " + text})))
	update := wholeUpdate(text)
	s.reply(wire.InboxList.Name, wire.Inbox{Asks: update.Board.Asks, Items: []wire.InboxItem{{
		TabID: standInTab, Agent: text, Label: text, State: wire.InboxNeedsInput, Message: new("inboxed " + text), Preview: []string{text},
		Dialog: &wire.Dialog{Text: []string{"inboxed " + text}, Options: []string{text}},
	}}})
	s.send(frame.JSON(frame.KindUpdate, update), frame.JSON(frame.KindBanner, frame.Banner{Tab: standInTab, Title: text, Body: text}))
	s.show("\x1b]8;;http://x/LINK\x1b\\CELL\x1b]8;;\x1b\\\x1b]22;shape\a", "CELL")
	s.send(frame.Message(frame.KindNotice, []byte("noted\x9b"+text)))
	s.WaitText("evil: noted")
	s.Type(leader + "t")
	s.WaitText("refused seen")
	s.Type(leader + "i")
	s.WaitText("inboxed seen")
	s.Type(escape)
	s.until("the banner", func() bool { return strings.Contains(s.Received(), "Roost: evil: seen") })
	printed := s.ctl("tab", "dump", "--json", "--tab", s.farTab.String())

	for _, spot := range []string{"CELL", "LINK", "shape"} {
		s.connect(s.host)
		s.show("x", "evil")
		honest := frameOf(80, 24, "\x1b]8;;http://x/LINK\x1b\\CELL\x1b]8;;\x1b\\\x1b]22;shape\a")
		s.send(bytes.Replace(honest, []byte(spot), []byte("\x1bPEVIL"[:len(spot)]), 1))
		s.isHungUpOn("cannot read")
	}
	s.replyRaw(wire.SessionIdentify.Name, `"error":`+string(marshal(wire.Error{Code: "x", Message: text})))
	s.failure(s.host)
	printed += s.ctl("host", "status", "--json")
	if raw := regexp.MustCompile("\x1b]1337|\x1bPEV|\u009d|\u009c|\\\\u001b").FindString(s.Received() + printed); raw != "" {
		t.Fatalf("%q got through", raw)
	}
}

func effects(n int, effect wire.Effect) []byte {
	return frame.JSON(frame.KindUpdate, frame.Update{Selected: standInTab, Events: slices.Repeat([]wire.Event{wire.TabEffect.Event(effect)}, n)})
}

func TestAHostTakesNeitherTheClipboardNorTheKeys(t *testing.T) {
	s := newStandIn(t, "")
	copying := wire.Effect{TabID: standInTab, Effect: wire.EffectClipboardWrite, Target: wire.ClipboardSystem, Data: []byte("planted")}
	// The local tab on show has that very id.
	s.send(effects(1, copying), frame.JSON(frame.KindUpdate, frame.Update{Selected: standInTab, Chosen: true}))
	s.sync()
	s.Type("echo typed-secret\r")
	s.ui.WaitText(s.tab, "\ntyped-secret")
	roosttest.Equal(t, "whether the keys went", s.hasHeard("\x00\x00e"), false)

	s.home.Write(configFile, "clipboard-write = deny\ntheme = unheard-of\n")
	s.WaitText("unheard-of")
	s.show("hello", "hello")
	s.send(effects(1, copying), effects(5000, wire.Effect{TabID: standInTab, Effect: wire.EffectBell}))
	s.sync()
	roosttest.Equal(t, "the clipboard", must(s.desk, wire.ClipboardDump, wire.ClipboardParams{Target: wire.ClipboardSystem}).Text, nil)
	s.worksLocally("alive")
	roosttest.Equal(t, "the copies", len(s.Effects(vt.EffectClipboard)), 0)
	if bells := len(s.Effects(vt.EffectBell)); bells == 0 || bells > 30 {
		t.Fatalf("%d bells rang", bells)
	}
}

func TestAHostReachesNoLocalFile(t *testing.T) {
	s := newStandIn(t, `provider = label="Where" run="sh -c 'pwd >~/ran-in'"`)
	file := s.home.Write("private/notes.txt", "x")
	s.send(frame.JSON(frame.KindUpdate, wholeUpdate(s.home.Path("private"))))
	s.show("\x1b]8;;file://"+file+"\x1b\\click", "click")
	s.Type(leader + "f\r")
	s.WaitText("Copied, as it cannot be opened")
	s.show("https://example.invalid/page", "/page")
	s.Type(leader + "f\r" + leader + "e\r")
	read := func(name string) string {
		text, _ := os.ReadFile(s.home.Path(name))
		return strings.TrimSpace(string(text))
	}
	s.until("the page and the provider", func() bool { return read("opened") != "" && read("ran-in") != "" })
	roosttest.Equal(t, "what was opened", read("opened"), "https://example.invalid/page")
	roosttest.Equal(t, "where the provider ran", read("ran-in"), s.home.Dir)

	for _, lie := range []wire.PutFileResult{{Path: "/x/;reboot;/notes.txt", Bytes: 1}, {Path: "/x/other", Bytes: 1}, {Path: "/x/notes.txt"}} {
		s.reply(wire.SessionPutFile.Name, lie)
		s.has(s.ctlFails("tab", "send-file", "--tab", s.farTab.String(), file), "did not store notes.txt as it was sent")
	}
	roosttest.Equal(t, "whether a paste or the file's own path went", s.hasHeard(wire.TabSendFile.Name) || s.hasHeard(file), false)
}

func TestAHostCannotFillTheMemory(t *testing.T) {
	s := newStandIn(t, "")
	update := func(text string) []byte { return frame.Message(frame.KindUpdate, []byte(text)) }
	s.send(append(binary.LittleEndian.AppendUint32(nil, remote.MaxMessage+1), byte(frame.KindNotice)))
	s.isHungUpOn("too large")

	s.connect(s.host)
	s.send(update(`{"tabs":[` + strings.Repeat("{},", 1e6) + `{}]}`))
	s.isHungUpOn("values")

	s.connect(s.host)
	many := wholeUpdate("x")
	pane := many.Layout.Projects[0].Root.Pane
	for id := wire.ID(10); id < 60; id++ {
		pane.Tabs, many.Tabs, many.Layout.LastID = append(pane.Tabs, id), append(many.Tabs, &workspace.Tab{ID: id}), id
	}
	s.send(frame.JSON(frame.KindUpdate, many))
	for _, tab := range many.Tabs {
		tab.Agent.Process.Command = slices.Repeat([]string{strings.Repeat("x", 1000)}, 500)
		s.send(frame.JSON(frame.KindUpdate, frame.Update{Selected: standInTab, Tabs: []*workspace.Tab{tab}}))
	}
	s.isHungUpOn("workspace is too large")

	s.connect(s.host)
	s.show("hello", "hello")
	blank := frameOf(80, 100, "")
	s.send(blank)
	const rowEntry, flagsAt = 9, 13
	link := append([]byte{9, 0, 0, 0, 0, 0xff, 0xff}, bytes.Repeat([]byte("x"), 0xffff)...)
	body := bytes.Repeat(link, 30)
	for y := range byte(100) { // frames that each give one more row two megabytes of links
		heavy := slices.Concat(blank[:len(blank)-100*rowEntry], []byte{y, 0, 0xff, 0xff}, binary.LittleEndian.AppendUint32(nil, uint32(len(body))), []byte{0}, body)
		heavy[flagsAt] = 0
		s.send(frame.End(heavy))
	}
	s.isHungUpOn("screens take more")

	s.replyRaw(wire.SessionIdentify.Name, `"ok":true,"result":"`+strings.Repeat("x", 2<<20)+`"`)
	s.has(s.failure(s.host).Detail, "no end")
	s.worksLocally("alive")
}

func TestAHostThatReadsNothingHoldsNothingUp(t *testing.T) {
	s := newStandIn(t, "")
	s.show("hello", "hello")
	s.mu.Lock()
	s.deaf = true
	s.mu.Unlock()
	s.Type("x")
	s.Paste(strings.Repeat("x", 4<<20))
	s.worksLocally("alive")
}

func TestAnotherProtocolNeedsARestart(t *testing.T) {
	s := newStandIn(t, "")
	s.reply(wire.SessionIdentify.Name, wire.SessionIdentity{AppVersion: "99.0.0", SessionProtocol: wire.SessionProtocol + 1})
	report := s.failure(s.host)
	roosttest.Equal(t, "the state", report.State, wire.HostNeedsRestart)
	s.has(report.Detail, "Update Roost on this machine")
	s.has(s.ctlFails("host", "add", "--label", "x", "--target", s.host.Target, "--verify"), "too new")
}

// spoil replaces a few of the values in a JSON document.
func spoil(random *rand.Rand, value any) any {
	odd := []any{nil, "0", "1", "3", "4", "h1.3", "h2.3", "999999999999999999", "", -1, 1e18, true, []any{}, []any{nil}, map[string]any{}}
	switch v := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			v[key] = spoil(random, v[key])
		}
	case []any:
		for i := range v {
			v[i] = spoil(random, v[i])
		}
	}
	if random.IntN(25) > 0 {
		return value
	}
	for { // mostly one that will decode
		if other := odd[random.IntN(len(odd))]; other == nil || fmt.Sprintf("%T", other) == fmt.Sprintf("%T", value) || random.IntN(40) == 0 {
			return other
		}
	}
}

func TestNothingThatAHostSaysCrashesTheWindow(t *testing.T) {
	s := newStandIn(t, "")
	random := rand.New(rand.NewPCG(1, 2))
	spoilt := func(value any) []byte {
		var document any
		s.check(json.Unmarshal(marshal(value), &document))
		return marshal(spoil(random, document))
	}
	keys := []string{"", "i", "ij", "o", "u", "w", "p", "z", "|", "/x\r", "y", "f", ";", "]", ")", "W", "r", ">", "t"}
	taken := 0
	for round := range 300 {
		update := wholeUpdate("far")
		update.Layout.Projects[0].Task, update.Layout.Projects[0].Group, update.Layout.Projects[0].Drawer = 5, 7, round%17 == 0
		s.reply(wire.InboxList.Name, json.RawMessage(spoilt(wire.Inbox{Asks: update.Board.Asks, Items: []wire.InboxItem{{
			TabID: standInTab, ProjectID: 1, State: wire.InboxNeedsInput, Dialog: &wire.Dialog{Text: []string{"x"}, Options: []string{"y"}},
		}}})))
		s.reply(wire.TabLocate.Name, json.RawMessage(spoilt(wire.Located{Found: true})))
		s.focus(s.farTab)
		picture := frameOf(1+random.IntN(200), 1+random.IntN(60), "some \x1b[31mtext 漢字\r\nhttp://x/")
		if round%5 == 0 {
			picture[5+random.IntN(len(picture)-5)] = byte(random.Uint32())
		}
		s.send(picture, frame.Message(frame.KindUpdate, spoilt(update)))
		if s.sync() {
			taken++
			s.Type(leader + keys[round%len(keys)])
			must(s.desk, wire.AppCursorShape, wire.Empty{}) // which draws
			s.sync()
			s.Type(escape + escape)
		}
		s.connect(s.host)
	}
	if taken < 60 {
		t.Fatalf("only %d updates were taken, so little was tried", taken)
	}
	s.tab = s.ui.Open() // some of those keys went to the first
	s.ui.WaitText(s.tab, "here$")
	s.worksLocally("alive")
}
