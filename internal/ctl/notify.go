package ctl

import (
	"github.com/spf13/cobra"

	"roost/internal/wire"
)

func (a *app) notify() *cobra.Command {
	var title, body string
	cmd := a.tabVerb("notify", "Raise a notification on a tab", func(_ *cobra.Command, tab wire.ID) error {
		return perform(a, wire.NotificationCreate, wire.NotificationCreateParams{TabID: tab, Title: title, Body: body}, nil)
	})
	cmd.Example = `  make test; roostctl notify --title "Tests ended" --body "exit code $?"`
	cmd.Flags().StringVar(&title, "title", "", "the headline")
	cmd.Flags().StringVar(&body, "body", "", "the text under it")
	require(cmd, "title")
	return cmd
}

func (a *app) tabClearNotification() *cobra.Command {
	return a.tabVerb("clear-notification", "Clear a tab's notification", func(_ *cobra.Command, tab wire.ID) error {
		return perform(a, wire.TabClearNotification, wire.TabClearNotificationParams{TabID: tab}, nil)
	})
}
