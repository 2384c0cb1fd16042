// Package window_test drives the real window as a person does, and looks at
// what the host terminal shows.
package window_test

import (
	"cmp"
	"fmt"
	"image"
	"reflect"
	"strings"
	"testing"

	"roost/internal/agent"
	"roost/internal/roosttest"
	"roost/internal/wire"
)

func TestMain(m *testing.M) { roosttest.Main(m) }

const (
	cols, rows = 100, 24
	// A lone tab is beside the sidebar, and between the tab bar and the status bar.
	tabLeft, tabTop  = 28, 1
	tabCols, tabRows = cols - tabLeft, rows - 2

	configFile = ".config/roost/config.conf"

	leader, escape = "\x00", "\x1b[27u"
	up, down       = "\x1b[A", "\x1b[B"

	// quietShell prints one word and echoes nothing, so the rest of a screen is the test's.
	quietShell = `#!/bin/sh
[ "$1" = -c ] && exec /bin/sh "$@"
stty raw -echo; printf ready; exec cat >/dev/null`
)

// desk is a window in a terminal, with a connection to its session.
type desk struct {
	*roosttest.Host
	t       *testing.T
	home    *roosttest.Home
	session *roosttest.Conn
	// tab is the one that the window showed first.
	tab wire.ID
}

// newHome makes a home with the quiet shell and these lines in config.conf.
func newHome(t *testing.T, config ...string) *roosttest.Home {
	t.Parallel()
	h := roosttest.NewHome(t)
	h.Env = append(h.Env, "SHELL="+h.Write("quiet", quietShell))
	h.Write(configFile, strings.Join(config, "\n"))
	return h
}

// bashHome is newHome with a real shell.
func bashHome(t *testing.T, config ...string) *roosttest.Home {
	h := newHome(t, config...)
	h.Env = append(h.Env, "SHELL=/bin/bash")
	return h
}

func newDesk(t *testing.T, config ...string) *desk {
	return openDesk(newHome(t, config...), roosttest.HostOptions{})
}

// openDesk opens a window, and waits until its tab has printed something.
func openDesk(h *roosttest.Home, options roosttest.HostOptions) *desk {
	h.T.Helper()
	options.Cols, options.Rows = cmp.Or(options.Cols, cols), cmp.Or(options.Rows, rows)
	d := &desk{Host: h.Host(options), t: h.T.(*testing.T), home: h}
	d.WaitText(" +")
	d.session = h.Dial()
	d.tab = d.started()
	return d
}

// started waits for the first output of the selected tab.
func (d *desk) started() (tab wire.ID) {
	d.t.Helper()
	d.until("a tab that has started", func() bool {
		tab = d.selected()
		return tab != 0 && strings.TrimSpace(d.session.Screen(tab)) != ""
	})
	return tab
}

func must[P, R any](d *desk, op wire.Op[P, R], params P) R {
	d.t.Helper()
	return roosttest.Must(d.session, op, params)
}

func refused[P, R any](d *desk, code wire.Code, op wire.Op[P, R], params P) {
	d.t.Helper()
	if _, err := op.Call(d.session, params); wire.CodeOf(err) != code {
		d.t.Fatalf("%s %+v: want %s, have %v", op.Name, params, code, err)
	}
}

func (d *desk) until(what string, holds func() bool) {
	d.t.Helper()
	roosttest.Eventually(d.t, func() error {
		if !holds() {
			return fmt.Errorf("want %s on\n%s", what, d.Screen())
		}
		return nil
	})
}

// await waits until have returns want.
func await[T any](d *desk, what string, have func() T, want T) {
	d.t.Helper()
	roosttest.Eventually(d.t, func() error {
		if have := have(); !reflect.DeepEqual(have, want) {
			return fmt.Errorf("%s:\nhave %.500q\nwant %.500q\non\n%s", what, fmt.Sprintf("%+v", have), fmt.Sprintf("%+v", want), d.Screen())
		}
		return nil
	})
}

func (d *desk) waitGone(text string) {
	d.t.Helper()
	d.until("no "+text, func() bool { return !strings.Contains(d.Screen(), text) })
}

func (d *desk) selected() wire.ID { return must(d, wire.AppSelectedTabID, wire.Empty{}).TabID }

func (d *desk) waitSelected(tab wire.ID) {
	d.t.Helper()
	await(d, "the selected tab", d.selected, tab)
}

// opens types keys that open a tab, and returns it.
func (d *desk) opens(keys string) wire.ID {
	d.t.Helper()
	before := d.selected()
	d.Type(keys)
	d.until("a new tab", func() bool { return d.selected() != before })
	return d.started()
}

// addProject creates a project with one tab, and leaves the selection alone.
func (d *desk) addProject(name string) wire.ID {
	project := must(d, wire.ProjectCreate, wire.ProjectCreateParams{Name: name, Cwd: d.home.Dir}).Project
	tab := must(d, wire.TabOpen, wire.TabOpenParams{ProjectID: project.ID, Activate: new(false)}).Tab.ID
	d.session.WaitText(tab, "ready")
	return tab
}

// print clears a tab that is on show, has it print text, and waits to see that.
func (d *desk) print(tab wire.ID, text string) {
	d.t.Helper()
	d.session.Feed(tab, "\x1b[H\x1b[2J"+strings.ReplaceAll(text, "\n", "\r\n"))
	for line := range strings.SplitSeq(d.session.Screen(tab), "\n") {
		d.WaitText(line)
	}
}

func (d *desk) report(tab wire.ID, source string, lifecycle agent.Lifecycle) {
	must(d, wire.TabAgentReport, wire.TabAgentReportParams{
		TabID: tab, Report: agent.Report{Source: source, SessionID: "s", Action: agent.Claim, Lifecycle: lifecycle},
	})
}

func (d *desk) setTitle(tab wire.ID, title string) {
	must(d, wire.TabSetTitle, wire.TabSetTitleParams{TabID: tab, Title: title})
}

// waitSent waits until the tab's program has been sent exactly this since the last call.
func (d *desk) waitSent(tab wire.ID, want string) {
	d.t.Helper()
	var sent string
	await(d, "the program's input", func() string {
		sent += d.session.Sent(tab)
		return sent
	}, want)
}

func (d *desk) size(tab wire.ID) image.Point {
	dump := must(d, wire.TabDump, wire.TabDumpParams{TabID: tab})
	return image.Pt(dump.Cols, dump.Rows)
}

func (d *desk) waitSize(tab wire.ID, cols, rows int) {
	d.t.Helper()
	await(d, "the size of tab "+tab.String(), func() image.Point { return d.size(tab) }, image.Pt(cols, rows))
}

// command runs the best match of the command palette.
func (d *desk) command(query string) { d.Type(leader + "p" + query + "\r") }

func numbered(format string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i+1)
	}
	return text.String()
}
