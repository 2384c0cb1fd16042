// Package ctl is roostctl. Each verb or family of verbs has a file, and a line
// in the tree of [app.root]. Agents run the program on every event, so it links
// nothing heavy and does no work at package initialisation.
package ctl

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"roost/internal/version"
)

// app is one run of the program.
type app struct {
	stdin          io.Reader
	stdout, stderr *os.File
	started        time.Time

	json   bool
	socket string
	target string

	parsed bool // a verb has begun, so an error is no longer the parser's
}

// Main runs one command line and returns the exit code.
func Main(args []string, stdin io.Reader, stdout, stderr *os.File) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr, started: time.Now()}
	root := a.root()
	root.SetArgs(args)
	cmd, err := root.ExecuteC()
	if err == nil {
		return 0
	}
	if !a.parsed {
		a.json = a.json || asksForJSON(args)
		if errors.Is(err, errNoVerb) && !a.json {
			cmd.SetOut(stderr)
			_ = cmd.Help()
			return codeUsage.exit()
		}
		err = badArguments(cmd, "%v", err)
	}
	return a.report(err)
}

func (a *app) root() *cobra.Command {
	root := family("roostctl", "Drive Roost from a shell, a script or an agent",
		a.identify(), a.open(), a.project(), a.tab(), a.setTitle(), a.notify(),
		a.wait(), a.events(), a.rpc(), a.session())
	root.SilenceErrors, root.SilenceUsage = true, true
	root.CompletionOptions.DisableDefaultCmd = true
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)

	global := root.PersistentFlags()
	global.BoolVar(&a.json, "json", false, "print one JSON document, and errors as JSON")
	global.StringVar(&a.socket, "socket", "", "dial the socket at this `path`")
	global.Var(oneOf(&a.target, "mac", "linux", "iced", sessionTarget), "target", "dial this window, or the session")

	// Cobra's own --version would print "roostctl version 0.1.0".
	showVersion := root.Flags().BoolP("version", "V", false, "print the version")
	root.RunE = func(*cobra.Command, []string) error {
		if !*showVersion {
			return errNoVerb
		}
		a.parsed = true
		return a.printLine("roostctl %s", version.Number)
	}
	return root
}

var errNoVerb = errors.New("a subcommand is required")

// family groups verbs under one name.
func family(name, summary string, verbs ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: name, Short: summary, Args: unknownVerb, SuggestionsMinimumDistance: 2,
		RunE: func(*cobra.Command, []string) error { return errNoVerb },
	}
	cmd.AddCommand(verbs...)
	return cmd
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

// asksForJSON finds --json on a command line that the parser gave up on.
func asksForJSON(args []string) bool {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	return slices.Contains(args, "--json")
}
