# Both programs live in a folder of their own, since "mcp-server" is a common
# name. Only mindlog is linked onto the PATH.
PREFIX ?= $(HOME)/.local
LIBEXEC = $(PREFIX)/libexec/mindlog

.PHONY: build demo install test test-hosts test-install test-wine lint fuzz bench pgo docs plugins dist clean

build:
	CGO_ENABLED=0 go build -trimpath $(BUILDFLAGS) -o bin/ ./cmd/...

demo:
	@echo 'Building. The first build takes a minute or two.'
	@$(MAKE) -s build BUILDFLAGS=-pgo=off
	@bin/mindlog demo

install:
	mkdir -p "$(DESTDIR)$(LIBEXEC)" "$(DESTDIR)$(PREFIX)/bin"
	CGO_ENABLED=0 go build -trimpath -o "$(DESTDIR)$(LIBEXEC)/" ./cmd/...
	ln -sf "$(LIBEXEC)/mindlog" "$(DESTDIR)$(PREFIX)/bin/mindlog"
	@echo 'Installed $(PREFIX)/bin/mindlog. With that folder on your PATH, run: mindlog init'

# The integration tests build the programs themselves, which Go's test cache cannot see.
test:
	go test -count=1 -timeout 40m $(TESTFLAGS) ./...

# Runs the real agent hosts offline; docs/reference/hosts.md says what that needs.
test-hosts:
	go test -count=1 -timeout 40m -tags hosts $(TESTFLAGS) ./test/hosts/...

# Installs this platform's packages outside the checkout, and upgrades the release with each.
test-install:
	$(MAKE) dist TARGETS=$$(go env GOOS)_$$(go env GOARCH)
	go test -count=1 -timeout 40m -tags install $(TESTFLAGS) ./test/install

# Runs the Windows build under Wine; docs/reference/platforms.md says what that shows.
test-wine:
	test/platform/wine $(TESTFLAGS) ./test/platform ./internal/paths ./internal/home ./internal/disk

lint:
	go vet -tags hosts,install,crashpoints ./...
	golangci-lint run ./...

FUZZTIME ?= 10s
fuzz:
	@for package in $$(git grep -l '^func Fuzz' -- '*_test.go' | xargs -n1 dirname | sort -u); do \
		for target in $$(go test -list '^Fuzz' ./$$package | grep '^Fuzz'); do \
			echo "$$package $$target"; \
			go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1s ./$$package || exit 1; \
		done; \
	done

bench:
	go test -run '^$$' -bench . -benchtime 1x -timeout 60m ./test/bench

# Writes the profile that guides the compiler, from a folder of real transcripts.
pgo:
	packaging/pgo.sh "$(TRANSCRIPTS)"

# Writes the tool reference, the schema snapshot and the manual's output from the code.
docs:
	go test -count=1 ./tools ./test/manual -update

# Writes the hosts' plug-ins and server.json from the wiring and the version.
plugins:
	go run ./packaging/plugins

# Needs GoReleaser. VERSION=1.2.3 overrides the version in internal/version, and
# TARGETS=linux_amd64 the platforms.
dist:
	VERSION="$(VERSION)" TARGETS="$(TARGETS)" packaging/dist.sh

clean:
	rm -rf bin dist
