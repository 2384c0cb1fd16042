package main

import (
	"slices"
	"testing"
)

func TestOnlyATimedStepOfItsKindCoversAName(t *testing.T) {
	steps := slices.Concat(readSteps(`op tab.list,tab.dump_resolved {}`), readSteps(`- op tab.open`), readSteps(`cmd tab.close`))
	have := uncovered("op", []string{"tab.list", "tab.dump", "tab.dump_resolved", "tab.open", "tab.close"}, steps)
	if want := []string{"op tab.dump", "op tab.open", "op tab.close"}; !slices.Equal(have, want) {
		t.Errorf("have %q, want %q", have, want)
	}
	have = uncovered("rest", []string{"GET /runs", "GET /runs/{id}", "GET /runs/{id}/nodes"}, readSteps(`rest GET /runs/{run}?wait=true`))
	if want := []string{"rest GET /runs", "rest GET /runs/{id}/nodes"}; !slices.Equal(have, want) {
		t.Errorf("have %q, want %q", have, want)
	}
}
