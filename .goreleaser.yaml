version: 2
project_name: wordeq

before:
  hooks:
    - python3 scripts/notices.py build/NOTICES.txt linux darwin windows

builds:
  - main: ./cmd/wordeq
    env: [CGO_ENABLED=0]
    flags: [-trimpath, -buildvcs=true] # the stamp is what --version prints
    ldflags: [-s -w]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - name_template: "wordeq_{{ .Os }}_{{ .Arch }}"
    wrap_in_directory: true
    files: [README.md, LICENSE, CHANGELOG.md, docs/*, {src: build/NOTICES.txt, strip_parent: true}]
    format_overrides:
      - goos: windows
        formats: [zip]

checksum:
  name_template: checksums.txt
