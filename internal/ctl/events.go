package ctl

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"roost/internal/wire"
)

// eventLine is an event with its commit's revision. The last line has none.
type eventLine struct {
	wire.Event
	Revision uint64 `json:"revision,omitempty"`
}

func (a *app) events() *cobra.Command {
	cmd := a.verb("events", "Print events as they happen, one JSON object a line", func(cmd *cobra.Command, _ []string) error {
		tab, filtered, err := flagTab(cmd, tabFlag)
		if err != nil {
			return err
		}
		return a.runEvents(func(event wire.Event) bool { return !filtered || namesTab(event, tab) })
	})
	cmd.Example = `  roostctl events | jq -c 'select(.event == "tab.state_changed")'`
	cmd.Flags().String(tabFlag, "", "print only the events that name the tab with this `id`")
	return cmd
}

func (a *app) runEvents(keep func(wire.Event) bool) error {
	source, _, err := a.eventSource(time.Time{})
	if err != nil {
		return err
	}
	events, err := subscribe(source, wire.SubscribeParams{})
	if err != nil {
		return err
	}
	signal.Ignore(syscall.SIGPIPE)
	ended := make(chan error, 2)
	go func() { ended <- a.printEvents(events, keep) }()
	go func() {
		// Otherwise `roostctl events | head -1` would linger until one more event.
		if awaitHangUp(a.stdout) {
			ended <- nil
		}
	}()
	return <-ended
}

func (a *app) printEvents(events *stream, keep func(wire.Event) bool) error {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	for {
		push, err := events.next()
		if err != nil {
			return err
		}
		if push.Terminal() {
			push.Events = []wire.Event{push.Event}
		}
		for _, event := range push.Events {
			if !push.Terminal() && !keep(event) {
				continue
			}
			if err := encoder.Encode(eventLine{event, push.Revision}); err != nil {
				return err
			}
		}
		_, err = lines.WriteTo(a.stdout)
		if errors.Is(err, syscall.EPIPE) {
			return nil
		}
		if err != nil || push.Terminal() {
			return err
		}
	}
}

// awaitHangUp blocks until nobody reads out, or returns false if it cannot tell.
func awaitHangUp(out *os.File) bool {
	watched := []unix.PollFd{{Fd: int32(out.Fd())}}
	for {
		if _, err := unix.Poll(watched, -1); !errors.Is(err, unix.EINTR) {
			return err == nil && watched[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0
		}
	}
}
