package format

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	os.Setenv("ROOST_CONFIG", "/nonexistent/config.conf") //nolint:errcheck // keeps the developer's prices out
	os.Exit(m.Run())
}

// write makes files from names and texts in turn, and returns the path of the first.
func write(t testing.TB, dir string, files ...string) string {
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(files[i+1]), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(dir, files[0])
}

func check(text string) (*Workflow, error) {
	return Bundle{Version: bundleVersion, Files: []BundledFile{{Path: "w", Text: text}}}.Check()
}

func mustCheck(t testing.TB, text string) *Workflow {
	t.Helper()
	w, err := check(text)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// around makes a workflow of its first state, a, and an end, z.
func around(state string) string {
	return "id: w\ninputs: {days: {type: integer}}\ninitial: a\nstates:\n  z: {type: end}\n  a: " + state + "\n"
}

// Each text has one slip, at its ‸, and must give that one fault.
func TestEachFaultIsPlacedAndExplained(t *testing.T) {
	for _, c := range [][3]string{
		{around(`{type: ‸sett, next: z}`), `unknown type "sett"`, `"set"`},
		{around(`{type: ai, ‸promt: x, next: z}`), `unknown key "promt"`, `"prompt"`},
		{around(`{type: ai, prompt: x, model: ‸sonet, next: z}`), `unknown model`, `"sonnet"`},
		{around(`{type: ai, prompt: x, model: ‸gpt-4, next: z}`), `unknown model`, `prices.conf`},
		{around(`{type: ai, prompt: ‸[x], next: z}`), `must be a single value`, `prompt: VALUE`},
		{around(`{type: ai, prompt: ‸{{ inputs.days }}, next: z}`), `as a mapping`, `quotes`},
		{around("\n    type: ai\n    prompt: ‸{{ inputs.days }} days\n    next: z"), `invalid YAML`, `quotes`},
		{around("\n    type: ai\n    prompt: Note‸: this\n    next: z"), `invalid YAML`, `quotes`},
		{around("\n    type: ai\n‸\tprompt: x"), `invalid YAML`, `tabs`},
		{around(`{type: set, value: 1, ‸value: 2, next: z}`), `here twice`, `line 6`},
		{around(`{type: set, value: 1, next: ‸zz}`), `no state "zz"`, `"z"`},
		{around(`{type: set, value: 1, transitions: {‸don: z}}`), `never takes`, `"done"`},
		{around(`{type: set, value: 1, ‸next: z, transitions: {done: z}}`), `the same thing`, `keep one`},
		{around(`{type: set, value: 1, next: z, max_visits: ‸0}`), `above 0`, `max_visits: 3`},
		{around(`{type: set, value: 1, next: z, timeout: ‸soon}`), `length of time`, `90s`},
		{around(`{type: human, prompt: x, transitions: {ok: z, ‸timeout: z}}`), `never taken`, `timeout: 1h`},
		{around(`{type: shell, run: "echo ‸{{ inputs.days }}", next: z}`), `shell code`, `env`},
		{around(`{type: set, value: "é\n {{ inputs.‸dys }}", next: z}`), `no input "dys"`, `"days"`},
		{around("\n    type: set\n    next: z\n    value: | # a\n      a\n\n        b {{ 1 }} {{ states.‸b }}"), `no state "b"`, `z, a`},
		{around(`{type: set, value: "{{ ‸days }}", next: z}`), `unknown name`, `inputs.days`},
		{around(`{type: set, value: "{{ ‸item }}", next: z}`), `only known in a map`, `inputs`},
		{around(`{type: map, over: ‸item, node: {type: set, value: "{{ item }}"}, next: z}`), `only known in a map`, `inputs`},
		{around(`{type: set, value: "{{ 1 ‸) }}", next: z}`), `bad expression`, `expr-lang`},
		{around(`{type: set, value: "a ‸{{ 1 }", next: z}`), `never closed`, `}}`},
		{around(`{type: shell, run: [echo, "{{ states.a?.output.‸stdot }}"], next: z}`), `no field "stdot"`, `"stdout"`},
		{around(`{type: ai, prompt: "{{ states.a.output.‸text }}", next: z}`), `is text`, `output_schema`},
		{around(`{type: ai, prompt: x, output_schema: {type: ‸int}, next: z}`), `unknown JSON type`, `"integer"`},
		{around(`{type: ai, prompt: x, output_schema: {minItems: ‸many}, next: z}`), `invalid JSON Schema`, `minItems`},
		{around(`{type: ai, prompt: x, output_schema: ‸{$ref: other.json}, next: z}`), `invalid JSON Schema`, `$defs`},
		{around(`{type: consensus, prompt: x, voters: 3, quorum: ‸4, transitions: {y: z, n: z}}`), `more than the 3`, `unanimous`},
		{around(`{type: map, over: "[1]", ‸node: {type: human, prompt: x}, next: z}`), `no choices`, `choices:`},
		{around(`{type: map, over: "[1]", node: {type: set, value: 1, ‸next: z}, next: z}`), `unknown key "next"`, `value`},
		{around(`{type: parallel, nodes: {b: {type: ‸end}}, next: z}`), `cannot hold`, `make it a state`},
		{around(`{type: agent, prompt: x, worktree: a, ‸task: b, next: z}`), `both`, `keep`},
		{around("{type: set, value: 1, next: z}\n  ‸b: {type: end}"), `"b" is unreachable`, `remove`},
		{around("{type: set, value: 1, transitions: {done: z, error: b}}\n  ‸b: {type: set, value: 1, next: b}"), `no way to an end`, `exhausted`},
		{"id: w\ninitial: a\n‸states: {a: {type: set, value: 1, next: a}}", `no way to an end`, `type: end`},
		{"id: w\ninitial: a\nstates: {a: {type: end}}\ninputs: {n: {type: integer, default: ‸x}}", `default does not fit`, `change`},
		{"‸initial: a\nstates: {a: {type: end}}", `has no id`, `"id"`},
		{"id: ‸../w\ninitial: a\nstates: {a: {type: end}}", `cannot be an id`, `letters`},
		{"id: caf‸\xe9", `not UTF-8`, `save`},
		{"description:\ninputs:\nspending_cap: {usd: ‸~}\nid: w\ninitial: a\nstates: {a: {type: end}}", `usd has no value`, `usd: VALUE`},
		{"‸# nothing", `empty`, `begin`},
	} {
		before, after, _ := strings.Cut(c[0], "‸")
		lines := strings.Split(before, "\n")
		_, err := check(before + after)
		faults, _ := errors.AsType[Diagnostics](err)
		if len(faults) != 1 || faults[0].Line != len(lines) || faults[0].Column != len([]rune(lines[len(lines)-1]))+1 ||
			!strings.Contains(faults[0].Message, c[1]) || !strings.Contains(faults[0].Suggestion, c[2]) {
			t.Errorf("%s\nwant %q and %q, got:\n%v", c[0], c[1], c[2], err)
		}
	}
}

func TestAllFaultsComeAtOnceAndInOrder(t *testing.T) {
	_, err := check(around("\n    type: ai\n    next: nowhere\n    model: \"x\\e[2J\"\n    prompt: '{{ nope }}'\n    colour: red # \u0085"))
	var lines []int
	faults, _ := errors.AsType[Diagnostics](err)
	for _, fault := range faults {
		lines = append(lines, fault.Line)
	}
	if fmt.Sprint(lines) != "[5 8 9 10 11]" || strings.ContainsAny(err.Error(), "\x1b\u0085") {
		t.Fatal(err)
	}
	want := "w:8:11: there is no state \"nowhere\"\n 8 |     next: nowhere\n   |           ^\n   = the states are z, a"
	if faults[1].String() != want {
		t.Errorf("got\n%s\nwant\n%s", faults[1], want)
	}
}

func TestLimits(t *testing.T) {
	bomb := "x-0: &a0 [a, a, a, a, a, a, a, a]\n"
	for i := 1; i < 20; i++ {
		bomb += fmt.Sprintf("x-%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 8))
	}
	for text, want := range map[string]string{
		bomb: "larger than 1 MiB",
		"a: &s " + strings.Repeat("x", 600_000) + "\nb: *s": "larger than 1 MiB",
		"# " + strings.Repeat("x", MaxFileSize):             "larger than 1 MiB",
		"a: &a [*a]":                                        "alias",
		strings.Repeat("[", 500) + strings.Repeat("]", 500): "nested more than",
	} {
		if _, err := check(text); err == nil || !strings.Contains(err.Error(), want) || len(err.Error()) > 1000 {
			t.Errorf("%.40q: want %q, got %.300v", text, want, err)
		}
	}
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	clean := around("\n    type: shell\n    next: z\n    run: |\n      echo é\n      echo two")
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(clean)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for _, text := range []string{"\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"), string(wide), "---\n" + clean + "---\n"} {
		w, err := Sources{}.Load(write(t, t.TempDir(), "w.workflow.yaml", text))
		if err != nil {
			t.Fatal(err)
		}
		if a, _ := w.States.Get("a"); a.Spec.(*Shell).Run.Script != "echo é\necho two\n" {
			t.Errorf("%q gave %q", text, a.Spec.(*Shell).Run.Script)
		}
	}
}

func TestTheManualsWorkflowIsValid(t *testing.T) {
	manual, _ := os.ReadFile("../../../docs/workflows.md")
	_, block, _ := strings.Cut(string(manual), "```yaml\n")
	block, _, _ = strings.Cut(block, "```")
	mustCheck(t, block)
}

func examples(t testing.TB) (texts []string) {
	paths, _ := filepath.Glob("../../roscoe/setup/examples/*")
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		texts = append(texts, string(text))
	}
	if len(texts) == 0 {
		t.Fatal("the examples have moved")
	}
	return texts
}

// soundOrExplained holds for any text: it is a graph that an engine can follow, or its faults have places.
func soundOrExplained(t interface{ Fatalf(string, ...any) }, text string) {
	w, err := check(text)
	if faults, ok := errors.AsType[Diagnostics](err); ok {
		for _, f := range faults {
			if f.Line < 1 || f.Column < 1 || f.Message == "" || f.Suggestion == "" || strings.Contains(f.String(), "\x1b") {
				t.Fatalf("%#v", f)
			}
		}
	}
	if err != nil {
		return
	}
	targets := []string{w.Initial}
	for name, state := range w.States.All() {
		if state.Spec == nil {
			t.Fatalf("%s has no type", name)
		}
		for _, edge := range state.Edges() {
			targets = append(targets, edge.To)
		}
	}
	for _, name := range targets {
		if _, ok := w.States.Get(name); !ok {
			t.Fatalf("%q dangles", name)
		}
	}
	if _, err := w.Bundle().Open(); err != nil {
		t.Fatalf("it cannot be opened again: %v", err)
	}
}

func TestEditedExamplesAreSoundOrExplained(t *testing.T) {
	texts := examples(t)
	scraps := []string{"", "~", "[]", "{}", "[~]", "-1", "x", "&a x", "*a", `"{{"`, "{a: b}", "[[a]]", "!!binary x", `""`}
	rapid.Check(t, func(t *rapid.T) {
		lines := strings.Split(rapid.SampledFrom(texts).Draw(t, "example"), "\n")
		for range rapid.IntRange(1, 3).Draw(t, "edits") {
			i := rapid.IntRange(0, len(lines)-1).Draw(t, "line")
			if key, _, ok := strings.Cut(lines[i], ": "); ok && rapid.Bool().Draw(t, "keep the key") {
				lines[i] = key + ": " + rapid.SampledFrom(scraps).Draw(t, "value")
			} else {
				lines[i] = ""
			}
		}
		soundOrExplained(t, strings.Join(lines, "\n"))
	})
}

func FuzzCheck(f *testing.F) {
	for _, text := range examples(f) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { soundOrExplained(t, text) })
}

func BenchmarkCheck(b *testing.B) {
	for _, states := range []int{1000, 10_000} {
		var text strings.Builder
		fmt.Fprintf(&text, "id: w\ninitial: s0\nstates:\n  s%d: {type: end}\n", states)
		for i := range states {
			fmt.Fprintf(&text, "  s%d: {type: set, value: \"{{ (previous?.output ?? 0) + %d }}\", next: s%d}\n", i, i, i+1)
		}
		b.Run(fmt.Sprint(states), func(b *testing.B) {
			for b.Loop() {
				mustCheck(b, text.String())
			}
		})
	}
}
