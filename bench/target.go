package main

import (
	"fmt"
	"strings"
)

// row is one line of the table.
type row struct {
	label, unit string
	// quantile is the one that sums up the samples of all rounds.
	quantile float64
	// lessBare takes the bare PTY's figure off the others.
	lessBare bool
	// targets are alternatives: one is enough.
	targets []target
}

// target caps Roost's figure at limit times the lowest among the rivals, or
// at limit itself if it names none.
type target struct {
	limit  float64
	rivals []string
}

var peers = []string{tmuxName, zellijName}

// figures holds a row's figure for each program that has one.
type figures map[string]float64

func (o outcome) figures(index int) figures {
	r, found := o.rows[index], figures{}
	for name, taken := range o.samples {
		if taken != nil {
			found[name] = quantile(taken[index], r.quantile)
		}
	}
	if r.lessBare {
		floor, ok := found[bareName]
		if !ok {
			return nil
		}
		for name := range found {
			if name != bareName {
				found[name] = max(0, found[name]-floor)
			}
		}
	}
	return found
}

func (t target) describe(unit string) string {
	switch len(t.rivals) {
	case 0:
		return fmt.Sprintf("≤ %g %s", t.limit, unit)
	case 1:
		return fmt.Sprintf("≤ %gx %s", t.limit, t.rivals[0])
	}
	return fmt.Sprintf("≤ %gx best peer", t.limit)
}

// verdict is ordered so that the best of a row's alternatives is the greatest.
type verdict int

const (
	noTarget verdict = iota
	missed
	unknown // a figure that could decide it was not measured
	met
)

func (v verdict) String() string { return [...]string{"", "**no**", "?", "yes"}[v] }

func (t target) judge(f figures) (ratio string, v verdict) {
	ours, ok := f[roostName]
	if !ok {
		return "", unknown
	}
	best, scale, complete := "", 1.0, true
	for _, rival := range t.rivals {
		if theirs, ok := f[rival]; !ok {
			complete = false
		} else if best == "" || theirs < scale {
			best, scale = rival, theirs
		}
	}
	if best != "" {
		ratio = fmt.Sprintf("%.2fx %s", ours/scale, best)
	}
	switch {
	case best == "" && !complete:
		return "", unknown
	case ours > t.limit*scale:
		return ratio, missed
	case !complete:
		return ratio, unknown
	}
	return ratio, met
}

// judge returns the row's cells for its ratios, its targets and its verdict.
func (r row) judge(f figures) (ratios, targets string, best verdict) {
	var measured, wanted []string
	for _, t := range r.targets {
		ratio, v := t.judge(f)
		if ratio != "" {
			measured = append(measured, ratio)
		}
		wanted, best = append(wanted, t.describe(r.unit)), max(best, v)
	}
	return strings.Join(measured, ", "), strings.Join(wanted, " or "), best
}
