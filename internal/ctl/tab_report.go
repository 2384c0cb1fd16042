package ctl

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"roost/internal/agent"
	"roost/internal/wire"
)

func (a *app) tabReport() *cobra.Command {
	var (
		report                   agent.Report
		claim, preserve, release bool
	)
	cmd := a.tabVerb("report", "Report on an agent that Roost has no adapter for", func(cmd *cobra.Command, tab wire.ID) error {
		switch {
		case claim:
			report.Action = agent.Claim
		case preserve:
			report.Action = agent.Preserve
		case release:
			report.Action = agent.Release
		}
		if agent.Reserved(report.Source) {
			return badArguments(cmd, "the source %q is reserved for Roost itself; choose a name of your own", report.Source)
		}
		if err := report.Validate(); err != nil {
			return badArguments(cmd, "%v", err)
		}
		return perform(a, wire.TabAgentReport, wire.TabAgentReportParams{TabID: tab, Report: report}, describeReport)
	})
	cmd.Example = "  roostctl tab report --source my-agent --session-id s1 --claim --lifecycle working"
	flags := cmd.Flags()
	flags.StringVar(&report.Source, "source", "", "the agent's `name`")
	flags.StringVar(&report.SessionID, "session-id", "", "the `id` of the agent's conversation, which may be empty")
	flags.BoolVar(&claim, "claim", false, "become the tab's owner")
	flags.BoolVar(&preserve, "preserve", false, "report as the tab's owner")
	flags.BoolVar(&release, "release", false, "give the tab up")
	flags.Var(oneOf(&report.Lifecycle, agent.Lifecycles...), "lifecycle", "where the agent stands")
	flags.Var(anyOf(&report.LifecycleIf, agent.Lifecycles...), "if", "change the lifecycle and notify only from this one (repeats)")
	flags.Var(oneOf(&report.Attention, agent.AttentionPreserve, agent.AttentionSet, agent.AttentionClear),
		"attention", "what to do with the notification; set needs --title and --body (default preserve)")
	flags.Var(oneOf(&report.Severity, agent.SeverityInfo, agent.SeverityWarn, agent.SeverityError),
		"severity", "the notification's grade (default info)")
	flags.StringVar(&report.Title, "title", "", "the notification's headline")
	flags.StringVar(&report.Body, "body", "", "the notification's text")
	flags.StringVar(&report.Detail, "detail", "", "a note on the owner's record")
	flags.Var(metadata(&report.Metadata), "metadata", "an entry on the owner's record (repeats)")
	require(cmd, "source", "session-id")
	requireOneOf(cmd, "claim", "preserve", "release")
	return cmd
}

func metadata(into *map[string]string) pflag.Value {
	*into = map[string]string{}
	return &value{"key=value", func(text string) error {
		key, val, found := strings.Cut(text, "=")
		if !found || key == "" {
			return errors.New("expected key=value")
		}
		if _, repeated := (*into)[key]; repeated {
			return fmt.Errorf("the key %q is given twice", key)
		}
		(*into)[key] = val
		return nil
	}}
}

func describeReport(out *plain, result wire.TabAgentReportResult) {
	switch tab := result.Tab; {
	case result.Accepted:
		out.line("reported: tab %s %s", tab.ID, tab.Lifecycle)
	case tab.Ownership == nil:
		out.line("not accepted: tab %s has no owner", tab.ID)
	default:
		out.line("not accepted: tab %s is owned by %s/%s", tab.ID, tab.Ownership.Source, tab.Ownership.SessionID)
	}
}
