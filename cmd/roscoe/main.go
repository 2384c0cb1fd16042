// Command roscoe runs durable workflows of models, commands, agents and people.
package main

import (
	"os"

	"roost/internal/roscoe"
)

func main() { os.Exit(roscoe.Main(os.Args[1:])) }
