package roscoe

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"roost/internal/roosttest"
)

func TestInit(t *testing.T) {
	u := newUser(t)
	u.ok("init", "--repo-only")
	if _, err := os.Stat(u.Path(".roscoe")); err == nil {
		t.Error("--repo-only made the global home")
	}
	if status := u.repo.Git("status", "--porcelain", "-uall"); strings.TrimSpace(status) != "?? .roscoe/.gitignore\n?? .roscoe/roscoe.yaml" {
		t.Errorf("git sees:\n%s", status)
	}
	u.ok("init", "--no-examples")
	u.json(0, "list", "--json").Expect(t, `[]`)
	contains(t, u.read(".claude/commands/roscoe.md"), "$ARGUMENTS")
	contains(t, u.read(".roscoe/projects.json"), u.repo.Dir)

	u.ok("init")
	files, _ := filepath.Glob(u.Path(".roscoe/workflows/*"))
	if out := u.ok(append([]string{"validate"}, files...)...); strings.Count(out, "is valid") != 9 {
		t.Error(out)
	}
	const example = ".roscoe/workflows/hello.workflow.yaml"
	mine := []string{example, ".roscoe/roscoe.yaml", ".claude/commands/roscoe.md", "shop/.roscoe/.gitignore"}
	for _, file := range mine {
		u.Write(file, "# mine")
	}
	for _, force := range []string{"--force=false", "--force"} {
		u.ok("init", force)
		for _, file := range mine {
			if replaced := u.read(file) != "# mine"; replaced != (file == example && force == "--force") {
				t.Errorf("%s: %s replaced is %v", force, file, replaced)
			}
		}
	}
}

func TestInitGoesOnWithoutTheSlashCommand(t *testing.T) {
	u := newUser(t)
	u.Write(".claude", "not a folder")
	_, complaint := u.exits(0, "init", "--global-only")
	contains(t, complaint, "/roscoe command was not installed")
	if u.read("shop/.roscoe/roscoe.yaml") != "" || u.read(".roscoe/roscoe.yaml") == "" {
		t.Error("the wrong place was set up")
	}
}

func TestRegister(t *testing.T) {
	u := newUser(t)
	other := filepath.Dir(u.Write("other/file", ""))
	u.ok("register", other)
	u.ok("register", "--activate")
	u.ok("register", ".")
	list := func() roosttest.JSON { return roosttest.JSON(u.read(".roscoe/projects.json")) }
	list().Expect(t, `{"projects": [{"name": "other"}, {"name": "shop"}], "active": %q}`, u.repo.Dir)
	u.refused(1, "not a directory", "register", "missing")
	u.ok("unregister")
	u.refused(1, "not a registered project", "unregister")
	if err := os.RemoveAll(other); err != nil {
		t.Fatal(err)
	}
	u.ok("unregister", other)
	list().Expect(t, `{"projects": [], "active": ""}`)
}

func TestInstallMCPKeepsTheRestOfTheFile(t *testing.T) {
	u := newUser(t)
	const before = "\ufeff{\r\n\t\"big\": 12345678901234567890,\r\n\t\"mcpServers\": {\r\n\t\t\"other\": {\"command\": \"x\"}\r\n\t}\r\n}\r\n"
	file := u.Write("dotfiles/claude.json", before)
	if err := errors.Join(os.Chmod(file, 0o640), os.Symlink(file, u.Path("link")), os.Symlink("link", u.Path(".claude.json"))); err != nil {
		t.Fatal(err)
	}
	u.ok("install-mcp")
	after := u.read("dotfiles/claude.json")
	roosttest.JSON(after[3:]).Expect(t, `{"mcpServers": {"other": "*", "roscoe": {"command": %q, "args": ["mcp"]}}}`, roosttest.Bin("roscoe"))
	if info, _ := os.Stat(file); info.Mode().Perm() != 0o640 || strings.Count(after, "\n") != strings.Count(after, "\r\n") || u.read(".claude/commands/roscoe.md") == "" {
		t.Errorf("mode %v, text %q", info.Mode(), after)
	}
	contains(t, u.ok("install-mcp"), "current "+u.Path(".claude.json"))
	if u.ok("install-mcp", "--remove"); u.read("dotfiles/claude.json") != before {
		t.Errorf("removing it left %q", u.read("dotfiles/claude.json"))
	}
}

func TestInstallMCPElsewhere(t *testing.T) {
	u := newUser(t)
	u.Write("shop/.mcp.json", `{"mcpServers": {"roscoe": {"command": "/old", "env": {"A": "b"}}}}`)
	u.ok("install-mcp", "--project")
	roosttest.JSON(u.read("shop/.mcp.json")).Expect(t, `{"mcpServers": {"roscoe": {"command": %q, "env": {"A": "b"}}}}`, roosttest.Bin("roscoe"))
	contains(t, u.ok("install-mcp", "--client", "claude-desktop"), "created", "Claude/claude_desktop_config.json")
	for _, text := range []string{`{"a": 1,}`, `{"mcpServers": []}`, `{"mcpServers": {}, "mcpServers": {}}`} {
		if u.refused(1, "left as it is", "install-mcp", "--path", u.Write("odd.json", text)); u.read("odd.json") != text {
			t.Errorf("%s was changed", text)
		}
	}
	if u.read(".claude.json")+u.read(".claude/commands/roscoe.md") != "" {
		t.Error("the user's own files were written")
	}
}
