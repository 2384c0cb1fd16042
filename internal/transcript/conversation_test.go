package transcript

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"roost/internal/price"
	"roost/internal/roosttest"
	"roost/internal/wire"
)

const recorded = "testdata/2a692709-1413-4081-9ea8-a0abf1479eb2.jsonl"

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func add(t testing.TB, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	must(t, err)
	defer file.Close()
	_, err = file.WriteString(text)
	must(t, err)
}

func timelineOf(t testing.TB, c *Conversation) wire.Timeline {
	t.Helper()
	must(t, c.Refresh())
	return c.Timeline(c.Bill(price.BuiltIn()), 100)
}

func conversation(t testing.TB, lines ...string) *Conversation {
	path := filepath.Join(t.TempDir(), "s.jsonl")
	add(t, path, strings.Join(lines, ""))
	return Open(path)
}

func user(text string, fields ...string) string {
	content, _ := json.Marshal(text)
	return fmt.Sprintf(`{"type":"user",%s"message":{"role":"user","content":%s}}`+"\n", strings.Join(fields, ""), content)
}

// says is a request that costs a cent for each 500 tokens of output.
func says(id string, output int, block string, fields ...string) string {
	return fmt.Sprintf(`{"type":"assistant",%s"message":{"id":%q,"model":"claude-opus-5-6","content":[%s],"usage":{"output_tokens":%d}}}`+"\n", strings.Join(fields, ""), id, block, output)
}

func uses(id, tool, input string) string {
	return says("m"+id, 1, fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":%s}`, id, tool, input))
}

func fails(id string) string {
	return `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"` + id + `","is_error":true,"content":"<tool_use_error>No such file</tool_use_error>"}]}}` + "\n"
}

func TestTheRecordingGivesWhatIsExpected(t *testing.T) {
	type part struct {
		Tokens price.Usage
		USD    float64
	}
	var want struct {
		Main, Subagents part
		Total           part `json:"main_plus_subagents"`
		Own             part `json:"cost_state"`
	}
	data, err := os.ReadFile("testdata/expected.json")
	must(t, err)
	must(t, json.Unmarshal(data, &want))
	c := Open(recorded)
	timeline, estimate := timelineOf(t, c), c.estimate(price.BuiltIn(), 1)
	of := func(sum price.Sum) part { return part{sum.Usage, *sum.Rounded()} }
	roosttest.Equal(t, "estimates", []part{of(estimate.Main), of(estimate.Subagents), of(estimate.Total)}, []part{want.Main, want.Subagents, want.Total})
	roosttest.Equal(t, "the spend", timeline.Spend, wire.Spend{
		Cost: &want.Own.USD, CostExact: true, Tokens: Tokens(want.Main.Tokens), SubagentTokens: Tokens(want.Subagents.Tokens),
	})
	roosttest.Equal(t, "the first turn", timeline.Turns[0], wire.Turn{
		Kind: "prompt", Prompt: "Please make a file mock:tool", Reply: "Hello from the mock. See [docs](https://example.com/docs).", ToolCalls: 1,
		Cost: new(0.0422), OutputTokens: 200, Context: 6000, Loops: []wire.Loop{}, Start: "2027-01-02T07:15:22Z", Duration: new(3.2),
	})
	roosttest.Equal(t, "the rest", fmt.Sprint(timeline.Title, timeline.Prompts, timeline.ToolCalls, timeline.Models), "Mock session3 2 [claude-opus-5-6]")
	roosttest.Equal(t, "the last turn failed", strings.Contains(c.Turns[2].Error, "400"), true)
}

func TestWhichRecordsBeginATurn(t *testing.T) {
	timeline := timelineOf(t, conversation(t,
		user("<command-name>/model</command-name>"), user("<local-command-stdout>set</local-command-stdout>"),
		user("look <pasted_content id=\"1\">\na\nb\n</pasted_content id=\"1\"> and <pasted_content>c</pasted_content> <pasted_content"),
		user("hidden", `"isMeta":true,`), user("hidden", `"origin":{"kind":"task"},`), user("hidden", `"isSidechain":true,`),
		user("<system-reminder>"), user("<bash-input>ls"), user(" "), user("[Request interrupted by user]"),
		user("<command-message>fix</command-message>\n<command-name>/fix</command-name><command-args>it</command-args>"), says("a", 5, ""),
		user("summary", `"isCompactSummary":true,`), user(strings.Repeat("é", 501)),
		user("<pasted_content id=\"2\">\nall of it\n</pasted_content id=\"2\">\n"),
	))
	var have []string
	for _, turn := range timeline.Turns {
		have = append(have, fmt.Sprint(turn.Kind, " ", turn.Prompt, " ", turn.Interrupted))
	}
	roosttest.Equal(t, "turns", have, []string{
		"prompt look [pasted 2 lines] and [pasted 1 line] <pasted_content true", "command /fix it false",
		"compacted Continued after compacting the context false", "prompt " + strings.Repeat("é", 499) + "… false", "prompt all of it false",
	})
}

func TestOnlyTheSameCallAgainIsALoop(t *testing.T) {
	lines := []string{user("go")}
	for i := range 3 {
		lines = append(lines, uses(fmt.Sprint("e", i), "Edit", fmt.Sprintf(`{"file_path":"a.go","old_string":"%d"}`, i)))
	}
	for i := range 4 {
		call := uses(fmt.Sprint("b", i), "Bash", fmt.Sprintf(`{"command":"make\nmore","description":"try %d"}`, i))
		lines = append(lines, call, call, fails(fmt.Sprint("b", i)))
	}
	c := conversation(t, append(lines, uses("w", "Write", `{"file_path":"b.go"}`), uses("g", "Grep", `{"pattern":"x","path":"y"}`), uses("o", "mcp", `{"z":"last","b":"first","a":"","n":1}`))...)
	timeline := timelineOf(t, c)
	roosttest.Equal(t, "loops", timeline.Turns[0].Loops, []wire.Loop{{Tool: "Bash", Summary: "make", Count: 4}})
	roosttest.Equal(t, "counts", []int{timeline.ToolCalls, timeline.Loops, timeline.Turns[0].Failed}, []int{10, 1, 4})
	roosttest.Equal(t, "files", timeline.Files, []wire.EditedFile{{Path: "a.go", Edits: 3}, {Path: "b.go", Edits: 1}})
	calls := c.Turns[0].Calls
	roosttest.Equal(t, "texts", []string{calls[3].Failure, calls[5].Summary, calls[6].Summary}, []string{"No such file", "x y", "first"})
}

func TestSubagentsCountOnceWhereverTheyAre(t *testing.T) {
	c := conversation(t, user("go"), says("main", 1, ""), says("main", 500, ""), says("inline", 1, "", `"isSidechain":true,`))
	dir := filepath.Dir(c.Path)
	add(t, dir+"/s/subagents/agent-1.jsonl", says("main", 500, "")+says("one", 10, "")+says("late", 7, ""))
	add(t, dir+"/s/subagents/workflows/w/agent-2.jsonl", says("one", 3, "")+says("two", 100, ""))
	add(t, dir+"/agent-3.jsonl", says("three", 1000, "", `"sessionId":"s",`))
	add(t, dir+"/agent-4.jsonl", says("four", 10_000, "", `"sessionId":"other",`))
	must(t, c.Refresh())
	add(t, c.Path, says("late", 500, "")) // a fork's file can be written first
	spend := timelineOf(t, c).Spend
	roosttest.Equal(t, "output", []int64{spend.Tokens.Output, spend.SubagentTokens.Output}, []int64{1000, 1111})
	roosttest.Equal(t, "cost", *spend.Cost, 0.0422)
}

func TestWhenTheAgentsOwnFigureStands(t *testing.T) {
	own := func(fields string) string { return `{"type":"cost-state",` + fields + `"totalCostUSD":0.5}` + "\n" }
	unknown := strings.Replace(says("u", 9, ""), "opus-5-6", "novel", 1)
	for name, test := range map[string]struct{ tail, want string }{
		"last":                  {own(""), `0.5 true [] 0.5`},
		"then more":             {own("") + says("b", 500, ""), `0.02 false [] 0.02`},
		"short of a killed run": {own(`"modelUsage":{"m":{"outputTokens":20}},`), `0.01 false [] 0.01`},
		"a guess":               {unknown + own(`"hasUnknownModelCost":true,`), `0.01 false [claude-novel] 0.01`},
		"of a newer model":      {unknown + own(""), `0.5 true [] 0.01`},
	} {
		timeline := timelineOf(t, conversation(t, user("go"), says("a", 500, ""), test.tail))
		roosttest.Equal(t, name, fmt.Sprint(*timeline.Cost, timeline.CostExact, timeline.Unpriced, *timeline.Turns[0].Cost), test.want)
	}
	timeline := timelineOf(t, conversation(t, user("go"), unknown))
	roosttest.Equal(t, "costs with no price", []*float64{timeline.Cost, timeline.Turns[0].Cost}, []*float64{nil, nil})
}
