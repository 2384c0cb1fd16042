package shell

import (
	"bufio"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"roost/internal/roosttest"
)

var mark = regexp.MustCompile(`\x1b]133;([AC]|D;\d+)`)

// converse types each line at a prompt of a new shell, and returns all that
// the shell printed up to the prompt after the last.
func converse(t *testing.T, name string, login bool, files map[string]string, lines ...string) string {
	t.Helper()
	home := t.TempDir()
	for file, content := range files {
		write(t, home+"/"+file, content, 0o600)
	}
	resources, err := Install(home + `/it's a \ $dir`)
	if err != nil {
		t.Fatal(err)
	}
	l := Launcher{Resources: resources, Environ: []string{"HOME=" + home, "SHELL=" + roosttest.Need(t, name), "LANG=C.UTF-8"}}
	c, err := l.command("1", nil, home, login)
	if err != nil {
		t.Fatal(err)
	}
	cmd := &exec.Cmd{Path: c.Path, Args: c.Args, Env: c.Env, Dir: c.Dir}
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 200, Rows: 24})
	if err != nil {
		t.Fatal(err)
	}
	giveUp := time.AfterFunc(roosttest.Patience, func() { _ = cmd.Process.Kill() })
	defer func() {
		giveUp.Stop()
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		terminal.Close()
	}()

	var output strings.Builder
	for reader, typed := bufio.NewReader(terminal), 0; ; {
		next, err := reader.ReadByte()
		if err != nil {
			t.Fatalf("no prompt: %v\n%q", err, &output)
		}
		output.WriteByte(next)
		var input string
		switch {
		case strings.HasSuffix(output.String(), "\x1b[0c"): // fish 4 waits for the answer
			input = "\x1b[?62c"
		case !strings.HasSuffix(output.String(), "]133;A"):
			continue
		case strings.Count(output.String(), "]133;D") < typed:
			continue // the same prompt, drawn again
		case typed == len(lines):
			return output.String()
		default:
			input = lines[typed] + "\n"
			typed++
		}
		if _, err := terminal.WriteString(input); err != nil {
			t.Fatal(err)
		}
	}
}

func TestMarksCarryTheStatusOfEachCommand(t *testing.T) {
	files := map[string]string{".local/share/fish/generated_completions/none": ""}
	for _, name := range []string{"bash", "zsh", "fish"} {
		t.Run(name, func(t *testing.T) {
			output := converse(t, name, false, files, "sh -c 'exit 7'", "\ntrue") // an empty line is no command
			var marks []string
			for _, match := range mark.FindAllStringSubmatch(output, -1) {
				marks = append(marks, match[1])
			}
			if want := []string{"A", "C", "D;7", "A", "C", "D;0", "A"}; !slices.Equal(slices.Compact(slices.Clone(marks)), want) {
				t.Errorf("have the marks %q, want %q, in\n%q", marks, want, output)
			}
		})
	}
}

func TestLoginShellsReadTheProfile(t *testing.T) {
	files := map[string]string{
		".bash_profile": "seen+=profile.", ".profile": "seen+=wrong.", ".bashrc": "seen+=wrong.",
		".zprofile":                "seen+=profile.",
		".config/fish/config.fish": "status is-login; and set -g seen profile.",
		".local/share/fish/generated_completions/none": "",
	}
	for _, name := range []string{"bash", "zsh", "fish"} {
		t.Run(name, func(t *testing.T) {
			if output := converse(t, name, true, files, `echo "<$seen>"`); !strings.Contains(output, "<profile.>") {
				t.Errorf("want the profile read once and nothing else, have\n%q", output)
			}
		})
	}
}
