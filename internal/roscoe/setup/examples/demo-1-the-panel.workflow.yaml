# yaml-language-server: $schema=../workflow.schema.json
id: demo-1-the-panel
description: Three points of view debate a decision, vote on it, and a chair writes up the verdict.
inputs:
  question:
    type: string
    default: Should a team of five move its monolith to microservices?
    description: A question that can be answered with yes or no.
spending_cap: {usd: 1}
initial: debate
states:
  debate:
    type: round_robin
    prompt: "Debate this, in at most 120 words a turn, and answer what the others have said: {{ inputs.question }}"
    rounds: 2
    participants: &panel
      - {name: optimist, system: You look for what could be gained and how to get there.}
      - {name: sceptic, system: You look for hidden costs and for what could go wrong.}
      - {name: pragmatist, system: You ask what is the smallest step that would settle the matter.}
    next: minutes
  minutes:
    type: set
    value: '{{ join(map(states.debate.output, .name + ": " + .text), "\n\n") }}'
    next: vote
  vote:
    type: consensus
    prompt: |
      {{ inputs.question }}

      The debate:
      {{ states.minutes.output }}
    voters: *panel
    transitions: {"yes": verdict, "no": verdict, no_consensus: verdict}
  verdict:
    type: ai
    system: You chair the panel. You are brief, and fair to the side that lost.
    prompt: |
      The question: {{ inputs.question }}
      The result: {{ states.vote.transition }}
      The votes: {{ states.vote.output }}

      Write the verdict, the strongest objection to it, and one next step.
    next: finished
  finished:
    type: end
    output: "{{ states.verdict.output }}"
