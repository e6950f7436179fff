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
      ignore-rules: [ordine, commerciale, attributo, occupato, modificato, nominativo]
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      dot-import-whitelist: [semel/internal/testkit, semel/internal/shoptest]

    # Imports run downwards only: internal > web, sync > store, templates > orders.
    depguard:
      rules:
        orders:
          files: ["${config-path}/orders/**", "!$test"]
          deny:
            - { pkg: net/http, desc: the rules know nothing of HTTP }
            - { pkg: semel/store, desc: imports run downwards }
            - { pkg: semel/templates, desc: imports run downwards }
        basics:
          files: ["${config-path}/orders/{check,calendar,fold,money,tax,legal,party,site}/*", "!$test"]
          list-mode: lax
          deny:
            - { pkg: semel, desc: these know nothing of orders or products }
          allow: [semel/orders/check, semel/orders/calendar, semel/orders/fold, semel/orders/money, semel/orders/tax]
        catalogue:
          files: ["${config-path}/orders/catalogue/*", "!$test"]
          list-mode: lax
          deny:
            - { pkg: semel, desc: the catalogue knows nothing of orders }
          allow: [semel/orders/check, semel/orders/calendar, semel/orders/fold, semel/orders/money, semel/orders/tax, semel/orders/party, semel/orders/site]
        order:
          files: ["${config-path}/orders/*.go", "!$test"]
          list-mode: lax
          deny:
            - { pkg: semel, desc: an order knows nothing of carts or other systems }
          allow: [semel/orders/check, semel/orders/calendar, semel/orders/fold, semel/orders/money, semel/orders/tax, semel/orders/catalogue, semel/orders/legal, semel/orders/party, semel/orders/merchant, semel/orders/customer, semel/orders/site]
        engine:
          files: ["${config-path}/store/internal/sqlite/*", "!$test"]
          list-mode: lax
          deny:
            - { pkg: semel, desc: the engine knows nothing of shops }
        migrations:
          files: ["${config-path}/store/migrations/*", "!$test"]
          list-mode: lax
          deny:
            - { pkg: semel, desc: a released migration must not change with the rules }
          allow: [semel/store/internal/sqlite]
        admin-sections:
          files: ["${config-path}/web/admin/*/*", "${config-path}/templates/admin/ui/*", "!$test"]
          deny:
            - { pkg: semel/web/admin/account, desc: what sections share belongs in kit }
            - { pkg: semel/web/admin/bank, desc: what sections share belongs in kit }
            - { pkg: semel/web/admin/customers, desc: what sections share belongs in kit }
            - { pkg: semel/web/admin/site, desc: what sections share belongs in kit }
            - { pkg: semel/web/admin/catalogue, desc: what sections share belongs in kit }
            - { pkg: semel/web/admin/channels, desc: what sections share belongs in kit }
            - { pkg: semel/web/admin/connections, desc: what sections share belongs in kit }
            - { pkg: semel/web/admin/orders, desc: what sections share belongs in kit }
            - { pkg: semel/web/admin/overview, desc: what sections share belongs in kit }
            - { pkg: semel/web/admin/reports, desc: what sections share belongs in kit }
            - { pkg: semel/web/admin/settings, desc: what sections share belongs in kit }
        below-internal:
          files: ["${config-path}/orders/**", "**/store/**", "**/templates/**", "**/sync/**", "**/web/**", "!$test"]
          list-mode: lax
          deny:
            - { pkg: semel/internal, desc: imports run downwards }
          allow: [semel/internal/wait]
        below-web:
          files: ["${config-path}/orders/**", "**/store/**", "**/templates/**", "**/sync/**", "!$test"]
          deny:
            - { pkg: semel/web, desc: imports run downwards }
        below-sync:
          files: ["${config-path}/orders/**", "**/store/**", "**/templates/**", "**/web/**", "!$test"]
          deny:
            - { pkg: semel/sync, desc: imports run downwards }
        store:
          files: ["**/store/**", "!$test"]
          deny:
            - { pkg: semel/templates, desc: the store knows nothing of pages }
        without-store:
          files: ["**/templates/**", "**/sync/{webhook,remote,erp,tryton,odoo,stripe,mail,shop,woocommerce,shopify}/**", "!$test"]
          deny:
            - { pkg: semel/store, desc: pages and adapters are handed what they need }
        sql:
          files: ["!**/store/internal/sqlite/**", "!**/internal/practice/**", "!**/internal/drill/**", "!**/docs/**", "!**/internal/testkit/**", "!$test"]
          deny:
            - { pkg: database/sql, desc: only the engine talks to the driver }

  exclusions:
    generated: strict
    rules:
      - path: _test\.go|internal/(testkit|shoptest|erptest|stripetest)/
        linters: [gosec]
        text: "G(101|107|115|204|304|404|702|703|704):" # Tests make up passwords, start programs, open their own files and seed their randomness.
      - path: _test\.go
        linters: [revive]
        text: dot-imports
