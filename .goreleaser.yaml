# Run by packaging/dist.sh, which first writes dist/manifests. It publishes nothing.
version: 2
project_name: mindlog
dist: dist/work

snapshot:
  version_template: "{{ .Env.VERSION }}"

builds:
  - &program
    id: mindlog
    main: ./cmd/mindlog
    binary: mindlog
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X {{ .ModulePath }}/internal/version.Version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *program
    id: mcp-server
    main: ./cmd/mcp-server
    binary: mcp-server

archives:
  # The folder has no version in its name, so that an upgrade lands on the wired path.
  - id: archive
    name_template: "mindlog_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    wrap_in_directory: mindlog
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README.md, CONTRIBUTING.md, docs]

  - id: bundle
    name_template: "mindlog_{{ .Version }}_{{ .Os }}_{{ .Arch }}.mcpb"
    formats: [zip]
    files:
      - LICENSE
      - src: packaging/bundle/launch.sh
        strip_parent: true
      - src: "dist/manifests/{{ .Os }}_{{ .Arch }}/manifest.json"
        strip_parent: true

  - id: npm-platform
    name_template: "npm-mindlog-{{ .Os }}-{{ .Arch }}-{{ .Version }}"
    formats: [tgz]
    wrap_in_directory: package
    files:
      - LICENSE
      - src: "dist/manifests/{{ .Os }}_{{ .Arch }}/package.json"
        strip_parent: true

  - id: npm
    meta: true
    name_template: "npm-mindlog-{{ .Version }}"
    formats: [tgz]
    wrap_in_directory: package
    files:
      - LICENSE
      - README.md
      - src: packaging/npm/mindlog.js
        strip_parent: true
      - src: dist/manifests/package.json
        strip_parent: true

nfpms:
  - formats: [deb]
    file_name_template: "{{ .ConventionalFileName }}"
    description: &description Memory and provenance for coding agents
    homepage: &homepage https://github.com/mindlog/mindlog
    maintainer: The mindlog authors <mindlog@users.noreply.github.com>
    license: MIT
    section: devel
    recommends: [git]
    # "mcp-server" is too common a name for the PATH.
    bindir: /usr/libexec/mindlog
    contents:
      - src: ../libexec/mindlog/mindlog
        dst: /usr/bin/mindlog
        type: symlink
      - src: LICENSE
        dst: /usr/share/doc/mindlog/copyright

homebrew_casks:
  - ids: [archive]
    description: *description
    homepage: *homepage
    binary: mindlog/mindlog
    url:
      template: "https://github.com/mindlog/mindlog/releases/download/v{{ .Version }}/{{ .ArtifactName }}"
    repository:
      owner: mindlog
      name: homebrew-tap
    caveats: Run `mindlog init` to wire your agents.
    # Init wires the two links, which outlive an upgrade. The programs are not
    # notarised, so macOS would refuse them while they are in quarantine.
    custom_block: |
      binary "mindlog/mcp-server", target: "mindlog-mcp-server"

      postflight_steps do
        on_macos do
          run "/usr/bin/xattr", args: ["-dr", "com.apple.quarantine", "{{ "{{staged_path}}" }}/mindlog"]
        end
      end

checksum:
  name_template: checksums.txt

release:
  github:
    owner: mindlog
    name: mindlog
