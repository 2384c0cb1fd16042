package ctl

import (
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"roost/internal/config"
	"roost/internal/price"
	"roost/internal/transcript"
	"roost/internal/wire"
)

type costOptions struct {
	by           []string
	since, until string
	prices       bool
}

// costReport has only the groupings that were asked for.
type costReport struct {
	Days     []costRow `json:"days,omitzero"`
	Projects []costRow `json:"projects,omitzero"`
	Models   []costRow `json:"models,omitzero"`
	Total    costRow   `json:"total"`
	// BytesRead is how much of the transcripts was new.
	BytesRead int64 `json:"bytes_read"`
}

type costRow struct {
	Name     string      `json:"name,omitempty"`
	Tokens   wire.Tokens `json:"tokens"`
	Cost     *float64    `json:"cost"`
	Unpriced []string    `json:"unpriced,omitempty"`
	sum      price.Sum
}

type priceList struct {
	Prices string `json:"prices"`
}

func (a *app) cost() *cobra.Command {
	var o costOptions
	cmd := a.verb("cost", "Total what Claude Code has used, by day, project and model", func(*cobra.Command, []string) error {
		if o.prices {
			return show(a, priceList{price.Text}, func(out *plain, list priceList) { out.WriteString(list.Prices) })
		}
		return a.runCost(o)
	})
	cmd.Example = "  roostctl cost --by project --since 2027-01-01\n  roostctl cost --json | jq .total.cost"
	cmd.Flags().Var(anyOf(&o.by, "day", "project", "model"), "by", "show only this grouping; may be repeated")
	cmd.Flags().Var(day(&o.since), "since", "the first day to count, in local time")
	cmd.Flags().Var(day(&o.until), "until", "the last day to count")
	cmd.Flags().BoolVar(&o.prices, "prices", false, "print the built-in prices, in the format of prices.conf")
	return cmd
}

func day(into *string) pflag.Value {
	return &value{"YYYY-MM-DD", func(text string) error {
		if _, err := time.Parse(time.DateOnly, text); err != nil {
			return errors.New("expected a day, such as 2027-01-31")
		}
		*into = text
		return nil
	}}
}

func (a *app) runCost(o costOptions) error {
	paths, err := config.FindPaths()
	if err != nil {
		return err
	}
	prices, err := price.Load(paths)
	if err != nil {
		return err
	}
	claudeDir, cache := transcript.ClaudeDir(paths.Home), filepath.Join(paths.Data, "cost-cache")
	ledger := transcript.ReadLedger(claudeDir, cache)
	saved := make(chan error, 1)
	go func() { saved <- ledger.Save(cache) }()
	report := o.report(ledger.Totals(prices))
	report.BytesRead = ledger.BytesRead
	err = show(a, report, func(out *plain, report costReport) { describeCost(out, report, paths, claudeDir) })

	var warnings plain
	if err := <-saved; err != nil {
		warnings.line("roostctl: the next run will read everything again: %v", err)
	}
	_, _ = warnings.WriteTo(a.stderr)
	if len(ledger.Problems) > 0 {
		return fail(codeFailed, "the totals leave out what could not be read: %v", ledger.Problems[0])
	}
	return err
}

func (o costOptions) report(totals map[transcript.Group]*price.Sum) costReport {
	maps.DeleteFunc(totals, func(g transcript.Group, _ *price.Sum) bool {
		return g.Day < o.since || o.until != "" && g.Day > o.until
	})
	// In order, or sums of fractions would differ from run to run.
	groups := slices.SortedFunc(maps.Keys(totals), func(a, b transcript.Group) int {
		return cmp.Or(cmp.Compare(a.Day, b.Day), cmp.Compare(a.Project, b.Project), cmp.Compare(a.Model, b.Model))
	})
	by := func(what string, name func(transcript.Group) string) []costRow {
		if len(o.by) > 0 && !slices.Contains(o.by, what) {
			return nil
		}
		sums := map[string]price.Sum{}
		for _, group := range groups {
			sum := sums[name(group)]
			sum.Merge(*totals[group])
			sums[name(group)] = sum
		}
		rows := []costRow{}
		for _, name := range slices.Sorted(maps.Keys(sums)) {
			rows = append(rows, rowOf(name, sums[name]))
		}
		if what != "day" {
			slices.SortStableFunc(rows, func(a, b costRow) int { return cmp.Compare(b.sum.USD, a.sum.USD) })
		}
		return rows
	}
	var total price.Sum
	for _, group := range groups {
		total.Merge(*totals[group])
	}
	return costReport{
		Days:     by("day", func(g transcript.Group) string { return g.Day }),
		Projects: by("project", func(g transcript.Group) string { return g.Project }),
		Models:   by("model", func(g transcript.Group) string { return g.Model }),
		Total:    rowOf("", total),
	}
}

func rowOf(name string, sum price.Sum) costRow {
	return costRow{Name: name, Tokens: transcript.Tokens(sum.Usage), Cost: sum.Rounded(), Unpriced: sum.Unpriced, sum: sum}
}

func describeCost(out *plain, report costReport, paths config.Paths, claudeDir string) {
	if report.Total.sum.Total() == 0 {
		out.line("No usage in the transcripts under %s.", paths.Abbreviate(claudeDir))
		return
	}
	// The names come last, as a project's can be of any length.
	const format = "%9s %8s %8s %11s %12s  %s"
	row := func(name string, r costRow) {
		cost, t := "unpriced", r.Tokens
		if r.Cost != nil {
			cost = price.Dollars(r.sum.USD)
			if len(r.Unpriced) > 0 {
				name += " (and unpriced)"
			}
		}
		out.line(format, cost, price.Tokens(t.Input), price.Tokens(t.Output), price.Tokens(t.CacheRead), price.Tokens(t.CacheWrite), name)
	}
	section := func(title string, rows []costRow) {
		if len(rows) == 0 {
			return
		}
		out.line(format, "COST", "INPUT", "OUTPUT", "CACHE READ", "CACHE WRITE", title)
		for _, r := range rows {
			row(paths.Abbreviate(r.Name), r)
		}
		out.line("")
	}
	section("DAY", report.Days)
	section("PROJECT", report.Projects)
	section("MODEL", report.Models)
	row("in all, at list prices", report.Total)
	if unpriced := report.Total.Unpriced; len(unpriced) > 0 {
		out.line("")
		out.line("No price for %s. Add one to %s.", strings.Join(unpriced, ", "), paths.Abbreviate(price.File(paths)))
	}
}
