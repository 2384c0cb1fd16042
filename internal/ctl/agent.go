package ctl

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"roost/internal/config"
	"roost/internal/hooks"
	"roost/internal/wire"
)

func (a *app) agent() *cobra.Command {
	return a.family("agent", "Put Roost's hooks into agents' settings, or take them out", verbs{
		"status": a.agentStatus,
		"ensure": a.agentEnsure,
		"set":    a.agentSet,
		"install": func() *cobra.Command {
			return a.agentEdit("install", "Wire an agent, and add it to agent-hooks", (*hooks.Installer).Install)
		},
		"uninstall": func() *cobra.Command {
			return a.agentEdit("uninstall", "Unwire an agent, and take it out of agent-hooks", (*hooks.Installer).Uninstall)
		},
	})
}

func (a *app) claude() *cobra.Command {
	return a.family("claude", "Set up Claude Code", verbs{"install": func() *cobra.Command {
		return a.verb("install", "The same as: agent install claude", func(*cobra.Command, []string) error {
			return a.editHooks((*hooks.Installer).Install, []string{"claude"})
		})
	}})
}

func newInstaller() (*hooks.Installer, error) {
	paths, err := config.FindPaths()
	return hooks.New(paths, hooks.ByCLI), err
}

type hookEdit func(*hooks.Installer, []string) (wire.HookOutcome, error)

func (a *app) editHooks(edit hookEdit, names []string) error {
	installer, err := newInstaller()
	if err != nil {
		return err
	}
	outcome, err := edit(installer, names)
	if err != nil {
		return err
	}
	err = show(a, outcome, func(out *plain, outcome wire.HookOutcome) {
		if !installer.Consent().Answered {
			out.line("agent-hooks is unanswered; choose with `roostctl agent set <list|off> --local`")
		}
		describeOutcome(out, outcome)
	})
	if err == nil && len(outcome.Errors) > 0 {
		return errReported
	}
	return err
}

func agentNames(cmd *cobra.Command, names []string) ([]string, error) {
	answer, unknown := config.Allow(names)
	if len(unknown) > 0 {
		return nil, badArguments(cmd, "unknown agent %q; expected one of %s", unknown[0], strings.Join(config.HookAgents, ", "))
	}
	return answer.Agents, nil
}

func (a *app) agentEdit(name, summary string, edit hookEdit) *cobra.Command {
	var all bool
	cmd := a.verb(name+" <AGENT|--all>", summary, func(cmd *cobra.Command, args []string) error {
		if all == (len(args) > 0) {
			return badArguments(cmd, "give either an agent's name or --all")
		} else if all {
			args = config.HookAgents
		}
		names, err := agentNames(cmd, args)
		if err != nil {
			return err
		}
		return a.editHooks(edit, names)
	})
	cmd.Args, cmd.ValidArgs = cobra.MaximumNArgs(1), config.HookAgents
	cmd.Flags().BoolVar(&all, "all", false, "every agent: "+strings.Join(config.HookAgents, ", "))
	return cmd
}

func (a *app) agentEnsure() *cobra.Command {
	var startup bool
	cmd := a.verb("ensure", "Make the agents' files match agent-hooks", func(*cobra.Command, []string) error {
		return a.editHooks(func(in *hooks.Installer, _ []string) (wire.HookOutcome, error) { return in.Ensure(startup) }, nil)
	})
	cmd.Flags().BoolVar(&startup, "startup", false, "add and refresh, but remove nothing")
	return cmd
}

func (a *app) agentSet() *cobra.Command {
	var local bool
	cmd := a.verb("set <AGENT,...|off>", "Set agent-hooks, and make the agents' files match", func(cmd *cobra.Command, args []string) (err error) {
		var names []string
		if !strings.EqualFold(strings.TrimSpace(args[0]), "off") {
			if names, err = agentNames(cmd, strings.Split(args[0], ",")); err != nil {
				return err
			}
		}
		if local {
			return a.editHooks((*hooks.Installer).Set, names)
		}
		return a.setHooksInWindow(names)
	})
	cmd.Args = cobra.ExactArgs(1)
	cmd.Flags().BoolVar(&local, "local", false, "edit the files directly, with no window")
	return cmd
}

func (a *app) setHooksInWindow(names []string) error {
	s, err := a.connect()
	if err != nil {
		return suggestLocal(err)
	}
	raw, err := wire.AgentSetHooks.CallRaw(s, wire.SetHooksParams{Agents: names})
	if err != nil {
		return suggestLocal(err)
	}
	result, err := decode[wire.SetHooksResult](raw)
	if err != nil {
		return err
	}
	var text plain
	failed := len(result.Local.Errors) > 0
	text.line("agent-hooks is set in %s", result.ConfigPath)
	describeOutcome(&text, result.Local)
	for _, host := range result.Hosts {
		if host.Result == nil {
			text.line("host %s: %s", host.Host, host.Error)
		} else {
			text.line("host %s: %d wired, %d refreshed, %d failed", host.Host, len(host.Result.Wired), len(host.Result.Refreshed), len(host.Result.Errors))
		}
		failed = failed || host.Result == nil || len(host.Result.Errors) > 0
	}
	err = showResult(a, raw, func(out *plain, _ wire.SetHooksResult) { out.Write(text.Bytes()) })
	if err == nil && failed {
		return errReported
	}
	return err
}

func suggestLocal(err error) error {
	if f := classify(err); f.Code == codeNoTarget || f.Code == code(wire.UnknownOp) {
		return fail(f.Code, "%s; `agent set --local` needs no window", f.Message)
	}
	return err
}

func describeOutcome(out *plain, outcome wire.HookOutcome) {
	before := out.Len()
	list := func(names []string, what string) {
		for _, name := range names {
			out.line("%s: %s", name, what)
		}
	}
	list(outcome.Wired, "wired")
	list(outcome.Refreshed, "refreshed")
	list(outcome.Current, "already current")
	list(outcome.Removed, "removed")
	for _, skip := range outcome.Skipped {
		out.line("%s: skipped: %s", skip.Agent, skip.Reason)
	}
	for _, warning := range outcome.Warnings {
		out.line("%s: warning: %s", warning.Agent, warning.Warning)
	}
	for _, failure := range outcome.Errors {
		out.line("%s: error: %s", failure.Agent, failure.Error)
	}
	if out.Len() == before {
		out.line("no agent's files changed")
	}
}

func (a *app) agentStatus() *cobra.Command {
	return a.verb("status", "Show whether each agent is installed, allowed, wired and up to date", func(*cobra.Command, []string) error {
		installer, err := newInstaller()
		if err != nil {
			return err
		}
		return show(a, installer.Status(), func(out *plain, statuses []hooks.Status) {
			for _, s := range statuses {
				describeWiring(out, s)
			}
		})
	})
}

func describeWiring(out *plain, s hooks.Status) {
	either := func(is bool, word string) string {
		if is {
			return word
		}
		return "not " + word
	}
	wired := "not wired"
	if s.Wired != nil {
		wired = fmt.Sprintf("wired@v%d, %s", *s.Wired, either(s.UpToDate, "up to date"))
	}
	out.line("%-9s %-14s %-12s %s", s.Name, either(s.Present, "installed"), either(s.Allowed, "allowed"), wired)
	if s.Skipped != nil {
		out.line("  skipped: %s", *s.Skipped)
	}
	for _, warning := range s.Warnings {
		out.line("  warning: %s", warning)
	}
}
