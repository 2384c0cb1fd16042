package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"roost/internal/words"
)

const (
	maxScrollback = 1_000_000

	// DefaultLeaders are the keys that the window's actions follow.
	DefaultLeaders = `ctrl+space, ctrl+\`

	// The range of font-size, in pixels.
	MinFontSize, MaxFontSize = 6, 48
)

// Config is what config.conf says, with defaults for the rest.
type Config struct {
	ScrollbackLines   int
	RestoreScrollback bool
	// InProcess makes the session stop with its last window.
	InProcess bool
	// AgentHooks says whose settings Roost may add its hooks to.
	AgentHooks Consent
	// NotifyCommand is a shell command that runs for each banner.
	NotifyCommand string

	// The window judges these, as it knows the themes, the keys and the actions.
	Theme    Setting
	Leaders  Setting
	Keybinds []Setting

	ShowSidebarAgents bool
	// WordChars count as part of a word, besides letters and digits.
	WordChars      string
	CopyOnSelect   CopyTarget
	ClipboardWrite bool
	LinkModifier   string
	FontSize       float64
	FontFamily     string
	Commands       []Command
	Providers      []Provider

	// Problems has a message for each line that could not be used, in their order.
	Problems []string
	rejected []int // the line of each
	name     string
}

// Setting is a value with the number of its line, which is 0 for a default.
type Setting struct {
	Value string
	Line  int
}

// CopyTarget says where selected text goes by itself.
type CopyTarget int

const (
	CopyNowhere CopyTarget = iota
	CopyToSelection
	CopyToBoth
)

// Reject reports a line that cannot be used.
func (c *Config) Reject(line int, err error) {
	i, _ := slices.BinarySearch(c.rejected, line+1)
	c.rejected = slices.Insert(c.rejected, i, line)
	c.Problems = slices.Insert(c.Problems, i, fmt.Sprintf("%s:%d: %v", c.name, line, err))
}

// Load reads config.conf. It never fails: a missing file means the defaults,
// and a bad line is reported while the others apply.
func Load(path string) Config {
	c := Config{
		ScrollbackLines: 10_000, RestoreScrollback: true, Leaders: Setting{Value: DefaultLeaders},
		ShowSidebarAgents: true, WordChars: "_-.+~/:@%", CopyOnSelect: CopyToSelection, ClipboardWrite: true,
		LinkModifier: "alt", FontSize: 13, name: filepath.Base(path),
	}
	if runtime.GOOS == "darwin" {
		c.FontSize = 14
	}
	lines, err := ReadLines(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		c.Problems, c.rejected = []string{err.Error()}, []int{0}
	}
	for i, line := range lines {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		key, value, found := strings.Cut(line, "=")
		err := errors.New(`expected "key = value"`)
		key = strings.ToLower(strings.ReplaceAll(strings.TrimSpace(key), "_", "-"))
		if found {
			err = c.set(key, strings.TrimSpace(value), i+1)
		}
		if err != nil {
			c.Reject(i+1, fmt.Errorf("%.40s: %w", key, err))
		}
	}
	return c
}

// set applies one line. Unknown keys are ignored: they may be a newer version's.
func (c *Config) set(key, value string, line int) error {
	switch key {
	case "scrollback-lines":
		n, err := between(value, 0, maxScrollback)
		if err != nil {
			return err
		}
		c.ScrollbackLines = n
	case "restore-scrollback":
		return choose(&c.RestoreScrollback, value, booleans)
	case "local-backend":
		return choose(&c.InProcess, value, map[string]bool{"session": false, "in-process": true})
	case "notify-command":
		c.NotifyCommand = value
	case consentKey:
		return c.AgentHooks.parse(word(value))
	case "theme":
		c.Theme = Setting{word(value), line}
	case "leader":
		c.Leaders = Setting{phrase(value), line}
	case "keybind":
		c.Keybinds = append(c.Keybinds, Setting{phrase(value), line})
	case "show-sidebar-agents":
		return choose(&c.ShowSidebarAgents, value, booleans)
	case "word-break-chars":
		c.WordChars = phrase(value)
	case "copy-on-select":
		return choose(&c.CopyOnSelect, value, map[string]CopyTarget{
			"off": CopyNowhere, "false": CopyNowhere, "true": CopyToSelection, "clipboard": CopyToBoth,
		})
	case "clipboard-write":
		return choose(&c.ClipboardWrite, value, map[string]bool{"allow": true, "deny": false})
	case "link-modifier":
		return choose(&c.LinkModifier, value, map[string]string{"ctrl": "ctrl", "alt": "alt", "super": "super"})
	case "font-family":
		c.FontFamily = strings.Trim(phrase(value), `"'`)
	case "font-size":
		size, err := strconv.ParseFloat(word(value), 64)
		if err != nil || !(size >= MinFontSize && size <= MaxFontSize) {
			return fmt.Errorf("%.40q is not a number from %d to %d", value, MinFontSize, MaxFontSize)
		}
		c.FontSize = size
	case "command":
		return c.addCommand(value)
	case "provider":
		return c.addProvider(value)
	}
	return nil
}

var booleans = map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}

// phrase is a value that may hold a #, without its quotes or a comment after it.
func phrase(value string) string {
	for _, start := range []string{" # ", "\t#", "  #"} {
		value, _, _ = strings.Cut(value, start)
	}
	return words.Unquoted(strings.TrimSpace(value))
}

// word is a simple value without its quotes, its case or a comment after it.
func word(value string) string {
	value, _, _ = strings.Cut(value, "#")
	return strings.ToLower(strings.Trim(value, " \t\"'"))
}

func choose[T any](into *T, value string, choices map[string]T) error {
	choice, ok := choices[word(value)]
	if !ok {
		return fmt.Errorf("%.40q is not one of %s", value, strings.Join(slices.Sorted(maps.Keys(choices)), ", "))
	}
	*into = choice
	return nil
}
