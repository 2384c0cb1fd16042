//go:build linux

package survival_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"roost/internal/agent"
	"roost/internal/roosttest"
	"roost/internal/store"
	"roost/internal/wire"
	"roost/internal/workspace"
)

// waitSaved waits until a file in the state directory has the text.
func (r rig) waitSaved(name, text string) {
	r.T.Helper()
	r.until(text+" in "+name, func() bool { return strings.Contains(read(r.home.Path(stateDir+"/"+name)), text) })
}

func screenFile(tab wire.ID) string { return fmt.Sprintf("screens/%s.screen", tab) }

// outline is what a restore brings back, apart from screens.
func (r rig) outline() (lines []string) {
	for _, p := range r.Projects() {
		lines = append(lines, fmt.Sprintln(p.ID, p.Name, p.Cwd, p.SelectedTabID))
		for _, tab := range p.Tabs {
			lines = append(lines, fmt.Sprintln(tab.ID, tab.Title, tab.UserTitled, tab.Cwd, tab.IsActive))
		}
	}
	return lines
}

func TestTheNextStartRestoresLayoutAndScrollback(t *testing.T) {
	for name, end := range map[string]func(rig){
		"stop": rig.stop, "SIGTERM": rig.terminate, "SIGTERM to the keeper": rig.terminateKeeper, "both lost": rig.loseBoth,
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			h.Env = append(h.Env, "SHELL=/bin/sh")
			r, dir := start(h), filepath.Dir(h.Write("work/file", ""))
			roosttest.Must(r.Conn, wire.ProjectCreate, wire.ProjectCreateParams{Name: "empty"})
			project := roosttest.Must(r.Conn, wire.ProjectCreate, wire.ProjectCreateParams{Name: "work", Cwd: dir}).Project.ID
			roosttest.Must(r.Conn, wire.TabOpen, wire.TabOpenParams{ProjectID: project})
			p := r.run("echo ran >>~/runs; seq 3000; echo the-end")
			last := r.Open()
			roosttest.Must(r.Conn, wire.TabSetState, wire.TabSetStateParams{TabID: p.id, State: agent.StateRunning})
			roosttest.Must(r.Conn, wire.TabFocus, wire.TabParams{TabID: p.id})
			roosttest.Must(r.Conn, wire.TabSetTitle, wire.TabSetTitleParams{TabID: p.id, Title: "titled"})
			outline, lines := r.outline(), r.Lines(p.id)
			if name == "both lost" {
				r.waitSaved("state.json", "titled")
				r.waitSaved(screenFile(p.id), "pid ")
			}
			end(r)
			r.waitGone(p.pid)

			r = start(h)
			roosttest.Equal(t, "the layout", r.outline(), outline)
			roosttest.Equal(t, "the state", r.Tab(p.id).State, agent.StateNone)
			r.Type(p.id, "echo \"[$PWD]\"\r")
			r.WaitText(p.id, "["+dir+"]")
			roosttest.Equal(t, "the old lines", r.Lines(p.id)[:len(lines)], lines)
			roosttest.Equal(t, "runs of the command", read(h.Path("runs")), "ran\n")
			roosttest.Equal(t, "a new id is unused", r.Open() > last, true)
		})
	}
}

func TestASplitTreeIsRestoredAndSurvivesAKill(t *testing.T) {
	h := newHome(t)
	startQuiet(h).stop()
	saved := store.Store{Dir: h.Path(stateDir)}
	ws, _, err := saved.LoadLayout()
	roosttest.Equal(t, "loading", err, nil)
	project := ws.Projects[0]
	for _, direction := range []workspace.Direction{workspace.Horizontal, workspace.Vertical} {
		pane, tab := ws.Split(project, project.ActivePane(), direction, true), &workspace.Tab{ID: ws.NewID(), Title: "in a split", Cwd: "/gone"}
		ws.AddTab(project, pane, tab)
		ws.Select(tab.ID)
	}
	project.Root.Ratio = 0.3
	roosttest.Equal(t, "saving", saved.SaveLayout(store.Encode(ws)), nil)

	r := start(h)
	r.killSession()
	for _, id := range project.TabIDs() {
		roosttest.Equal(t, "the directory", r.Tab(id).Cwd, h.Dir)
		r.Type(id, "alive\r")
		r.WaitText(id, "alive\nalive")
	}
	r.stop()
	again, _, err := saved.LoadLayout()
	roosttest.Equal(t, "loading again", err, nil)
	roosttest.Equal(t, "the layout", again.Layout, ws.Layout)
}

func TestAShutdownThatHangsUpEveryShellFirstLosesNoTab(t *testing.T) {
	t.Parallel()
	const obliging = "one that exits with 0"
	for _, shell := range []string{"bash", "zsh", "fish", obliging} {
		for name, end := range map[string]func(rig){"then SIGTERM": rig.terminate, "then SIGKILL": rig.loseBoth} {
			t.Run(shell+" "+name, func(t *testing.T) {
				h := newHome(t)
				path := h.Write("shell", "#!/bin/sh\ntrap 'exit 0' HUP\nwhile read -r line; do eval \"$line\"; done\nexit 0\n")
				if shell != obliging {
					path = roosttest.Need(t, shell)
				}
				h.Env = append(h.Env, "SHELL="+path)
				h.Write(".zshrc", "")
				h.Write(".local/share/fish/generated_completions/none", "")
				r := start(h)
				project := roosttest.Must(r.Conn, wire.ProjectCreate, wire.ProjectCreateParams{Name: "second"}).Project.ID
				tabs := []wire.ID{r.Active(), r.Open(), roosttest.Must(r.Conn, wire.TabOpen, wire.TabOpenParams{ProjectID: project}).Tab.ID}
				for _, tab := range tabs {
					roosttest.Must(r.Conn, wire.TabSetTitle, wire.TabSetTitleParams{TabID: tab, Title: "tab " + tab.String()})
					r.Type(tab, "printf 'was-%s\\n' here\r") // as "reboot" is typed, a moment before
					r.WaitText(tab, "was-here")
				}
				outline := r.outline()
				r.waitSaved("state.json", "tab "+tabs[2].String())
				_, keeper := r.Daemons()
				r.signal(unix.SIGHUP, slices.DeleteFunc(roosttest.Processes(), func(p roosttest.Process) bool { return p.Number("PPid") != int(keeper) })...)
				hungUp := time.Now()
				r.until("every tab to close", func() bool { return len(r.Projects()) == 0 })
				if shell == "bash" {
					time.Sleep(time.Until(hungUp.Add(2 * time.Second))) // the system's delay, not a wait for Roost
				}
				end(r)

				r = start(h)
				roosttest.Equal(t, "the layout", r.outline(), outline)
				for _, tab := range tabs {
					roosttest.Equal(t, "the old screen", roosttest.Contains(strings.Join(r.Lines(tab), "\n"), "was-here"), nil)
				}
			})
		}
	}
}

func TestATabThatEndedLongBeforeAShutdownStaysClosed(t *testing.T) {
	h := newHome(t)
	r := startQuiet(h)
	p := r.run("")
	r.waitSaved(screenFile(p.id), "pid ")
	r.end(unix.SIGHUP, p.pid)
	r.until("its screen to be removed", func() bool { return read(h.Path(stateDir+"/"+screenFile(p.id))) == "" })
	r.terminate()
	roosttest.Equal(t, "the tab", start(h).Tab(p.id), nil)
}

func TestAKillInTheMiddleOfARestoreLosesNoTab(t *testing.T) {
	h := newHome(t)
	r := startQuiet(h)
	screen := h.Path(stateDir + "/" + screenFile(r.run("").id))
	outline := r.outline()
	r.stop()
	// A pipe in place of the second screen holds the restore up.
	roosttest.Equal(t, "making the pipe", []error{os.Remove(screen), unix.Mkfifo(screen, 0o600)}, []error{nil, nil})
	cmd := h.Command(h.Path(binaryFile), "serve")
	roosttest.Equal(t, "starting", cmd.Start(), nil)
	pipe, err := os.OpenFile(screen, os.O_WRONLY, 0)
	roosttest.Equal(t, "killing", []error{err, os.Remove(screen), cmd.Process.Kill()}, []error{nil, nil, nil})
	_ = cmd.Wait()
	pipe.Close()
	roosttest.Equal(t, "the layout", start(h).outline(), outline)
}

func TestSavedFilesArePrivateAndScreensCanBeKeptOffTheDisk(t *testing.T) {
	h := newHome(t)
	r := startQuiet(h)
	p := r.run("echo a-secret")
	r.stop()
	holders := func() (paths []string) {
		err := filepath.WalkDir(h.Path(".local"), func(path string, entry fs.DirEntry, err error) error {
			if info, _ := os.Stat(path); err == nil && info.Mode().Perm()&0o077 != 0 {
				t.Errorf("%s has mode %s", path, info.Mode())
			}
			if strings.Contains(read(path), "a-secret") {
				paths = append(paths, entry.Name())
			}
			return err
		})
		roosttest.Equal(t, "walking", err, nil)
		return paths
	}
	roosttest.Equal(t, "files with the screen", holders(), []string{filepath.Base(screenFile(p.id))})

	h.Write(configFile, "restore-scrollback = false\n")
	r = start(h)
	roosttest.Equal(t, "restored lines", len(r.Lines(p.id)), 0)
	r.Feed(p.id, "a-secret")
	r.killSession()
	r.WaitText(p.id, "a-secret")
	r.stop()
	roosttest.Equal(t, "files with the screen", holders(), nil)
}
