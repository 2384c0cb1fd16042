package roscoe

import (
	"strings"
	"testing"

	"roost/internal/roosttest"
	"roost/internal/roosttest/agents"
)

func (u *user) terminal(args string) *roosttest.Terminal {
	return u.Terminal(90, 24, "cd shop; roscoe "+args+"; echo status $?; cat")
}

func (u *user) lastRun() string { return u.json(0, "history", "--json").Text("0.runId") }

func TestTheLiveViewStreamsAndAsks(t *testing.T) {
	u := newUser(t).withAPI()
	opened := u.Write("bin/xdg-open", "#!/bin/sh\necho \"$1\" > ~/opened\n")
	u.Env = append(u.Env, "DISPLAY=none", "PATH="+strings.TrimSuffix(opened, "/xdg-open")+":"+roosttest.Bin("")+":/usr/bin:/bin")
	u.workflow("poem", "a: {type: ai, prompt: Write, next: b}\n  b: {type: human, prompt: 'Keep it?', transitions: {keep: z, revise: z}}")
	rest := make(chan struct{})
	u.model.On("Write", agents.Reply{Text: "Roses are \x1b]2;owned\a red", Pause: rest, OutputTokens: 2400})
	term := u.terminal("run poem --spending-cap 2")
	term.WaitText("Roses are")
	contains(t, term.Screen(), "● running", "● a  ai", "owned", "$0.00 of $2.00")

	close(rest)
	term.WaitText("Keep it?")
	contains(t, term.Screen(), "✓ a", "2.5k tokens", "❯ 1 keep")
	term.Press("o")
	roosttest.Eventually(t, func() error { return roosttest.Contains(u.read("opened"), "/runs/"+u.lastRun()+"?token=") })
	term.Press("Down", "n")
	term.Type("quieter, of course")
	term.Press("Enter", "Enter")
	term.WaitText("status 0")
	contains(t, term.Screen(), "poem completed", `"choice": "revise"`, `"note": "quieter, of course"`)
}

func TestDetachAttachAndCancel(t *testing.T) {
	u := newUser(t)
	u.workflow("wide", "a: {type: map, over: 0..99, concurrency: 2, next: z, node: {type: shell, env: {N: '{{ item }}'}, run: 'echo at $N; [ $N != 42 ] || sleep 600'}}")
	term := u.terminal("run wide")
	term.WaitText("99/100")
	term.WaitText("at 42")
	term.Press("q")
	term.WaitText("status 0")
	contains(t, term.Screen(), "roscoe resume "+u.lastRun())

	term = u.terminal("run --attach " + u.lastRun())
	term.WaitText("at 42")
	term.Press("c")
	term.WaitText("Cancel this run?")
	term.Press("n", "Up", "Space")
	term.WaitText("✓ 1  shell")
	u.json(0, "monitor", u.lastRun()).Expect(t, `{"status": "running"}`)
	term.Press("c", "y")
	term.WaitText("status 1")
	contains(t, term.Screen(), "wide cancelled")

	u.ok("serve", "--stop")
	term = u.terminal("monitor " + u.lastRun())
	term.WaitText("status 0")
	contains(t, term.Screen(), "wide cancelled", "snapshot")
}

func TestThePickerReachesEachBranch(t *testing.T) {
	u := newUser(t)
	u.workflow("two", "a: {type: parallel, next: z, nodes: {left: {type: human, prompt: Left?, choices: [l]}, right: {type: human, prompt: Right?, choices: [r1, r2]}}}")
	id := u.json(3, "run", "two").Text("runId")
	term := u.terminal("resume " + id)
	term.WaitText("(1 of 2)")
	term.Press("]")
	term.WaitText("Right?")
	term.Press("2", "Enter")
	term.WaitText("Left?")
	u.json(0, "resume", id, "l", "--node", "a/left").Expect(t, `{"output": {"left": {"choice": "l"}, "right": {"choice": "r2"}}}`)
	term.WaitText("status 0")
}

func TestAnEnterMeantForOneQuestionDoesNotAnswerTheNext(t *testing.T) {
	u := newUser(t)
	u.workflow("twice", "a: {type: human, prompt: Go on?, transitions: {go: b}}\n  b: {type: human, prompt: Delete it all?, transitions: {delete: z, keep: z}}")
	term := u.terminal("run twice")
	term.WaitText("Go on?")
	term.Press("Enter")
	term.WaitText("Delete it all?")
	term.Press("Enter")
	term.WaitText("Pick a choice first")
	term.Press("2", "Enter")
	term.WaitText(`"choice": "keep"`)
}
