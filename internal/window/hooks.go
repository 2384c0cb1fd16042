package window

import (
	"os"
	"slices"
	"strings"

	"roost/internal/hooks"
	"roost/internal/wire"
)

func (w *Window) installer() *hooks.Installer { return hooks.New(w.paths, hooks.ByWindow) }

// startHooks asks for consent if it is due, and else refreshes what has it. It
// runs beside the first prompt, not before it.
func (w *Window) startHooks() {
	installer := w.installer()
	if hooks.Blocked() {
		return
	}
	if installer.Consent().Answered {
		outcome, err := installer.Ensure(true)
		w.update(func() { w.reportHooks(outcome, err) })
	} else if c := newConsent(installer); len(c.agents) > 0 {
		w.update(func() { w.setOffer(c) })
	}
}

// setHooks answers agent-hooks, here and on every connected host.
func (w *Window) setHooks(names []string) (wire.HookOutcome, error) {
	outcome, err := w.setLocalHooks(names)
	if err == nil {
		w.background(func() { w.raiseHosts(w.connected()) })
	}
	return outcome, err
}

// setLocalHooks waits for the files without the window's lock.
func (w *Window) setLocalHooks(names []string) (outcome wire.HookOutcome, err error) {
	w.unlocked(func() { outcome, err = w.installer().Set(names) })
	w.reportHooks(outcome, err)
	return outcome, err
}

// reportHooks tells of the worst trouble, or else of any change.
func (w *Window) reportHooks(outcome wire.HookOutcome, err error) {
	skipped := slices.IndexFunc(outcome.Skipped, func(s wire.HookSkip) bool { return s.Reason != hooks.NotInstalled })
	switch {
	case err != nil:
		w.warn(noticeHooks, "Agent hooks: "+err.Error())
	case len(outcome.Errors) > 0:
		w.warn(noticeHooks, "No hooks for "+outcome.Errors[0].Agent+": "+outcome.Errors[0].Error)
	case skipped >= 0:
		w.warn(noticeHooks, "Left "+outcome.Skipped[skipped].Agent+" alone: "+w.paths.Abbreviate(outcome.Skipped[skipped].Reason))
	case len(outcome.Wired) > 0:
		w.say("Added hooks to %s. An agent that is running needs a restart.", strings.Join(outcome.Wired, ", "))
	case len(outcome.Removed) > 0:
		w.say("Removed the hooks from %s.", strings.Join(outcome.Removed, ", "))
	}
}

func (w *Window) serveSetHooks(p wire.SetHooksParams) (wire.SetHooksResult, error) {
	isBlank := func(name string) bool { return strings.TrimSpace(name) == "" }
	if p.Agents != nil && len(p.Agents) == 0 || slices.ContainsFunc(p.Agents, isBlank) {
		return wire.SetHooksResult{}, wire.Errorf(wire.InvalidParam, `agents must be "off", or have names and no blank one`)
	}
	outcome, err := w.setLocalHooks(p.Agents)
	if err != nil {
		return wire.SetHooksResult{}, err
	}
	return wire.SetHooksResult{ConfigPath: w.paths.Config, Local: outcome, Hosts: w.raiseHosts(w.connected())}, nil
}

// raiseHosts has hosts allow at least the agents that this machine does.
func (w *Window) raiseHosts(links []*link) []wire.HostHooks {
	raised := []wire.HostHooks{}
	params := wire.RaiseHooksParams{Agents: w.installer().Consent().Agents}
	params.Client, _ = os.Hostname()
	for _, l := range links {
		if l.host == nil || len(params.Agents) == 0 || hooks.Blocked() {
			continue
		}
		outcome, err := requestOn(w, l, wire.SessionSetAgentHooks, params)
		if err != nil {
			raised = append(raised, wire.HostHooks{Host: l.label, Error: explain(err)})
			w.relayNotice(l, "no agent hooks: "+explain(err))
			continue
		}
		raised = append(raised, wire.HostHooks{Host: l.label, Result: &outcome})
		if len(outcome.Errors) > 0 {
			w.relayNotice(l, "no hooks for "+outcome.Errors[0].Agent+": "+outcome.Errors[0].Error)
		} else if len(outcome.Wired) > 0 {
			w.say("Added hooks to %.80s on %s. An agent that is running needs a restart.", strings.Join(outcome.Wired, ", "), l.label)
		}
	}
	return raised
}
