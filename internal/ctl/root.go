// Package ctl is roostctl. Each verb or family of verbs has a file, and a line
// in the tree of [app.root]. Agents run the program on every event, so it links
// nothing heavy and does no work at package initialisation.
package ctl

import (
	"errors"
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

	unread []string // the arguments that no family has looked at
	parsed bool     // a verb has begun, so an error is no longer the parser's
}

// Main runs one command line and returns the exit code.
func Main(args []string, stdin io.Reader, stdout, stderr *os.File) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr, started: time.Now(), unread: args}
	if a.ranHook(args) {
		return 0
	}
	root := a.root()
	root.SetArgs(args)
	if asksForCompletions(args) {
		a.offerCompletions(root)
	}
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
	root := a.family("roostctl", "Drive Roost from a shell, a script or an agent", verbs{
		"identify":  a.identify,
		"open":      a.open,
		"project":   a.project,
		"task":      a.task,
		"tab":       a.tab,
		"set-title": a.setTitle,
		"notify":    a.notify,
		"wait":      a.wait,
		"events":    a.events,
		"rpc":       a.rpc,
		"session":   a.session,
		"host":      a.host,

		"pane":      a.pane,
		"inbox":     a.inbox,
		"respond":   a.respond,
		"jump":      a.jump,
		"recipe":    a.recipe,
		"statusbar": a.statusbar,

		agentHookVerb:  a.agentHook,
		claudeHookVerb: a.claudeHook,
		"resume-agent": a.resumeAgent,
		"start-agent":  a.startAgent,

		"cost":   a.cost,
		"budget": a.budget,

		"agent":  a.agent,
		"claude": a.claude,
		"doctor": a.doctor,

		"palette":      a.palette,
		"screenshot":   a.screenshot,
		"render-stats": a.renderStats,

		"skill":      a.skill,
		"schema":     a.schema,
		"completion": a.completion,
	})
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

// asksForJSON finds --json on a command line that the parser gave up on.
func asksForJSON(args []string) bool {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	return slices.Contains(args, "--json")
}
