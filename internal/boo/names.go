package boo

import (
	"maps"
	"slices"
)

// Commands lists the commands, less those of plugins.
func Commands() []string { return slices.Sorted(maps.Keys(commands)) }
