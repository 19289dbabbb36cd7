# Every target needs only Go and make.

STATICCHECK := honnef.co/go/tools/cmd/staticcheck@v0.8.2
PACKAGES ?= ./...
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
TARGETS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
TESTFLAGS ?=
SLOW ?=
MB ?= 1000
GIANT_MB ?= 0
SEED ?= 1
ONLY ?=

# Tests get an empty home folder, so that none can read your transcripts or touch
# your settings. Go itself keeps its own folders.
GO_FOLDERS = GOPATH="$$(go env GOPATH)" GOCACHE="$$(go env GOCACHE)" GOMODCACHE="$$(go env GOMODCACHE)" GOENV="$$(go env GOENV)"
SCRATCH_HOME = home=$$(mktemp -d) && trap 'rm -rf "$$home"' EXIT && \
	env -u XDG_CONFIG_HOME -u XDG_CACHE_HOME -u XDG_DATA_HOME $(GO_FOLDERS) HOME="$$home"

.PHONY: build generate test race bench lint dist screenshots prices

build:
	CGO_ENABLED=0 go build -trimpath -o turnlog$$(go env GOEXE) .

generate:
	go tool templ generate

# SLOW=1 adds the slow tests. Many tests mostly wait, so more run at once than two cores would allow.
test:
	$(SCRATCH_HOME) go test -p 3 -parallel 4 -timeout 20m $(if $(SLOW),,-short) $(TESTFLAGS) $(PACKAGES)

# The race detector also needs a C compiler on Linux and Windows.
race:
	$(SCRATCH_HOME) go test -race -timeout 30m $(if $(SLOW),,-short) $(TESTFLAGS) $(PACKAGES)

# Needs about one and a half times MB free in the temporary folder.
bench: build
	go run ./search/bench -mb $(MB) -giant-mb $(GIANT_MB) -seed $(SEED) -only "$(ONLY)" ./turnlog$$(go env GOEXE)

dist:
	go run ./.ci/dist -version "$(VERSION)" -targets "$(TARGETS)"

# Needs Chromium.
screenshots: build
	go run ./docs/screenshots ./turnlog$$(go env GOEXE)

# FROM is the npm package @pydantic/genai-prices, unpacked, and DATE the day it was published.
prices:
	go run ./search/usage/genprices -package "$(FROM)" -date "$(DATE)" -out search/usage

lint:
	@files=$$(gofmt -l .) && test -z "$$files" || { echo "Run gofmt -w on:" $$files; exit 1; }
	@# templ fmt rewrites what it checks, so it gets a copy.
	@copy=$$(mktemp -d) && trap 'rm -rf "$$copy"' EXIT && cp -R views "$$copy" && \
		go tool templ fmt -fail "$$copy" || { echo "Run go tool templ fmt views"; exit 1; }
	@go tool templ generate -check || { echo "Run make generate"; exit 1; }
	go vet $(PACKAGES) ./.ci/dist
	GOOS=darwin go vet $(PACKAGES)
	GOOS=windows go vet $(PACKAGES)
	go run $(STATICCHECK) $(PACKAGES) ./.ci/dist
