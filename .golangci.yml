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
            - "**/internal/{vt,agent,adapter,prompt,workspace,theme,version}/**"
            - "!$test"
          list-mode: lax
          allow: [roost/internal/vt, roost/internal/agent, roost/internal/workspace, roost/internal/version]
          deny:
            - { pkg: roost/internal, desc: &later "a layer imports no later one" }
        below-the-clients:
          files:
            - "**/internal/**"
            - "!**/internal/{ctl,doctor,window,host,raster,provider,banner,review,timeline,tui,highlight,mcp,web,roscoe}/**"
            - "!$test"
          deny:
            - { pkg: roost/internal/ctl, desc: *later }
            - { pkg: roost/internal/doctor, desc: *later }
            - { pkg: roost/internal/window, desc: *later }
            - { pkg: roost/internal/host, desc: *later }
            - { pkg: roost/internal/raster, desc: *later }
            - { pkg: roost/internal/provider, desc: *later }
            - { pkg: roost/internal/banner, desc: *later }
            - { pkg: roost/internal/review, desc: *later }
            - { pkg: roost/internal/timeline, desc: *later }
            - { pkg: roost/internal/tui, desc: *later }
            - { pkg: roost/internal/highlight, desc: *later }
            - { pkg: roost/internal/mcp, desc: *later }
            - { pkg: roost/internal/web, desc: *later }
            - { pkg: roost/internal/roscoe, desc: *later }
        workflow:
          files:
            - "**/internal/**"
            - "!**/internal/{workflow,web,roscoe}/**"
            - "!$test"
          deny:
            - { pkg: roost/internal/workflow, desc: "only roscoe links the engine" }
        session:
          files:
            - $all
            - "!**/cmd/roost-session/**"
            - "!**/internal/session/**"
          deny:
            - { pkg: roost/internal/session, desc: "clients reach the session through its socket" }
        ctl:
          files:
            - "**/{internal/ctl,internal/doctor,internal/hooks,cmd/roostctl}/**"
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
