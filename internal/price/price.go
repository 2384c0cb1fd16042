// Package price is the one table of what models cost.
package price

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"roost/internal/config"
)

// Text is the built-in table, in the format of a user's own.
//
//go:embed prices.conf
var Text string

// Rates are dollars for a million tokens.
type Rates struct {
	Input, Output, CacheRead, CacheWrite5m, CacheWrite1h float64
}

// Model is what one model costs.
type Model struct {
	Rates
	// Long applies to the whole of a request whose prompt has more than LongAbove tokens, if that is not 0.
	Long      Rates
	LongAbove int64
}

// Cost is the price in dollars of one request.
func (m Model) Cost(u Usage) float64 {
	r := m.Rates
	if m.LongAbove > 0 && u.Prompt() > m.LongAbove {
		r = m.Long
	}
	return (r.Input*float64(u.Input) + r.Output*float64(u.Output) + r.CacheRead*float64(u.CacheRead) +
		r.CacheWrite5m*float64(u.CacheWrite5m) + r.CacheWrite1h*float64(u.CacheWrite1h)) / 1e6
}

// Table has the models' prices and aliases.
type Table struct {
	models  map[string]Model
	aliases map[string]string
}

// BuiltIn returns the table without a user's changes.
func BuiltIn() *Table {
	t := &Table{models: map[string]Model{}, aliases: map[string]string{}}
	if err := t.parse("prices.conf", strings.Split(Text, "\n")); err != nil {
		panic(err)
	}
	return t
}

// File is where a user's own prices are: beside config.conf.
func File(paths config.Paths) string {
	return filepath.Join(filepath.Dir(paths.Config), "prices.conf")
}

// Load returns the built-in table with the user's file over it. A file with a
// mistake is an error, as going on without it would give wrong sums.
func Load(paths config.Paths) (*Table, error) {
	t := BuiltIn()
	lines, err := config.ReadLines(File(paths))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return t, nil
	case err != nil:
		return nil, fmt.Errorf("cannot read your prices: %w", err)
	}
	if err := t.parse(File(paths), lines); err != nil {
		return nil, err
	}
	return t, nil
}

// Resolve turns an alias, such as "sonnet", into an API id, and leaves an id as it is.
func (t *Table) Resolve(model string) string {
	if id, ok := t.aliases[strings.ToLower(model)]; ok {
		return id
	}
	return model
}

// Lookup finds a model by an alias or an id. It never guesses from a family's name.
func (t *Table) Lookup(model string) (Model, bool) {
	id := t.Resolve(strings.TrimSuffix(strings.ToLower(model), "[1m]")) // which only widens the context
	if m, ok := t.models[id]; ok {
		return m, true
	}
	m, ok := t.models[undated(id)]
	return m, ok
}

// Cost is the price in dollars of one request. If the model is not in the table
// the request is unpriced, which callers must never count as free.
func (t *Table) Cost(model string, u Usage) (usd float64, priced bool) {
	m, priced := t.Lookup(model)
	return m.Cost(u), priced
}

// undated takes the date off a snapshot's id, such as claude-haiku-4-5-20251001.
func undated(id string) string {
	if name := strings.TrimRight(id, "0123456789"); len(id)-len(name) == len("20251001") {
		return strings.TrimRight(name, "-@")
	}
	return id
}
