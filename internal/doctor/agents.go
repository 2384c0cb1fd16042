package doctor

import (
	"strings"

	"roost/internal/hooks"
	"roost/internal/wire"
)

func (x *exam) agents() Section {
	entries := []Entry{check("agent.hook_binary", "Hook program", x.insideTab(func() finding { return executable("ROOST_AGENT_HOOK", Fail) }))}
	for _, s := range x.statuses {
		id, title := "agent."+s.Name, s.Agent.Title
		entries = append(entries, check(id+".wired", title+" wired", wired(s)))
		if s.Name == "codex" {
			entries = append(entries, check(id+".trust", title+" trust", ifHooked(s, trusted)))
		}
		entries = append(entries, check(id+".owning", title+" owning a tab", x.owning(s.Name)))
		if s.Name == "claude" {
			entries = append(entries, check(id+".legacy_settings", "Legacy settings", x.legacySettings()))
		}
	}
	return section("agents", "Agents", "process", "agent.hook_binary", entries...)
}

func reinstall(s hooks.Status) string { return "run `roostctl agent install " + s.Name + "`" }

func wired(s hooks.Status) finding {
	switch {
	case !s.Present:
		return Skipped.because("not installed")
	case s.Skipped != nil:
		return Warn.because("%s", *s.Skipped)
	case len(s.Warnings) > 0:
		return Warn.because("%s", strings.Join(s.Warnings, "; "))
	case s.Wired == nil:
		return Warn.because("not wired; %s", reinstall(s))
	case !s.UpToDate:
		return Warn.because("wired@v%d, but not up to date; %s", *s.Wired, reinstall(s))
	}
	return OK.because("wired@v%d", *s.Wired)
}

func trusted(s hooks.Status) finding {
	switch found := s.Findings; {
	case found.Disabled != "":
		return Warn.because("%s is false in %s; %s", found.Disabled, s.Files[1], reinstall(s))
	case len(found.Untrusted) > 0:
		return Warn.because("no matching hash for %s, so Codex asks for a review; %s", strings.Join(found.Untrusted, ", "), reinstall(s))
	case s.Skipped != nil || found.Entries == 0:
		return Skipped.because("there is no hook of Roost's own to judge")
	default:
		return OK.because("%d trusted hashes match what Codex computes", found.Entries)
	}
}

func ownedBy(tab *wire.Tab, source string) bool {
	return tab.Ownership != nil && tab.Ownership.Source == source
}

func (x *exam) owning(source string) finding {
	if x.listError != nil {
		return x.noList()
	}
	var ids []string
	for _, project := range x.list.Projects {
		for _, tab := range project.Tabs {
			if ownedBy(&tab, source) {
				ids = append(ids, tab.ID.String())
			}
		}
	}
	if len(ids) == 0 {
		return Skipped.because("owns no tab just now")
	}
	return OK.because("owns tab %s", strings.Join(ids, ", "))
}
