package cli

import (
	"regexp"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
)

func TestAHeldRequestExitsWith5AndAPersonAnswersItsCard(t *testing.T) {
	t.Parallel()
	h := roosttest.NewHome(t)
	c := h.Start()
	listener := c.Open("cat", "-n")
	roosttest.Must(c, wire.AgentEvent, wire.AgentEventParams{TabID: listener, Event: "working"})
	talker := c.Open(h.Write("talker", `#!/bin/sh
roostctl tab report --source talker --session-id 1 --claim --lifecycle working
while roostctl pane send --tab `+listener.String()+` again; status=$?; [ $status = 0 ]; do :; done
echo "held with $status"
roostctl --json pane send --tab `+listener.String()+` again 2>error
roostctl respond --ask "$(roostctl inbox | sed -n 's/^! ask \([0-9]*\).*/\1/p')" allow
echo "refused with $?"
exec cat`))
	c.WaitText(talker, "refused with 1")
	card := regexp.MustCompile(`(?m)^! ask (\d+) \[approval\] .*\n(?:    .*\n)*    choices: allow \| deny$`).FindStringSubmatch(h.Ctl("inbox"))
	if card == nil {
		t.Fatalf("no card in\n%s", h.Ctl("inbox"))
	}
	for _, want := range []string{"roostctl: pending: ", "held with 5", "roostctl: forbidden: "} {
		c.WaitText(talker, want)
	}
	roosttest.JSON(h.Run("/bin/cat", "error")).Expect(t, `{"error":{"code":"pending","reason":"possible_loop","approval_id":%q}}`, card[1])

	h.Ctl("respond", "--ask", card[1], "allow")
	c.WaitText(listener, "21  again")
}
