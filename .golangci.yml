version: "2"

run:
  timeout: 15m

linters:
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - misspell
    - modernize
    - nilerr
    - noctx
    - revive
    - rowserrcheck
    - unconvert
    - unparam
  settings:
    depguard:
      # Imports point down the layers only; docs/architecture.md lists them. Tests may use any layer.
      rules:
        server:
          list-mode: lax
          files: ["**/internal/server/**", "!$test"]
          allow:
            - github.com/variantry/variantry/internal/server
            - github.com/variantry/variantry/internal/workflow
            - github.com/variantry/variantry/internal/lab
            - github.com/variantry/variantry/internal/engine
            - github.com/variantry/variantry/internal/genetics
            - github.com/variantry/variantry/internal/format
            - github.com/variantry/variantry/internal/genome
            - github.com/variantry/variantry/internal/platform
          deny:
            - { pkg: github.com/variantry/variantry/internal, desc: imports point down the layers }
        workflow:
          list-mode: lax
          files: ["**/internal/workflow/**", "!$test"]
          allow:
            - github.com/variantry/variantry/internal/workflow
            - github.com/variantry/variantry/internal/lab
            - github.com/variantry/variantry/internal/engine
            - github.com/variantry/variantry/internal/genetics
            - github.com/variantry/variantry/internal/format
            - github.com/variantry/variantry/internal/genome
            - github.com/variantry/variantry/internal/platform
          deny:
            - { pkg: github.com/variantry/variantry/internal, desc: imports point down the layers }
        lab:
          list-mode: lax
          files: ["**/internal/lab/**", "!$test"]
          allow:
            - github.com/variantry/variantry/internal/lab
            - github.com/variantry/variantry/internal/engine
            - github.com/variantry/variantry/internal/genetics
            - github.com/variantry/variantry/internal/format
            - github.com/variantry/variantry/internal/genome
            - github.com/variantry/variantry/internal/platform
          deny:
            - { pkg: github.com/variantry/variantry/internal, desc: imports point down the layers }
        engine:
          list-mode: lax
          files: ["**/internal/engine/**", "!$test"]
          allow:
            - github.com/variantry/variantry/internal/engine
            - github.com/variantry/variantry/internal/genetics
            - github.com/variantry/variantry/internal/format
            - github.com/variantry/variantry/internal/genome
            - github.com/variantry/variantry/internal/platform
          deny:
            - { pkg: github.com/variantry/variantry/internal, desc: imports point down the layers }
            - { pkg: github.com/variantry/variantry/internal/platform/database, desc: this layer never reads the records }
        genetics:
          list-mode: lax
          files: ["**/internal/genetics/**", "!$test"]
          allow:
            - github.com/variantry/variantry/internal/genetics
            - github.com/variantry/variantry/internal/format
            - github.com/variantry/variantry/internal/genome
            - github.com/variantry/variantry/internal/platform
          deny:
            - { pkg: github.com/variantry/variantry/internal, desc: imports point down the layers }
            - { pkg: github.com/variantry/variantry/internal/platform/database, desc: this layer never reads the records }
            - { pkg: net/http, desc: this layer has no HTTP }
            - { pkg: database/sql, desc: this layer has no SQL }
        format:
          list-mode: lax
          files: ["**/internal/format/**", "!$test"]
          allow:
            - github.com/variantry/variantry/internal/format
            - github.com/variantry/variantry/internal/genome
            - github.com/variantry/variantry/internal/platform
          deny:
            - { pkg: github.com/variantry/variantry/internal, desc: imports point down the layers }
            - { pkg: github.com/variantry/variantry/internal/platform/database, desc: this layer never reads the records }
            - { pkg: net/http, desc: this layer has no HTTP }
            - { pkg: database/sql, desc: this layer has no SQL }
        genome:
          list-mode: lax
          files: ["**/internal/genome/**", "!$test"]
          allow:
            - github.com/variantry/variantry/internal/genome
            - github.com/variantry/variantry/internal/platform
          deny:
            - { pkg: github.com/variantry/variantry/internal, desc: imports point down the layers }
            - { pkg: github.com/variantry/variantry/internal/platform/database, desc: this layer never reads the records }
            - { pkg: net/http, desc: this layer has no HTTP }
            - { pkg: database/sql, desc: this layer has no SQL }
        platform:
          list-mode: lax
          files: ["**/internal/platform/**", "!$test"]
          allow:
            - github.com/variantry/variantry/internal/platform
          deny:
            - { pkg: github.com/variantry/variantry/internal, desc: imports point down the layers }
        # A feature of the laboratory imports only those before it, in the order of these rules.
        lab-site:
          list-mode: lax
          files: ["**/internal/lab/site/**", "!$test"]
          deny:
            - { pkg: github.com/variantry/variantry/internal/lab, desc: a feature imports only earlier ones }
        lab-account:
          list-mode: lax
          files: ["**/internal/lab/account/**", "!$test"]
          allow:
            - github.com/variantry/variantry/internal/lab/site
          deny:
            - { pkg: github.com/variantry/variantry/internal/lab, desc: a feature imports only earlier ones }
        lab-person:
          list-mode: lax
          files: ["**/internal/lab/person/**", "!$test"]
          allow:
            - github.com/variantry/variantry/internal/lab/site
            - github.com/variantry/variantry/internal/lab/account
          deny:
            - { pkg: github.com/variantry/variantry/internal/lab, desc: a feature imports only earlier ones }
        lab-kit:
          list-mode: lax
          files: ["**/internal/lab/kit/**", "!$test"]
          allow:
            - github.com/variantry/variantry/internal/lab/site
          deny:
            - { pkg: github.com/variantry/variantry/internal/lab, desc: a feature imports only earlier ones }
        lab-upload:
          list-mode: lax
          files: ["**/internal/lab/upload/**", "!$test"]
          allow:
            - github.com/variantry/variantry/internal/lab/site
            - github.com/variantry/variantry/internal/lab/account
            - github.com/variantry/variantry/internal/lab/person
            - github.com/variantry/variantry/internal/lab/kit
          deny:
            - { pkg: github.com/variantry/variantry/internal/lab, desc: a feature imports only earlier ones }
        lab-analysis:
          list-mode: lax
          files: ["**/internal/lab/analysis/**", "!$test"]
          allow:
            - github.com/variantry/variantry/internal/lab/site
            - github.com/variantry/variantry/internal/lab/account
            - github.com/variantry/variantry/internal/lab/person
            - github.com/variantry/variantry/internal/lab/kit
            - github.com/variantry/variantry/internal/lab/upload
          deny:
            - { pkg: github.com/variantry/variantry/internal/lab, desc: a feature imports only earlier ones }
        lab-phenotyping:
          list-mode: lax
          files: ["**/internal/lab/phenotyping/**", "!$test"]
          allow:
            - github.com/variantry/variantry/internal/lab/site
            - github.com/variantry/variantry/internal/lab/account
            - github.com/variantry/variantry/internal/lab/person
            - github.com/variantry/variantry/internal/lab/kit
            - github.com/variantry/variantry/internal/lab/upload
            - github.com/variantry/variantry/internal/lab/analysis
          deny:
            - { pkg: github.com/variantry/variantry/internal/lab, desc: a feature imports only earlier ones }
        lab-occurrence:
          list-mode: lax
          files: ["**/internal/lab/occurrence/**", "!$test"]
          allow:
            - github.com/variantry/variantry/internal/lab/site
            - github.com/variantry/variantry/internal/lab/upload
            - github.com/variantry/variantry/internal/lab/analysis
          deny:
            - { pkg: github.com/variantry/variantry/internal/lab, desc: a feature imports only earlier ones }
        lab-filter:
          list-mode: lax
          files: ["**/internal/lab/filter/**", "!$test"]
          allow:
            - github.com/variantry/variantry/internal/lab/site
            - github.com/variantry/variantry/internal/lab/upload
          deny:
            - { pkg: github.com/variantry/variantry/internal/lab, desc: a feature imports only earlier ones }
        lab-review:
          list-mode: lax
          files: ["**/internal/lab/review/**", "!$test"]
          allow:
            - github.com/variantry/variantry/internal/lab/review
            - github.com/variantry/variantry/internal/lab/site
            - github.com/variantry/variantry/internal/lab/account
            - github.com/variantry/variantry/internal/lab/person
            - github.com/variantry/variantry/internal/lab/kit
            - github.com/variantry/variantry/internal/lab/upload
            - github.com/variantry/variantry/internal/lab/analysis
            - github.com/variantry/variantry/internal/lab/phenotyping
            - github.com/variantry/variantry/internal/lab/filter
          deny:
            - { pkg: github.com/variantry/variantry/internal/lab, desc: a feature imports only earlier ones }
        lab-quality:
          list-mode: lax
          files: ["**/internal/lab/quality/**", "!$test"]
          allow:
            - github.com/variantry/variantry/internal/lab/person
            - github.com/variantry/variantry/internal/lab/kit
            - github.com/variantry/variantry/internal/lab/upload
            - github.com/variantry/variantry/internal/lab/filter
            - github.com/variantry/variantry/internal/lab/analysis
            - github.com/variantry/variantry/internal/lab/review
          deny:
            - { pkg: github.com/variantry/variantry/internal/lab, desc: a feature imports only earlier ones }
        lab-cnv:
          list-mode: lax
          files: ["**/internal/lab/cnv/**", "!$test"]
          allow:
            - github.com/variantry/variantry/internal/lab/kit
            - github.com/variantry/variantry/internal/lab/analysis
            - github.com/variantry/variantry/internal/lab/review
            - github.com/variantry/variantry/internal/lab/quality
          deny:
            - { pkg: github.com/variantry/variantry/internal/lab, desc: a feature imports only earlier ones }
        lab-viewer:
          list-mode: lax
          files: ["**/internal/lab/viewer/**", "!$test"]
          allow:
            - github.com/variantry/variantry/internal/lab/account
            - github.com/variantry/variantry/internal/lab/analysis
          deny:
            - { pkg: github.com/variantry/variantry/internal/lab, desc: a feature imports only earlier ones }
        lab-family:
          list-mode: lax
          files: ["**/internal/lab/family/**", "!$test"]
          allow:
            - github.com/variantry/variantry/internal/lab/site
            - github.com/variantry/variantry/internal/lab/person
            - github.com/variantry/variantry/internal/lab/upload
            - github.com/variantry/variantry/internal/lab/analysis
            - github.com/variantry/variantry/internal/lab/quality
            - github.com/variantry/variantry/internal/lab/review
          deny:
            - { pkg: github.com/variantry/variantry/internal/lab, desc: a feature imports only earlier ones }
        lab-credit:
          list-mode: lax
          files: ["**/internal/lab/credit/**", "**/internal/lab/ticket/**", "**/internal/lab/policy/**", "!$test"]
          allow:
            - github.com/variantry/variantry/internal/lab/site
            - github.com/variantry/variantry/internal/lab/kit
            - github.com/variantry/variantry/internal/lab/credit
          deny:
            - { pkg: github.com/variantry/variantry/internal/lab, desc: a feature imports only earlier ones }
        lab-report:
          list-mode: lax
          files: ["**/internal/lab/report/**", "!$test"]
          allow:
            - github.com/variantry/variantry/internal/lab/site
            - github.com/variantry/variantry/internal/lab/account
            - github.com/variantry/variantry/internal/lab/person
            - github.com/variantry/variantry/internal/lab/kit
            - github.com/variantry/variantry/internal/lab/upload
            - github.com/variantry/variantry/internal/lab/analysis
            - github.com/variantry/variantry/internal/lab/phenotyping
            - github.com/variantry/variantry/internal/lab/review
            - github.com/variantry/variantry/internal/lab/quality
            - github.com/variantry/variantry/internal/lab/family
            - github.com/variantry/variantry/internal/lab/cnv
            - github.com/variantry/variantry/internal/lab/report
          deny:
            - { pkg: github.com/variantry/variantry/internal/lab, desc: a feature imports only earlier ones }

formatters:
  enable:
    - gofumpt
    - goimports
  settings:
    goimports:
      local-prefixes: [github.com/variantry/variantry]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
