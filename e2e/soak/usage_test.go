//go:build linux

package soak_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"roost/bench/memory"
	"roost/internal/roosttest"
)

// usage has a value for each of the gauges.
type usage [len(gauges)]float64

// slack is the growth that still counts as flat. A heap breathes with its
// collector, and a descriptor may be open for a save.
var gauges = [...]struct {
	name  string
	slack float64
}{
	{"MB in session, keeper and journals", 5},
	{"MB in the window", 3},
	{"descriptors in the session", 2},
	{"in the keeper", 0},
	{"in the window", 2},
	{"threads in the session", 8},
}

func (s *soak) sample() usage {
	session, keeper := s.Daemons()
	megabytes := func(pids ...int) float64 {
		bytes, err := memory.Of(pids...)
		roosttest.Equal(s.T, "reading memory", err, nil)
		return float64(bytes) / 1e6
	}
	descriptors := func(p roosttest.Process) float64 {
		open, err := os.ReadDir(p.Path("fd"))
		roosttest.Equal(s.T, "listing descriptors", err, nil)
		return float64(len(open))
	}
	return usage{
		megabytes(int(session), int(keeper)), megabytes(int(s.windowPID)),
		descriptors(session), descriptors(keeper), descriptors(s.windowPID),
		float64(len(session.Threads())),
	}
}

func median(samples []usage) (middle usage) {
	for i := range gauges {
		var values []float64
		for _, u := range samples {
			values = append(values, u[i])
		}
		slices.Sort(values)
		middle[i] = values[len(values)/2]
	}
	return middle
}

func (u usage) checkFlat(t *testing.T, when string, before usage) {
	for i, g := range gauges {
		if u[i] > before[i]+g.slack {
			t.Errorf("%s, %s grew from %.4g to %.4g", when, g.name, before[i], u[i])
		}
	}
}

func (u usage) String() string {
	var parts []string
	for i, g := range gauges {
		parts = append(parts, fmt.Sprintf("%.4g %s", u[i], g.name))
	}
	return strings.Join(parts, ", ")
}
