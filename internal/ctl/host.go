package ctl

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"roost/internal/remote"
	"roost/internal/wire"
)

func (a *app) host() *cobra.Command {
	turn := func(name, summary string, op wire.Op[wire.HostRef, wire.HostTurned]) func() *cobra.Command {
		return func() *cobra.Command {
			return hostVerb(a, name, summary, op, func(out *plain, r wire.HostTurned) { out.line("%s %s %s", r.Host.ID, r.Host.Label, r.State) })
		}
	}
	return a.family("host", "Save other machines, and show their tabs in the window", verbs{
		"add":        a.hostAdd,
		"list":       a.hostList,
		"status":     a.hostStatus,
		"connect":    turn("connect", "Begin to connect; host status tells how it went", wire.HostConnect),
		"disconnect": turn("disconnect", "Disconnect, and leave its session running", wire.HostDisconnect),
		"remove": func() *cobra.Command {
			return hostVerb(a, "remove", "Forget a host, and leave its session running", wire.HostRemove, nil)
		},
	})
}

const hostIDHelp = "the host's `id`, from host list"

func hostVerb[R any](a *app, name, summary string, op wire.Op[wire.HostRef, R], describe func(*plain, R)) *cobra.Command {
	var params wire.HostRef
	cmd := a.verb(name, summary, func(*cobra.Command, []string) error { return performInWindow(a, op, params, describe) })
	cmd.Flags().StringVar(&params.ID, "id", "", hostIDHelp)
	require(cmd, "id")
	return cmd
}

func (a *app) hostAdd() *cobra.Command {
	var params wire.HostAddParams
	var verify bool
	cmd := a.verb("add", "Save a host", func(cmd *cobra.Command, _ []string) error {
		target, err := remote.Classify(params.Target)
		if err != nil {
			return badArguments(cmd, "--target: %v", err)
		}
		if target.Kind == remote.Socket && !strings.HasPrefix(target.Address, "~/") {
			if err := directory(&params.Target).Set(target.Address); err != nil {
				return err
			}
		}
		s, err := a.connect()
		if err != nil {
			return err
		}
		if verify {
			if err := remote.Verify(context.Background(), target); err != nil {
				return fail(codeFailed, "%s was not saved: %v", target.Address, err)
			}
		}
		return performOn(a, s, wire.HostAdd, params, func(out *plain, r wire.HostResult) {
			out.line("added host %s — %s (its tabs are h%d.<id>)", r.Host.ID, r.Host.Label, r.Host.Number)
		})
	})
	cmd.Example = "  roostctl host add --label box --target me@box.example --verify"
	cmd.Flags().StringVar(&params.Label, "label", "", "its `name` in the sidebar")
	cmd.Flags().StringVar(&params.Target, "target", "", "an SSH `destination`, the path of a session's socket, or localhost")
	cmd.Flags().BoolVar(&verify, "verify", false, "save it only if its session answers")
	require(cmd, "label", "target")
	return cmd
}

func (a *app) hostList() *cobra.Command {
	return a.verb("list", "List the saved hosts", func(*cobra.Command, []string) error {
		s, err := a.connect()
		if err != nil {
			return err
		}
		return performOn(a, s, wire.HostList, wire.Empty{}, func(out *plain, list wire.Hosts) {
			states := map[string]wire.HostState{}
			reports, _ := wire.HostStatus.Call(s, wire.HostStatusParams{}) // the list is of use without them
			for _, report := range reports.Hosts {
				states[report.ID] = report.State
			}
			for _, h := range list.Hosts {
				out.line("%s %s target=%s state=%s last_connected=%s", h.ID, h.Label, h.Target, cmp.Or(states[h.ID], "?"), cmp.Or(h.LastConnected, "never"))
			}
		})
	})
}

func (a *app) hostStatus() *cobra.Command {
	var params wire.HostStatusParams
	cmd := a.verb("status", "Show how each host stands, and why", func(*cobra.Command, []string) error {
		return performInWindow(a, wire.HostStatus, params, func(out *plain, reports wire.HostReports) {
			for _, h := range reports.Hosts {
				describeHost(out, h)
			}
		})
	})
	cmd.Flags().StringVar(&params.ID, "id", "", hostIDHelp)
	return cmd
}

func describeHost(out *plain, h wire.HostReport) {
	out.line("%s %s %s", h.ID, h.Label, strings.TrimSpace(strings.Join(slices.Compact([]string{string(h.State), h.Rollup}), " ")))
	if h.Retry == nil && !strings.Contains(h.Rollup, h.Reason) {
		out.line("  %s", h.Reason)
	}
	for line := range strings.Lines(h.Detail) {
		out.line("  %s", strings.TrimSpace(line))
	}
	if h.Retry != nil {
		out.line("  armed because: %s", h.Reason)
	}
}
