// Package cli tests roostctl through the real binaries. Each file in testdata
// is a testscript transcript that runs in a home of its own.
package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"roost/internal/roosttest"
)

func TestMain(m *testing.M) { roosttest.Main(m) }

func TestScripts(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(files) == 0 {
		t.Fatalf("no scripts: %v", err)
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
			t.Parallel()
			s := &script{t: t, home: roosttest.NewHome(t)}
			testscript.RunT(inline{t}, testscript.Params{
				Files: []string{file}, Setup: s.setup, Cmds: s.commands(),
				Condition: func(name string) (bool, error) {
					if name != "root" {
						return false, fmt.Errorf("unknown condition %q", name)
					}
					return os.Getuid() == 0, nil
				},
			})
		})
	}
}

// inline runs a script in the test that owns its home, so that either can fail it.
type inline struct{ *testing.T }

func (t inline) Run(_ string, run func(testscript.T)) { run(t) }
func (inline) Parallel()                              {}
func (inline) Verbose() bool                          { return testing.Verbose() }

type script struct {
	t       *testing.T
	home    *roosttest.Home
	windows []*roosttest.Terminal
	relay   *relay
}

func (s *script) setup(env *testscript.Env) error {
	window, iced := s.home.Path("run/roost/roost.sock"), s.home.Path("run/roost-iced/roost.sock")
	if runtime.GOOS == "darwin" {
		window, iced = s.home.Path("Library/Caches/Roost/roost.sock"), s.home.Path("Library/Caches/Roost-iced/roost.sock")
	}
	env.Vars = append(env.Vars, s.home.Env...)
	env.Vars = append(env.Vars, "SESSION="+s.home.Socket(), "WINDOW="+window, "ICED="+iced, "RELAY="+s.home.Path("relay.sock"))
	return nil
}

func (s *script) commands() map[string]func(*testscript.TestScript, bool, []string) {
	commands := map[string]func(*testscript.TestScript, bool, []string){}
	for name, run := range map[string]func(*testscript.TestScript, []string){
		"exits": exits, "json": checkJSON, "keep": keep,
		"eventually": s.eventually, "session": s.session, "window": s.window, "relay": s.driveRelay,
	} {
		commands[name] = func(ts *testscript.TestScript, negated bool, args []string) {
			if negated {
				ts.Fatalf("%s cannot be negated", name)
			}
			run(ts, args)
		}
	}
	commands["roostctl"] = func(ts *testscript.TestScript, negated bool, args []string) {
		if negated {
			ts.Fatalf("use exits, which checks the code")
		}
		ts.Check(ts.Exec("roostctl", args...))
	}
	return commands
}

// exits CODE ERROR ARGS... runs roostctl, which must end with that exit code
// and an error line that matches ERROR.
func exits(ts *testscript.TestScript, args []string) {
	exit, ok := errors.AsType[*exec.ExitError](ts.Exec("roostctl", args[2:]...))
	if !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("want exit status %s, have %v", args[0], exit)
	}
	if line, _, _ := strings.Cut(ts.ReadFile("stderr"), "\n"); !regexp.MustCompile(args[1]).MatchString(line) {
		ts.Fatalf("the first line of stderr does not match %q", args[1])
	}
	if stdout := ts.ReadFile("stdout"); stdout != "" && args[0] != "3" {
		ts.Fatalf("a failure wrote to stdout")
	}
}

// json PATH VALUE... checks places in the one JSON document on stdout.
func checkJSON(ts *testscript.TestScript, args []string) {
	for ; len(args) > 0; args = args[2:] {
		if have := lookUp(ts, args[0]); have != args[1] {
			ts.Fatalf("%s is %s, not %s", args[0], have, args[1])
		}
	}
}

// keep NAME [PATH] sets a variable to stdout, or to a place in the JSON there.
func keep(ts *testscript.TestScript, args []string) {
	if len(args) == 1 {
		ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
	} else {
		ts.Setenv(args[0], lookUp(ts, args[1]))
	}
}

// lookUp follows a path such as projects.0.name. A missing key gives "absent".
func lookUp(ts *testscript.TestScript, path string) string {
	var node json.RawMessage
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &node))
	for step := range strings.SplitSeq(path, ".") {
		if index, err := strconv.Atoi(step); err == nil {
			var array []json.RawMessage
			ts.Check(json.Unmarshal(node, &array))
			if index >= len(array) {
				return "absent"
			}
			node = array[index]
			continue
		}
		var object map[string]json.RawMessage
		ts.Check(json.Unmarshal(node, &object))
		if node = object[step]; node == nil {
			return "absent"
		}
	}
	var text string
	if node[0] == '"' && json.Unmarshal(node, &text) == nil {
		return text
	}
	return string(node)
}

// eventually PATTERN PROGRAM ARGS... runs the program until its stdout matches.
func (s *script) eventually(ts *testscript.TestScript, args []string) {
	pattern := regexp.MustCompile("(?m)" + args[0])
	roosttest.Eventually(s.t, func() error {
		err := ts.Exec(args[1], args[2:]...)
		if stdout := ts.ReadFile("stdout"); !pattern.MatchString(stdout) {
			return errors.Join(fmt.Errorf("%q printed no %q:\n%s", args[1:], args[0], stdout), err)
		}
		return nil
	})
}

// session starts the session, points ROOST_SOCKET at it, and sets PROJECT and
// SHELL_TAB to what it opened. TAB is a second tab, whose state no shell touches.
func (s *script) session(ts *testscript.TestScript, _ []string) {
	conn := s.home.Start()
	shell := conn.Active()
	ts.Setenv("ROOST_SOCKET", s.home.Socket())
	ts.Setenv("SHELL_TAB", shell.String())
	project := conn.Tab(shell).ProjectID.String()
	ts.Setenv("PROJECT", project)
	ts.Setenv("TAB", s.home.Ctl("tab", "open", "--project-id", project, "--title", "cat", "--", "cat"))
}

// window PROFILE [NAME=VALUE...] opens a real window, and window close closes them all.
func (s *script) window(_ *testscript.TestScript, args []string) {
	if args[0] == "close" {
		for _, terminal := range s.windows {
			terminal.Close()
		}
		return
	}
	terminal := s.home.Terminal(120, 30, "exec env ROOST_BUNDLE_PROFILE="+strings.Join(args, " ")+" roost")
	terminal.WaitText("PROJECTS")
	s.windows = append(s.windows, terminal)
}
