package config

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Command is a row of the launcher.
type Command struct {
	Label, Run, Title string
	// Hold leaves a shell in the tab after the command.
	Hold bool
	Env  []string
}

// Provider is a program that fills a palette with rows of its own.
type Provider struct {
	Label, Title string
	// Run is a shell command. A provider that was found as a file has Path instead.
	Run, Path string
	Timeout   time.Duration
	Limit     int
}

// Shell is the user's, which runs commands and providers.
func Shell() string { return cmp.Or(os.Getenv("SHELL"), "/bin/sh") }

func newProvider() Provider { return Provider{Timeout: 5 * time.Second, Limit: 100} }

var attributePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([\w-]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|([^\s"']+))(?:\s+|$)`)
})

// attributes calls set for each name="value" of a line.
func attributes(text string, set func(name, value string) error) error {
	for text != "" && text[0] != '#' {
		m := attributePattern().FindStringSubmatch(text)
		if m == nil {
			return fmt.Errorf(`expected name="value" at %.30q`, text)
		}
		quoted := strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(m[2])
		if err := set(strings.ToLower(m[1]), quoted+m[3]+m[4]); err != nil {
			return fmt.Errorf("%s: %w", m[1], err)
		}
		text = text[len(m[0]):]
	}
	return nil
}

var errIncomplete = errors.New(`it needs label="…" and run="…"`)

func (c *Config) addCommand(text string) error {
	var command Command
	err := attributes(text, func(name, value string) error {
		switch name {
		case "label":
			command.Label = value
		case "run":
			command.Run = value
		case "title":
			command.Title = value
		case "hold":
			return choose(&command.Hold, value, booleans)
		case "env":
			if strings.Index(value, "=") < 1 {
				return fmt.Errorf("%.40q is not NAME=value", value)
			}
			command.Env = append(command.Env, value)
		}
		return nil
	})
	if err != nil || command.Label == "" || command.Run == "" {
		return cmp.Or(err, errIncomplete)
	}
	command.Title = cmp.Or(command.Title, command.Label)
	c.Commands = append(c.Commands, command)
	return nil
}

func (c *Config) addProvider(text string) error {
	provider := newProvider()
	err := attributes(text, func(name, value string) (err error) {
		switch name {
		case "label":
			provider.Label = value
		case "run":
			provider.Run = value
		case "title":
			provider.Title = value
		case "timeout":
			var seconds int
			seconds, err = between(value, 1, 60)
			provider.Timeout = time.Duration(seconds) * time.Second
		case "limit":
			provider.Limit, err = between(value, 1, 1000)
		}
		return err
	})
	if err != nil || provider.Label == "" || provider.Run == "" {
		return cmp.Or(err, errIncomplete)
	}
	c.Providers = append(c.Providers, provider)
	return nil
}

func between(value string, low, high int) (int, error) {
	n, err := strconv.Atoi(word(value))
	if err != nil || n < low || n > high {
		return 0, fmt.Errorf("%.40q is not a number from %d to %d", value, low, high)
	}
	return n, nil
}

// FindProviders returns the executables in providers/ beside the config file.
func FindProviders(configPath string) []Provider {
	dir := filepath.Join(filepath.Dir(configPath), "providers")
	entries, _ := os.ReadDir(dir)
	var found []Provider
	for _, entry := range entries {
		provider := newProvider()
		provider.Path = filepath.Join(dir, entry.Name())
		provider.Label = strings.TrimSuffix(entry.Name(), filepath.Ext(entry.Name()))
		info, err := os.Stat(provider.Path)
		if err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 && provider.Label != "" {
			provider.readHeader()
			found = append(found, provider)
		}
	}
	return found
}

func (p *Provider) readHeader() {
	file, err := os.Open(p.Path)
	if err != nil {
		return
	}
	defer file.Close()
	for lines := bufio.NewScanner(io.LimitReader(file, 4096)); lines.Scan(); {
		name, value, _ := strings.Cut(strings.TrimLeft(lines.Text(), "#/ \t"), ":")
		value = strings.TrimSpace(value)
		switch strings.ToLower(name) {
		case "@roost.label":
			p.Label = cmp.Or(value, p.Label)
		case "@roost.title":
			p.Title = value
		}
	}
}
