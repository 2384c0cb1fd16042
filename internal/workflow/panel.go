package workflow

import (
	"fmt"
	"strings"

	"roost/internal/workflow/format"
	"roost/internal/workflow/work"
)

// voice is the ai node of one vote or turn.
func voice(ai format.AI, scope *format.Scope, postscript string) *node {
	return &node{def: &format.Node{Type: "ai", Spec: &ai}, scope: scope, postscript: postscript}
}

type vote struct {
	Voter  string       `json:"voter"`
	Model  format.Model `json:"model"`
	Choice string       `json:"choice"`
	Reason any          `json:"reason"`
	// Won is how a consensus inside a map or a parallel, which has no transitions, tells its outcome.
	Won bool `json:"won"`
}

func consensusShape(spec *format.Consensus, scope *format.Scope) shape {
	var names []string
	for _, voter := range spec.Voters {
		names = append(names, voter.Name)
	}
	s := shape{names: distinct(names, "voter"), width: len(names)}
	s.part = func(i int, _ []part) *node {
		voter := spec.Voters[i]
		return voice(format.AI{Prompt: spec.Prompt, System: voter.System, Model: voter.Model, Choices: spec.Choices}, scope, "")
	}
	s.gather = func(results []part) work.Outcome {
		var votes []vote
		tally := map[string]int{}
		for _, result := range results {
			tally[result.transition]++
		}
		choice := winner(tally, int(spec.Quorum))
		for i, result := range results {
			votes = append(votes, vote{s.names[i], spec.Voters[i].Model, result.transition, decode(result.output), result.transition == choice})
		}
		outcome := work.Result(votes)
		outcome.Transition = choice
		return outcome
	}
	return s
}

// winner needs the quorum, and more votes than any other choice.
func winner(tally map[string]int, quorum int) string {
	choice, most := format.NoConsensus, 0
	for candidate, votes := range tally {
		if votes == most {
			choice = format.NoConsensus
		} else if votes > most && votes >= quorum {
			choice, most = candidate, votes
		}
	}
	return choice
}

type speech struct {
	Name  string `json:"name"`
	Round int    `json:"round"`
	Text  any    `json:"text"`
}

func roundRobinShape(spec *format.RoundRobin, scope *format.Scope) shape {
	speaker := func(i int) (format.Participant, int) {
		return spec.Participants[i%len(spec.Participants)], i/len(spec.Participants) + 1
	}
	speeches := func(results []part) (all []speech) {
		for i, result := range results {
			who, round := speaker(i)
			all = append(all, speech{who.Name, round, decode(result.output)})
		}
		return all
	}
	var names []string
	for i := range min(spec.Rounds, maxItems) * len(spec.Participants) {
		who, round := speaker(i)
		names = append(names, fmt.Sprintf("%s-%d", who.Name, round))
	}
	return shape{
		names: distinct(names, ""), width: 1,
		part: func(i int, results []part) *node {
			var postscript strings.Builder
			if i > 0 {
				postscript.WriteString("\n\nThe discussion so far:")
			}
			for _, said := range speeches(results[:i]) {
				fmt.Fprintf(&postscript, "\n\n%s: %s", said.Name, format.Display(said.Text))
			}
			who, round := speaker(i)
			fmt.Fprintf(&postscript, "\n\nYou are %s, and it is your turn in round %d of %d. Write only your own contribution.", who.Name, round, spec.Rounds)
			return voice(format.AI{Prompt: spec.Prompt, System: who.System, Model: who.Model}, scope, postscript.String())
		},
		gather: func(results []part) work.Outcome { return work.Result(speeches(results)) },
	}
}
