package session

import (
	"log/slog"

	"roost/internal/config"
	"roost/internal/shell"
)

func (s *Session) installLaunchers() {
	launchers := shell.Launchers{Ctl: s.launcher.AgentHook, Socket: s.paths.Socket}
	launchers.Window, _ = config.Beside(s.keeper.Greeting.Binary, "roost")
	if err := launchers.Install(s.paths.Boo); err != nil {
		slog.Warn("cannot write boo-mcp and boo-claude-hook", "error", err)
	}
}
