package main

import (
	"fmt"
	"os"
	"regexp"
	"strings"

	"roost/bench/workload"
)

// histories are each a tab's own, so that nothing can be shared between tabs.
func (in inputs) histories(tabs int) []input {
	files := make([]input, tabs)
	for i := range files {
		files[i] = in.file(fmt.Sprint("history", i), func() []byte { return workload.ColouredLines(in.seed+uint64(i), historyLines) })
	}
	return files
}

func fullTabs(files []input) measurement {
	return measurement{
		name: "history", rounds: 1,
		rows: []row{{
			label: fmt.Sprintf("Memory, %d tabs of %d coloured lines", len(files), historyLines),
			unit:  "MB", quantile: median, targets: []target{{0.2, []string{tmuxName}}},
		}},
		run: func(r *rig) (samples, error) { return measureFullTabs(r, files) },
	}
}

// fillTabs opens a tab for each file and prints it there. It returns the paths by tab.
func (r *rig) fillTabs(files ...input) (map[int]string, error) {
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
	return paths, nil
}

func measureFullTabs(r *rig, files []input) (samples, error) {
	paths, err := r.fillTabs(files...)
	if err != nil {
		return nil, err
	}
	used, err := r.restingMegabytes()
	if err != nil {
		return nil, err
	}
	return samples{{used}}, checkHistories(r, paths) // afterwards, as reading takes memory too
}

func checkHistories(r *rig, paths map[int]string) error {
	for tab, path := range paths {
		if err := checkHistory(r, tab, path); err != nil {
			return err
		}
	}
	return nil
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
