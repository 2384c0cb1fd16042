// Package roscoe tests the roscoe command as people and agents use it.
package roscoe

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
	"roost/internal/roosttest/repos"
)

func TestMain(m *testing.M) { roosttest.Main(m, "roscoe") }

// user stands in a repository, in a home whose server is stopped when the test ends.
type user struct {
	*roosttest.Home
	repo  repos.Repo
	model *agents.Model
}

func newUser(t *testing.T) *user {
	t.Parallel()
	u := &user{Home: roosttest.NewHome(t), model: agents.NewModel(t)}
	u.Env = append(u.Env, "ROSCOE_PORT=0")
	u.Write(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
	u.repo = repos.New(t, u.Path("shop"), "README.md", "A shop.\n")
	t.Cleanup(func() {
		u.Run("roscoe", "serve", "--stop")
		if log := u.read(".roscoe/serve.log"); t.Failed() {
			t.Logf("the server's log:\n%s", log)
		}
	})
	return u
}

func (u *user) withAPI() *user {
	u.Env = append(u.Env, u.model.Env()...)
	return u
}

// withClaude installs the real Claude Code, which trusts the repository.
func (u *user) withClaude() *user {
	agents.Claude(u.Home, u.model)
	u.Write(".claude.json", strings.Replace(u.read(".claude.json"), `"`+u.Dir+`"`, `"`+u.repo.Dir+`"`, 1))
	u.Write(".claude/settings.json", `{"permissions": {"defaultMode": "default", "allow": ["Bash"]}}`)
	return u
}

func (u *user) command(args ...string) *exec.Cmd {
	cmd := u.Command("roscoe", args...)
	cmd.Dir = u.repo.Dir
	return cmd
}

// exits runs roscoe, which must exit with a status, and returns what it printed.
func (u *user) exits(status int, args ...string) (stdout, stderr string) {
	u.T.Helper()
	var out, errs bytes.Buffer
	cmd := u.command(args...)
	cmd.Stdout, cmd.Stderr = &out, &errs
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		u.T.Fatalf("roscoe %q: want status %d, got %v\n%s%s", args, status, err, &out, &errs)
	}
	return out.String(), errs.String()
}

func (u *user) ok(args ...string) string {
	u.T.Helper()
	out, _ := u.exits(0, args...)
	return out
}

func (u *user) json(status int, args ...string) roosttest.JSON {
	u.T.Helper()
	out, _ := u.exits(status, args...)
	return roosttest.JSON(out)
}

// refused expects a status and a complaint, and nothing on standard output.
func (u *user) refused(status int, complaint string, args ...string) {
	u.T.Helper()
	if out, errs := u.exits(status, args...); out != "" || !strings.Contains(errs, complaint) {
		u.T.Errorf("roscoe %q: want %q, got\n%s%s", args, complaint, out, errs)
	}
}

// workflow saves one in the repository. It begins at the state a, and has the end z.
func (u *user) workflow(id, states string) {
	u.Write("shop/.roscoe/workflows/"+id+".workflow.yaml",
		"id: "+id+"\ninitial: a\nstates:\n  z: {type: end, output: '{{ previous.output }}'}\n  "+states+"\n")
}

func (u *user) read(name string) string {
	text, _ := os.ReadFile(u.Path(name))
	return string(text)
}

func contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err := roosttest.Contains(text, part); err != nil {
			t.Error(err)
		}
	}
}
