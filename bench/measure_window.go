package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"roost/bench/workload"
	"roost/internal/wire"
)

// Marks for the last row of what an action draws.
const firstMark, secondMark = '§', '±'

var withinAFrame = target{limit: 16}

// repeat takes samples of an action, which is told how many have gone before.
func repeat(action func(i int) (float64, error)) (times []float64, err error) {
	const samples = 10
	for i := range samples {
		elapsed, err := action(i)
		if err != nil {
			return nil, err
		}
		times = append(times, elapsed)
	}
	return times, nil
}

// openFull opens a tab that prints a history between two texts, and then runs a script.
func (r *rig) openFull(history input, before, after, script string) error {
	path, err := history()
	if err == nil {
		_, err = r.runTask(fmt.Sprintf("stty -echo; { head -n 200 %s; echo %s; tail -n +201 %[1]s; }; printf '%[3]s'; echo >~/report; %s", path, before, after, script))
	}
	return errors.Join(err, r.rest())
}

func switching(history input) measurement {
	return measurement{
		name: "window/switch", rounds: 3, only: []string{roostName, tmuxName},
		rows: []row{{label: "Switch tab, from the key to the last row drawn", unit: "ms", quantile: median, targets: []target{withinAFrame}}},
		run: func(r *rig) (samples, error) {
			keys := map[string][2]string{roostName: {"\x002", "\x003"}, tmuxName: {"\x021", "\x022"}}[r.program.name]
			return measureSwitching(r, history, keys, func() error { return nil })
		},
	}
}

func switchingProjects(history input) measurement {
	return measurement{
		name: "window/project", rounds: 3, only: []string{roostName},
		rows: []row{{label: "Switch project", unit: "ms", quantile: median, targets: []target{withinAFrame}}},
		run: func(r *rig) (samples, error) {
			return measureSwitching(r, history, [2]string{"\x1b1", "\x1b2"}, func() error {
				_, err := call(roost{r}, wire.ProjectCreate, wire.ProjectCreateParams{Name: "second", Cwd: r.dir})
				return err
			})
		},
	}
}

func measureSwitching(r *rig, history input, keys [2]string, between func() error) (samples, error) {
	marks := [2]rune{firstMark, secondMark}
	// The blank lines keep one tab's last row from being like the other's.
	if err := r.openFull(history, "", string(marks[0]), "read"); err != nil {
		return nil, err
	}
	if err := errors.Join(between(), r.openFull(history, "", `\n\n`+string(marks[1]), "read")); err != nil {
		return nil, err
	}
	times, err := repeat(func(i int) (float64, error) { return r.terminal.timeKeys(keys[i%2], marks[i%2]) })
	return samples{times}, err
}

func resizing(history input) measurement {
	const label = "Resize with 10,000 lines to rewrap"
	return measurement{
		name: "window/resize", rounds: 1, only: []string{roostName, tmuxName},
		rows: []row{
			{label: label, unit: "ms", quantile: median, targets: []target{withinAFrame}},
			{label: label + ", beside tmux", unit: "ms", quantile: median, targets: []target{{0.5, []string{tmuxName}}}},
		},
		run: func(r *rig) (samples, error) {
			// The program is told of the size once the lines are rewrapped, and prints a new mark each time.
			const script = `n=0; trap 'printf "\r\u043$((n++))"' WINCH; sleep 1000 & while :; do wait; done`
			if err := r.openFull(history, "", "", script); err != nil {
				return nil, err
			}
			times, err := repeat(func(i int) (float64, error) {
				if err := r.rest(); err != nil {
					return 0, err
				}
				time.Sleep(300 * time.Millisecond) // tmux passes on four sizes a second at most
				to := size{r.program.outer.cols - 37*((i+1)%2), r.program.outer.rows}
				elapsed, err := r.terminal.timeUntil(0x430+rune(i), func() error { return r.terminal.resize(to) })
				return milliseconds(elapsed), err
			})
			return samples{times, times}, err
		},
	}
}

func searching(history input) measurement {
	return measurement{
		name: "window/search", rounds: 3, only: []string{roostName},
		rows: []row{{label: "Search 10,000 lines, from a key to the match drawn", unit: "ms", quantile: median, targets: []target{withinAFrame}}},
		run: func(r *rig) (samples, error) {
			if err := r.openFull(history, "@@"+string(firstMark), string(secondMark), "read"); err != nil {
				return nil, err
			}
			times, err := repeat(func(int) (float64, error) {
				elapsed, err := r.terminal.timeKeys("\x00/@", firstMark)
				if err == nil {
					_, err = r.terminal.timeKeys("\x03", secondMark)
				}
				return elapsed, err
			})
			return samples{times}, err
		},
	}
}

func filtering(seed uint64) measurement {
	return measurement{
		name: "window/palette", rounds: 3, only: []string{roostName},
		rows: []row{{label: "Filter 10,000 palette rows", unit: "ms", quantile: median, targets: []target{withinAFrame}}},
		run: func(r *rig) (samples, error) {
			// Most rows have the query's letter somewhere. Only the last starts with it, and so comes first.
			items := []wire.PaletteItem{{ID: "first", Title: string(secondMark)}}
			for line := range strings.Lines(sgr.ReplaceAllString(string(workload.ColouredLines(seed, historyLines-2)), "")) {
				items = append(items, wire.PaletteItem{ID: fmt.Sprint(len(items)), Title: "- " + strings.TrimSpace(line)})
			}
			items = append(items, wire.PaletteItem{ID: "last", Title: "e" + string(firstMark)})
			_, err := r.terminal.timeUntil(secondMark, func() error {
				go func() { _, _ = call(roost{r}, wire.PalettePresent, wire.PalettePresentParams{Items: items}) }() // it ends with the session
				return nil
			})
			if err = errors.Join(err, r.settle()); err != nil {
				return nil, err
			}
			times, err := repeat(func(int) (float64, error) {
				elapsed, err := r.terminal.timeKeys("e", firstMark)
				if err == nil {
					_, err = r.terminal.timeKeys("\x7f", secondMark)
				}
				return elapsed, err
			})
			return samples{times}, err
		},
	}
}
