// Package local is what the commands and the MCP server share: where they
// stand, and how they reach a workflow, the database and the server from there.
package local

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"roost/internal/web/api"
	"roost/internal/workflow/format"
	"roost/internal/workflow/runs"
)

// ErrNeverSetUp goes with a workflow that is not found, if the home has no folder for any.
var ErrNeverSetUp = errors.New("`roscoe init` installs the examples")

// Place is a caller's data directory, directory and repository, if it is in one.
type Place struct{ Home, Dir, Project string }

// Here is the place of this process.
func Here() (Place, error) {
	dir, err := os.Getwd()
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if os.Getenv("ROSCOE_HOME") == "" && err == nil {
		_, err = os.UserHomeDir()
	}
	return Place{Home: format.Home(os.Getenv), Dir: dir, Project: format.ProjectRoot(dir)}, err
}

// Sources are the folders of workflows that are seen from here.
func (p Place) Sources() format.Sources { return format.NewSources(p.Project, p.Home) }

// Load reads and checks a workflow, given its id or its path.
func (p Place) Load(ref string, only format.Source) (*format.Workflow, error) {
	if only != "" && only != format.Repo && only != format.Global {
		return nil, fmt.Errorf("the source must be repo or global, not %q", only)
	} else if format.IsPath(ref) {
		return p.Sources().Load(ref)
	}
	entry, err := p.Sources().Find(ref, only)
	if _, missing := os.Stat(p.Sources().Global); errors.Is(err, format.ErrNotFound) && missing != nil {
		return nil, fmt.Errorf("%w; %w", err, ErrNeverSetUp)
	} else if err != nil {
		return nil, err
	}
	return p.Sources().Load(entry.Path)
}

// Request asks for a run in the caller's directory and environment. The cap overrides the workflow's.
func (p Place) Request(w *format.Workflow, inputs map[string]any, ceiling format.Cap) api.StartRequest {
	return api.StartRequest{
		Bundle: new(w.Bundle()), Inputs: []byte(format.Display(inputs)), Cap: runs.Cap(ceiling.Or(w.SpendingCap)),
		Project: p.Project, Dir: p.Dir, Env: os.Environ(),
	}
}

// Store opens the database, which needs no server.
func (p Place) Store(ctx context.Context) (*runs.Store, error) {
	return runs.Open(ctx, p.Home, os.Getenv("ROSCOE_DATABASE_URL"))
}

// Snapshot reads a run and its trace from the database.
func (p Place) Snapshot(ctx context.Context, id string) (Report, error) {
	store, err := p.Store(ctx)
	if err != nil {
		return Report{}, err
	}
	defer store.Close()
	run, err := store.Run(ctx, id)
	if err != nil {
		return Report{}, err
	}
	report := NewReport(run)
	report.Nodes, err = store.Nodes(ctx, id, runs.Page{})
	return report, err
}

// History lists the newest runs of this project, or of all.
func (p Place) History(ctx context.Context, limit int, all bool) ([]runs.Run, error) {
	store, err := p.Store(ctx)
	if err != nil {
		return nil, err
	}
	defer store.Close()
	filter := runs.Filter{Limit: limit}
	if !all {
		filter.Project = &p.Project
	}
	list, err := store.List(ctx, filter)
	return append([]runs.Run{}, list...), err
}
