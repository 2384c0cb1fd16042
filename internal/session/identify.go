package session

import (
	"maps"
	"os"
	"slices"
	"time"

	"roost/internal/config"
	"roost/internal/frame"
	"roost/internal/version"
	"roost/internal/wire"
)

// ops lists what would be served now.
func (s *Session) ops() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(handlers)), func(op string) bool {
		traits := handlers[op].traits
		return traits&testOnly != 0 && !s.testMode || traits&needsWindow != 0 && len(s.windows) == 0
	})
}

func (s *Session) identify(c *call, _ wire.IdentifyParams) (wire.Identity, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	selection, profile := s.selection(), c.socket.profile
	identity := wire.Identity{
		SocketPath: c.socket.path, PID: os.Getpid(), ActiveProjectID: selection.ProjectID, ActiveTabID: selection.TabID,
		AppLabel: "RoostSession", AppID: "ai.stridelabs.Roost", UIVersion: version.Number, ProtocolVersion: wire.Protocol,
		LocalBackend: "session", Ops: s.ops(), PersistError: s.persistError(),
	}
	if profile != "" {
		identity.AppLabel, identity.InstanceID, identity.LocalSessionSocket = profile.Label(), s.id, s.paths.Socket
	}
	if profile == config.IcedProfile {
		identity.AppID += ".iced"
	}
	if s.settings.Load().InProcess {
		identity.LocalBackend, identity.LocalSessionSocket = "in-process", ""
	}
	return identity, nil
}

// identifySession answers only once a keeper has everything, so a script that
// gets an answer knows that the session may be killed again.
func (s *Session) identifySession(*call, wire.Empty) (wire.SessionIdentity, error) {
	s.mu.Lock()
	stopping := s.stopping
	identity := wire.SessionIdentity{
		AppVersion: version.Number, SessionProtocol: wire.SessionProtocol, PayloadKinds: []string{frame.Capability},
		SessionID: s.id, StartedAt: s.startedAt.UTC().Format(time.RFC3339), Ops: s.ops(),
		PersistError: s.persistError(), UpgradeError: s.keeper.Greeting.UpgradeError,
	}
	s.mu.Unlock()
	if !stopping {
		_ = s.keeper.Sync() // the session is no less there for want of one
	}
	return identity, nil
}
