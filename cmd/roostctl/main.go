// Command roostctl drives Roost from a shell, a script or an agent.
package main

import (
	"os"

	"roost/internal/ctl"
)

func main() {
	os.Exit(ctl.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
