package agent

import (
	"testing"

	"pgregory.net/rapid"
)

func TestAnAgentOverItsBudgetWaitsWhateverItSays(t *testing.T) {
	hook := func(action Action, lifecycle Lifecycle, session string) Sign {
		return Hook{Report: Report{Source: SourceClaude, SessionID: session, Action: action, Lifecycle: lifecycle, Transcript: "/p/" + session + ".jsonl"}}
	}
	signs := []Sign{hook(Preserve, Working, "a"), hook(Preserve, Finished, "a"), hook(Claim, Inactive, "b")}
	for _, state := range []string{"working", "blocked", "done", "idle", "error"} {
		signs = append(signs, ProgramStatus("app=claude-code:state="+state))
	}
	rapid.Check(t, func(t *rapid.T) {
		held, free := NewRecord(), NewRecord()
		for _, r := range []*Record{&held, &free} {
			r.Join(Allowance{USD: 1}, 0)
			r.Join(hook(Claim, Working, "a"), 0)
		}
		if out := held.Join(Overspent{Amount{USD: 1.5}, "over"}, 0); out.Attention != AttentionSet || out.Body != "over" {
			t.Fatalf("crossing gives %+v", out)
		}
		for _, sign := range rapid.SliceOf(rapid.SampledFrom(signs)).Draw(t, "signs") {
			free.Join(sign, 0)
			if out := held.Join(sign, 0); held.Effective() != Waiting || out.Attention != "" || held.Budget.Stands != free.Lifecycle {
				t.Fatalf("after %v: %+v, %+v; unheld it is %s", sign, held, out, free.Lifecycle)
			}
		}
		if restored := held.Restored(); !restored.Budget.Over() || restored.Budget.Overrunning() || restored.Budget.Transcripts[0] != "/p/a.jsonl" {
			t.Fatalf("restored: %+v", restored.Budget)
		}
		if held.Join(Renewal{}, 0); held.Lifecycle != free.Lifecycle || held.Budget.Limit() != (Amount{USD: 2.5}) {
			t.Fatalf("renewed: %+v; unheld it is %s", held, free.Lifecycle)
		}
	})
}
