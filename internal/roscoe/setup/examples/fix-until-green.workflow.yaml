# yaml-language-server: $schema=../workflow.schema.json
id: fix-until-green
description: An agent works in its own checkout until the tests pass and you approve.
inputs:
  goal: {type: string, required: true, description: What the agent is to do.}
  test: {type: string, default: make test, description: The command that must pass.}
spending_cap: {usd: 5}
initial: code
states:
  code:
    type: agent
    agent: claude
    worktree: "{{ inputs.goal }}"
    # A second visit prompts the same agent, with your note or the failing output.
    prompt: |
      {{ inputs.goal }}
      {{ previous?.name == "test" ? "`" + inputs.test + "` fails:\n" + previous.output.stdout[-8000:] : previous?.output?.note }}
    max_visits: 5
    transitions: {done: test, exhausted: gave_up}
  test:
    type: shell
    # This input is a command, so the script asks a shell to run it.
    run: sh -c "$TEST" 2>&1
    env: {TEST: "{{ inputs.test }}"}
    cwd: "{{ states.code.output.path }}"
    idempotent: true
    transitions: {done: review, error: code}
  review:
    type: human
    prompt: |
      {{ states.code.output.reply }}

      The tests pass. Merge {{ states.code.output.branch }}?
    transitions: {approve: merge, revise: code, reject: gave_up}
  merge:
    type: task
    action: merge
    task: "{{ states.code.output.task }}"
    commit: "{{ inputs.goal }}"
    transitions: {done: merged, error: blocked}
  blocked:
    type: human
    prompt: "The merge failed: {{ previous.error }}"
    transitions: {retry: merge, stop: gave_up}
  merged: {type: end, output: "{{ states.code.output.reply }}"}
  gave_up: {type: end, status: failed, output: Nothing was merged. The agent's checkout is kept.}
