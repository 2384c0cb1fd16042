//go:build linux

package window_test

import (
	"strings"
	"testing"

	"roost/internal/agent"
	"roost/internal/roosttest"
	"roost/internal/wire"
)

// standIn passes for a Claude Code in the middle of a turn.
const standIn = `#!/bin/sh
for hook in session-start prompt-submit; do
	echo '{"session_id":"talk"}' | "$ROOST_AGENT_HOOK" claude-hook $hook >/dev/null
done
echo "launched <$*>"
read -r line`

func TestThePaletteResumesAnAgentThatIsNotOnShow(t *testing.T) {
	h := bashHome(t)
	d := openDesk(h, roosttest.HostOptions{})
	d.command("resume agents")
	d.WaitText("No agent is waiting to be resumed.")
	hidden := d.tab
	d.Type(h.Write("claude", standIn) + "\r")
	d.WaitText("launched <>")
	d.session.WaitTab(hidden, "a turn", func(tab *wire.Tab) bool { return tab.Lifecycle == agent.Working })
	d.opens(leader + "t")
	h.Ctl("session", "stop")

	d = openDesk(h, roosttest.HostOptions{})
	d.command("resume agents")
	d.WaitText("Resuming 1 agent.")
	d.until("the agent resumed", func() bool {
		return strings.Contains(strings.ReplaceAll(d.session.Screen(hidden), "\n", ""), "--resume=talk>")
	})
}
