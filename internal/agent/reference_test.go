package agent_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"roost/internal/agent"
	"roost/internal/roosttest"
)

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		gotJSON, _ := json.Marshal(got)
		wantJSON, _ := json.Marshal(want)
		t.Errorf("%s:\n got %s\nwant %s", what, gotJSON, wantJSON)
	}
}

// A referenceCase has the fields of every group of cases.
type referenceCase struct {
	Name, Body     string
	Now            int64
	State, Current agent.Record
	Lifecycle      agent.Lifecycle
	Report         agent.Report
	Expect         struct {
		agent.Record
		State             agent.Record
		Effective         agent.State
		Rank              int
		Accepted, Changed bool
		Live              bool `json:"is_live"`
		Driven            bool `json:"suppress_raw_osc"`
		OwnerRetained     bool `json:"owner_retained"`
		Attention         struct{ Kind, Title, Body string }
	}
}

func eachReferenceCase(t *testing.T, group string, check func(*testing.T, referenceCase)) {
	data, err := os.ReadFile(filepath.Join(roosttest.Reference(t, "agent-state"), group+".json"))
	if err != nil {
		t.Fatal(err)
	}
	var file struct{ Cases []referenceCase }
	if err := json.Unmarshal(data, &file); err != nil || len(file.Cases) == 0 {
		t.Fatalf("%d cases: %v", len(file.Cases), err)
	}
	for _, c := range file.Cases {
		t.Run(c.Name, func(t *testing.T) { check(t, c) })
	}
}

func TestReferenceDerivation(t *testing.T) {
	eachReferenceCase(t, "derivation", func(t *testing.T, c referenceCase) {
		same(t, "state", c.State.Effective().State(), c.Expect.Effective)
		same(t, "owned", c.State.Owned(), c.Expect.Live)
		same(t, "driven", c.State.Driven(), c.Expect.Driven)
	})
}

func TestReferenceRanks(t *testing.T) {
	eachReferenceCase(t, "rank", func(t *testing.T, c referenceCase) { same(t, "rank", c.Lifecycle.Rank(), c.Expect.Rank) })
}

func TestReferenceShellMarks(t *testing.T) {
	eachReferenceCase(t, "shell_marks", func(t *testing.T, c referenceCase) {
		same(t, "known", c.State.Mark(c.Body), c.Expect.Changed)
		same(t, "shell", c.State.Shell, c.Expect.Shell)
		same(t, "lifecycle", c.State.Lifecycle, c.Expect.Lifecycle)
		same(t, "owned", c.State.Owned(), c.Expect.OwnerRetained)
	})
}

func TestReferenceTransitions(t *testing.T) {
	eachReferenceCase(t, "transitions", func(t *testing.T, c referenceCase) {
		want := agent.Outcome{Accepted: c.Expect.Accepted, Title: c.Expect.Attention.Title, Body: c.Expect.Attention.Body}
		if kind := c.Expect.Attention.Kind; kind != "unchanged" {
			want.Attention = agent.Attention(kind)
		}
		same(t, "outcome", c.Current.Apply(c.Report, c.Now), want)
		c.Current.Dropped = nil // the cases do not count drops
		same(t, "record", c.Current, c.Expect.State)
		same(t, "state", c.Current.Effective().State(), c.Expect.Effective)
	})
}
