package window_test

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/vt"
	"roost/internal/wire"
)

// modes spells out what a shell would inherit from the window.
func modes(t *vt.Terminal) string {
	for _, mode := range []int{1, 7, 25, 1000, 1002, 1003, 1004, 1006, 1049, 2004, 2026, 2031} {
		t.Write(fmt.Appendf(nil, "\x1b[?%d$p", mode))
	}
	t.Write([]byte("\x1b[?u\x1bP$qm\x1b\\\x1bP$qr\x1b\\\x1bP$q q\x1b\\\x1b]12;?\a"))
	replies, _ := t.Drain()
	return string(t.AppendKey(replies, vt.Key{Code: vt.KeyEnter, Mods: vt.Shift}))
}

// pidIn waits for a process to write its id to a file in the home.
func (d *desk) pidIn(name string) (pid int) {
	roosttest.Eventually(d.t, func() (err error) {
		text, _ := os.ReadFile(d.home.Path(name))
		pid, err = strconv.Atoi(strings.TrimSpace(string(text)))
		return err
	})
	return pid
}

func (d *desk) signal(sig syscall.Signal) {
	if err := syscall.Kill(d.pidIn("pid"), sig); err != nil {
		d.t.Fatal(err)
	}
}

// underShell runs the window as a shell would, which goes on after it.
const underShell = `printf '\033]2;mine\007before\n'; sh -c 'echo $$ >pid; exec roost'; echo "status $?"; exec cat`

func TestTheTerminalIsGivenBackHoweverTheWindowEnds(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		end      func(*desk)
		says     string
		tabLives bool
	}{
		"detach":       {func(d *desk) { d.Type(leader + "d") }, "Detached", true},
		"SIGTERM":      {func(d *desk) { d.signal(syscall.SIGTERM) }, "status 0", true},
		"SIGHUP":       {func(d *desk) { d.signal(syscall.SIGHUP) }, "status 0", true},
		"SIGKILL":      {func(d *desk) { d.signal(syscall.SIGKILL) }, "", true},
		"session stop": {func(d *desk) { d.home.Ctl("session", "stop") }, "The session has stopped.", false},
		"last shell":   {func(d *desk) { d.Type("exit\r") }, "status 0", false},
	} {
		t.Run(name, func(t *testing.T) {
			d := openDesk(bashHome(t, "theme = paper"), roosttest.HostOptions{Command: underShell})
			if c.tabLives {
				d.print(d.tab, "\x1b[>31u\x1b[?1003h\x1b[5 q\x1b[?25l\x1b[1;41mgreedy")
			}
			c.end(d)
			await(d, "the host's modes", func() (have string) {
				d.Use(func(t *vt.Terminal) { have = modes(t) })
				return have
			}, modes(vt.New(cols, rows, vt.Options{})))
			d.WaitText("before\n")
			d.WaitText(c.says)
			d.until("a cooked line", func() bool {
				settings := d.Stty()
				return strings.Contains(settings, " icanon") && strings.Contains(settings, " echo ") && !strings.Contains(settings, "-opost")
			})
			titles := d.Effects(vt.EffectTitle)
			roosttest.Equal(t, "the title", titles[len(titles)-1].Text, "mine")
			if c.tabLives {
				openDesk(d.home, roosttest.HostOptions{}).WaitText("greedy")
			}
		})
	}
}

func TestClosingTheTerminalLeavesTheTabsAndNoWindow(t *testing.T) {
	d := openDesk(bashHome(t), roosttest.HostOptions{})
	d.Type("kept=yes; echo set-$kept\r")
	d.WaitText("set-yes")
	d.Close()
	roosttest.Eventually(t, func() error {
		_, err := wire.PaletteShow.Call(d.session, wire.Empty{})
		return roosttest.Contains(fmt.Sprint(err), "no UI attached")
	})
	d = openDesk(d.home, roosttest.HostOptions{})
	d.Type("echo still-$kept\r")
	d.WaitText("still-yes")
}

func TestTheWindowRefusesWhereItCannotWork(t *testing.T) {
	d := openDesk(bashHome(t), roosttest.HostOptions{})
	d.Type("roost\r")
	d.WaitText("this is a Roost tab already")
	out, err := d.home.Command("roost").CombinedOutput()
	if err == nil || !strings.Contains(string(out), "needs a terminal") {
		t.Fatalf("without a terminal: %v, %s", err, out)
	}
}
