version: 2
project_name: wordeq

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
    files: [README.md, LICENSE, CHANGELOG.md, docs/*]
    format_overrides:
      - goos: windows
        formats: [zip]

checksum:
  name_template: checksums.txt
