package ctl

import (
	"github.com/spf13/cobra"

	"roost/internal/wire"
)

func (a *app) identify() *cobra.Command {
	return a.verb("identify", "Show which Roost answers", func(*cobra.Command, []string) error {
		s, err := a.connect()
		if err != nil {
			return err
		}
		if _, err := s.identify(); err != nil {
			return err
		}
		return showResult(a, s.identity, func(out *plain, id wire.Identity) {
			out.line("socket=%s", id.SocketPath)
			out.line("pid=%d", id.PID)
			out.line("active_project=%s", id.ActiveProjectID)
			out.line("active_tab=%s", id.ActiveTabID)
			out.line("ui_version=%s", id.UIVersion)
			out.line("proto_version=%d", id.ProtocolVersion)
			out.line("app_id=%s", id.AppID)
		})
	})
}
