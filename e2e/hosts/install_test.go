package hosts_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/roosttest/sshd"
	"roost/internal/version"
	"roost/internal/wire"
)

func withoutRoost(_, far *roosttest.Home) {
	far.Env = append(far.Env, "PATH="+far.Path("bin")+":/usr/bin:/bin")
}

func TestInstallAsksFirstAndSurvivesACut(t *testing.T) {
	s := newScene(t, withoutRoost)
	installed := s.far.Path(".local/bin")
	report := s.failure(s.host)
	roosttest.Equal(t, "the reason", report.Reason, "roost-session is not installed there")
	roosttest.Equal(t, "the retry", report.Retry, nil)
	s.WaitText("› Install Roost there")
	roosttest.Equal(t, "the question after a script's connect", must(s.desk, wire.AppNoticeDump, wire.Empty{}).Terminal, nil)

	s.command("Connect to box")
	s.WaitText("Install Roost on box?")
	s.WaitText(installed)
	s.Type("n")
	s.waitGone("Install Roost on box?")
	roosttest.Equal(t, "whether anything was copied", exists(installed), false)

	s.command("Install Roost on box")
	s.WaitText("Install Roost on box?")
	s.sshd.SetLink(sshd.Link{BitsPerSecond: 4e6})
	s.Type("y")
	s.until("a part of the copy", func() bool { return s.sshd.Upstream.Load() > 300_000 })
	s.sshd.SetLink(sshd.Link{Down: true})
	s.WaitText("Roost was not installed on box")
	s.until("nothing left behind", func() bool {
		left, _ := os.ReadDir(installed)
		return len(left) == 0
	})

	s.sshd.SetLink(sshd.Link{})
	s.command("Install Roost on box")
	s.WaitText("Install Roost on box?")
	s.Type("y")
	s.waitConnected(s.host)
	s.Type("\x1b2echo $ROOST_AGENT_HOOK\r")
	s.WaitText(installed + "/roostctl")
}

func TestAnotherPlatformIsOfferedNothing(t *testing.T) {
	s := newScene(t, withoutRoost)
	s.far.Write("bin/uname", "#!/bin/sh\necho Plan9 mips\n")
	s.command("Connect to box")
	s.WaitText("Cannot copy Roost to box: it is plan9/mips")
	roosttest.Equal(t, "the question", must(s.desk, wire.AppNoticeDump, wire.Empty{}).Terminal, nil)
}

func TestAnOlderSessionIsUpgradedWithEveryTab(t *testing.T) {
	s := newScene(t, withoutRoost)
	binary, err := os.ReadFile(roosttest.Bin("roost-session"))
	s.check(err)
	older := "0.0.1" + version.Number[len("0.0.1"):]
	path := s.far.Path("bin/roost-session")
	s.check(os.MkdirAll(filepath.Dir(path), 0o700))
	// A child writes it: a file that this process has open, other tests' children inherit for a moment, and then it cannot be run.
	write := s.far.Command("/bin/sh", "-c", `cat >"$0"; chmod +x "$0"`, path)
	write.Stdin = bytes.NewReader(bytes.ReplaceAll(binary, []byte(version.Number), []byte(older)))
	s.check(write.Run())
	s.far.Run(path, "start")
	there := s.far.Dial()
	tab := there.Active()
	there.Type(tab, "kept=value-$$; echo $kept\r")
	there.WaitText(tab, "\nvalue-")
	roosttest.Equal(t, "the version", roosttest.Must(there, wire.SessionIdentify, wire.Empty{}).AppVersion, older)

	s.command("Connect to box")
	s.WaitText("Update Roost on box?")
	s.Type("y")
	s.WaitText("box has Roost " + version.Number)
	s.waitConnected(s.host)
	roosttest.Equal(t, "the version", roosttest.Must(s.far.Dial(), wire.SessionIdentify, wire.Empty{}).AppVersion, version.Number)
	s.focus(tab.On(s.host.Number))
	s.Type(`[ $kept = value-$$ ] && echo same-$((1+1))` + "\r")
	s.WaitText("same-2")
	s.waitGone("Update Roost")

	s.far.Run("/bin/sh", "-c", `cp "$0" "$0.new" && mv "$0.new" "$0"`, path) // as a package manager there would
	before := s.connect(s.host)
	s.command("Upgrade Roost on box")
	s.WaitText("Upgrade Roost on box?")
	s.Type("y")
	s.waitStatus(s.host, "the next session", func(r wire.HostReport) bool {
		return r.Connect != nil && r.Connect.SessionID != before.Connect.SessionID
	})
	s.Type(`[ $kept = value-$$ ] && echo same-$((1+2))` + "\r")
	s.WaitText("same-3")
}
