// Roost is the window: a terminal for running many coding agents at once.
package main

import (
	"fmt"
	"os"

	"roost/internal/config"
	"roost/internal/version"
	"roost/internal/window"
)

const usage = `A terminal for running many coding agents at once.

Usage:
  roost            open the window, and start the session if none is running
  roost --version

Press Ctrl+Space in the window to see its keys. Closing the window leaves every
tab running. Scripts use roostctl.
`

func main() {
	switch args := os.Args[1:]; {
	case len(args) == 0:
		open()
	case args[0] == "--version" || args[0] == "-V":
		fmt.Println("roost", version.Number)
	case args[0] == "--help" || args[0] == "-h" || args[0] == "help":
		fmt.Print(usage)
	default:
		fmt.Fprintf(os.Stderr, "roost: unknown argument %q\n\n%s", args[0], usage)
		os.Exit(2)
	}
}

func open() {
	name := os.Getenv("ROOST_BUNDLE_PROFILE")
	profile, known := config.ParseProfile(name)
	if !known {
		if profile = config.DefaultProfile; name != "" {
			fmt.Fprintf(os.Stderr, "roost: ignoring ROOST_BUNDLE_PROFILE=%q; expected mac, linux or iced\n", name)
		}
	}
	farewell, err := window.Run(profile)
	if err != nil {
		fmt.Fprintln(os.Stderr, "roost:", err)
		os.Exit(1)
	}
	if farewell != "" {
		fmt.Println(farewell)
	}
}
