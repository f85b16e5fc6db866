name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: stable
      - name: Install the GNU tools that scripted sessions run
        if: runner.os == 'macOS'
        run: |
          brew install coreutils gnu-sed
          for formula in coreutils gnu-sed; do echo "$(brew --prefix "$formula")/libexec/gnubin"; done >> "$GITHUB_PATH"
      - run: go test -count=1 -timeout 40m ./...

  wine:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: stable
      - run: sudo apt-get update && sudo apt-get install -y --no-install-recommends wine wine64 binutils-mingw-w64-x86-64
      - run: make test-wine

  packages:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the upgrade test builds the last release
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: stable
      - uses: goreleaser/goreleaser-action@v6
        with:
          version: v2.11.2
          install-only: true
      - run: make test-install

      - name: Build every platform
        if: github.ref_type == 'tag'
        run: |
          version=$(jq -r .version server.json)
          if [[ $GITHUB_REF_NAME != "v$version" ]]; then
            echo "The tag is $GITHUB_REF_NAME, but the source is of version $version."
            exit 1
          fi
          make dist
      - uses: actions/upload-artifact@v4
        if: github.ref_type == 'tag'
        with:
          name: dist
          path: dist

  release:
    if: github.ref_type == 'tag'
    needs: [test, packages]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: dist
          path: dist
      - name: Make a draft of the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes dist/*
