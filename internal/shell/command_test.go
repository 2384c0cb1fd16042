package shell

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func write(t *testing.T, path, content string, mode os.FileMode) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), mode); err != nil {
		t.Fatal(err)
	}
}

func TestProgramsAreFoundAsTheTabWouldFindThem(t *testing.T) {
	dir := t.TempDir()
	write(t, dir+"/first/tool", "", 0o600)
	write(t, dir+"/first/notes", "", 0o600)
	write(t, dir+"/second/tool", "", 0o700)
	write(t, dir+"/hook/roostctl", "", 0o700)
	l := Launcher{Environ: []string{"PATH=" + dir + "/first:second"}, AgentHook: dir + "/hook/roostctl"}

	for program, want := range map[string]string{
		"tool":        dir + "/second/tool",
		"second/tool": dir + "/second/tool",
		"roostctl":    l.AgentHook,
	} {
		argv := []string{program, "two words"}
		if cmd, err := l.Command("1", argv, dir); err != nil || cmd.Path != want || !slices.Equal(cmd.Args, argv) {
			t.Errorf("%s: have %q %q, %v; want %s", program, cmd.Path, cmd.Args, err, want)
		}
	}
	for program, want := range map[string]string{
		"tool --flag": "not found on PATH",
		"":            "not found on PATH",
		"notes":       "permission denied",
		"./first":     "is a directory",
		"./absent":    "no such file",
	} {
		_, err := l.Command("1", []string{program}, dir)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), program) {
			t.Errorf("%q: have %v, want an error that names it and says %q", program, err, want)
		}
	}
	if _, err := l.Command("1", nil, dir+"/absent"); err == nil || !strings.Contains(err.Error(), "/absent") {
		t.Errorf("have %v, want an error that names the directory", err)
	}
}

func TestAnUnusableShellFallsBackToSh(t *testing.T) {
	for _, environ := range [][]string{nil, {"SHELL="}, {"SHELL=/no/such/shell"}, {"SHELL=/"}} {
		l := Launcher{Environ: environ}
		if cmd, err := l.Command("1", nil, "/"); err != nil || cmd.Path != "/bin/sh" {
			t.Errorf("%q: have %q, %v", environ, cmd.Path, err)
		}
	}
}

func TestImposedValuesGoOnlyWithTheirAgent(t *testing.T) {
	for _, c := range []struct {
		environ []string
		want    string
	}{
		{[]string{"PAGER=cat"}, "cat"},
		{[]string{"PAGER=cat", "CODEX_CI=1"}, ""},
		{[]string{"PAGER=most", "CODEX_CI=1"}, "most"},
	} {
		l := Launcher{Environ: c.environ}
		if have := l.tabEnvironment("1")["PAGER"]; have != c.want {
			t.Errorf("%q: PAGER is %q, want %q", c.environ, have, c.want)
		}
	}
}

func TestInstallRewritesOnlyWhatDiffers(t *testing.T) {
	data := t.TempDir()
	install := func() (bash, zsh os.FileInfo) {
		resources, err := Install(data)
		if err == nil {
			bash, err = os.Stat(resources + "/shell-integration/roost.bash")
		}
		if err == nil {
			zsh, err = os.Stat(resources + "/shell-integration/roost.zsh")
		}
		if err != nil {
			t.Fatal(err)
		}
		return bash, zsh
	}
	bash, zsh := install()
	write(t, data+"/resources/shell-integration/roost.zsh", "torn", 0o600)
	bashAfter, zshAfter := install()
	if !os.SameFile(bash, bashAfter) {
		t.Error("a script that was up to date was replaced")
	}
	if zshAfter.Size() != zsh.Size() {
		t.Error("a damaged script was not restored")
	}
}
