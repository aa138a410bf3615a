SOURCES := Dockerfile $(shell find . \( -name target -o -name .git -o -name .build \) -prune -o \
	-type f \( -name pom.xml -o -path '*/src/main/*' -o -path './charts/*' \) -print)
SCRIPTS = $(shell grep -rlE --exclude-dir=target '^\#(!/.*sh| shellcheck shell)' .ci dev */src/main/sh)

# The agent CLIs that the agent image carries: any of claude, codex, gemini and opencode.
export CLIS ?= claude

COMMA := ,

.NOTPARALLEL:
.PHONY: help demo demo-issue up down test check e2e chaos interruptions upgrade-test bench images plugin dist push format golden clean

help: ## Show these targets
	@sed -n 's/^\([a-z0-9-]*\):.*## /\1\t/p' Makefile | expand -t 15

demo: images ## Run the example on a throwaway cluster, and show its pull request
	@dev/tools cluster
	@dev/demo example

demo-issue: images ## Take a labelled issue to a pull request, and a failed check to a follow-up
	@dev/tools cluster
	@dev/demo example-issue

up: plugin ## Run the example, and leave it all running for dev/exec and a browser
	@dev/tools cluster
	@dev/demo example --keep

down: ## Remove what `make up` started
	@dev/down

test: check e2e ## Run every check and test

check: ## Run all that needs no cluster
	@dev/tools build check
	dev/run shellcheck $(SCRIPTS)
	dev/run helm lint --strict --quiet charts/postern
	dev/mvn --threads 2 verify

e2e: CLIS = claude codex gemini opencode
e2e: images plugin ## Run the end-to-end tests, or some: make e2e TESTS=StationIT
	@dev/tools check cluster registry
	@dev/images/build stations
	$(if $(filter DistIT,$(subst $(COMMA), ,$(or $(TESTS),DistIT))),@dev/dist)
	@dev/mvn --quiet test --projects lib/common >/dev/null # fetches the test runner; the cluster's network has no way out
	@dev/e2e '$(TESTS)'

chaos: ## Run 200 Agents while the operator, the API server, watches and pods fail: make chaos SEED=7
	@CHAOS_RUNS=200 CHAOS_SEED=$(SEED) $(MAKE) --no-print-directory e2e TESTS=ChaosIT

interruptions: ## Kill, starve, cancel or evict 100 runs that have committed, and redeliver each
	@INTERRUPTED_RUNS=100 $(MAKE) --no-print-directory e2e TESTS='InterruptionIT#eachCommit*'

upgrade-test: ## Install the last release, leave work in progress, and upgrade by the changelog's steps
	@dev/upgrade/build-release
	@INSTALL_FROM='$(CURDIR)/.build/release' $(MAKE) --no-print-directory e2e TESTS=UpgradeCheck

bench: ## Take the measurements of docs/performance.md, or some: make bench TESTS=OperatorBench
	@dev/tools build check corpus
	@for tests in $(or $(TESTS),DeliveryBench FalseAlarmBench RunPodBench SpawnerBench OperatorBench); do $(MAKE) --no-print-directory e2e TESTS=$$tests || exit; done

images: .build/jars ## Build the operator and agent images; CLIS='claude codex' picks the agent's CLIs
	@dev/tools images
	@dev/images/build product

plugin: images ## Build kubectl-agent, with its own runtime, in .build/plugin
	@dev/images/build plugin

dist: plugin ## Write a release to dist/; with REGISTRY=…, its chart and install.yaml take the images from there
	@dev/tools release
	@dev/dist '$(REGISTRY)'

push: images ## Publish both images and the chart: make push REGISTRY=registry.example.com/team
	@dev/tools release
	@dev/images/build push '$(REGISTRY)'

format: ## Format the Java code
	@dev/tools build
	dev/mvn --quiet spotless:apply

golden: ## Rewrite the CRDs and the expected Jobs from the code
	@dev/tools build check
	UPDATE_GOLDEN=true dev/mvn --quiet test --projects crds,lib/planner --also-make -Dtest='*GoldenTest' -Dsurefire.failIfNoSpecifiedTests=false

clean: ## Remove what was built
	rm -rf .build dist */target lib/*/target dev/kit/target src/test/target

.build/jars: $(SOURCES) | tools
	@echo '==> Building the jars'
	@rm -rf */target/lib dev/kit/target/lib # Maven would leave jars here that are no longer dependencies
	@dev/mvn --quiet package -DskipTests
	@mkdir -p .build && touch $@

.PHONY: tools
tools:
	@dev/tools build
