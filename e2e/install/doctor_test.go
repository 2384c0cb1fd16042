package install

import (
	"encoding/json"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"roost/internal/agent"
	"roost/internal/doctor"
	"roost/internal/roosttest"
	"roost/internal/wire"
)

// entries has a report's entries by id.
type entries map[string]doctor.Entry

func (h home) parseReport(text string) (entries, doctor.Report) {
	h.T.Helper()
	var report doctor.Report
	h.must(json.Unmarshal([]byte(text), &report))
	all := entries{}
	for _, section := range report.Sections {
		for _, entry := range section.Entries {
			all[entry.ID] = entry
		}
	}
	roosttest.Equal(h.T, "entries", len(all), 40)
	return all, report
}

func (h home) doctor(env []string, args ...string) entries {
	h.T.Helper()
	cmd := h.Command("roostctl", append([]string{"doctor", "--json"}, args...)...)
	cmd.Env = append(cmd.Env, env...)
	out, _ := cmd.Output() // the code is compared below
	all, report := h.parseReport(string(out))
	roosttest.Equal(h.T, "the exit code", cmd.ProcessState.ExitCode(), report.ExitCode)
	return all
}

func (all entries) expect(t *testing.T, status doctor.Status, ids ...string) {
	t.Helper()
	for _, id := range ids {
		if !all[id].Is(status) {
			t.Errorf("%s is not %s: %s", id, status, all[id].Detail)
		}
	}
}

func TestDoctorFindsNothingWrongInATabOfAWiredHome(t *testing.T) {
	h := newHome(t, ".codex", ".grok", ".cursor", ".config/opencode")
	h.Write("bin/claude", "#!/bin/sh\necho 1.2.3\n")
	h.Write(claudeSettings, "{}")
	h.agent("install", "--all")
	window, session := h.Window(100, 30), h.Dial()
	session.WaitTab(session.Active(), "a prompt", func(tab *wire.Tab) bool { return tab.Shell == agent.ShellAtPrompt })
	window.Type("PATH=~/bin:$PATH roostctl doctor --json >report; echo ended $? >done\r")
	h.waitFor("done", "ended")
	all, report := h.parseReport(h.read("report"))
	for _, issue := range report.Issues() {
		// The bash that comes with macOS is too old for marks.
		if issue.ID != "shell.marks_capability" {
			t.Errorf("%s: %s", issue.ID, issue.Detail)
		}
	}
	all.expect(t, doctor.OK, "env.tab_id", "ui.version", "ui.agent_model", "shell.resources", "shell.marks_observed",
		"tab.selection", "claude.binary", "claude.hook_events", "agent.hook_binary", "agent.codex.trust", "agent.opencode.wired")
	h.must(roosttest.Contains(all["ui.target"].Detail, "its window"))
	h.must(roosttest.Contains(all["shell.current"].Detail, "bash"))
	roosttest.Equal(t, "the status of an observation", all["tab.ownership"].Status, nil)
}

func TestDoctorNamesEachFault(t *testing.T) {
	h := newHome(t, ".claude", ".codex", ".grok")
	h.agent("set", "claude,codex", "--local")
	h.Write(claudeSettings, strings.NewReplacer(`"Stop"`, `"Other"`, "sh -c", "dash -c").Replace(h.read(claudeSettings)))
	h.Write(codexConfig, strings.Replace(h.read(codexConfig), "sha256:", "sha256:0", 1))
	h.Write(".zshrc", "alias claude='claude --settings ~/.config/roost/claude-settings.json'\n")
	tab := h.StartQuiet().Active().String()
	before := h.read(claudeSettings) + h.read(codexConfig)

	all := h.doctor([]string{"ROOST_SOCKET=" + h.Socket(), "ROOST_TAB_ID=" + tab, "SHELL=sh", "ROOST_AGENT_HOOK=" + h.Path("gone")})
	all.expect(t, doctor.Fail, "shell.integration", "shell.resources", "shell.marks_observed", "claude.hook_events", "agent.hook_binary")
	all.expect(t, doctor.Warn, "shell.login", "shell.marks_capability", "claude.hook_command", "agent.claude.legacy_settings", "agent.codex.trust", "agent.grok.wired")
	all.expect(t, doctor.Skipped, "agent.cursor.wired")
	roosttest.Equal(t, "the files", h.read(claudeSettings)+h.read(codexConfig), before)

	h.Write(claudeSettings, "{")
	all = h.doctor([]string{"ROOST_TAB_ID=x", "ROOST_SHELL_FEATURES=no-marks"}, "--target", "session", "--tab", "999")
	all.expect(t, doctor.Fail, "env.tab_id", "tab.selection", "claude.settings")
	all.expect(t, doctor.Skipped, "shell.marks_feature", "shell.marks_observed", "tab.ownership")
}

func TestDoctorTellsAStaleSocketFromAMissingOne(t *testing.T) {
	h := newHome(t)
	path := h.Path("old.sock")
	h.must(roosttest.Contains(h.doctor(nil, "--socket", path)["ui.socket"].Detail, "missing"))
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: path})
	h.must(err)
	listener.SetUnlinkOnClose(false)
	h.must(listener.Close())
	all := h.doctor(nil, "--socket", path)
	h.must(roosttest.Contains(all["ui.socket"].Detail, "stale"))
	all.expect(t, doctor.Fail, "ui.socket", "ui.identify")
	all.expect(t, doctor.OK, "ui.target")
}

func TestEveryLinkOfDoctorResolves(t *testing.T) {
	h := newHome(t)
	page, err := os.ReadFile(filepath.Join(roosttest.Root(), doctor.Page))
	h.must(err)
	anchors := map[string]bool{}
	for line := range strings.Lines(string(page)) {
		if strings.HasPrefix(line, "#") {
			anchors[doctor.Page+"#"+strings.NewReplacer(".", "", " ", "-").Replace(strings.ToLower(strings.Trim(line, "# \n")))] = true
		}
	}
	links := []string{doctor.Page + "#exit-code"}
	for id, entry := range h.doctor(nil) {
		if entry.Kind == doctor.Check {
			links = append(links, doctor.LinkTo(id))
		}
	}
	for _, link := range links {
		if !anchors[link] {
			t.Errorf("%s has no heading", link)
		}
	}
}
