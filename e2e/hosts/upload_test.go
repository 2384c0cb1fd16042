package hosts_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/roosttest/sshd"
	"roost/internal/upload"
	"roost/internal/wire"
)

func stored(h *roosttest.Home) []string {
	paths, _ := filepath.Glob(h.Path(".cache/roost-session/files/*/*"))
	return paths
}

func sparseFile(h *roosttest.Home, name string, size int64) string {
	path := h.Write(name, "")
	if err := os.Truncate(path, size); err != nil {
		h.T.Fatal(err)
	}
	return path
}

func TestSendFileUploadsAndPastesTheHostsPaths(t *testing.T) {
	s, tab := connectedScene(t)
	s.worksLocally("elsewhere")
	s.there.Sent(tab.Bare())
	shot, big := s.home.Write("-my $hot é.png", "\x89PNG\x00"), sparseFile(s.home, "big", upload.MaxFile+1)
	var result wire.TabSendFileResult
	out := s.ctl("tab", "send-file", "--json", "--tab", tab.String(), shot, big, s.home.Dir, shot, s.home.Write("empty", ""))
	s.check(json.Unmarshal([]byte(out), &result))
	first := result.Uploads[0]
	roosttest.Equal(t, "the upload", first, wire.Upload{Source: shot, Name: "_my__hot__.png", Path: first.Path, Bytes: 5})
	roosttest.Equal(t, "the skipped", result.Skipped, []wire.SkippedFile{{Path: big, Reason: wire.SkipOverCap}, {Path: s.home.Dir, Reason: wire.SkipDirectory}})
	roosttest.Equal(t, "the paste", result.Pasted, first.Path+" "+result.Uploads[1].Path)
	s.has(s.there.Sent(tab.Bare()), result.Pasted)
	s.has(first.Path, s.far.Path(".cache/roost-session/files/"))
	data, _ := os.ReadFile(first.Path)
	roosttest.Equal(t, "the copy", string(data), "\x89PNG\x00")
	info, err := os.Stat(first.Path)
	s.check(err)
	roosttest.Equal(t, "its mode", info.Mode(), 0o600)

	var many []string
	for i := range upload.MaxDrop/upload.MaxFile + 1 {
		many = append(many, sparseFile(s.home, fmt.Sprint("part", i), upload.MaxFile))
	}
	refused(s.ui, wire.TooLarge, wire.TabSendFile, wire.TabSendFileParams{Tab: tab, Paths: many})
	refused(s.ui, wire.InvalidParam, wire.TabSendFile, wire.TabSendFileParams{Tab: tab, Paths: []string{big}})
	refused(s.ui, wire.NotFound, wire.TabSendFile, wire.TabSendFileParams{Tab: tab + 99, Paths: []string{"relative"}})
	roosttest.Equal(t, "the files there", len(stored(s.far)), 2)
	s.far.Ctl("session", "stop")
	roosttest.Equal(t, "the files after a stop", stored(s.far), nil)
}

func TestPutFileKeepsToItsLimits(t *testing.T) {
	t.Parallel()
	h := roosttest.NewHome(t)
	h.Write(".cache/roost-session/files/old/stale", "x")
	session := h.Start()
	roosttest.Equal(t, "the files after a start", stored(h), nil)
	sparseFile(h, ".cache/roost-session/files/0/full", upload.MaxStore-3)
	for _, name := range []string{"", ".", "..", "-a", "a/b", "../a", "a b", "é", strings.Repeat("a", 129)} {
		refused(session, wire.InvalidParam, wire.SessionPutFile, wire.PutFileParams{Name: name, Data: []byte("x")})
	}
	refused(session, wire.TooLarge, wire.SessionPutFile, wire.PutFileParams{Name: "a", Data: make([]byte, upload.MaxFile+1)})
	roosttest.Must(session, wire.SessionPutFile, wire.PutFileParams{Name: strings.Repeat("a", 128), Data: []byte("xyz")})
	refused(session, wire.StoreFull, wire.SessionPutFile, wire.PutFileParams{Name: "a", Data: []byte("x")})
}

func TestADroppedFileGoesOnlyWithConsent(t *testing.T) {
	s, tab := connectedScene(t)
	path := s.home.Write("a b.txt", "the contents")
	s.Type("cat ")
	s.Paste("'" + path + "' ")
	s.WaitText("Upload 1 file to box?")
	s.Type("\r") // as when a path is pasted to be run
	s.there.WaitText(tab.Bare(), "a b.txt")
	roosttest.Equal(t, "the files there", stored(s.far), nil)

	s.Type("\x15cat ")
	s.Paste(strings.ReplaceAll(path, " ", `\ `))
	s.WaitText("Upload 1 file to box?")
	s.Type("y")
	s.until("the copy's path", func() bool {
		return strings.Contains(strings.ReplaceAll(s.there.Screen(tab.Bare()), "\n", ""), "/a_b.txt")
	})
	s.Type("\r")
	s.WaitText("the contents")
}

func TestTheLinkIsCutInAnUpload(t *testing.T) {
	s, tab := connectedScene(t)
	s.sshd.SetLink(sshd.Link{BitsPerSecond: 2e6})
	files := []string{"tab", "send-file", "--tab", tab.String(), s.home.Write("small", "x"), sparseFile(s.home, "large", upload.MaxFile)}
	var said strings.Builder
	send := s.home.Command("roostctl", files...)
	send.Stdout, send.Stderr = &said, &said
	s.check(send.Start())
	s.WaitText("Uploading large to box (2 of 2)")
	s.until("a part of the file", func() bool { return s.sshd.Upstream.Load() > 200_000 })
	s.Type("echo during-$((1+1))\r")
	s.WaitText("during-2")
	s.there.Sent(tab.Bare())

	s.sshd.SetLink(sshd.Link{Down: true})
	if send.Wait() == nil {
		t.Fatalf("it succeeded: %s", &said)
	}
	s.has(said.String(), "host-unavailable: large did not arrive")
	s.waitFailure(s.host)
	s.has(s.ctlFails(files...), "host-unavailable")
	s.worksLocally("alive")
	s.sshd.SetLink(sshd.Link{})
	s.waitConnected(s.host)
	roosttest.Equal(t, "what was pasted", s.there.Sent(tab.Bare()), "")
	roosttest.Equal(t, "the files there", len(stored(s.far)), 1)

	pasted := strings.Fields(s.ctl(files...))
	info, err := os.Stat(pasted[1])
	s.check(err)
	roosttest.Equal(t, "the size of the second try", info.Size(), upload.MaxFile)
}
