# yaml-language-server: $schema=../workflow.schema.json
id: best-of-three
description: Three agents attempt a job, each in its own checkout, and you pick the one to merge.
inputs:
  goal: {type: string, required: true, description: What the agents are to do.}
  test: {type: string, default: make test, description: A command to try on each attempt.}
  agents:
    type: array
    items: {type: string, enum: [claude, codex, opencode]}
    minItems: 3
    maxItems: 3
    default: [claude, claude, claude]
# There is no cap, as only Claude Code's spending can be read. With three of it, add --spending-cap.
initial: attempts
states:
  attempts:
    type: map
    over: inputs.agents
    node:
      type: agent
      agent: "{{ item }}"
      worktree: "attempt {{ index + 1 }} {{ inputs.goal }}"
      prompt: "{{ inputs.goal }}"
    next: tests
  tests:
    type: map
    over: states.attempts.output
    node:
      type: shell
      run: |
        if sh -c "$TEST" >/dev/null 2>&1; then echo "The tests pass."; else echo "The tests FAIL."; fi
        git status --short
      env: {TEST: "{{ inputs.test }}"}
      cwd: "{{ item.path }}"
      idempotent: true
    next: pick
  pick:
    type: human
    prompt: |
      {{ join(map(states.attempts.output, "## " + ["first", "second", "third"][#index] + ": " + .branch + "\n" + states.tests.output[#index].stdout + .reply), "\n\n") }}

      Which one is to be merged? The other two are discarded.
    transitions: {first: winner, second: winner, third: winner, none: kept}
  winner:
    type: set
    value: "{{ states.attempts.output[{first: 0, second: 1, third: 2}[states.pick.transition]] }}"
    next: merge
  merge:
    type: task
    action: merge
    task: "{{ states.winner.output.task }}"
    commit: "{{ inputs.goal }}"
    transitions: {done: tidy, error: blocked}
  blocked:
    type: human
    prompt: "The merge failed: {{ previous.error }}"
    transitions: {retry: merge, stop: kept}
  tidy:
    type: map
    over: filter(states.attempts.output, .task != states.winner.output.task)
    concurrency: 1
    node: {type: task, action: discard, task: "{{ item.task }}"}
    next: merged
  merged: {type: end, output: "{{ states.winner.output.reply }}"}
  kept: {type: end, status: failed, output: Nothing was merged. The three checkouts are kept.}
