package session

import (
	"slices"
	"time"

	"roost/internal/agent"
	"roost/internal/sys"
)

const departurePatience, departurePoll = 10 * time.Second, 25 * time.Millisecond

// identityOf is zero for a process that is not running.
func identityOf(pid int) agent.Identity {
	process, _ := sys.Inspect(pid)
	return agent.Identity{PID: process.PID, Started: process.Started}
}

func running(p agent.Identity) bool { return p.PID != 0 && sys.Running(p.PID, p.Started) }

func awaitExit(process agent.Identity) error {
	if !running(process) {
		return nil // its id may be another's by now
	}
	return sys.AwaitExit(process.PID)
}

// awaitLeaving gives processes that have been hung up time to go. It polls, as a
// wait for one that does survive could not be called off.
func awaitLeaving(leaving []agent.Identity) {
	for end := time.Now().Add(departurePatience); slices.ContainsFunc(leaving, running) && time.Now().Before(end); {
		time.Sleep(departurePoll)
	}
}
