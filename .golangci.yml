version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - intrange
    - nolintlint
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    # The layers of ARCHITECTURE.md.
    depguard:
      rules:
        models:
          files:
            - "**/internal/{vt,agent,workspace,version}/**"
          deny:
            - { pkg: roost/internal/wire, desc: &later "a layer imports no later one" }
            - { pkg: roost/internal/frame, desc: *later }
            - { pkg: roost/internal/config, desc: *later }
            - { pkg: roost/internal/keeper, desc: *later }
            - { pkg: roost/internal/shell, desc: *later }
            - { pkg: roost/internal/launch, desc: *later }
        below-the-clients:
          files:
            - "**/internal/{vt,agent,workspace,version,wire,frame,config,keeper,shell,launch,session}/**"
          deny:
            - { pkg: roost/internal/window, desc: *later }
            - { pkg: roost/internal/ctl, desc: *later }
        session:
          files:
            - $all
            - "!**/cmd/roost-session/**"
            - "!**/internal/session/**"
          deny:
            - { pkg: roost/internal/session, desc: "clients reach the session through its socket" }
        ctl:
          files:
            - "**/{internal/ctl,cmd/roostctl}/**"
          deny:
            - { pkg: roost/internal/vt, desc: &light "hooks run roostctl on every event, so it links nothing heavy" }
            - { pkg: roost/internal/frame, desc: *light }
  exclusions:
    rules:
      - linters: [errcheck]
        text: 'Error return value of `(.*\.Close|fmt\.Fprint(f|ln)?)` is not checked'

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
