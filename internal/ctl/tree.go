package ctl

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
)

var errNoVerb = errors.New("a subcommand is required")

// verbs holds the constructors of a family's commands, by name.
type verbs map[string]func() *cobra.Command

// family groups verbs under one name. Where the command line plainly names one,
// it builds only that: building them all costs 4% of a whole call.
func (a *app) family(name, summary string, members verbs) *cobra.Command {
	cmd := &cobra.Command{
		Use: name, Short: summary, Args: unknownVerb, SuggestionsMinimumDistance: 2,
		RunE: func(*cobra.Command, []string) error { return errNoVerb },
	}
	if build := members[a.nextWord()]; build != nil {
		cmd.AddCommand(build())
		return cmd
	}
	a.unread = nil
	for _, build := range members {
		cmd.AddCommand(build())
	}
	return cmd
}

// nextWord takes the next argument that is not a global flag or its value.
func (a *app) nextWord() string {
	for len(a.unread) > 0 {
		word := a.unread[0]
		a.unread = a.unread[1:]
		switch word {
		case "--json":
		case "--socket", "--target":
			a.unread = a.unread[min(1, len(a.unread)):]
		default:
			return word
		}
	}
	return ""
}

func unknownVerb(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		return fmt.Errorf("unknown subcommand %q; did you mean %q?", args[0], near[0])
	}
	return fmt.Errorf("unknown subcommand %q", args[0])
}

// verb makes a command that takes only flags, unless the caller sets its Args.
func (a *app) verb(use, summary string, run func(cmd *cobra.Command, args []string) error) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: summary, Args: noArguments,
		RunE: func(cmd *cobra.Command, args []string) error {
			a.parsed = true
			return run(cmd, args)
		},
	}
}

func noArguments(_ *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("unexpected argument %q", args[0])
	}
	return nil
}
