package session

import (
	"net/url"
	"strings"

	"roost/internal/agent"
	"roost/internal/vt"
	"roost/internal/wire"
	"roost/internal/workspace"
)

// applyEffects commits what one read of a program's output asked for.
func (s *Session) applyEffects(id wire.ID, effects []vt.Effect, handled func()) {
	reporter, sighted := s.sightReporter(id, effects)
	_ = s.commitTab(id, func(tx *tx, tab *workspace.Tab) error { // the tab may be closing
		tx.byProgram, tx.recorded = true, handled
		rang := false
		for _, e := range effects {
			switch e.Kind {
			case vt.EffectTitle:
				if tab.Agent.Process.PID == 0 && tab.Agent.Shell != agent.ShellAtPrompt {
					tx.lookLater(id, tx.live[id], lookDelay) // agents set one as they start
				}
				if !tab.UserTitled {
					tx.retitle(tab, e.Text)
				}
			case vt.EffectDirectory:
				tx.changeDirectory(tab, e.Text)
			case vt.EffectMark:
				tx.followMark(tab, e.Text)
			case vt.EffectCommand:
				tx.live[id].watch.commandLine = e.Text
			case vt.EffectStatus:
				if sighted {
					tx.join(tab, reporter)
				}
				tx.join(tab, agent.ProgramStatus(e.Text))
			case vt.EffectNotify:
				if !tab.Agent.Driven() { // else the agent's own reports say it better
					tx.notify(tab, e.Text, e.Body)
				}
			case vt.EffectBell:
				if !rang {
					tx.emit(wire.TabEffect.Event(wire.Effect{TabID: id, Effect: wire.EffectBell}))
				}
				rang = true
			case vt.EffectClipboard:
				target := wire.ClipboardSystem
				if e.Text == "p" || e.Text == "s" {
					target = wire.ClipboardSelection
				}
				tx.emit(wire.TabEffect.Event(wire.Effect{TabID: id, Effect: wire.EffectClipboardWrite, Data: []byte(e.Body), Target: target}))
			}
		}
		return nil
	})
}

// changeDirectory follows OSC 7. Shells differ in what they escape, so only the
// path is picked out, and is taken as it is if it does not unescape.
func (tx *tx) changeDirectory(tab *workspace.Tab, location string) {
	rest, isFile := strings.CutPrefix(location, "file://")
	start := strings.IndexByte(rest, '/')
	if !isFile || start < 0 {
		return
	}
	cwd, err := url.PathUnescape(rest[start:])
	if err != nil {
		cwd = rest[start:]
	}
	if len(cwd) > maxNameBytes {
		return
	}
	if live, watch := tx.live[tab.ID], &tx.live[tab.ID].watch; watch.remote != nil && live.Foreground() == watch.remoteGroup {
		if cwd != watch.remoteCwd {
			watch.remoteCwd = cwd
			tx.emit(wire.RemoteCwdChanged.Event(wire.CwdChange{TabID: tab.ID, Cwd: cwd}))
		}
		return
	} else if cwd == tab.Cwd {
		return
	}
	tab.Cwd, tx.mustSave = cwd, true
	tx.touch(tab)
	tx.emit(wire.TabCwdChanged.Event(wire.CwdChange{TabID: tab.ID, Cwd: cwd}))
	if !tab.UserTitled {
		tx.retitle(tab, "")
	}
}
