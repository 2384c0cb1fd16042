package window_test

import (
	"fmt"
	"slices"
	"testing"

	"roost/internal/agent"
	"roost/internal/roosttest"
	"roost/internal/wire"
)

func (d *desk) waitAgentRows(want ...string) {
	roosttest.Eventually(d.t, func() error {
		var have []string
		for _, row := range must(d, wire.AppSidebarDump, wire.Empty{}).Projects[0].Agents {
			have = append(have, row.StatusText)
		}
		if !slices.Equal(have, want) {
			return fmt.Errorf("have the rows %q, want %q", have, want)
		}
		return nil
	})
}

func TestAnOwnerWithNoSessionHasARowUntilItIsKnownToHaveGone(t *testing.T) {
	d := openDesk(bashHome(t), roosttest.HostOptions{})
	must(d, wire.TabAgentReport, wire.TabAgentReportParams{TabID: d.tab, Report: agent.Report{Source: "bot", Action: agent.Claim}})
	d.waitAgentRows("Idle")
	d.Type(`printf '\033]7501;state=working:app=helper\a'; read` + "\r")
	d.waitAgentRows("Working")
	d.Type("\r")
	d.waitAgentRows()
}
