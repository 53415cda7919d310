version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - exhaustive
    - gocritic
    - misspell
    - modernize
    - nolintlint
    - revive
    - testifylint
    - unconvert
    - unparam
    - usetesting
    - depguard
  settings:
    exhaustive:
      default-signifies-exhaustive: true
    depguard:
      rules:
        # A program that embeds genhcl must not get a CLI, an SDK or a Kubernetes client with it.
        library:
          files:
            - "**/{infra,tf,release}/**"
            - "**/internal/{aws,check,helm,kube,layout,lazy,naming,nodes,tree}/**"
          deny:
            - pkg: github.com/spf13/cobra
            - pkg: github.com/aws/
            - pkg: k8s.io/
            - pkg: github.com/genhcl/genhcl/internal/cli
            - pkg: github.com/genhcl/genhcl/internal/config

formatters:
  enable:
    - gofumpt
    - goimports
  settings:
    goimports:
      local-prefixes: [github.com/genhcl/genhcl]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
