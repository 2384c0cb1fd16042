package session

import (
	"slices"

	"roost/internal/config"
	"roost/internal/sys"
	"roost/internal/wire"
)

// showProgram goes to the project's tab that runs roost with these arguments, or opens one. It takes the gate.
func (s *Session) showProgram(c *call, open wire.TabOpenParams, args ...string) (shown wire.TabParams, err error) {
	roost, err := config.Beside(s.keeper.Greeting.Binary, "roost")
	if err != nil {
		return shown, err
	}
	s.gate.RLock()
	defer s.gate.RUnlock()
	s.tasks.launching.Lock()
	defer s.tasks.launching.Unlock()
	programs := map[wire.ID]int{}
	s.mu.Lock()
	for id, live := range s.live {
		if open.ProjectID == 0 || s.ws.ProjectOf(id).ID == open.ProjectID {
			programs[id] = live.program.PID
		}
	}
	s.mu.Unlock()
	for id, pid := range programs {
		if process, ok := sys.Inspect(pid); ok && len(process.Args) > 0 && slices.Equal(process.Args[1:], args) {
			shown.TabID = id
		}
	}
	if shown.TabID != 0 {
		_, err = s.focusTab(c, shown)
		return shown, err
	}
	open.Argv = append([]string{roost}, args...)
	opened, err := s.openTab(c, open)
	return wire.TabParams{TabID: opened.Tab.ID}, err
}
