package ctl

import (
	"roost/internal/config"
	"roost/internal/wire"
)

type upgradeResult struct {
	Socket     string           `json:"socket"`
	PreviousID string           `json:"previous_session_id"`
	Identity   *sessionIdentity `json:"identity"`
}

func (a *app) upgradeSession(s *server, _ config.Paths) error {
	previous, err := identifySession(s)
	if nothingListens(err) {
		return notRunning(s)
	} else if err != nil {
		return err
	}
	if _, err := wire.SessionUpgrade.Call(s, wire.Empty{}); err != nil {
		return err
	}
	s.close() // the old session may still answer on this connection, but takes no other
	identity, err := identifySession(s)
	switch {
	case err != nil:
		return err
	case identity.UpgradeError != "":
		return fail(codeFailed, "%s; the old version carries on, with every tab", identity.UpgradeError)
	case identity.SessionID == previous.SessionID:
		return fail(codeFailed, "session %s is still serving", identity.SessionID)
	}
	return show(a, upgradeResult{s.socket, previous.SessionID, identity}, func(out *plain, r upgradeResult) {
		out.line("upgraded")
		r.Identity.describe(out, r.Socket)
	})
}
