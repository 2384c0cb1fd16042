# yaml-language-server: $schema=../workflow.schema.json
id: demo-4-second-draft
description: A writer drafts and an editor sends it back, up to three times, until it is good.
inputs:
  brief:
    type: string
    default: A note that tells customers about two hours of downtime on Sunday.
    description: What to write, and for whom.
spending_cap: {usd: 1}
initial: draft
states:
  draft:
    type: ai
    system: You write plainly, and reply with the text alone.
    prompt: |
      Write this: {{ inputs.brief }}
      {{ states.critique == nil ? "" : "Your last draft:\n" + states.draft.output + "\n\nThe editor says:\n" + states.critique.output }}
    next: critique
  critique:
    type: ai
    system: You are an exacting editor. Accept a draft only if you would change nothing that matters.
    prompt: |
      The brief: {{ inputs.brief }}

      The draft:
      {{ states.draft.output }}

      Say what to change.
    max_visits: 3
    # With names other than done, the model picks the transition.
    transitions: {accept: finished, revise: draft, exhausted: finished}
  finished:
    type: end
    output: "{{ states.draft.output }}"
