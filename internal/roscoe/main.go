// Package roscoe is the command line of workflows.
package roscoe

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"roost/internal/roscoe/live"
	"roost/internal/roscoe/local"
	"roost/internal/version"
	"roost/internal/web/api"
	"roost/internal/workflow/format"
)

// exit is an error that is nothing but an exit status: all has been said.
type exit int

const (
	exitFailed      exit = 1
	exitUsage       exit = 2
	exitPaused      exit = 3
	exitInterrupted exit = 130
)

func (e exit) Error() string { return fmt.Sprint("exit status ", int(e)) }

// usageError is a fault in the command or its workflow, found before anything has run.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(message string, args ...any) error { return usageError{fmt.Errorf(message, args...)} }

// app is what every command works with.
type app struct {
	local.Place
	ctx context.Context
}

// Main runs a command line, and returns its exit status.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	a, began := &app{ctx: ctx}, false
	root := &cobra.Command{
		Use: "roscoe", Version: version.Number, SilenceErrors: true, SilenceUsage: true,
		Short: "Durable workflows of models, commands, agents and people",
		Example: `  roscoe init                  # set up, with nine examples
  roscoe run hello             # one that needs no model
  roscoe serve                 # the web UI`,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) (err error) {
			if err = cmd.ValidateFlagGroups(); err == nil {
				began = true
				a.Place, err = local.Here()
			}
			return err
		},
	}
	root.SetVersionTemplate("roscoe {{.Version}}\n")
	root.SetArgs(args)
	cobra.EnableCommandSorting = false
	root.AddCommand(
		a.initCommand(), a.validateCommand(), a.runCommand(), a.resumeCommand(), a.cancelCommand(),
		a.listCommand(), a.monitorCommand(), a.historyCommand(), a.registerCommand(), a.unregisterCommand(),
		a.serveCommand(), a.workerCommand(), a.mcpCommand(), a.installMCPCommand(),
	)
	cmd, err := root.ExecuteC()
	if err != nil && !began {
		err = usagef("%w\nSee `%s --help`.", err, cmd.CommandPath())
	}
	return int(report(err))
}

// report prints an error, and chooses the exit status.
func report(err error) exit {
	if status, ok := errors.AsType[exit](err); ok || err == nil {
		return status
	} else if faults, ok := errors.AsType[format.Diagnostics](err); ok {
		printFaults(faults)
		return exitUsage
	}
	fmt.Fprintln(os.Stderr, "roscoe:", live.Plain(err.Error()))
	refusal, refused := errors.AsType[*api.Error](err)
	if _, usage := errors.AsType[usageError](err); usage || refused && refusal.Status == http.StatusBadRequest {
		return exitUsage
	}
	return exitFailed
}

// interactive says whether a person can see a full-screen view and type in it.
func interactive() bool {
	return term.IsTerminal(int(os.Stdout.Fd())) && term.IsTerminal(int(os.Stdin.Fd())) && os.Getenv("TERM") != "dumb"
}

func printJSON[T any](value T) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func jsonFlag(cmd *cobra.Command, asJSON *bool) *cobra.Command {
	cmd.Flags().BoolVar(asJSON, "json", false, "print JSON")
	return cmd
}

// takes checks the number of arguments, and shows the usage line if it is wrong.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("usage: %s", cmd.UseLine())
		}
		return nil
	}
}
