# yaml-language-server: $schema=../workflow.schema.json
id: plan-then-build
description: A model splits a feature into steps, you approve them, and fix-until-green builds each in turn.
inputs:
  feature: {type: string, required: true, description: What is to be built.}
  test: {type: string, default: make test, description: The command that must pass after each step.}
spending_cap: {usd: 20}
initial: files
states:
  files:
    type: shell
    run: git ls-files | head -n 500; cat README.md 2>/dev/null | head -n 200
    idempotent: true
    next: plan
  plan:
    type: ai
    model: opus
    prompt: |
      Split this feature into as few steps as will do. Each must leave the tests passing,
      and be one sentence that a coding agent can act on without seeing the others.

      The feature: {{ inputs.feature }}

      The repository:
      {{ states.files.output.stdout }}
      {{ states.review == nil ? "" : "Your last plan: " + toJSON(states.plan.output.steps) + "\nChange this: " + states.review.output.note }}
    output_schema:
      type: object
      required: [steps]
      properties:
        steps: {type: array, items: {type: string}, minItems: 1, maxItems: 8}
    next: review
  review:
    type: human
    prompt: |
      {{ join(map(states.plan.output.steps, string(#index + 1) + ". " + #), "\n") }}

      Build this? To revise it, say how in a note.
    transitions: {approve: build, revise: plan, reject: dropped}
  build:
    type: map
    over: states.plan.output.steps
    # One at a time, so that each step starts from the merge before it.
    concurrency: 1
    node:
      type: workflow
      workflow: fix-until-green
      inputs: {goal: "{{ item }}", test: "{{ inputs.test }}"}
    next: built
  built: {type: end, output: '{{ join(states.build.output, "\n\n") }}'}
  dropped: {type: end, status: failed}
