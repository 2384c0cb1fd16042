# yaml-language-server: $schema=../workflow.schema.json
id: hello
description: Needs no model. Checks which tools you have; with --input ask=true it then waits for you.
inputs:
  tools:
    type: array
    items: {type: string}
    default: [git, claude, codex, opencode]
    description: The programs to look for.
  ask: {type: boolean, default: false, description: Whether to wait for your answer.}
initial: look
states:
  look:
    type: map
    over: inputs.tools
    node:
      type: shell
      # Data reaches a script through env, so it never becomes shell code.
      run: command -v "$TOOL" || echo "not installed"
      env: {TOOL: "{{ item }}"}
      idempotent: true
    next: report
  report:
    type: set
    value: '{{ join(map(inputs.tools, # + ": " + trim(states.look.output[#index].stdout)), "\n") }}'
    next: decide
  decide:
    type: branch
    cases:
      - {when: inputs.ask, to: ask}
    next: finished
  ask:
    type: human
    prompt: |
      {{ states.report.output }}

      The run now waits for you, for as long as it takes and across restarts.
      Finish, or look again?
    transitions: {finish: finished, again: look}
  finished:
    type: end
    output: "{{ states.report.output }}"
