# yaml-language-server: $schema=../workflow.schema.json
id: release-notes
description: Drafts release notes from the commits since the last tag, and saves them once you approve.
inputs:
  since: {type: string, default: "", description: "A tag or commit; by default the last tag."}
  file: {type: string, default: RELEASE_NOTES.md, description: The notes go at the top of this file.}
spending_cap: {usd: 1}
initial: commits
states:
  commits:
    type: shell
    run: |
      since=${SINCE:-$(git describe --tags --abbrev=0 2>/dev/null)}
      git log --no-merges -n 500 --format='- %s%n%b' --end-of-options "${since:+$since..}HEAD"
    env: {SINCE: "{{ inputs.since }}"}
    idempotent: true
    next: draft
  draft:
    type: ai
    system: You write release notes in Markdown, for users. Leave out what they would not notice, and invent nothing.
    prompt: |
      The commits:
      {{ states.commits.output.stdout }}
      {{ states.review == nil ? "" : "Your last draft:\n" + states.draft.output + "\n\nChange this: " + states.review.output.note }}
    next: review
  review:
    type: human
    prompt: |
      {{ states.draft.output }}

      Add this to {{ inputs.file }}? To revise it, say how in a note.
    transitions: {approve: save, revise: draft, reject: dropped}
  save:
    type: shell
    run: |
      set -e
      touch -- "$FILE"
      notes=$(cat; printf '\n\n'; cat -- "$FILE")
      printf '%s\n' "$notes" > "$FILE"
    env: {FILE: "{{ inputs.file }}"}
    stdin: "{{ states.draft.output }}"
    next: saved
  saved: {type: end, output: "{{ states.draft.output }}"}
  dropped: {type: end, status: failed}
