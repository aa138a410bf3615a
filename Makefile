SOURCES := Dockerfile docs/troubleshooting.md $(shell find . \( -name target -o -name .git -o -name .build \) -prune -o \
	-type f \( -name pom.xml -o -path '*/src/main/*' -o -path './charts/*' \) -print)
SCRIPTS = $(shell grep -rlE --exclude-dir=target '^\#(!/.*sh| shellcheck shell)' .ci dev */src/main/sh)

# The agent CLIs to install in the agent image: any of claude, codex, gemini and opencode.
export CLIS ?= claude

COMMA := ,

.NOTPARALLEL:
.PHONY: help demo demo-issue demo-campaign tutorial screenshot up down test check e2e e2e-extended e2e-build chaos campaign interruptions archive-faults slow-model upgrade-test fuzz bench images plugin plugin-jar dist push format golden clean

help: ## List the targets
	@sed -n 's/^\([a-z0-9-]*\):.*## /\1 /p' Makefile | while read -r name text; do printf '%-14s %s\n' "$$name" "$$text"; done

demo: needs-cluster images ## Run the example on a throwaway cluster, and show its pull request
	@dev/tools cluster
	@dev/demo example

demo-issue: needs-cluster images ## Show a conversation on an issue: a question, its answer, the pull request and a review comment
	@dev/tools cluster
	@dev/demo example-issue

demo-campaign: needs-cluster plugin ## Move a handful of repositories to Node 24 with a campaign: plan, review, approve, retry and merge
	@dev/tools cluster
	@dev/demo example-campaign

up: needs-cluster plugin ## Run the example, and keep the cluster running for dev/exec and a browser
	@dev/tools cluster
	@dev/demo example --keep

tutorial: needs-cluster dist ## Start the cluster and the sample projects of docs/tutorial.md
	@dev/tools cluster
	@dev/images/build stations node
	@dev/demo example --keep
	@dev/tutorial/start

screenshot: needs-cluster plugin ## Retake the README's screenshot of the console
	@dev/tools check cluster
	@dev/screenshot

down: ## Remove what `make up` started
	@dev/down

test: needs-cluster check e2e ## Run the checks and the tests, apart from the extended ones

check: ## Run the linters and every test that needs no cluster
	@dev/tools build check
	dev/run shellcheck $(SCRIPTS)
	dev/run helm lint --strict --quiet charts/postern
	dev/run promtool test rules src/test/resources/alerts-test.yaml
	dev/mvn --threads 2 verify

e2e chaos: CLIS = claude codex gemini opencode
e2e: e2e-build ## Run the end-to-end tests (select some with TESTS=StationIT, and a version with KUBERNETES=1.30.3)
	@dev/e2e '$(TESTS)'

e2e-extended: ## Run the slow end-to-end tests that `make test` leaves out
	@POSTERN_TAGS=extended $(MAKE) --no-print-directory e2e

e2e-build: needs-cluster images plugin
	@dev/tools check cluster registry
	@dev/images/build stations
	$(if $(filter DistIT TutorialIT,$(subst $(COMMA), ,$(or $(TESTS),DistIT))),@$(MAKE) --no-print-directory .build/kubectl-agent.jar && dev/dist)
	@dev/mvn --quiet package -DskipTests
	@dev/mvn --quiet package --projects lib/common >/dev/null # Fetches the test runner now, because the cluster's network is offline.

chaos: TESTS = ChaosIT
chaos: e2e-build ## Run 200 Agents for each of five seeds while Postern's parts, the cluster and the forge fail (select seeds with SEEDS='7 8')
	@printf '%s\n' $(or $(SEEDS),1 2 3 4 5) | xargs --max-procs $(or $(CLUSTERS),2) -I {} env CHAOS_RUNS=200 CHAOS_SEED={} POSTERN_LOG=log-{} dev/e2e ChaosIT

campaign: ## Run a campaign over 30 repositories on Gitea, through renames, merges and a killed operator, and one over 1,000 within GitHub's rate limits
	@CAMPAIGN_REPOS=30 $(MAKE) --no-print-directory e2e TESTS=CampaignIT
	dev/mvn package --projects operator --also-make -Dtest=CampaignScaleTest -Dcampaign.repos=1000 -Dsurefire.failIfNoSpecifiedTests=false

interruptions: ## Interrupt 100 runs after they commit, and redeliver the work of each
	@INTERRUPTED_RUNS=100 $(MAKE) --no-print-directory e2e TESTS='InterruptionIT#eachCommit*'

archive-faults: ## Run 100 Agents while the archive is killed and its disk is full
	@ARCHIVE_FAULT_RUNS=100 $(MAKE) --no-print-directory e2e TESTS=ArchiveStorageIT

slow-model: ## Run each agent CLI through a real ten minutes of overload and six of silence
	@SLOW_MODEL_REAL_TIME=true $(MAKE) --no-print-directory e2e TESTS=SlowModelIT

upgrade-test: ## Install the last release, leave work in progress, and upgrade as the changelog says
	@dev/upgrade/build-release
	@INSTALL_FROM='$(CURDIR)/.build/release' $(MAKE) --no-print-directory e2e TESTS=UpgradeCheck

fuzz: ## Fuzz each parser of untrusted input for 30 seconds (change that with DURATION=300, and select some with TARGETS=HttpHead,Imports)
	@dev/tools build
	@dev/fuzz '$(or $(DURATION),30)' '$(TARGETS)'

bench: ## Run the benchmarks of docs/performance.md (select some with TESTS=OperatorBench)
	@dev/tools build check corpus
	@for tests in $(or $(TESTS),CloneBench DeliveryBench FalseAlarmBench RunPodBench NetworkBench SpawnerBench CampaignBench ConversationBench ArchiveBench ConsoleBench PluginBench BurstBench OperatorBench); do $(MAKE) --no-print-directory e2e TESTS=$$tests || exit; done

images: needs-images .build/jars ## Build the operator and agent images (select the agent CLIs with CLIS='claude codex')
	@dev/tools images
	@dev/images/build product

plugin: images ## Build the kubectl plugin, with its own Java runtime, in .build/plugin
	@dev/images/build plugin

plugin-jar: .build/kubectl-agent.jar ## Build the kubectl plugin as one jar for any machine with Java 25, in .build

dist: plugin plugin-jar ## Write a release to dist/ (REGISTRY=… sets where its chart and install.yaml pull images from)
	@dev/tools release
	@dev/dist '$(REGISTRY)'

push: needs-registry images ## Publish both images and the chart (needs REGISTRY=registry.example.com/team)
	@dev/tools release
	@dev/images/build push '$(REGISTRY)'

format: ## Format the Java code
	@dev/tools build
	dev/mvn --quiet spotless:apply

golden: ## Regenerate the CRDs, the field reference, the expected Jobs and examples/recipes
	@dev/tools build check
	UPDATE_GOLDEN=true dev/mvn --quiet test --projects crds,lib/planner,cli --also-make -Dtest='*GoldenTest' -Dsurefire.failIfNoSpecifiedTests=false

clean: ## Remove all build output
	rm -rf .build dist */target lib/*/target dev/kit/target src/*/target

.build/jars: $(SOURCES) | tools
	@echo '==> Building the jars'
	@rm -rf */target/lib dev/kit/target/lib # Maven would leave jars here that are no longer dependencies
	@dev/mvn --quiet package -DskipTests
	@mkdir -p .build && touch $@

.build/kubectl-agent.jar: .build/jars
	@echo '==> Building the plugin as one jar'
	@dev/mvn --quiet package -DskipTests --activate-profiles single-jar --projects cli --also-make

# These come first among a target's prerequisites, so that it fails before anything is built.
.PHONY: tools needs-images needs-cluster needs-registry
needs-images:
	@dev/requirements images

needs-cluster:
	@dev/requirements images cluster

needs-registry:
	@test -n '$(REGISTRY)' || { echo 'error: REGISTRY is not set: run make push REGISTRY=registry.example.com/team' >&2; exit 1; }

tools:
	@dev/tools build
