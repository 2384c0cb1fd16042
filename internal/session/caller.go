package session

import "roost/internal/wire"

func init() { handle(wire.PaneOwn, (*Session).ownPane, ungated) }

func (s *Session) ownPane(c *call, _ wire.Empty) (own wire.PaneParams, err error) {
	tab := s.actorOf(c).tab
	err = s.commit(func(tx *tx) error {
		_, pane, err := tx.paneOf(tab)
		if err != nil {
			return wire.Errorf(wire.NotFound, "the caller runs in no pane")
		}
		own.PaneID = pane.ID
		return nil
	})
	return own, err
}
