// Roost-session is the daemon that owns every tab, and its keeper.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"strconv"

	"roost/internal/config"
	"roost/internal/keeper"
	"roost/internal/launch"
	"roost/internal/remote"
	"roost/internal/session"
	"roost/internal/sys"
	"roost/internal/version"
)

const usage = `Roost's daemon. roost and "roostctl session start" start it for you.

Usage:
  roost-session start          start it in the background, unless it is running
  roost-session serve          run it in the foreground
  roost-session client-bridge  join standard input and output to it, as a window has ssh do
  roost-session --version
`

var errUsage = errors.New("bad usage")

func main() {
	switch err := run(os.Args[1:]); {
	case errors.Is(err, errUsage):
		fmt.Fprint(os.Stderr, usage)
		os.Exit(2)
	case err != nil:
		fmt.Fprintln(os.Stderr, "roost-session:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) == 0 {
		return errUsage
	}
	switch command := args[0]; command {
	case "start":
		return start()
	case "serve":
		flags := flag.NewFlagSet(command, flag.ExitOnError)
		ready := flags.Int("ready-fd", -1, "the `descriptor` on which to say whether the session started")
		_ = flags.Parse(args[1:])
		return session.Serve(sys.FD(*ready))
	case keeper.KeeperCommand, keeper.ResumeCommand:
		link, err := strconv.Atoi(args[len(args)-1])
		if err != nil {
			return errUsage
		} else if command == keeper.KeeperCommand {
			return keeper.Main(sys.FD(link))
		}
		return session.Resume(sys.FD(link))
	case remote.BridgeCommand:
		return remote.Bridge(args[1:])
	case session.FormatsCommand:
		return session.PrintFormats(os.Stdout)
	case "--version", "-V":
		fmt.Println("roost-session", version.Number)
	case "--help", "-h", "help":
		fmt.Print(usage)
	default:
		return errUsage
	}
	return nil
}

func start() error {
	paths, err := config.FindPaths()
	if err != nil {
		return err
	}
	running, err := launch.Connect(paths)
	if err != nil {
		return err
	}
	if running.Warning != "" {
		fmt.Fprintln(os.Stderr, "roost-session:", running.Warning)
	}
	fmt.Println(running.Outcome, paths.Socket)
	return running.Close()
}
