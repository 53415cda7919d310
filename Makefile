# With micromamba, mamba or conda, the pinned tools go under .tools/.
# Without one, whatever is on PATH is used.
CONDA ?= $(shell command -v micromamba || command -v mamba || command -v conda)
WITH_TOOLS := PATH="$(CURDIR)/.tools/current/bin:$$PATH"
WITH_DIST := PATH="$(CURDIR)/.tools/dist/bin:$$PATH"

# Unlike go test, gotestsum ends by naming each skipped test and its reason.
GOTESTSUM := go run gotest.tools/gotestsum@v1.13.0 --format pkgname --

# The race detector needs a C compiler. Without one, the step fails in CI and is skipped elsewhere.
RACE := $(if $(filter 1 true,$(shell go env CGO_ENABLED) $(CI)),go test -race,@echo "No C compiler: skipping go test -race")

# Empty if the tests would find no reference data.
REFERENCE := $(or $(GENHCL_REFERENCE),$(wildcard ../shared/reference .reference))

.PHONY: test test-karpenter sweep test-dist lint golden dist bench tools reference

# How many end-to-end tests run at once. They often wait, so this is more than the cores. Each needs over 1 GB.
PARALLEL ?= 8

test: tools $(if $(REFERENCE),,reference)
	$(WITH_TOOLS) $(GOTESTSUM) -count=1 -parallel $(PARALLEL) -timeout 45m -tags e2e ./...
	$(RACE) -count=1 -run Concurrent . ./tf ./infra ./internal/config

# Builds Karpenter itself, and runs it on the generated Terraform. It is a Go module of its own, and needs Linux.
test-karpenter: tools
	cd test/karpenter && $(WITH_TOOLS) $(GOTESTSUM) -count=1 -parallel $(PARALLEL) -timeout 45m -tags e2e ./...

# Runs those tests without each of the controller's statements, and rewrites docs/contributing/permission-sweep.md.
sweep: tools
	cd test/karpenter && $(WITH_TOOLS) go test -v -parallel $(PARALLEL) -timeout 2h -tags e2e,sweep -run Sweep . -update

# Writes upstream's data for the tests to .reference/. It clones each project whose variable is not set.
reference:
	go run ./test/reference -aws "$(AWS_CHECKOUT)" -azure "$(AZURE_CHECKOUT)" -alibaba "$(ALIBABA_CHECKOUT)"

# Installs genhcl outside the checkout in each way that users do. It compiles for five platforms.
test-dist: .tools/dist/.installed
	$(WITH_DIST) $(GOTESTSUM) -count=1 -timeout 45m -tags dist ./test/dist

# test/karpenter compiles only for Linux. A shared cache would hold findings under another checkout's paths.
lint: export GOOS = linux
lint: tools
	set -e; for module in . test/karpenter; do \
		cd "$(CURDIR)/$$module"; \
		go build ./...; \
		go vet ./...; \
		go vet -tags dist,e2e,sweep ./...; \
		go mod tidy -diff; \
		$(WITH_TOOLS) GOLANGCI_LINT_CACHE="$(CURDIR)/.tools/lint-cache" golangci-lint run ./...; \
	done

# Rewrites expected output and the generated part of the docs. Read the diff.
# The second line builds on the schema that the first writes.
golden:
	go test ./tf ./infra/iam ./internal/config -update
	go test ./internal/command/doctor ./test/manual -run TheManualLists -update
	go test ./internal/cli ./test/promises -update

# Writes archives, with their licence notices, and checksums to dist/, named by the version that Go records from git.
dist: .tools/dist/.installed
	version=$$(CGO_ENABLED=0 go run -trimpath -buildvcs=true ./cmd/genhcl --version) && version=$${version##* } && \
	GENHCL_VERSION=$$(echo "$${version#v}" | tr -d '()') $(WITH_DIST) goreleaser release --snapshot --clean --timeout 1h

# Times genhcl beside a cdktf program, and then a build with an empty cache. It needs Node.js and npm, and no test needs it.
# BEFORE may name another build of genhcl, to compare with.
bench: .tools/bench/node_modules
	cp bench/cdktf/*.js .tools/bench/
	go build -o .tools/bench/genhcl ./cmd/genhcl
	go run ./bench -genhcl .tools/bench/genhcl -peer .tools/bench/main.js -before "$(BEFORE)"

.tools/bench/node_modules: bench/cdktf/package.json
	mkdir -p $(@D)
	cp $< $(@D)/
	cd $(@D) && npm install --ignore-scripts --no-audit --no-fund
	touch $@

tools: .tools/current/.installed .tools/oldest/.installed

.tools/%/.installed: test/tools/%.txt
ifeq ($(CONDA),)
	@echo "No micromamba, mamba or conda: using the tools on PATH in place of $<."
else
	rm -rf $(@D)
	"$(CONDA)" create --yes --quiet --prefix "$(CURDIR)/$(@D)" --override-channels --channel conda-forge --file $<
	touch $@
endif
