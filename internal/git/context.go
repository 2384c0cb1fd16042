package git

import (
	"context"
	"fmt"
	"strings"

	"roost/internal/wire"
)

// Context describes the repository that dir is in, or returns nil outside one.
func Context(ctx context.Context, dir string) *wire.GitContext {
	repo := In(dir)
	top, err := repo.Top(ctx)
	if err != nil {
		return nil
	}
	c := &wire.GitContext{RepoRoot: top, Branch: Branch(dir)}
	entries, _ := repo.List(ctx, "status", "--porcelain=v2", "--branch", "--no-renames", "-z")
	for _, entry := range entries {
		switch kind, rest, _ := strings.Cut(entry, " "); kind {
		case "#":
			_, _ = fmt.Sscanf(rest, "branch.ab +%d -%d", &c.Ahead, &c.Behind) // other headings do not match
		case "1":
			if rest[0] != '.' {
				c.Staged++
			}
			if rest[1] != '.' {
				c.Changed++
			}
		case "u", "?":
			c.Changed++
		}
	}
	c.IsDirty = c.Changed+c.Staged > 0
	if last := repo.Ask(ctx, "log", "-1", "--no-show-signature", "--format=%h %s"); last != "" {
		c.LastCommit = &last
	}
	return c
}
