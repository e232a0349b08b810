# A target needs only Go, unless its line in "make help" says what more.

# Tools are pinned here, and so stay out of go.mod.
GOLANGCI_LINT ?= go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
APIDIFF ?= go run golang.org/x/exp/cmd/apidiff@v0.0.0-20261121134650-e1094eeca1b5
BENCHSTAT ?= go run golang.org/x/perf/cmd/benchstat@v0.0.0-20260908200009-22c9c6c9d4da

# UPSTREAM is the folder that .ci/install-upstream fills.
UPSTREAM ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/allot-upstream
# ARGS go to verify, or to the mutation tester.
ARGS ?=
BENCH ?= .
COUNT ?= 6

PUBLIC := corpus fuzz impl model model/spec props props/proptest
# -trimpath keeps the snapshots the same on every machine.
apidiff = GOFLAGS=-trimpath $(APIDIFF)

.DEFAULT_GOAL := help
.PHONY: help gate test race lint lint-scripts cross api api-check docs upstream spark-job fuzz mutate strength bench bin/verify

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-13s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

gate: ## Check impl against the model, the laws and the corpus
	go run ./cmd/verify $(ARGS)

# "make lint" vets. Some tests mostly wait, so more packages than cores run at once, and compiler and tests trade memory for time.
test: ## Run every test
	GOGC=400 GOMEMLIMIT=1GiB go test -vet=off -p 4 ./...

race: ## Run every test under the race detector (needs a C compiler)
	go test -race -timeout 1h ./...

lint: ## Run go vet and golangci-lint
	go vet ./...
	$(GOLANGCI_LINT) run ./...

lint-scripts: ## Check Python, shell and workflows (needs ruff, mypy, shellcheck, actionlint)
	ruff check --no-cache .
	ruff format --no-cache --check docs/examples/*.py
	mypy --strict --ignore-missing-imports --cache-dir /dev/null docs/examples
	shellcheck .ci/run .ci/install-upstream .ci/test-spark-job
	actionlint

cross: ## Compile for Linux, macOS and Windows
	for system in linux darwin windows; do GOOS=$$system go build ./... || exit; done

api-check: ## Fail if the Go API differs from its snapshot
	@for package in $(PUBLIC); do \
	  changes=$$($(apidiff) .ci/api/$$(basename $$package).export ./$$package) || exit; \
	  if [ -n "$$changes" ]; then printf '%s:\n%s\nUndo what is incompatible, then run "make api".\n' $$package "$$changes"; exit 1; fi; \
	done

api: ## Add to the snapshots of the Go API and of the promised names
	@for package in $(PUBLIC); do \
	  snapshot=.ci/api/$$(basename $$package).export; \
	  if [ -e $$snapshot ] && $(apidiff) -incompatible $$snapshot ./$$package | grep .; then exit 1; fi; \
	  $(apidiff) -w $$snapshot ./$$package || exit; \
	done
	go test ./cmd/verify -run PromisedNames -update

docs: ## Regenerate docs/laws.md
	go test ./internal/listing -update

bin/verify:
	CGO_ENABLED=0 go build -o $@ ./cmd/verify

upstream: upstream-4.1.2 upstream-3.5.5 upstream-2.4.6 ## Check the model against real Spark and Hadoop (needs micromamba)

upstream-%: export JAVA_HOME = $(UPSTREAM)/java-$(if $(filter 2.%,$*),8,17)
upstream-%: bin/verify
	.ci/install-upstream "$(UPSTREAM)"
	ALLOT_SPARK_HOME="$(UPSTREAM)/spark-$*" go test -count 1 -run Bridge ./internal/upstream
	bin/verify check --spark-home "$(UPSTREAM)/spark-$*" $(ARGS)

spark-job: bin/verify ## Try the spark-submit job on a local standalone cluster (needs micromamba, Python)
	.ci/install-upstream "$(UPSTREAM)"
	JAVA_HOME="$(UPSTREAM)/java-17" .ci/test-spark-job "$(UPSTREAM)/spark-4.1.2/pyspark"

fuzz: ## Run a fuzzing campaign, such as ARGS="--time 20m"
	go run ./cmd/verify fuzz $(ARGS)

mutate: ## Fail if a mutant of impl or model survives unexplained
	go run ./internal/mutate $(ARGS)

strength: ## Measure how soon each driver finds the listed faults
	cd internal/faults && go test -timeout 0 -run 'TestStrength|TestEveryFault' -strength

bench: ## Print benchstat tables; with SPARK_HOME, a Spark 4.1, time that too
	mkdir -p bin
	ALLOT_SPARK_HOME="$(SPARK_HOME)" go test -p 1 -timeout 0 -run '^$$' -bench '$(BENCH)' -count $(COUNT) ./impl ./internal/engine > bin/bench.txt || { cat bin/bench.txt; exit 1; }
	$(BENCHSTAT) -col /side bin/bench.txt
