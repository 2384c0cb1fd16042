# yaml-language-server: $schema=../workflow.schema.json
id: hello
description: A tour that needs no model. It checks which tools you have, then asks you a question.
inputs:
  tools:
    type: array
    items: {type: string}
    default: [git, claude, codex, opencode]
    description: The programs to look for.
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
    next: ask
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
