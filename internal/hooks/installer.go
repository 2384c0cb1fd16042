package hooks

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"roost/internal/config"
	"roost/internal/dotfile"
	"roost/internal/wire"
)

const lockPatience = 15 * time.Second

// Client is the program that edits the files.
type Client string

const (
	ByCLI    Client = "roostctl"
	ByWindow Client = "window"
)

// The reasons for a skip that are not a file's own problem.
const (
	NotInstalled      = "not-installed"
	unknownAgent      = "unknown"
	changedUnderneath = "changed-underneath"
	allModified       = "modified"
)

// Installer edits the files of one user's agents.
type Installer struct {
	Agents []Agent
	config string
	dir    string // of the record and the lock
	by     Client
}

// New finds the agents' places, and reads nothing yet.
func New(paths config.Paths, by Client) *Installer {
	configHome := os.Getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(configHome) {
		configHome = filepath.Join(paths.Home, ".config")
	}
	return &Installer{agentsOf(paths.Home, configHome), paths.Config, filepath.Join(configHome, "roost"), by}
}

// Blocked reports whether edits are forbidden, as they are to a test that has not asked for them.
func Blocked() bool {
	return os.Getenv("ROOST_TEST_MODE") == "1" && os.Getenv("ROOST_AGENT_HOOKS_FORCE") != "1"
}

// Consent reads the agent-hooks key.
func (in *Installer) Consent() config.Consent { return config.Load(in.config).AgentHooks }

func (in *Installer) recordPath() string { return filepath.Join(in.dir, "agent-hooks.json") }

// order is what one command asks for.
type order struct {
	consent      *config.Consent // the key's next value, if it has one
	wire, unwire []string
}

func allBut(names []string) []string {
	return slices.DeleteFunc(slices.Clone(config.HookAgents), func(name string) bool { return slices.Contains(names, name) })
}

// Ensure makes the files match the key. At start-up it removes nothing.
func (in *Installer) Ensure(startup bool) (wire.HookOutcome, error) {
	if now := in.Consent(); !now.Answered || startup && len(now.Agents) == 0 {
		return newOutcome(), nil
	}
	return in.carryOut(func(now config.Consent) order {
		if startup || !now.Answered {
			return order{wire: now.Agents}
		}
		return order{wire: now.Agents, unwire: allBut(now.Agents)}
	})
}

// Set replaces the key and makes the files match. No names means off.
func (in *Installer) Set(names []string) (wire.HookOutcome, error) {
	answer, unknown := config.Allow(names)
	outcome, err := in.carryOut(func(config.Consent) order {
		if len(names) > 0 && len(answer.Agents) == 0 {
			return order{} // names that we do not know are no way to say off
		}
		return order{&answer, answer.Agents, allBut(answer.Agents)}
	})
	for _, name := range unknown {
		outcome.Skipped = append(outcome.Skipped, wire.HookSkip{Agent: name, Reason: unknownAgent})
	}
	return outcome, err
}

// Install wires agents whatever the key says, and adds them to it.
func (in *Installer) Install(names []string) (wire.HookOutcome, error) {
	return in.carryOut(func(now config.Consent) order {
		wider, _ := config.Allow(slices.Concat(now.Agents, names))
		return order{consent: &wider, wire: names}
	})
}

// Uninstall unwires agents, and takes them out of the key.
func (in *Installer) Uninstall(names []string) (wire.HookOutcome, error) {
	return in.carryOut(func(now config.Consent) order {
		narrower, _ := config.Allow(allBut(slices.Concat(allBut(now.Agents), names)))
		return order{consent: &narrower, unwire: names}
	})
}

func newOutcome() wire.HookOutcome {
	return wire.HookOutcome{
		Wired: []string{}, Refreshed: []string{}, Current: []string{}, Removed: []string{},
		Skipped: []wire.HookSkip{}, Warnings: []wire.HookWarning{}, Errors: []wire.HookError{},
	}
}

// carryOut holds the lock from reading the key to writing the record. One
// agent's trouble goes into the outcome, and the others proceed.
func (in *Installer) carryOut(decide func(config.Consent) order) (wire.HookOutcome, error) {
	outcome := newOutcome()
	if Blocked() {
		return outcome, errors.New("ROOST_TEST_MODE=1 blocks changes to agents' hooks, unless ROOST_AGENT_HOOKS_FORCE=1")
	}
	unlock, err := dotfile.Lock(filepath.Join(in.dir, "agent-hooks.lock"), lockPatience)
	if err != nil {
		return outcome, err
	}
	defer unlock()
	now := in.Consent()
	o := decide(now)
	if o.consent != nil && (!now.Answered || !slices.Equal(now.Agents, o.consent.Agents)) {
		if err := o.consent.Save(in.config); err != nil {
			return outcome, err
		}
	}
	all := readRecords(in.recordPath())
	for _, a := range in.Agents {
		var err error
		if slices.Contains(o.wire, a.Name) {
			err = in.wire(a, all, &outcome)
		} else if slices.Contains(o.unwire, a.Name) {
			err = in.unwire(a, all, &outcome)
		}
		if reason := skipReason(err); reason != "" {
			outcome.Skipped = append(outcome.Skipped, wire.HookSkip{Agent: a.Name, Reason: reason})
		} else if err != nil {
			outcome.Errors = append(outcome.Errors, wire.HookError{Agent: a.Name, Error: err.Error()})
		}
	}
	return outcome, nil
}

// skip is a reason to leave an agent alone.
type skip string

func (s skip) Error() string { return string(s) }

func skipReason(err error) string {
	if reason, ok := errors.AsType[skip](err); ok {
		return string(reason)
	} else if bad, ok := errors.AsType[*dotfile.FormatError](err); ok {
		return bad.Error()
	} else if errors.Is(err, dotfile.ErrChanged) {
		return changedUnderneath
	}
	return ""
}

// of returns a copy of an agent's record, or a new one if it is about other files.
func (all records) of(a Agent) record {
	r, wasEmpty := all[a.Name], map[string]string{}
	if !slices.Equal(r.Files, a.Files) {
		r = record{Files: a.Files, Created: []string{}}
	}
	maps.Copy(wasEmpty, r.WasEmpty)
	r.WasEmpty = wasEmpty
	return r
}

func (a Agent) planWiring(r *record) (p plan, err error) {
	if !a.Present() {
		return p, skip(NotInstalled)
	}
	err = a.form.wire(a, r, &p)
	return p, err
}

func (a Agent) warnings(found Findings) []string {
	warnings := []string{}
	if len(found.Modified) > 0 {
		warnings = append(warnings, fmt.Sprintf("%s has a modified Roost hook for %s, which is left alone", a.Files[0], strings.Join(found.Modified, ", ")))
	}
	if found.Disabled == disableAllHooks {
		warnings = append(warnings, fmt.Sprintf("%s sets %s, so no hook runs", a.Files[0], found.Disabled))
	}
	return warnings
}

func warn(outcome *wire.HookOutcome, a Agent, found Findings) {
	for _, warning := range a.warnings(found) {
		outcome.Warnings = append(outcome.Warnings, wire.HookWarning{Agent: a.Name, Warning: warning})
	}
}

func (in *Installer) wire(a Agent, all records, outcome *wire.HookOutcome) error {
	r := all.of(a)
	p, err := a.planWiring(&r)
	if err != nil {
		return err
	}
	warn(outcome, a, p.Findings)
	if len(p.edits) == 0 {
		if p.Entries == 0 {
			return skip(allModified)
		}
		outcome.Current = append(outcome.Current, a.Name)
		return nil
	}
	if err := p.apply(&r); err != nil {
		return err
	}
	if p.Entries > 0 {
		outcome.Refreshed = append(outcome.Refreshed, a.Name)
	} else {
		outcome.Wired = append(outcome.Wired, a.Name)
	}
	r.Version, r.WiredAt, r.By = Version, time.Now().UTC().Format(time.RFC3339), string(in.by)
	r.Noticed = r.Noticed || in.by == ByWindow
	all[a.Name] = r
	return all.save(in.recordPath())
}

func (in *Installer) unwire(a Agent, all records, outcome *wire.HookOutcome) error {
	r := all.of(a)
	var p plan
	if a.Present() {
		if err := a.form.unwire(a, &r, &p); err != nil {
			return err
		}
	}
	if a.Name == "claude" {
		in.planLegacyRemoval(&p)
	}
	if err := p.apply(&r); err != nil {
		return err
	}
	for _, path := range r.Created {
		_ = syscall.Rmdir(path) // only a folder, and only an empty one
	}
	warn(outcome, a, p.Findings)
	if len(p.edits) > 0 {
		outcome.Removed = append(outcome.Removed, a.Name)
	}
	if !slices.Equal(all[a.Name].Files, a.Files) {
		return nil
	}
	delete(all, a.Name)
	return all.save(in.recordPath())
}
