//go:build linux

package survival_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"roost/internal/agent"
	"roost/internal/roosttest"
	"roost/internal/wire"
)

func TestTabsKeepEverything(t *testing.T) {
	eachDisruption(t, func(h *roosttest.Home, disrupt func(rig)) {
		r := startQuiet(h)
		long := r.run("seq -f 'line %g, with enough after it to fill the ring more than once' 9000")
		roosttest.Must(r.Conn, wire.TabResize, wire.TabResizeParams{TabID: long.id, Cols: 50, Rows: 20})
		roosttest.Must(r.Conn, wire.TabSetTitle, wire.TabSetTitleParams{TabID: long.id, Title: "mine"})
		roosttest.Must(r.Conn, wire.TabAgentReport, wire.TabAgentReportParams{TabID: long.id, Report: agent.Report{
			Source: "bot", SessionID: "7", Action: agent.Claim, Lifecycle: agent.Waiting, Metadata: map[string]string{"bot.k": "v"},
			Attention: agent.AttentionSet, Title: "t", Body: "b",
		}})
		full := r.run("")
		r.Feed(full.id, "\x1b[?1049h\x1b[?2004h\x1b[?1002h\x1b[?1h\x1b[>5u\x1b[2;9r\x1b[4;4H\x1b[1;38;2;1;2;3mstyled 界"+
			"\x1b]11;#102030\a\x1b]7501;state=working:app=codex\a")
		look := func() []any {
			r.Feed(full.id, "\x1b[?2004$p\x1b[?1002$p\x1b[?1$p\x1b[?u\x1b[6n\x1b]11;?\a")
			return []any{r.Projects(), r.Lines(long.id), r.Sent(full.id), roosttest.Must(r.Conn, wire.TabDumpResolved, wire.TabParams{TabID: full.id})}
		}
		before, id := look(), r.identity().SessionID
		for range 2 {
			disrupt(r)
			roosttest.Equal(h.T, "what clients see", look(), before)
		}
		if r.identity().SessionID == id {
			h.T.Error("the session's id has not changed")
		}
		long.checkAlive()
		r.Feed(full.id, "\x1b[?1049l")
		r.WaitText(full.id, "pid ")
	})
}

func TestASequenceCutInTwoIsWholeAfterwards(t *testing.T) {
	eachDisruption(t, func(h *roosttest.Home, disrupt func(rig)) {
		r := startQuiet(h)
		tab := r.Active()
		r.Feed(tab, "\x1b]2;first half, \xe7")
		disrupt(r)
		r.Feed(tab, "\x95\x8c second half\a")
		roosttest.Equal(h.T, "the title", r.Tab(tab).Title, "first half, 界 second half")
	})
}

func TestReplayRepeatsNoReplyNotificationOrClipboardWrite(t *testing.T) {
	eachDisruption(t, func(h *roosttest.Home, disrupt func(rig)) {
		r := startQuiet(h)
		p := r.run(`printf '\033[c\033]9;news\007\033]52;c;aGk=\007\007'`)
		r.until("the reply", func() bool { return r.Sent(p.id) != "" })
		roosttest.Equal(h.T, "cleared", roosttest.Must(r.Conn, wire.TabClearNotification, wire.TabClearNotificationParams{TabID: p.id}).Cleared, true)
		disrupt(r)
		roosttest.Equal(h.T, "replies", r.Sent(p.id), "")
		roosttest.Equal(h.T, "commits", roosttest.Must(r.Conn, wire.TabList, wire.Empty{}).Revision, 0)
		roosttest.Equal(h.T, "the notification", r.Tab(p.id).HasNotification, false)
	})
}

func TestWhatHappensInTheGapIsHandledOnce(t *testing.T) {
	h := newHome(t)
	r := startQuiet(h)
	roosttest.Equal(t, "making a pipe", unix.Mkfifo(h.Path("go"), 0o600), nil)
	talker := r.Open("sh", "-c", `stty -echo; echo before; read x <~/go; printf 'meanwhile\n\033[6n\033]9;news\007'; echo >~/done; exec sleep 600`)
	r.WaitText(talker, "before")
	leaver := r.run("")
	var replies *json.Decoder
	r.inGap(func(roosttest.Process) {
		h.Write("go", "\n")
		r.until("the output", func() bool { return read(h.Path("done")) != "" })
		r.end(unix.SIGKILL, leaver.pid)
		conn, _ := h.Dial().Hijack()
		fmt.Fprintln(conn, `{"id":"1","op":"project.create","params":{"name":"from the gap"}}`)
		replies = json.NewDecoder(conn)
	})
	var reply wire.Response
	roosttest.Equal(t, "the reply to the client that dialled", []any{replies.Decode(&reply), reply.OK}, []any{nil, true})
	r.WaitTab(talker, "a notification", func(tab *wire.Tab) bool { return tab.HasNotification })
	var sent string
	r.until("the query's reply", func() bool { sent = r.Sent(talker); return sent != "" })
	roosttest.Equal(t, "the query's reply", sent, "\x1b[3;1R")
	r.until("the dead program's tab to close", func() bool { return r.Tab(leaver.id) == nil })
	r.killSession()
	roosttest.Equal(t, "lines", r.Lines(talker), []string{"before", "meanwhile"})
	roosttest.Equal(t, "projects", len(r.Projects()), 2)
}

func TestANewKeeperStillSeesProgramsEndAndEndsThem(t *testing.T) {
	r := startQuiet(newHome(t))
	exits, stubborn := r.run(""), r.run("trap '' HUP; trap 'exec sleep 600' EXIT")
	id := r.identity().SessionID
	r.killKeeper()
	roosttest.Equal(t, "the session", r.identity().SessionID, id)
	r.Type(exits.id, "\x04")
	r.until("the tab to close", func() bool { return r.Tab(exits.id) == nil })
	r.freeze(stubborn.pid)
	r.stop()
	r.waitGone(stubborn.pid)
}

func TestTheRunningVersionComesBackWhateverIsOnDisk(t *testing.T) {
	h := newHome(t)
	r := startQuiet(h)
	p := r.run("")
	for _, change := range []func(){
		func() { install(h, binaryFile, h.Write("broken", "#!/bin/sh\nexit 1\n")) },
		func() { roosttest.Equal(t, "removing the binary", os.Remove(h.Path(binaryFile)), nil) },
	} {
		change()
		r.killSession()
		r.killKeeper()
		r.killSession()
		p.checkAlive()
	}
}

// journalOf opens a tab's shared memory, through a process that holds it.
func (r rig) journalOf(holder roosttest.Process, name string) *os.File {
	r.T.Helper()
	for path, target := range descriptors(holder) {
		if strings.HasPrefix(target, "/memfd:roost-"+name+" ") {
			file, err := os.OpenFile(path, os.O_RDWR, 0)
			roosttest.Equal(r.T, "opening the journal", err, nil)
			r.T.Cleanup(func() { file.Close() })
			return file
		}
	}
	r.T.Fatalf("process %d has no journal %s", holder, name)
	return nil
}

// Places in a journal.
const (
	replayingAt = 24
	arenaAt     = 272 << 10
)

const resetNotice = "has reset it"

func scribble(from, to int64) func(*os.File) error {
	return func(file *os.File) error {
		info, err := file.Stat()
		if err == nil {
			_, err = file.WriteAt([]byte(strings.Repeat("\xa5", int(min(to, info.Size())-from))), from)
		}
		return err
	}
}

func TestADamagedJournalCostsOnlyItsScreen(t *testing.T) {
	for name, damage := range map[string]func(*os.File) error{
		"version":   scribble(0, 8),
		"offsets":   scribble(8, 24),
		"header":    scribble(8, 4096),
		"records":   scribble(arenaAt, 1<<30),
		"truncated": func(file *os.File) error { return file.Truncate(100) },
	} {
		t.Run(name, func(t *testing.T) {
			r := startQuiet(newHome(t))
			victim, bystander := r.run("seq 100"), r.run("seq 100")
			roosttest.Must(r.Conn, wire.TabSetTitle, wire.TabSetTitleParams{TabID: victim.id, Title: "victim"})
			r.waitSaved("state.json", "victim")
			lines := r.Lines(bystander.id)
			r.inGap(func(keeper roosttest.Process) {
				roosttest.Equal(t, "damaging the journal", damage(r.journalOf(keeper, "tab-"+victim.id.String())), nil)
			})
			r.WaitText(victim.id, resetNotice)
			roosttest.Equal(t, "the title", r.Tab(victim.id).Title, "victim")
			roosttest.Equal(t, "the other tab", r.Lines(bystander.id), lines)
			victim.checkAlive()
			lines = r.Lines(victim.id)
			r.killSession()
			roosttest.Equal(t, "the tab after another kill", r.Lines(victim.id), lines)
		})
	}
}

func TestADamagedLayoutFallsBackToTheSavedOne(t *testing.T) {
	r := startQuiet(newHome(t))
	p := r.run("")
	r.waitSaved("state.json", fmt.Sprintf(`"active":"%s"`, p.id))
	r.inGap(func(keeper roosttest.Process) {
		roosttest.Equal(t, "damaging the journal", r.journalOf(keeper, "layout").Truncate(0), nil)
	})
	p.checkAlive()
}

func TestAPanicInTheEmulatorResetsOneTab(t *testing.T) {
	r := startQuiet(newHome(t))
	victim, bystander := r.run("seq -f 'line %g of a scrollback that is long enough to be sealed' 9000"), r.run("seq 100")
	lines, id := r.Lines(bystander.id), r.identity().SessionID
	session, _ := r.Daemons()
	roosttest.Equal(t, "taking the scrollback away", r.journalOf(session, "tab-"+victim.id.String()).Truncate(arenaAt), nil)
	r.Lines(victim.id)
	r.WaitText(victim.id, resetNotice)
	victim.checkAlive()
	roosttest.Equal(t, "the other tab", r.Lines(bystander.id), lines)
	roosttest.Equal(t, "the session", r.identity().SessionID, id)
}

func TestATabThatWasBeingReplayedAsTheSessionCrashedIsReset(t *testing.T) {
	r := startQuiet(newHome(t))
	victim, bystander := r.run(""), r.run("")
	for _, signal := range []unix.Signal{unix.SIGKILL, unix.SIGABRT} {
		session, _ := r.Daemons()
		_, err := r.journalOf(session, "tab-"+victim.id.String()).WriteAt([]byte{1}, replayingAt)
		roosttest.Equal(t, "marking the journal", err, nil)
		r.end(signal, session)
		// A kill says nothing against the tab; a crash does.
		roosttest.Equal(t, "reset after "+signal.String(), strings.Contains(r.Screen(victim.id), resetNotice), signal == unix.SIGABRT)
	}
	victim.checkAlive()
	roosttest.Equal(t, "lines of the other tab", r.Lines(bystander.id), []string{fmt.Sprintf("pid %d.", bystander.pid)})
}
