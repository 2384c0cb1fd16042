# yaml-language-server: $schema=../workflow.schema.json
id: demo-3-code-review
description: Reviews your changes from three angles at once, and keeps only the findings that hold up.
inputs:
  base: {type: string, default: HEAD, description: "What to compare the working tree with, such as main."}
spending_cap: {usd: 2}
initial: diff
states:
  diff:
    type: shell
    run: [git, diff, --merge-base, --end-of-options, "{{ inputs.base }}"]
    idempotent: true
    next: any_changes
  any_changes:
    type: branch
    cases:
      - {when: 'states.diff.output.stdout == ""', to: nothing}
    next: review
  review:
    type: parallel
    nodes:
      correctness: &reviewer
        type: ai
        system: You review code for bugs, such as wrong results, races and errors that get lost.
        prompt: |
          List what is wrong with this change, each with its file and line. If nothing is, say so.

          {{ states.diff.output.stdout }}
      security:
        <<: *reviewer
        system: You review code for injection, leaked secrets and missing checks of permission.
      simplicity:
        <<: *reviewer
        system: You review code for needless complexity, repetition and misleading names.
    next: sift
  sift:
    type: ai
    prompt: |
      Check each finding against the change. Drop those that are wrong or trivial,
      merge the repeats, and list the rest with the worst first.

      The findings: {{ states.review.output }}

      The change:
      {{ states.diff.output.stdout }}
    next: finished
  finished: {type: end, output: "{{ states.sift.output }}"}
  nothing: {type: end, output: "Nothing has changed since {{ inputs.base }}."}
