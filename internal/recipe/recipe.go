// Package recipe reads and writes the files that describe a project: its
// folder, its splits, and what runs in each tab.
package recipe

import (
	"path/filepath"
	"strings"
)

const (
	// Version is the newest format that is read, and the one that is written.
	Version = 1

	MaxBytes = 1 << 20
	MaxPanes = 64
	MaxTabs  = 256

	// A ratio outside these bounds is moved to the nearer one.
	MinRatio, MaxRatio = 0.1, 0.9
)

// Recipe is the content of a file.
type Recipe struct {
	Version int    `json:"version"`
	Name    string `json:"name,omitempty"`
	Folder  string `json:"folder"`
	Layout  *Node  `json:"layout"`
	// Path is the file that it was loaded from.
	Path string `json:"-"`
}

// Split says where a node's part B lies from its part A.
type Split string

const (
	Right Split = "right"
	Down  Split = "down"
)

// Node is a split with two parts, or else a pane with at least one tab.
type Node struct {
	Split Split   `json:"split,omitempty"`
	Ratio float64 `json:"ratio,omitempty"` // the share of A
	A     *Node   `json:"a,omitempty"`
	B     *Node   `json:"b,omitempty"`
	Tabs  []Tab   `json:"tabs,omitempty"`
}

// Tab is a shell, with a command to type into it.
type Tab struct {
	Title   string            `json:"title,omitempty"`
	Command string            `json:"command,omitempty"`
	Cwd     string            `json:"cwd,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	// LastCommand is a note for the reader. It is never run.
	LastCommand string `json:"lastCommand,omitempty"`
}

// AllTabs lists the tabs of the node's panes, from left to right and top to bottom.
func (n *Node) AllTabs() []*Tab {
	if n.Split != "" {
		return append(n.A.AllTabs(), n.B.AllTabs()...)
	}
	tabs := make([]*Tab, len(n.Tabs))
	for i := range tabs {
		tabs[i] = &n.Tabs[i]
	}
	return tabs
}

// ClampRatio returns the nearest ratio that a recipe can have.
func ClampRatio(ratio float64) float64 { return min(max(ratio, MinRatio), MaxRatio) }

// portable undoes [disk.Resolve], so that a saved recipe suits another home or folder.
func portable(path, home, base string) string {
	if under, err := filepath.Rel(base, path); err == nil && filepath.IsLocal(under) {
		if strings.HasPrefix(under, "~") {
			return "./" + under
		}
		return under
	}
	if under, err := filepath.Rel(home, path); err == nil && filepath.IsLocal(under) {
		return filepath.Join("~", under)
	}
	return path
}
