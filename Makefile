# Every target does its own set-up on a machine that has Go, Node, a C compiler and make.

REFERENCE ?= ../shared/reference
LISTEN ?= 127.0.0.1:8080
export VARIANTRY_TESTDATA ?= ../shared

MODULE := github.com/variantry/variantry
COMMIT := $(shell git rev-parse --short HEAD 2>/dev/null)
PANEL := internal/server/panel/dist/app/index.html
PACKAGES := web/node_modules/.package-lock.json
LINTER_VERSION := 2.12.2
LINTER := .cache/golangci-lint-$(LINTER_VERSION)/bin/golangci-lint
# Its cache holds absolute paths, so one that checkouts share reports findings in files that are gone.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.cache/lint

.PHONY: build run test test-go test-web test-setup lint format generate dist bench soak accuracy promise fuzz clean
.NOTPARALLEL:

build: $(PANEL)
	go build -ldflags '-s -w -X $(MODULE)/internal/platform/version.Commit=$(COMMIT)' -o bin/variantry ./cmd/variantry

run: build
	@if [ -d "$(REFERENCE)" ]; then bin/variantry reference install --from "$(REFERENCE)"; \
	else echo "There is no reference data in $(REFERENCE), so only invented samples can be analysed, with the synthetic release."; fi
	@exec bin/variantry serve --demo --listen "$(LISTEN)"

dist: build
	scripts/dist bin/variantry dist

$(PACKAGES): web/package.json web/package-lock.json
	cd web && npm ci --no-audit --no-fund

$(PANEL): $(PACKAGES) web/index.html web/vite.config.ts $(shell find web/src web/public)
	cd web && npm run --silent build

# conda-forge's build saves minutes of compiling.
$(LINTER):
	if command -v micromamba >/dev/null; then micromamba create -y -q -p "$(abspath $(@D)/..)" --override-channels -c conda-forge golangci-lint=$(LINTER_VERSION); \
	else GOBIN="$(CURDIR)/$(@D)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINTER_VERSION); fi

# The tests share one program and one release, and collect a line for each suite that they skip.
TEST_TARGETS := test test-go test-web test-setup accuracy promise
$(TEST_TARGETS): export VARIANTRY_TEST_BINARY := $(CURDIR)/bin/variantry
$(TEST_TARGETS): export VARIANTRY_TEST_RELEASE := $(CURDIR)/.cache/test/release
$(TEST_TARGETS): export VARIANTRY_TEST_SKIPS := $(CURDIR)/.cache/test/skips

test: test-go test-web
	@cat "$$VARIANTRY_TEST_SKIPS"

test-setup: build
	@scripts/system-packages
	@rm -rf .cache/test && mkdir -p .cache/test && : > "$$VARIANTRY_TEST_SKIPS"
	@if [ -d "$$VARIANTRY_TESTDATA/reference" ]; then \
	bin/variantry reference install --from "$$VARIANTRY_TESTDATA/reference" --data "$$VARIANTRY_TEST_RELEASE"; fi

# golangci-lint runs vet.
test-go: test-setup
	scripts/with-seaweedfs scripts/with-postgres go test -count=1 -vet=off -timeout 20m ./...

test-web: test-setup
	cd web && npm run --silent test && npm run --silent e2e

lint: $(LINTER) build
	$(LINTER) run
	go mod tidy -diff
	cd web && npm run --silent lint && npm run --silent typecheck
	scripts/generate --check

format: $(LINTER) $(PACKAGES)
	$(LINTER) fmt
	cd web && npm run --silent format

generate: $(PACKAGES)
	scripts/generate

# BENCH names some of the benchmarks, as in make bench BENCH=million.
bench: build
	@scripts/system-packages
	go run ./test/bench -binary bin/variantry -testdata "$$VARIANTRY_TESTDATA" $(BENCH)

# SOAK names some of the trials, as in make soak SOAK=outages.
soak: build
	@scripts/system-packages
	scripts/with-seaweedfs scripts/with-postgres go run ./test/soak -binary bin/variantry -testdata "$$VARIANTRY_TESTDATA" $(SOAK)

accuracy: test-setup
	VARIANTRY_ALL_CASES=1 go test -count=1 -v -timeout 30m -run Accuracy ./test/acceptance

# Records today's API, commands and stored format, which later versions must keep.
promise: build
	go test -count=1 ./test/promise -record

# Each parser's fuzz test in turn. make test runs only their seeds.
FUZZ_TIME ?= 20s
fuzz:
	@grep -r --include='*_test.go' -o '^func Fuzz[A-Za-z0-9]*' internal | sed 's|/[^/]*:func | |' | while read -r package name; do \
	go test "./$$package" -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZ_TIME) -fuzzminimizetime 20x || exit 1; done

clean:
	rm -rf bin dist .cache $(dir $(PANEL)) web/node_modules web/test-results
