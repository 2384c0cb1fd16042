package session

import "roost/internal/wire"

func init() { handle(wire.PaneOwn, (*Session).ownPane, ungated) }

// ownPane gives a token only to a descendant of its tab, which could as well have inherited it.
func (s *Session) ownPane(c *call, _ wire.Empty) (own wire.OwnPane, err error) {
	tab := s.tabAbove(c.callerPID())
	err = s.commit(func(tx *tx) error {
		_, pane, err := tx.paneOf(tab)
		if err != nil {
			return wire.Errorf(wire.NotFound, "the caller runs in no pane")
		}
		own = wire.OwnPane{PaneID: pane.ID, TabID: tab, Token: tx.live[tab].token}
		return nil
	})
	return own, err
}
