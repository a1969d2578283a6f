version: "2"
run:
  allow-serial-runners: true # make -j may start two
linters:
  default: standard
  enable: [errorlint, gocritic, intrange, misspell, modernize, revive, unconvert, unparam, usetesting]
  exclusions:
    rules:
      - path: _gen/ # avo is written to be dot-imported, so that its instructions read as assembly
        text: dot-imports
      - path: gpu/bindings.go # cgo's own pointer checks look like x == x
        text: dupSubExpr
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/wordeq/wordeq]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
