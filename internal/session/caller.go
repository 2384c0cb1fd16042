package session

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"slices"

	"roost/internal/sys"
	"roost/internal/wire"
	"roost/internal/workspace"
)

// callerDepth is how far above a process its tab's program is looked for.
const callerDepth = 64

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

// actor is who has made a request.
type actor struct {
	tab wire.ID // that it runs in or has the token of, if any
	// agent says that an agent runs in that tab.
	agent, orchestrator, hasToken bool
}

// actorOf goes by ancestry before a token, so that a borrowed one lifts no limit.
func (s *Session) actorOf(c *call) (who actor) {
	if c.client == nil {
		return who
	}
	who.tab = s.tabAbove(c.callerPID())
	s.mu.Lock()
	defer s.mu.Unlock()
	drawer := cmp.Or(s.ws.Drawer(), &workspace.Project{})
	for id, live := range s.live {
		if subtle.ConstantTimeCompare([]byte(live.token), []byte(c.token)) == 1 {
			who.hasToken = true
			if who.tab == 0 || id == drawer.Selected {
				who.tab = id
			}
		}
	}
	if tab := s.ws.Tabs[who.tab]; tab != nil {
		who.orchestrator = who.tab == drawer.Selected
		who.agent = who.orchestrator || hasAgent(tab) && !tab.Agent.Typed
	}
	return who
}

func (c *call) callerPID() int {
	if c.client == nil {
		return 0
	}
	if c.client.pid == 0 {
		c.client.pid = sys.PeerPID(c.client.conn)
	}
	return c.client.pid
}

// tabAbove returns the tab whose program a process is or descends from, or 0.
func (s *Session) tabAbove(pid int) wire.ID {
	ancestry, _ := sys.Ancestry(pid, 0, callerDepth)
	s.mu.Lock()
	defer s.mu.Unlock()
	for id, live := range s.live {
		if live.program.PID == pid || slices.ContainsFunc(ancestry, func(p sys.Process) bool { return p.PID == live.program.PID }) {
			return id
		}
	}
	return 0
}

// tokenOf derives a tab's token, so that no record which a window or a file gets has it.
func (s *Session) tokenOf(id wire.ID) string {
	mac := hmac.New(sha256.New, []byte(s.secret))
	mac.Write([]byte(id.String()))
	return hex.EncodeToString(mac.Sum(nil))
}
