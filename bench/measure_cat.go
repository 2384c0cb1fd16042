package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"roost/bench/workload"
)

const shown, hidden = "shown", "hidden"

func catMeasurements(in inputs, megabytes int) (all []measurement) {
	for _, kind := range workload.Kinds {
		file := in.of(kind, megabytes*megabyte)
		for _, visibility := range []string{shown, hidden} {
			what := fmt.Sprintf("`cat` %d MB, %s, %s", megabytes, kind.Name, visibility)
			all = append(all, measurement{
				name: "cat/" + kind.Name + "/" + visibility, rounds: 3, bare: true,
				rows: []row{
					{label: what, unit: "s", quantile: median, targets: []target{{0.5, peers}, {1.1, []string{bareName}}}},
					{label: what + ": CPU beyond the bare reader's", unit: "s", quantile: median, lessBare: true, targets: []target{{0.25, peers}}},
				},
				run: func(r *rig) (samples, error) { return measureCat(r, file, visibility) },
			})
		}
	}
	return all
}

func measureCat(r *rig, file input, visibility string) (samples, error) {
	path, err := file()
	if err != nil {
		return nil, err
	}
	tab, err := r.openTask(catScript(path) + "\necho >~/report; read")
	if err == nil && visibility == hidden {
		err = r.hideTask()
	}
	if err = errors.Join(err, r.settle()); err != nil {
		return nil, err
	}
	cpuBefore, err := r.cpu()
	if err != nil {
		return nil, err
	}
	elapsed, err := timeTask(r, visibility)
	if err = errors.Join(err, r.rest()); err != nil {
		return nil, err
	}
	cpuAfter, err := r.cpu()
	return samples{{elapsed.Seconds()}, {(cpuAfter - cpuBefore).Seconds()}}, errors.Join(err, checkEnd(r, tab))
}

// timeTask stops when the task has ended and, if it is shown, its end has been drawn.
func timeTask(r *rig, visibility string) (time.Duration, error) {
	began := time.Now()
	var err error
	if visibility == shown {
		_, err = r.terminal.timeUntil(endMark, r.cueAndWait)
	} else {
		err = r.cueAndWait()
	}
	return time.Since(began), err
}

func checkEnd(r *rig, tab int) error {
	text, err := r.text(tab)
	if errors.Is(err, errors.ErrUnsupported) {
		return nil
	} else if err == nil && !strings.HasSuffix(strings.TrimSpace(text), string(endMark)) {
		return errors.New("the end of the output is not on the screen")
	}
	return err
}
