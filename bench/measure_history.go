package main

import (
	"fmt"
	"os"
	"regexp"
	"strings"

	"roost/bench/workload"
)

func fullTabs(in inputs, tabs int) measurement {
	files := make([]input, tabs)
	for i := range files { // each its own, so that nothing can be shared between tabs
		files[i] = in.file(fmt.Sprint("history", i), func() []byte { return workload.ColouredLines(in.seed+uint64(i), historyLines) })
	}
	return measurement{
		name: "history", rounds: 1,
		rows: []row{{
			label: fmt.Sprintf("Memory, %d tabs of %d coloured lines", tabs, historyLines),
			unit:  "MB", quantile: median, targets: []target{{0.2, []string{tmuxName}}},
		}},
		run: func(r *rig) (samples, error) { return measureFullTabs(r, files) },
	}
}

func measureFullTabs(r *rig, files []input) (samples, error) {
	paths := map[int]string{}
	for _, file := range files {
		path, err := file()
		if err != nil {
			return nil, err
		}
		tab, err := r.runTask(catScript(path))
		if err != nil {
			return nil, err
		}
		paths[tab] = path
	}
	used, err := r.restingMegabytes()
	if err != nil {
		return nil, err
	}
	for tab, path := range paths { // afterwards, as reading it takes memory too
		if err := checkHistory(r, tab, path); err != nil {
			return nil, err
		}
	}
	return samples{{used}}, nil
}

var sgr = regexp.MustCompile("\x1b\\[[0-9;]*m")

func checkHistory(r *rig, tab int, path string) error {
	printed, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	kept, err := r.text(tab)
	if err != nil {
		return err
	}
	words := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	if !strings.Contains(words(kept), words(sgr.ReplaceAllString(string(printed), ""))) {
		return fmt.Errorf("the %d rows of tab %d lack some of what was printed", strings.Count(kept, "\n"), tab)
	}
	return nil
}
