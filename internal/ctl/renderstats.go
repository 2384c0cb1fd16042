package ctl

import (
	"strconv"

	"github.com/spf13/cobra"

	"roost/internal/wire"
)

func (a *app) renderStats() *cobra.Command {
	var params wire.RenderStatsParams
	cmd := a.verb("render-stats", "Show how much drawing the window has done", func(*cobra.Command, []string) error {
		return performInWindow(a, wire.AppRenderStats, params, describeRenderStats)
	})
	cmd.Flags().BoolVar(&params.Reset, "reset", false, "zero the counters after reading them")
	return cmd
}

func describeRenderStats(out *plain, stats wire.RenderStats) {
	row := func(name string, value any) { out.line("%-16s %v", name, value) }
	row("refresh_calls", stats.RefreshCalls)
	row("refresh_nanos", stats.RefreshNanos)
	row("rows_rebuilt", stats.RowsRebuilt)
	row("cells_walked", stats.CellsWalked)
	row("draw_calls", stats.DrawCalls)
	row("draw_nanos", stats.DrawNanos)
	row("fill_text_calls", stats.FillTextCalls)
	row("view_calls", stats.ViewCalls)
	row("view_nanos", stats.ViewNanos)
	row("elide_calls", stats.ElideCalls)
	row("elide_nanos", stats.ElideNanos)
	row("ns_per_refresh", average(stats.RefreshNanos, stats.RefreshCalls))
	row("ns_per_draw", average(stats.DrawNanos, stats.DrawCalls))
}

func average(total, calls int64) string {
	if calls == 0 {
		return "-"
	}
	return strconv.FormatInt(total/calls, 10)
}
