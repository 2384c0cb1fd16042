package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
)

// measurement is one experiment, which fills one or more rows of the table.
type measurement struct {
	name   string
	rounds int
	bare   bool // whether the bare PTY takes part
	// only names the programs that can take part, if not all can.
	only []string
	// through, if set, gives each program as this measurement uses it.
	through func(*program) *program
	// beside names a tool that run measures too. Its samples follow the program's, row for row.
	beside string
	rows   []row
	// run takes one round's samples from a program that has just shown its prompt.
	run func(*rig) (samples, error)
}

// samples holds a list of values for each row, in the order of the rows.
type samples [][]float64

// outcome is the samples of all rounds, by program. One that failed has nil.
type outcome struct {
	rows    []row
	samples map[string]samples
}

// compare runs the rounds. The programs take turns, and a different one goes
// first each time, so that a change in the machine's speed touches all alike.
func (m measurement) compare(programs []*program, rounds int) (outcome, error) {
	result := outcome{m.rows, map[string]samples{}}
	programs = slices.DeleteFunc(slices.Clone(programs), func(p *program) bool {
		return p.name == bareName && !m.bare || m.only != nil && !slices.Contains(m.only, p.name)
	})
	for _, p := range programs {
		result.samples[p.name] = make(samples, len(m.rows))
	}
	if m.beside != "" {
		result.samples[m.beside] = make(samples, len(m.rows))
	}
	var failures error
	for round := range cmp.Or(rounds, m.rounds) {
		fmt.Fprintf(os.Stderr, "%s, round %d\n", m.name, round+1)
		for turn := range programs {
			p := programs[(round+turn)%len(programs)]
			pooled := result.samples[p.name]
			if pooled == nil {
				continue
			}
			if m.through != nil {
				p = m.through(p)
			}
			taken, err := withRig(p, m.run)
			if err != nil {
				result.samples[p.name] = nil
				delete(result.samples, m.beside)
				failures = errors.Join(failures, fmt.Errorf("%s, %s: %w", m.name, p.name, err))
				continue
			}
			for i, values := range taken {
				if i == len(m.rows) {
					pooled = result.samples[m.beside]
				}
				pooled[i%len(m.rows)] = append(pooled[i%len(m.rows)], values...)
			}
		}
	}
	return result, failures
}
