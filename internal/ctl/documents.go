package ctl

import (
	"github.com/spf13/cobra"

	"roost"
)

type skillDocument struct {
	Topic   string `json:"topic"`
	Format  string `json:"format"`
	Content string `json:"content"`
}

func (a *app) skill() *cobra.Command {
	return a.verb("skill", "Print the guide that teaches an agent to drive Roost", func(*cobra.Command, []string) error {
		return show(a, skillDocument{"roost", "markdown", roost.Skill}, func(out *plain, skill skillDocument) { out.WriteString(skill.Content) })
	})
}

func (a *app) schema() *cobra.Command {
	return a.verb("schema", "Print the JSON Schema of every op and event", func(*cobra.Command, []string) error {
		_, err := a.stdout.WriteString(roost.Schema)
		return err
	})
}
