package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"
)

// A scenario is tried this often, or until it has taken this long.
const sweepTries, sweepBudget = 5, 400 * time.Millisecond

// cost is the least that a step took in any try.
type cost struct{ wall, cpu time.Duration }

// findings is what the sweep learns at one size.
type findings struct {
	costs   map[step]cost
	missing []string
	failed  error
}

// sweep times all that the product offers, at the usual size and at ten times it.
func sweep(o options, in inputs) error {
	scenarios, leftOut, err := readCases()
	if err != nil {
		return err
	}
	programs, err := findPrograms([]string{roostName}, o.bin, in.dir)
	if err != nil {
		return err
	}
	var at [2]findings
	for i, times := range []int{1, 10} {
		size := worldSize{projects: 5 * times, runs: o.runs * times, files: o.files * times}
		fmt.Fprintf(os.Stderr, "sweep, %+v\n", size)
		if at[i], err = withRig(programs[0], func(r *rig) (findings, error) {
			w, err := newWorld(r, size, in.seed)
			if err != nil {
				return findings{}, err
			}
			return w.sweep(scenarios, leftOut, o.only)
		}); err != nil {
			return err
		}
	}
	fmt.Print(sweepTable(at[0].costs, at[1].costs), "\nLeft out:\n\n")
	for _, s := range leftOut {
		fmt.Printf("- %s: %s\n", s, s.reason)
	}
	fmt.Printf("\nWith no case: %s\n", cmp.Or(strings.Join(at[0].missing, ", "), "nothing"))
	return errors.Join(at[0].failed, at[1].failed)
}

func (w *world) sweep(scenarios []scenario, leftOut []step, only string) (findings, error) {
	found, known := findings{costs: map[step]cost{}}, slices.Clone(leftOut)
	for _, s := range scenarios {
		known = append(known, s.steps...)
	}
	for _, kind := range slices.Sorted(maps.Keys(w.surfaces)) {
		if list := w.surfaces[kind].list; list != nil {
			names, err := list()
			if err != nil || len(names) == 0 {
				return found, errors.Join(fmt.Errorf("cannot list what %s offers", kind), err)
			}
			found.missing = append(found.missing, uncovered(kind, names, known)...)
		}
	}
	for _, s := range scenarios {
		if s.once || slices.ContainsFunc(s.steps, func(s step) bool { return strings.Contains(s.String(), only) }) {
			found.failed = errors.Join(found.failed, w.play(s, found.costs))
		}
	}
	return found, nil
}

func (w *world) play(s scenario, least map[step]cost) error {
	defer w.hangUp()
	for try, began := 0, time.Now(); try == 0 || !s.once && try < sweepTries && time.Since(began) < sweepBudget; try++ {
		for _, step := range s.steps {
			took, err := w.perform(step)
			if err != nil {
				return fmt.Errorf("%s: %w", step, err)
			}
			if best, tried := least[step]; tried {
				took = cost{min(took.wall, best.wall), min(took.cpu, best.cpu)}
			}
			if !step.untimed {
				least[step] = took
			}
		}
	}
	return nil
}

func (w *world) perform(s step) (cost, error) {
	text, err := expand(s.text, w.values)
	if err != nil {
		return cost{}, err
	}
	surface, known := w.surfaces[s.kind]
	if !known {
		return cost{}, errors.New("there is no such kind of step")
	}
	before := w.cpu()
	reply, took, err := surface.do(text)
	if err != nil {
		return cost{}, err
	}
	return cost{took, w.cpu() - before}, capture(s.captures, reply, w.values)
}

// sweepTable has the slowest first.
func sweepTable(usual, large map[step]cost) string {
	lines := [][]string{{"What", "Usual, ms", "Tenfold, ms", "Growth", "CPU, usual", "CPU, tenfold"}}
	ms := func(d time.Duration) string { return threeDigits(milliseconds(d)) }
	for _, s := range slices.SortedFunc(maps.Keys(large), func(a, b step) int { return cmp.Compare(large[b].wall, large[a].wall) }) {
		if a, ok := usual[s]; ok {
			b := large[s]
			lines = append(lines, []string{fmt.Sprintf("%.64s", s), ms(a.wall), ms(b.wall), fmt.Sprintf("%.1fx", float64(b.wall)/float64(a.wall)), ms(a.cpu), ms(b.cpu)})
		}
	}
	return markdown(lines)
}
