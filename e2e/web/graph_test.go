package web_test

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"roost/internal/roosttest"
	"roost/internal/web/api"
	"roost/internal/workflow/runs"
)

// untidy lays a definition out, and lists what overlaps or lies outside the picture.
const untidy = `async (definition) => {
	const {boxes, routes, width} = (await import(new URL("parts/layout.js", document.scripts[0].src))).layOut(definition);
	const points = [...new Set([...boxes, ...routes.flatMap((route) => route.points)])];
	return [
		boxes.length !== definition.states.length && "a state is missing",
		...points.map((p) => !(p.x - p.width / 2 >= 0 && p.x + p.width / 2 <= width) && "outside"),
		...points.map((p) => points.some((q) => q !== p && q.y === p.y && Math.abs(q.x - p.x) < (p.width + q.width) / 2) && "overlap"),
	].filter(Boolean);
}`

func TestGraphsAreTidy(t *testing.T) {
	h := roosttest.NewHome(t)
	h.Run("roscoe", "init")
	s := serve(h)
	p := s.browse(desktop, "/")
	p.inspect("examples")
	examples := read[api.Workflows](s, "/api/workflows").Workflows
	roosttest.Equal(t, "there are examples", len(examples) > 0, true)
	for _, example := range examples {
		p.open("/workflows/" + example.ID)
		p.has(".state")
		p.inspect("example-" + example.ID)
	}

	rapid.Check(t, func(t *rapid.T) {
		count := rapid.IntRange(1, 20).Draw(t, "states")
		definition := api.Definition{Initial: "s0", States: make([]api.State, count)}
		lead := func(from, to int) {
			label := rapid.StringMatching(`[a-z]{1,30}`).Draw(t, "label")
			definition.States[from].Edges = append(definition.States[from].Edges, api.Edge{Label: label, To: fmt.Sprint("s", to)})
		}
		for i := range count {
			if definition.States[i] = (api.State{Name: fmt.Sprint("s", i), Edges: []api.Edge{}}); i > 0 {
				lead(rapid.IntRange(0, i-1).Draw(t, "parent"), i)
			}
			for _, to := range rapid.SliceOfN(rapid.IntRange(0, count-1), 0, 2).Draw(t, "more") {
				lead(i, to)
			}
		}
		if faults, err := call[[]string](p, untidy, definition); err != nil || len(faults) > 0 {
			t.Fatal(err, faults)
		}
	})
}

func TestALargeMapIsListedAPageAtATime(t *testing.T) {
	s := serve(roosttest.NewHome(t))
	s.add(`id: wide
initial: ask
states:
  ask: {type: human, prompt: Go?, next: each}
  each: {type: map, over: 1..3000, node: {type: set, value: "{{ item * 2 }}"}, next: over}
  over: {type: end}
`)
	p := s.browse(desktop, "/runs/"+s.start(api.StartRequest{Workflow: "wide"}))
	p.click("done")
	p.lights("over", runs.Completed)
	p.sees("3000 of 3000")
	p.click("Show earlier (2950)")
	p.sees("Show earlier (2900)")
	p.until(`document.querySelectorAll(".steps .steps .step").length === 100`)
}
