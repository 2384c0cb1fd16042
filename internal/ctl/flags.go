package ctl

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"roost/internal/wire"
	"roost/internal/workspace"
)

// value is a flag that checks its text as it is parsed.
type value struct {
	kind string // what help shows after the flag's name
	set  func(text string) error
}

func (v *value) Set(text string) error { return v.set(text) }
func (v *value) Type() string          { return v.kind }
func (v *value) String() string        { return "" }

func oneOf[T ~string](into *T, allowed ...T) pflag.Value {
	return choice(allowed, func(chosen T) { *into = chosen })
}

// anyOf is [oneOf] for a flag that repeats.
func anyOf[T ~string](into *[]T, allowed ...T) pflag.Value {
	return choice(allowed, func(chosen T) { *into = append(*into, chosen) })
}

func choice[T ~string](allowed []T, keep func(T)) pflag.Value {
	names := make([]string, len(allowed))
	for i, name := range allowed {
		names[i] = string(name)
	}
	return &value{strings.Join(names, "|"), func(text string) error {
		if !slices.Contains(names, text) {
			return fmt.Errorf("expected one of %s", strings.Join(names, ", "))
		}
		keep(T(text))
		return nil
	}}
}

func idValue(into *wire.ID) pflag.Value {
	return &value{"id", func(text string) error { return into.UnmarshalText([]byte(text)) }}
}

func idList(into *[]wire.ID) pflag.Value {
	*into = []wire.ID{} // the ops want a list even when it is empty
	return &value{"id,id,...", func(text string) error {
		for field := range strings.SplitSeq(text, ",") {
			id, err := workspace.ParseID(strings.TrimSpace(field))
			if err != nil {
				return err
			}
			*into = append(*into, id)
		}
		return nil
	}}
}

func count(into *int) pflag.Value {
	return &value{"n", func(text string) error {
		n, err := strconv.ParseUint(text, 10, 31)
		if err != nil {
			return errors.New("expected a whole number")
		}
		*into = int(n)
		return nil
	}}
}

// forever is longer than any wait, yet far from overflowing a Duration.
const forever = 100 * 365 * 24 * time.Hour

func seconds(into *time.Duration) pflag.Value {
	return &value{"seconds", func(text string) error {
		n, err := strconv.ParseFloat(text, 64)
		if err != nil || n < 0 || math.IsNaN(n) || math.IsInf(n, 0) {
			return errors.New("expected a finite number of seconds, 0 or more")
		}
		*into = time.Duration(min(n, forever.Seconds()) * float64(time.Second))
		return nil
	}}
}

// directory is made absolute here, as the server has another working directory.
func directory(into *string) pflag.Value {
	return &value{"dir", func(text string) (err error) {
		*into = text
		if text != "" {
			*into, err = filepath.Abs(text)
		}
		return err
	}}
}

func require(cmd *cobra.Command, flags ...string) {
	for _, name := range flags {
		if err := cmd.MarkFlagRequired(name); err != nil {
			panic(err) // a misspelt name in our own code
		}
		cmd.Flags().Lookup(name).Usage += " (required)"
	}
}

func requireOneOf(cmd *cobra.Command, flags ...string) {
	cmd.MarkFlagsOneRequired(flags...)
	cmd.MarkFlagsMutuallyExclusive(flags...)
}
