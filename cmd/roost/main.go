// Roost is the window: a terminal for running many coding agents at once.
package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"roost/internal/config"
	"roost/internal/mcp"
	"roost/internal/review"
	"roost/internal/timeline"
	"roost/internal/version"
	"roost/internal/window"
)

const usage = `A terminal for running many coding agents at once.

Usage:
  roost                          open the window, and start the session if none is running
  roost review [DIR]             read a working tree's changes, and comment on them for its agent
  roost timeline [SESSION|FILE]  see what Claude Code did and spent; by default, last in this directory
  roost mcp                      serve an agent the MCP tools, on standard input and output
  roost --version

Press Ctrl+Space in the window to see its keys. Closing the window leaves every
tab running. Scripts use roostctl.
`

func main() {
	switch args := os.Args[1:]; {
	case len(args) == 0:
		open()
	case args[0] == "help" || slices.Contains(args, "--help") || slices.Contains(args, "-h"):
		fmt.Print(usage)
	case args[0] == "review":
		finish("roost review", review.Run(operand(args[1:])))
	case args[0] == "timeline":
		finish("roost timeline", timeline.Run(operand(args[1:])))
	case args[0] == "mcp" || args[0] == "--mcp":
		finish("roost mcp", mcp.Serve(os.Stdin, os.Stdout))
	case args[0] == "--version" || args[0] == "-V":
		fmt.Println("roost", version.Number)
	default:
		refuse(args[0])
	}
}

// operand is the one argument that a program may be given.
func operand(args []string) string {
	switch {
	case len(args) == 0:
		return ""
	case strings.HasPrefix(args[0], "-"):
		refuse(args[0])
	case len(args) > 1:
		refuse(args[1])
	}
	return args[0]
}

func refuse(arg string) {
	fmt.Fprintf(os.Stderr, "roost: unknown argument %q\n\n%s", arg, usage)
	os.Exit(2)
}

func finish(program string, err error) {
	if err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", program, err)
		os.Exit(1)
	}
}

func open() {
	name := os.Getenv("ROOST_BUNDLE_PROFILE")
	profile, known := config.ParseProfile(name)
	if !known {
		profile = config.DefaultProfile
		if name != "" {
			fmt.Fprintf(os.Stderr, "roost: ignoring ROOST_BUNDLE_PROFILE=%q; expected mac, linux or iced\n", name)
		}
	}
	farewell, err := window.Run(profile)
	finish("roost", err)
	if farewell != "" {
		fmt.Println(farewell)
	}
}
