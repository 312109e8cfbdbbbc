version: "2"

run:
  timeout: 15m
  allow-serial-runners: true

linters:
  default: standard
  enable:
    - bidichk
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - ginkgolinter
    - gocognit
    - lll
    - misspell
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      rules:
        drivers:
          files: ["**/api/**", "**/controllers/**", "**/cmd/manager/**", "**/internal/planner/**", "**/internal/engine/**", "!$test"]
          deny:
            - {pkg: github.com/jackc/pgx, desc: only the runner has drivers}
            - {pkg: github.com/duckdb, desc: only the runner has drivers}
            - {pkg: coal.dev/coal/internal/runner, desc: only the runner has drivers}
    gocognit:
      min-complexity: 30
    lll:
      line-length: 120
      tab-width: 1
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [comments, std-error-handling]
    rules:
      # A marker cannot be wrapped.
      - {linters: [lll], source: '^\s*// \+kubebuilder:'}
      # Ginkgo and Gomega are made to be imported with a dot.
      - {linters: [revive], path: '_test\.go$', text: dot-imports}

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [coal.dev/coal]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
