package roscoe

import (
	"fmt"
	"strings"
	"testing"

	"roost/internal/roosttest/agents"
)

func TestHelloNeedsNothing(t *testing.T) {
	u := newUser(t)
	contains(t, u.json(0, "run", "hello").Text("output"), "git: /usr/bin/git\nclaude: not installed")
	id := u.json(3, "run", "hello", "-i", "ask=true", "-i", `tools=["$(touch x)"]`).Text("runId")
	u.json(0, "resume", id, "finish").Expect(t, `{"output": "$(touch x): not installed", "billingMode": "none"}`)
}

func TestThePanel(t *testing.T) {
	u := newUser(t).withAPI()
	u.model.On("You chair", agents.Reply{Text: "The verdict"})
	u.model.On("what could be gained", agents.Reply{Text: "Onward", Choice: "yes"})
	u.model.On("", agents.Reply{Text: "Careful", Choice: "no"})
	u.json(0, "run", "demo-1-the-panel").Expect(t, `{"output": "The verdict", "inputTokens": 1000}`)
	contains(t, u.model.Calls("Write the verdict")[0].Prompt, "The result: no", `"reason":"Onward"`)
	contains(t, u.model.Calls("The debate:")[0].Prompt, "optimist: Onward\n\nsceptic: Careful")
}

func TestAWeekOfDinners(t *testing.T) {
	u := newUser(t).withAPI()
	u.model.On("weeknight dinners", agents.Reply{JSON: `{"dishes": ["dal", "risotto"]}`})
	u.model.OnCall("The dish: ", func(call agents.Call) agents.Reply {
		_, dish, _ := strings.Cut(call.Prompt, "The dish: ")
		return agents.Reply{Text: strings.Fields(dish)[0]}
	})
	run := u.json(0, "run", "demo-2-week-of-dinners", "--input", "days=3", "--input", "diet=vegetarian")
	contains(t, run.Text("output"), "## Day 1: dal", "## Day 2: risotto", "## Day 3: one", "## Shopping list")
	if calls := u.model.Calls("Diet: vegetarian"); len(calls) != 4 {
		t.Errorf("%+v", calls)
	}
}

func TestCodeReview(t *testing.T) {
	u := newUser(t).withAPI()
	u.json(0, "run", "demo-3-code-review").Expect(t, `{"output": "Nothing has changed since HEAD.", "inputTokens": 0}`)
	u.repo.Write("README.md", "A store.\n")
	u.model.On("leaked secrets", agents.Reply{Text: "A leak"})
	u.model.On("Check each finding", agents.Reply{Text: "One finding"})
	u.json(0, "run", "demo-3-code-review").Expect(t, `{"output": "One finding", "inputTokens": 400}`)
	contains(t, u.model.Calls("Check each finding")[0].Prompt, `"security":"A leak"`, "+A store.")
}

func TestSecondDraft(t *testing.T) {
	for _, billing := range []string{"metered", "subscription"} {
		t.Run(billing, func(t *testing.T) {
			u := newUser(t).withAPI()
			if billing == "subscription" {
				u.Env = append(u.withClaude().Env, "ANTHROPIC_API_KEY=", "CLAUDE_CODE_OAUTH_TOKEN=scripted-login")
			}
			u.model.On("exacting editor", agents.Reply{Text: "Too long", Choice: "revise"}, agents.Reply{Choice: "accept"})
			u.model.On("Too long", agents.Reply{Text: "Short"})
			run := u.json(0, "run", "demo-4-second-draft").Expect(t, `{"output": "Short", "billingMode": %q, "inputTokens": 400}`, billing)
			if key := map[string]string{"metered": "meteredCostUsd", "subscription": "subscriptionEquivCostUsd"}[billing]; run.Text(key) == "0" || run.Text(key) != run.Text("totalCostUsd") {
				t.Error(run)
			}
		})
	}
}

func TestReleaseNotes(t *testing.T) {
	u := newUser(t).withAPI()
	u.repo.Git("tag", "v1")
	u.repo.Write("RELEASE_NOTES.md", "# v1\n")
	u.repo.Git("commit", "--allow-empty", "-m", "Add carts")
	u.model.On("Change this: louder", agents.Reply{Text: "# CARTS"})
	u.model.On("Add carts", agents.Reply{Text: "# Carts"})
	id := u.json(3, "run", "release-notes").Text("runId")
	contains(t, u.json(3, "resume", id, "revise", "--note", "louder").Text("prompt"), "# CARTS")
	if u.json(0, "resume", id, "approve"); u.repo.Read("RELEASE_NOTES.md") != "# CARTS\n\n# v1\n" {
		t.Errorf("%q", u.repo.Read("RELEASE_NOTES.md"))
	}
}

func TestFixUntilGreen(t *testing.T) {
	u := newUser(t).withClaude()
	u.model.On("needs a cart", agents.Reply{Command: "touch cart", Text: "Now it has one"})
	u.model.On("Add the cart", agents.Reply{Command: "touch basket", Text: "Added a basket"})
	run := u.json(3, "run", "fix-until-green", "-i", "goal=Add the cart", "-i", "test=test -f cart || { echo needs a cart; exit 1; }")
	contains(t, run.Text("prompt"), "Now it has one", "The tests pass")
	if u.repo.Read("cart") != "(missing)" {
		t.Error("the work was merged before it was approved")
	}
	done := u.json(0, "resume", run.Text("runId"), "approve").Expect(t, `{"output": "Now it has one"}`)
	if u.repo.Read("cart")+u.repo.Read("basket") != "" || done.Text("totalCostUsd") == "0" {
		t.Errorf("%s\n%v", done, u.repo.Files())
	}
}

func TestBestOfThree(t *testing.T) {
	u := newUser(t).withClaude()
	u.model.On("Sign it", agents.Reply{Command: "git branch --show-current > signature", Text: "Signed"})
	run := u.json(3, "run", "best-of-three", "-i", "goal=Sign it", "-i", "test=grep 2 signature")
	if prompt := run.Text("prompt"); strings.Count(prompt, "The tests FAIL") != 2 || strings.Count(prompt, "Signed") != 3 {
		t.Error(prompt)
	}
	u.json(0, "resume", run.Text("runId"), "second")
	if signature, left := u.repo.Read("signature"), u.repo.Git("worktree", "list"); !strings.Contains(signature, "attempt-2") || strings.Contains(left, "attempt") {
		t.Errorf("merged %q, and left\n%s", signature, left)
	}
}

func TestPlanThenBuild(t *testing.T) {
	u := newUser(t).withClaude()
	u.model.On("Split this feature", agents.Reply{JSON: `{"steps": ["Make part1", "Make part2"]}`})
	u.model.On("Make part1", agents.Reply{Command: "echo one > part1", Text: "Made 1"})
	u.model.On("Make part2", agents.Reply{Command: "cp part1 part2", Text: "Made 2"})
	run := u.json(3, "run", "plan-then-build", "-i", "feature=Two parts", "-i", "test=true")
	contains(t, run.Text("prompt"), "1. Make part1\n2. Make part2")
	for step := range 2 {
		u.json(3, "resume", run.Text("runId"), "approve").Expect(t, `{"node": %q}`, fmt.Sprintf("build/%d/review", step))
	}
	if u.json(0, "resume", run.Text("runId"), "approve").Expect(t, `{"output": "Made 1\n\nMade 2"}`); u.repo.Read("part2") != "one\n" {
		t.Error(u.repo.Files())
	}
}
