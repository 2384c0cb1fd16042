package roscoe

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
	"roost/internal/web/api"
)

func TestFaultsAreNamedBeforeAnythingRuns(t *testing.T) {
	u := newUser(t)
	u.workflow("broken", "a: {type: shell, run: touch ran, next: zz}")
	u.workflow("asks", "a: {type: shell, run: touch ran, next: b}\n  b: {type: ai, prompt: x, next: z}\ninputs: {n: {type: integer, default: 1}}")
	u.refused(2, ".roscoe/workflows/broken.workflow.yaml:5:42: there is no state", "validate", ".roscoe/workflows/broken.workflow.yaml")
	u.json(2, "validate", "--json", "broken", "asks").Expect(t, `{"valid": false, "faults": [{"line": 5, "column": 42}]}`)
	for complaint, args := range map[string]string{
		`did you mean "z"?`:    "run broken",
		`did you mean "asks"?`: "run ask",
		"no such file":         "run ./gone.workflow.yaml",
		"want integer":         "run asks --var n=many",
		`no input "m"`:         "run asks -i m=1",
		"key=value":            "run asks --input n",
		"above 0":              "run asks --spending-cap 0",
		"repo or global":       "run asks --source local",
		"give a workflow":      "run",
		"unknown flag":         "run asks --fast",
		"usage: roscoe resume": "resume",
		"unknown command":      "rnu",
		"none of the others":   "init --global-only --repo-only",
		"ROSCOE_DATABASE_URL":  "worker",
	} {
		u.refused(2, complaint, strings.Fields(args)...)
	}
	u.refused(1, "roscoe serve", "run", "asks", "--no-start")
	if _, err := api.ReadLock(u.Path(".roscoe")); err == nil {
		t.Error("a server was started")
	}
	u.refused(2, "ANTHROPIC_API_KEY", "run", "asks")
	if _, err := os.Stat(u.repo.Path("ran")); err == nil {
		t.Error("a command ran")
	}
}

func TestARunFromStartToHistory(t *testing.T) {
	u := newUser(t)
	u.workflow("ask", "a: {type: human, prompt: Well?, transitions: {approve: z, reject: stop}}\n  stop: {type: end, status: failed}")
	start := func() string {
		return u.json(3, "run", "ask").Expect(t, `{"status": "paused", "transitions": ["approve", "reject"], "output": null, "totalCostUsd": 0}`).Text("runId")
	}
	first, second, third := start(), start(), start()
	u.refused(2, "approve", "resume", first, "aprove")
	u.json(3, "run", "--attach", first).Expect(t, `{"runId": %q}`, first)
	u.ok("serve", "--stop")
	u.json(0, "resume", strings.ToLower(first), "approve", "--note", "ship it").Expect(t, `{"status": "completed", "output": {"note": "ship it"}, "transitions": "-"}`)
	u.json(1, "resume", second, "reject").Expect(t, `{"status": "failed"}`)
	u.json(0, "cancel", third, "--json").Expect(t, `{"status": "cancelled"}`)
	u.exits(1, "resume", third, "approve")
	u.Run("roscoe", "run", u.Write("outside.yaml", "{id: outside, initial: a, states: {a: {type: end}}}"))

	u.ok("serve", "--stop")
	u.json(0, "monitor", first).Expect(t, `{"status": "completed", "nodes": [{"name": "a", "transition": "approve"}, {"name": "z"}]}`)
	u.refused(1, "not found", "monitor", "01NOSUCHRUN")
	u.json(0, "history", "--json", "-n", "2").Expect(t, `[{"runId": %q}, {"runId": %q}]`, third, second)
	if here, all := u.ok("history"), u.ok("history", "--all"); strings.Count(here, "\n") != 3 || strings.Count(all, "\n") != 4 {
		t.Errorf("here:\n%sall:\n%s", here, all)
	}
	if _, err := api.ReadLock(u.Path(".roscoe")); err == nil {
		t.Error("reading the database started a server")
	}
}

func TestSourcesAndShadowing(t *testing.T) {
	u := newUser(t)
	u.workflow("same", "a: {type: set, value: ours, next: z}")
	u.Write(".roscoe/workflows/same.workflow.yaml", "{id: same, description: \"\\e[2J\", initial: a, states: {a: {type: end, output: theirs}}}")
	if rows := strings.Split(u.ok("list"), "\n"); !strings.Contains(rows[0], "repo") || !strings.Contains(rows[1], "[shadowed by repo]") || strings.Contains(rows[1], "\x1b") {
		t.Errorf("%q", rows)
	}
	u.json(0, "run", "same").Expect(t, `{"output": "ours"}`)
	u.json(0, "run", "same", "--source", "global").Expect(t, `{"output": "theirs"}`)
}

func TestCapsAndKeys(t *testing.T) {
	u := newUser(t).withAPI()
	u.workflow("loop", "a: {type: ai, prompt: again, max_visits: 3, transitions: {done: a, exhausted: z}}\nspending_cap: {tokens: 150}")
	const stopped = `{"status": "cancelled", "stopReason": "spending_cap_exceeded", "billingMode": "metered", "inputTokens": %d}`
	u.json(1, "run", "loop").Expect(t, stopped, 200)
	u.json(1, "run", "loop", "--spending-cap", "0.000001").Expect(t, stopped, 100)
	u.json(0, "run", "loop", "--spending-cap-tokens", "1000").Expect(t, `{"outputTokens": 30, "subscriptionEquivCostUsd": 0}`)

	u.workflow("denied", "a: {type: ai, prompt: denied, next: z}")
	u.model.On("denied", agents.Reply{Status: 401, Text: "no such key: " + agents.APIKey})
	contains(t, u.json(1, "run", "denied").Text("error"), "401", "[ANTHROPIC_API_KEY]")
	if files, _ := exec.Command("grep", "-rl", agents.APIKey, u.Path(".roscoe")).Output(); len(files) > 0 {
		t.Errorf("the key is in %s", files)
	}
}

func TestCommandsAtOnceShareOneServer(t *testing.T) {
	u := newUser(t)
	u.workflow("parent", "a: {type: shell, run: echo $PPID, next: z}")
	outputs := make(chan []byte)
	for range 4 {
		go func() {
			out, _ := u.command("run", "parent").Output()
			outputs <- out
		}()
	}
	for range 4 {
		out := roosttest.JSON(<-outputs)
		lock, _ := api.ReadLock(u.Path(".roscoe"))
		out.Expect(t, `{"status": "completed", "output": {"stdout": "%d\n"}}`, lock.PID)
	}
}

func TestServeInATerminal(t *testing.T) {
	u := newUser(t)
	busy, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer busy.Close()
	port := busy.Addr().(*net.TCPAddr).Port
	term := u.Terminal(120, 60, fmt.Sprintf("roscoe serve --port %d --public-url https://roscoe.example.com; echo status $?; cat", port))
	term.WaitText("Press q")
	contains(t, term.Screen(), fmt.Sprintf("(port %d is busy)", port), "standalone", u.Path(".roscoe/serve.lock"), "https://roscoe.example.com/?token=", "▀")
	u.refused(1, "?token=", "serve")
	term.Press("q")
	term.WaitText("status 0")
	if u.read(".roscoe/serve.lock") != "" {
		t.Error("the lock stays")
	}
}
