package format

import (
	"encoding/json"
	"reflect"
	"strconv"
	"testing"
)

// FuzzTemplate fills a template in with an input as a person typed it. The result must survive being stored.
func FuzzTemplate(f *testing.F) {
	f.Add(`a {{ inputs.x.b[0] ?? "}}" }} c {{ {k: {l: 1.5}} }}`, `{"b":[1e3,"é"]}`)
	f.Add("{{ map(inputs.x, # / 2) }}", "[1, 2.5, 9007199254740993]")
	f.Fuzz(func(t *testing.T, template, typed string) {
		w, err := check("id: w\ninitial: a\ninputs: {x: {}}\nstates:\n  z: {type: end}\n  a: {type: set, next: z, value: " + strconv.Quote(template) + "}")
		if err != nil {
			return
		}
		inputs, err := w.ParseInputs(map[string]string{"x": typed})
		if err != nil {
			t.Fatal(err)
		}
		state, _ := w.States.Get("a")
		value, err := state.Spec.(*Set).Value.Eval(&Scope{Inputs: inputs})
		if err != nil {
			return
		}
		stored, err := json.Marshal(value)
		if again, _ := DecodeJSON(stored); err != nil || reflect.TypeOf(again) != reflect.TypeOf(value) {
			t.Fatalf("%#v is stored as %s (%v)", value, stored, err)
		}
	})
}
