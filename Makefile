# synth, test, snapshots and dist need only Go and Node. The other targets install their tools into .tools.

VERSION   ?= $(shell git describe --tags --always --dirty)
PLATFORMS ?= $(shell go env GOOS)/$(shell go env GOARCH)
DIST      ?= dist

PLINTH     := go run ./cmd/plinth
WITH_TOOLS := PATH="$(CURDIR)/.tools/env/bin:$$PATH"
# These tests mostly wait for servers, so more run at once than there are cores.
# Go's test cache cannot see what the programs that they start depend on.
E2E        := $(WITH_TOOLS) go test -tags e2e -count=1 -vet=off -p 6 -parallel 6 -timeout 60m

.PHONY: synth test snapshots e2e agreement lint bench generate dist tools

synth:
	$(PLINTH) synth

test:
	go test ./...

snapshots:
	PLINTH_UPDATE_SNAPSHOTS=1 go test -count=1 ./...
	$(PLINTH) review --base HEAD

e2e: tools
	$(E2E) ./synthtests/e2e/...

agreement: tools
	PLINTH_AGREEMENT=all $(E2E) -v ./synthtests/e2e/agreement

lint: tools
	go vet -tags e2e ./...
	$(WITH_TOOLS) golangci-lint run ./...

bench: tools
	$(WITH_TOOLS) go run ./synthtests/bench

generate: tools
	$(WITH_TOOLS) go generate ./...

dist:
	scripts/dist "$(DIST)" "$(VERSION)" $(PLATFORMS)

tools:
	@scripts/install-tools .tools
