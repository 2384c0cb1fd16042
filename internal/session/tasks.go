package session

import "roost/internal/wire"

// taskDesk is the session's part in tasks and reviews.
type taskDesk struct{}

func (s *Session) loadTasks()      {}
func (s *Session) resumeTasks()    {}
func (s *Session) stirTab(wire.ID) {}
