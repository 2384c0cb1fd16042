//go:build linux

package survival_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

func TestDamagedFilesAreSetAsideAndTheLastGoodLayoutIsUsed(t *testing.T) {
	h := newHome(t)
	r := startQuiet(h)
	damaged, sound := r.run("echo first"), r.run("echo second")
	outline := r.outline()
	r.stop()
	names := []string{"state.json", screenFile(damaged.id)}
	for _, name := range names {
		h.Write(stateDir+"/"+name, `{"version":1,"proj`)
	}
	r = start(h)
	roosttest.Equal(t, "the layout", r.outline(), outline)
	roosttest.Equal(t, "lines of the damaged screen", len(r.Lines(damaged.id)), 0)
	r.WaitText(sound.id, "second")
	notice := roosttest.Must(h.Dial(), wire.WindowAttach, wire.AttachParams{Capabilities: r.identity().PayloadKinds}).Notice
	r.stop()
	for _, name := range names {
		aside, _ := filepath.Glob(h.Path(stateDir + "/" + name + ".damaged-*"))
		roosttest.Equal(t, "copies of "+name, len(aside), 1)
		roosttest.Equal(t, "what was set aside", read(aside[0]), `{"version":1,"proj`)
	}
	roosttest.Equal(t, "what a window is told", roosttest.Contains(notice, "state.json.damaged-"), nil)
}

func TestStateFromANewerVersionIsRefusedByName(t *testing.T) {
	h := newHome(t)
	const newer = `{"last_id":"of another kind","version":99}`
	path := h.Write(stateDir+"/state.json", newer)
	fails(h, "start", path+" has format 99")
	roosttest.Equal(t, "the file", read(path), newer)
}

// obstruct makes saving one file fail until it is undone.
func obstruct(h *roosttest.Home, name string) (undo func() error) {
	h.Write(stateDir+"/"+name+".new/in the way", "")
	return func() error { return os.RemoveAll(h.Path(stateDir + "/" + name + ".new")) }
}

// smallDisk gives the home a state directory that fill makes unwritable: a
// small file system if the test may mount one, else an obstacle.
func smallDisk(h *roosttest.Home) (fill func() (undo func() error), complaint string) {
	dir := filepath.Dir(h.Write(stateDir+"/.keep", ""))
	if unix.Mount("tmpfs", dir, "tmpfs", 0, "size=256k,mode=700") != nil {
		return func() func() error { return obstruct(h, "state.json") }, "is a directory"
	}
	h.T.Cleanup(func() { _ = unix.Unmount(dir, unix.MNT_DETACH) })
	return func() func() error {
		_ = os.WriteFile(dir+"/filler", make([]byte, 1<<20), 0o600) // it fills what it can
		return func() error { return os.Remove(dir + "/filler") }
	}, "no space left on device"
}

func TestOnAFullDiskTabsKeepRunningAndPersistErrorSaysWhy(t *testing.T) {
	h := newHome(t)
	fill, complaint := smallDisk(h)
	r := startQuiet(h)
	r.waitSaved("state.backup.json", "projects")
	events, undo := h.Subscribe(), fill()
	p := r.run("")
	roosttest.Must(r.Conn, wire.TabSetTitle, wire.TabSetTitleParams{TabID: p.id, Title: "not yet saved"})
	r.until("persist_error", func() bool { return strings.Contains(r.identity().PersistError, complaint) })
	roosttest.Equal(t, "session status", roosttest.Contains(h.Ctl("session", "status"), "persist_error=cannot save"), nil)
	roosttest.Equal(t, "the last good file", strings.HasSuffix(read(h.Path(stateDir+"/state.json")), "}\n"), true)
	changes := roosttest.Matching(wire.DurabilityChanged, events.Since(r.Conn))
	roosttest.Equal(t, "the event", len(changes) == 1 && changes[0].Error != nil, true)

	r.killSession()
	p.checkAlive()
	r.until("persist_error", func() bool { return roosttest.Must(r.Conn, wire.Identify, wire.IdentifyParams{}).PersistError != "" })
	events = h.Subscribe()
	roosttest.Equal(t, "making room", undo(), nil)
	r.until("saving to work", func() bool { return r.identity().PersistError == "" })
	r.waitSaved("state.json", "not yet saved")
	roosttest.Equal(t, "the event", roosttest.Matching(wire.DurabilityChanged, events.Since(r.Conn)), []wire.Durability{{}})
}

func TestOneScreensFailureStandsUntilItsTabIsSavedOrClosed(t *testing.T) {
	h := newHome(t)
	r := startQuiet(h)
	failing := r.Active()
	obstruct(h, screenFile(failing))
	r.Feed(failing, "never saved")
	r.until("persist_error", func() bool { return r.identity().PersistError != "" })
	events := h.Subscribe()
	r.waitSaved(screenFile(r.run("").id), "pid ")
	roosttest.Equal(t, "changes", roosttest.Matching(wire.DurabilityChanged, events.Since(r.Conn)), nil)
	roosttest.Must(r.Conn, wire.TabClose, wire.TabParams{TabID: failing})
	r.until("persist_error to go", func() bool { return r.identity().PersistError == "" })
}

func TestOldTabsUseTheNewestLoginsSSHAgent(t *testing.T) {
	h := newHome(t)
	login := func(name string) { h.Env = append(h.Env, "SSH_AUTH_SOCK="+h.Write(name, "the agent of "+name)) }
	login("monday")
	r := start(h)
	tab := r.Active()
	ask := func(want string) {
		r.Type(tab, "cat $SSH_AUTH_SOCK\r")
		r.WaitText(tab, "the agent of "+want)
	}
	ask("monday")
	login("tuesday")
	h.Run("roostctl", "session", "start")
	r.upgrade()
	ask("tuesday")
	login("wednesday")
	h.Window(100, 30)
	ask("wednesday")
}

func TestDirectoriesTooLongForASocketAddressWork(t *testing.T) {
	h := newHome(t)
	long := filepath.Dir(h.Write(strings.Repeat("long-", 30)+"/.bashrc", "PS1='$ '\n"))
	h.Env = append(h.Env, "HOME="+long, "XDG_RUNTIME_DIR="+long)
	window := h.Window(100, 30)
	for _, target := range []string{"session", "linux"} {
		var identity wire.Identity
		roosttest.Equal(t, "identify", json.Unmarshal([]byte(h.Run("roostctl", "--target", target, "identify", "--json")), &identity), nil)
		t.Cleanup(func() {
			h.Ctl("session", "stop")
			_ = os.RemoveAll(filepath.Dir(identity.SocketPath)) // a stand-in under /tmp
		})
	}
	h.Ctl("session", "upgrade")
	window.Type("roostctl set-title --title $((6*7))nd\r")
	window.WaitText("42nd")
}
