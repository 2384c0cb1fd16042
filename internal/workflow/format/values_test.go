package format

import (
	"bytes"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"
	"pgregory.net/rapid"
)

func specOf[S Spec](t testing.TB, state string) S {
	t.Helper()
	a, _ := mustCheck(t, around(state)).States.Get("a")
	return a.Spec.(S)
}

func TestValues(t *testing.T) {
	scope := &Scope{
		Inputs: map[string]any{"days": 3}, Run: RunInfo{"R"}, Previous: &Result{Output: "{{ run.id }}"},
		States: map[string]*Result{"z": {Error: new("boom"), Visits: 2}},
	}
	for text, want := range map[string]string{
		`"{{ inputs.days }}"`:                                 `3`,
		`" {{ inputs.days }}"`:                                `" 3"`,
		`"{{ 1..inputs.days }}"`:                              `[1,2,3]`,
		`"{{ inputs.days / 2 }} {{ 6 / 2 }} {{ [1, '<'] }}"`:  `"1.5 3 [1,\"<\"]"`,
		`{a: [1, true, ~, "{{ run.id }}"], d: 2024-01-02}`:    `{"a":[1,true,null,"R"],"d":"2024-01-02"}`,
		`"{{ {a: {b: '}}'}} }}"`:                              `{"a":{"b":"}}"}}`,
		`'{{ "{{" }} x }}'`:                                   `"{{ x }}"`,
		`"{{ previous.output }}!"`:                            `"{{ run.id }}!"`,
		`"{{ previous?.output?.note ?? 'none' }}"`:            `"none"`,
		`"{{ states.a?.output?.x.y ?? 0 }}"`:                  `0`,
		`"{{ [states.a == nil, previous.error == nil] }}"`:    `[true,true]`,
		`"{{ states.z.error contains 'oo' }}{{ states.a }}."`: `"true."`,
		`"{{ states.z.error }}"`:                              `"boom"`,
		`9007199254740993`:                                    `9007199254740993`,
	} {
		got, err := specOf[*Set](t, "{type: set, next: z, value: "+text+"}").Value.Eval(scope)
		if stored, _ := DecodeJSON([]byte(want)); err != nil || !reflect.DeepEqual(got, stored) {
			t.Errorf("%s gave %#v, %v; want %s", text, got, err, want)
		}
	}
	_, early := specOf[*Set](t, `{type: set, next: z, value: "{{ states.a.output }}"}`).Value.Eval(scope)
	_, infinite := specOf[*Set](t, `{type: set, next: z, value: "{{ 1 / 0 }}"}`).Value.Eval(scope)
	_, argument := specOf[*Shell](t, `{type: shell, next: z, run: [ls, "{{ previous.error }}/x"]}`).Run.Args[1].Text(scope)
	_, condition := specOf[*Branch](t, `{type: branch, cases: [{when: inputs.days, to: z}]}`).Cases[0].When.Bool(scope)
	for want, err := range map[string]error{"states.a has no value yet": early, "Inf": infinite, "has no value": argument, "must be true or false, but is 3": condition} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestAnyTextPassesThroughATemplateUnchanged(t *testing.T) {
	prompt := specOf[*AI](t, `{type: ai, next: z, prompt: "<{{ inputs.days }}>"}`).Prompt
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.OneOf(rapid.String(), rapid.Just("{{ 1 }}"))).Draw(t, "text"), "")
		if got, err := prompt.Text(&Scope{Inputs: map[string]any{"days": text}}); got != "<"+text+">" || err != nil {
			t.Fatalf("%q, %v", got, err)
		}
		if quoted := strconv.Quote(text); expressionLength(quoted+"}} }}") != len(quoted) {
			t.Fatalf("the end of %s was missed", quoted)
		}
	})
}

func TestDefaults(t *testing.T) {
	vote := specOf[*Consensus](t, `{type: consensus, prompt: x, model: haiku, voters: [{}, {model: opus}, {}, {}], transitions: {y: z, n: z, no_consensus: z, error: z}}`)
	if vote.Quorum != 3 || vote.Voters[0].Model != "haiku" || vote.Voters[1].Model != "opus" || strings.Join(vote.Choices, " ") != "y n" {
		t.Errorf("%+v", vote)
	}
	w := mustCheck(t, around(`{type: ai, prompt: x, timeout: 1.5d, transitions: {done: z, error: z}}`))
	a, _ := w.States.Get("a")
	if a.Spec.(*AI).Choices != nil || a.MaxVisits != 25 || a.Timeout != 36*time.Hour || a.Spec.(*AI).Model != "sonnet" {
		t.Errorf("%+v, %+v", a, a.Spec)
	}
}

func TestInputs(t *testing.T) {
	w := mustCheck(t, `{id: w, initial: a, states: {a: {type: end}}, inputs: {
		text: {type: string, required: true}, count: {type: integer, minimum: 1, default: 7}, size: {enum: ["1", "2"]}, free: {}}}`)
	for _, c := range []struct {
		typed map[string]string
		want  string
	}{
		{map[string]string{"text": "007"}, `{"count":7,"text":"007"}`},
		{map[string]string{"text": `"a"`, "count": "3", "size": "1", "free": "[1]"}, `{"count":3,"free":[1],"size":"1","text":"\"a\""}`},
		{map[string]string{"text": "", "free": "1 2"}, `{"count":7,"free":"1 2","text":""}`},
		{map[string]string{"count": "three", "txt": "a"}, "input \"text\" is required\ninput \"count\": got string, want integer\nw has no input \"txt\"; did you mean \"text\"?"},
	} {
		values, err := w.ParseInputs(c.typed)
		got := Display(values)
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%v gave %s, want %s", c.typed, got, c.want)
		}
	}
}

func TestTheJSONSchemaTakesTheExamplesAndFindsSlips(t *testing.T) {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(JSONSchema()))
	compiler := jsonschema.NewCompiler()
	if err != nil || compiler.AddResource("schema:w", document) != nil {
		t.Fatal(err)
	}
	schema := compiler.MustCompile("schema:w")
	validate := func(text string) error {
		var value any
		if err := yaml.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
		return schema.Validate(value)
	}
	for _, text := range examples(t) {
		if err := validate(text); err != nil {
			t.Error(err)
		}
	}
	for _, state := range []string{`{type: sett}`, `{type: ai}`, `{type: set, value: 1, run: x}`, `{type: map, over: x, node: {type: set, value: 1, next: z}}`} {
		if validate(around(state)) == nil {
			t.Errorf("%s passed", state)
		}
	}
}
