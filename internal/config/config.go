package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxFileBytes  = 1 << 20
	maxScrollback = 1_000_000
)

// Config is what config.conf says, with defaults for the rest.
type Config struct {
	ScrollbackLines   int
	RestoreScrollback bool
	// InProcess makes the session stop with its last window.
	InProcess bool

	// Problems has a message for each line that could not be used.
	Problems []string
}

// Load reads config.conf. It never fails: a missing file means the defaults,
// and a bad line is reported while the others apply.
func Load(path string) Config {
	c := Config{ScrollbackLines: 10_000, RestoreScrollback: true}
	text, err := readText(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		c.Problems = append(c.Problems, err.Error())
	}
	for i, line := range strings.Split(text, "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		key, value, found := strings.Cut(line, "=")
		err := errors.New(`expected "key = value"`)
		if key = strings.ToLower(strings.TrimSpace(key)); found {
			err = c.set(key, strings.TrimSpace(value))
		}
		if err != nil {
			c.Problems = append(c.Problems, fmt.Sprintf("%s:%d: %.40s: %v", filepath.Base(path), i+1, key, err))
		}
	}
	return c
}

func readText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if len(data) > maxFileBytes {
		return "", fmt.Errorf("%s is larger than 1 MiB", path)
	}
	data, _, decodeErr := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	return string(data), errors.Join(err, decodeErr)
}

// set applies one line. Unknown keys are ignored: they may be a newer version's.
func (c *Config) set(key, value string) error {
	switch key {
	case "scrollback-lines":
		n, err := strconv.Atoi(word(value))
		if err != nil || n < 0 || n > maxScrollback {
			return fmt.Errorf("%.40q is not a number from 0 to %d", value, maxScrollback)
		}
		c.ScrollbackLines = n
	case "restore-scrollback":
		return choose(&c.RestoreScrollback, value, booleans)
	case "local-backend":
		return choose(&c.InProcess, value, map[string]bool{"session": false, "in-process": true})
	}
	return nil
}

var booleans = map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}

// word is a simple value without its quotes, its case or a comment after it.
func word(value string) string {
	if i := strings.IndexByte(value, '#'); i > 0 {
		value = strings.TrimSpace(value[:i])
	}
	return strings.ToLower(strings.Trim(value, `"'`))
}

func choose[T any](into *T, value string, choices map[string]T) error {
	choice, ok := choices[word(value)]
	if !ok {
		return fmt.Errorf("%.40q is not one of %s", value, strings.Join(slices.Sorted(maps.Keys(choices)), ", "))
	}
	*into = choice
	return nil
}
