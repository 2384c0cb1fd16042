package session

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"slices"
	"time"

	"roost/internal/agent"
	"roost/internal/frame"
	"roost/internal/keeper"
	"roost/internal/sys"
	"roost/internal/wire"
)

// flushPatience is how long clients get to read their last messages.
const flushPatience = 2 * time.Second

type stopCause int

const (
	byRequest stopCause = iota
	// bySignal may be a shutdown, which hangs up the tabs before it ends us.
	bySignal
	// bySystem is the last window's going, which a shutdown or a person may have caused.
	bySystem
)

func (s *Session) stopSession(*call, wire.Empty) (wire.ReapReport, error) {
	s.stop(byRequest)
	if s.reaped.Reaped == nil {
		return s.reaped, wire.Errorf(wire.ShuttingDown, "the session is being upgraded; try again")
	}
	return s.reaped, nil
}

// stop saves everything and ends every program. A second caller waits for the first.
func (s *Session) stop(cause stopCause) {
	s.ending.Do(func() {
		slog.Info("stopping")
		s.mu.Lock()
		s.stopping = true
		if whole := s.saver.whole; cause == byRequest || cause == bySystem && whole != nil && !whole.hungUp {
			s.saver.whole = nil
			for _, tab := range s.ws.Tabs {
				if cause == byRequest {
					tab.Agent.ForgetEnded()
				}
			}
		}
		s.events.end()
		for _, w := range slices.Concat(s.windows, s.guests) {
			w.out.Send(frame.Message(frame.KindStopping, nil))
		}
		s.mu.Unlock()
		s.gate.Lock()
		tabs := s.noteDirectories()
		s.gate.Unlock()

		s.saveAll(tabs)
		s.keeper.Stopping()
		s.reaped = s.endPrograms(tabs)
		uploads.Empty()
		s.keeper.Close()
		s.mu.Lock()
		for _, socket := range s.sockets() {
			s.closeSocket(socket)
		}
		s.mu.Unlock()
		close(s.finished)
	})
}

// noteDirectories asks the system where shells without integration are, and
// returns the tabs.
func (s *Session) noteDirectories() map[wire.ID]*liveTab {
	s.mu.Lock()
	defer s.mu.Unlock()
	for id, live := range s.live {
		if tab := s.ws.Tabs[id]; tab.Agent.Shell == agent.ShellUnknown {
			tab.Cwd = cmp.Or(sys.Cwd(live.program.PID), tab.Cwd)
		}
	}
	return maps.Clone(s.live)
}

func (s *Session) endPrograms(tabs map[wire.ID]*liveTab) wire.ReapReport {
	for id, tab := range tabs {
		s.release(id, tab)
	}
	report := wire.ReapReport{Reaped: []wire.ID{}, Killed: []wire.ID{}, Abandoned: []wire.ID{}}
	ctx, cancel := context.WithTimeout(context.Background(), 2*keeper.HangUpGrace)
	defer cancel()
	for _, id := range slices.Sorted(maps.Keys(tabs)) {
		program := tabs[id].program
		select {
		case <-program.Done:
		case <-ctx.Done():
		}
		switch {
		case !program.Exited():
			report.Abandoned = append(report.Abandoned, id)
		case program.Exit.Killed:
			report.Killed = append(report.Killed, id)
		default:
			report.Reaped = append(report.Reaped, id)
		}
	}
	return report
}
