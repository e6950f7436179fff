version: "2"

run:
  tests: true
  build-tags: [partners]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [semel]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - fatcontext
    - gocritic
    - gosec
    - misspell
    - modernize
    - nilerr
    - noctx
    - nolintlint
    - revive
    - rowserrcheck
    - sloglint
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign

  settings:
    errcheck:
      # Closing what was only read cannot lose anything, and a terminal that fails cannot be told so.
      exclude-functions:
        - (io.ReadCloser).Close
        - (*database/sql.Rows).Close
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    misspell:
      # Italian.
      ignore-rules: [ordine, commerciale, attributo, occupato]
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      dot-import-whitelist: [semel/internal/testkit, semel/internal/shoptest]

    # Imports run downwards only: internal > web, sync > store, templates > orders.
    depguard:
      rules:
        orders:
          files: ["**/orders/**", "!$test"]
          deny:
            - { pkg: net/http, desc: the rules know nothing of HTTP }
            - { pkg: semel/store, desc: imports run downwards }
            - { pkg: semel/templates, desc: imports run downwards }
        below-internal:
          files: ["**/orders/**", "**/store/**", "**/templates/**", "**/sync/**", "**/web/**", "!$test"]
          deny:
            - { pkg: semel/internal, desc: imports run downwards }
        below-web:
          files: ["**/orders/**", "**/store/**", "**/templates/**", "**/sync/**", "!$test"]
          deny:
            - { pkg: semel/web, desc: imports run downwards }
        below-sync:
          files: ["**/orders/**", "**/store/**", "**/templates/**", "**/web/**", "!$test"]
          deny:
            - { pkg: semel/sync, desc: imports run downwards }
        store:
          files: ["**/store/**", "!$test"]
          deny:
            - { pkg: semel/templates, desc: the store knows nothing of pages }
        without-store:
          files: ["**/templates/**", "**/sync/{webhook,remote,erp,tryton,odoo,stripe,mail}/**", "!$test"]
          deny:
            - { pkg: semel/store, desc: pages and adapters are handed what they need }
        sql:
          files: ["!**/store/**", "!**/internal/practice/**", "!**/internal/drill/**", "!**/docs/**", "!**/internal/testkit/**", "!$test"]
          deny:
            - { pkg: database/sql, desc: the shop's SQL lives in store }

  exclusions:
    generated: strict
    rules:
      - path: _test\.go|internal/(testkit|shoptest|erptest|stripetest)/
        linters: [gosec]
        text: "G(101|107|115|204|304|404|702|703|704):" # Tests make up passwords, start programs, open their own files and seed their randomness.
      - path: _test\.go
        linters: [revive]
        text: dot-imports
