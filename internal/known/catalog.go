// Package known recognises agents: by their processes, by their screens, and by
// the command lines that resume them. It has no I/O.
package known

import (
	_ "embed"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"roost/internal/agent"
	"roost/internal/words"
)

//go:embed agents.conf
var builtIn string

// Agent is one section of an agents.conf.
type Agent struct {
	Source, Name string
	processes    []string
	// announces says that it claims its tab itself, once it has started.
	announces bool
	patterns  []pattern
}

type pattern struct {
	lifecycle agent.Lifecycle
	inTitle   bool
	*regexp.Regexp
}

// Catalog lists agents, the user's first.
type Catalog []*Agent

// Load returns the built-in agents with those of a user's file, which replace
// them by name. The error names the first lines that were skipped.
func Load(users string) (Catalog, error) {
	catalog, err := parse(users)
	shipped, shippedErr := parse(builtIn)
	for _, a := range shipped {
		if catalog.Find(a.Source) == nil {
			catalog = append(catalog, a)
		}
	}
	return catalog, errors.Join(err, shippedErr)
}

// Find returns the agent that reports as source, or nil.
func (c Catalog) Find(source string) *Agent {
	if i := slices.IndexFunc(c, func(a *Agent) bool { return a.Source == source }); i >= 0 {
		return c[i]
	}
	return nil
}

// maxFaults keeps a file that is no agents.conf at all from filling the log.
const maxFaults = 20

func parse(text string) (catalog Catalog, _ error) {
	var current *Agent
	var faults []error
	for i, line := range strings.Split(strings.TrimPrefix(text, "\uFEFF"), "\n") {
		var fault error
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			if current, fault = section(uncommented(line)); fault == nil {
				catalog = append(catalog, current)
			}
		case current == nil:
			fault = errors.New("expected a section such as [my-agent] first")
		default:
			fault = current.set(line)
		}
		if fault != nil && len(faults) < maxFaults {
			faults = append(faults, fmt.Errorf("line %d: %w", i+1, fault))
		}
	}
	slices.Reverse(catalog) // a later section wins
	return catalog, errors.Join(faults...)
}

func section(line string) (*Agent, error) {
	source, closed := strings.CutSuffix(line[1:], "]")
	source = strings.TrimSpace(source)
	if !closed || source == "" || source == agent.SourceManual || source == agent.SourceLegacy {
		return nil, fmt.Errorf("%.40q does not name an agent", line)
	}
	return &Agent{Source: source, Name: agent.DisplayName(source)}, nil
}

var patternStates = map[string]agent.Lifecycle{"waiting": agent.Waiting, "working": agent.Working, "idle": agent.Finished}

func (a *Agent) set(line string) (err error) {
	key, value, _ := strings.Cut(line, "=")
	key = strings.ToLower(strings.TrimSpace(key))
	state, place, _ := strings.Cut(key, "-")
	if patternStates[state] == "" { // in a pattern, # is text
		value = uncommented(value)
	}
	switch value = words.Unquoted(strings.TrimSpace(value)); {
	case value == "":
		return errors.New("expected key = value")
	case key == "name":
		a.Name = value
	case key == "process":
		a.processes = append(a.processes, strings.FieldsFunc(value, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })...)
	case key == "announces":
		value = strings.ToLower(value)
		a.announces, err = value == "true", agent.OneOf(key, value, "true", "false")
	case patternStates[state] != "" && (place == "title" || place == "screen"):
		expression, err := regexp.Compile("(?m)" + value)
		if err != nil {
			return err
		}
		a.patterns = append(a.patterns, pattern{patternStates[state], place == "title", expression})
	default:
		return fmt.Errorf("unknown key %.40q", key)
	}
	return err
}

func uncommented(text string) string {
	for _, start := range []string{" #", "\t#"} {
		text, _, _ = strings.Cut(text, start)
	}
	return strings.TrimSpace(text)
}

// ClaimsOnSight reports whether nothing but its name will say that the agent is there.
func (a *Agent) ClaimsOnSight() bool { return !a.announces && !a.HasPatterns() }

// HasPatterns reports whether its title or screen is worth reading.
func (a *Agent) HasPatterns() bool { return len(a.patterns) > 0 }

// Appearance is the most urgent state whose pattern matches, or "" if none does.
func (a *Agent) Appearance(title, screen string) (found agent.Lifecycle) {
	for _, p := range a.patterns {
		text := screen
		if p.inTitle {
			text = title
		}
		if p.lifecycle.Rank() > found.Rank() && p.MatchString(text) {
			found = p.lifecycle
		}
	}
	return found
}
