package engine_test

import (
	"errors"
	"fmt"
	"slices"
	"syscall"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/wire"
	"roost/internal/workflow/runs"
)

// awaitAsks returns the inbox's questions once they have those titles.
func awaitAsks(c *roosttest.Conn, titles ...string) (asks []wire.Ask) {
	c.T.Helper()
	roosttest.Eventually(c.T, func() error {
		inbox, err := wire.InboxList.Call(c, wire.InboxParams{})
		if err != nil {
			return err
		}
		if asks = inbox.Asks; !slices.EqualFunc(asks, titles, func(ask wire.Ask, title string) bool { return ask.Title == title }) {
			return fmt.Errorf("the inbox has %+v, not %q", asks, titles)
		}
		return nil
	})
	return asks
}

func TestTheInboxAnswersAPause(t *testing.T) {
	r := newRig(t)
	r.addTwoQuestions()
	r.serve()
	id := r.roscoe(exitPaused, "run", "main", "--json").ID
	c := r.StartQuiet()
	both := []string{"main: both/own", "main: both/sub/ask"}
	awaitAsks(c, both...)

	r.server.kill()
	awaitAsks(c)
	r.serve()
	awaitAsks(c, both...)
	session, _ := c.Daemons()
	r.check(syscall.Kill(int(session), syscall.SIGKILL))
	roosttest.Eventually(t, func() error {
		if session.Running() {
			return errors.New("the session still runs")
		}
		return nil
	})
	awaitAsks(c, both...)

	r.roscoe(exitPaused, "resume", id, "left", "--node", "both/own")
	ask := awaitAsks(c, both[1])[0]
	roosttest.Equal(t, "the question", []any{ask.Body, ask.Choices}, []any{"Inner?", []string{"left", "right"}})
	roosttest.Must(c, wire.AskAnswer, wire.AskAnswerParams{ID: ask.ID, Choice: "right"})
	r.awaitFile("log", "abc")
	roosttest.Equal(t, "the output", string(r.settles(id, runs.Completed).Output), `"left right"`)
}
