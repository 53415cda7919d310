# Run this with make dist, which sets GENHCL_VERSION. It publishes nothing.
version: 2
project_name: genhcl

# No flag sets the version: Go records it from git, as it does for go install, and here even if GOFLAGS says not to.
builds:
  - main: ./cmd/genhcl
    env: [CGO_ENABLED=0]
    flags: [-trimpath, -buildvcs=true]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64]
    hooks:
      post: go run ./internal/notices {{ .Os }} {{ .Arch }} dist/notices/{{ .Os }}_{{ .Arch }}/THIRD_PARTY_NOTICES.txt

archives:
  - name_template: "genhcl_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    files:
      - LICENSE
      - README.md
      - docs
      - {src: "dist/notices/{{ .Os }}_{{ .Arch }}/THIRD_PARTY_NOTICES.txt", strip_parent: true}

checksum:
  name_template: checksums.txt

snapshot:
  version_template: "{{ .Env.GENHCL_VERSION }}"
