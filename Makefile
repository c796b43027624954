# `make help` lists the targets. Sources, tests and fixtures are found by pattern.

BUILD ?= build
CFLAGS ?= -O2 -g
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
# Files or folders, to run only some of the tests.
UNIT ?= tests/unit
E2E ?= tests/e2e
# The JDK that compiles the Java sources and runs the tests.
JDK := $(or $(JAVA_HOME),$(patsubst %/bin/javac,%,$(realpath $(shell command -v javac))))
export JDK

MODULES := cli plots learner runner inliner callsite-attrs optimizer support
PROBE_DIR := $(BUILD)/probe
# Java outputs do not depend on CFLAGS, so the sanitized build shares them.
FIXTURE_DIR ?= $(BUILD)/fixtures

# Without -ffp-contract=off, folded constants and fitted weights would vary with the processor.
BASE_FLAGS := -std=c11 -D_GNU_SOURCE -I. -pthread -Wall -Wextra -Werror -ffp-contract=off
FLAGS := $(BASE_FLAGS)
PROBE_FLAGS := -DPROBE_DIR='"$(PROBE_DIR)"'
TEST_FLAGS := -DFIXTURE_DIR='"$(FIXTURE_DIR)"' -DTEST_JAVA_HOME='"$(JDK)"'
SANITIZE := -O1 -g -fno-omit-frame-pointer -fno-sanitize-recover=all \
	-fsanitize=address,undefined,float-cast-overflow
LDLIBS := -llinear -lgsl -lgslcblas -lcsv -lsqlite3 -ldeflate -lmd -lpcre2-8 -lm -pthread

# $(call files,FOLDERS,PATTERN): the matching files, in an order that never varies.
files = $(sort $(if $(wildcard $1),$(shell find $(wildcard $1) -type f -name '$2')))
objects = $(patsubst %.c,$(BUILD)/%.o,$1)
# $(call jars,PARENT,OUTPUT): a jar in OUTPUT for each folder in PARENT.
jars = $(patsubst $1/%/,$2/%.jar,$(filter %/,$(wildcard $1/*/)))

SOURCES := $(filter-out cli/main.c runner/probe/native/%,$(call files,$(MODULES),*.c))
UNIT_TESTS := $(call files,$(UNIT),*_test.c)
UNIT_HELPERS := $(filter-out %_test.c,$(call files,tests/unit,*.c))
C_FILES := $(call files,$(MODULES) benchmarks tests,*.[ch])
SHELL_FILES := $(wildcard .ci/run) $(call files,scripts benchmarks packaging tests,*.sh)
FIXTURES := $(call jars,tests/fixtures,$(FIXTURE_DIR))
HAZARDS := $(call jars,tests/hazards,$(BUILD)/hazards)
LINK_CHECK := $(BUILD)/tools/link-check.jar
BYTECODE_TOOL := $(BUILD)/tools/bytecode.jar

.DELETE_ON_ERROR:
.SECONDEXPANSION:
.SUFFIXES:
MAKEFLAGS += --no-print-directory
# A parallel sub-make, unless the user has chosen a number of jobs.
PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))

.PHONY: all help clean packages test test-programs unit unit-sanitized e2e fixtures \
	format lint lint-format lint-tidy lint-shell lint-java FORCE

all: $(BUILD)/inline-learn ## build the program

help: ## list these targets
	@sed -n 's/^\([a-z0-9-]*\):.* ## \(.*\)/\1|\2/p' $(filter-out %.d,$(MAKEFILE_LIST)) | \
		awk -F'|' '{ printf "  %-22s %s\n", $$1, $$2 }'

clean: ## remove everything that was built
	rm -rf $(BUILD)

packages: ## install the Debian packages that building, testing and benchmarks need
	@scripts/install-packages.sh build benchmarks test

# ---- The program

$(BUILD)/inline-learn: $(BUILD)/cli/main.o $(BUILD)/libinline-learn.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(BUILD)/libinline-learn.a: $(call objects,$(SOURCES)) $(BUILD)/sources.list
	@rm -f $@
	@$(AR) qcs $@ $(filter %.o,$^)

$(BUILD)/%.o: %.c $(BUILD)/flags.list
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(CC) $(FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -MT '$$(BUILD)/$*.o' -c -o $@ $<

$(BUILD)/runner/probe/embedded.o: FLAGS += $(PROBE_FLAGS)
# Link-time optimization, which a packager may ask for, does not see what assembly defines.
$(call objects,$(filter %/embedded.c,$(SOURCES))): override CFLAGS += -fno-lto
$(BUILD)/runner/probe/embedded.o: $(addprefix $(PROBE_DIR)/,probe.jar recording.jar timer.so)
$(BUILD)/learner/inline/embedded.o: $(wildcard results/reference/weights-*.csv)
$(BUILD)/learner/plan/embedded.o: $(wildcard results/reference/plans/*)

# The probe runs inside the user's JVM, which may be as old as Java 8.
$(PROBE_DIR)/probe.jar: $(wildcard runner/probe/*.java) scripts/build-jar.sh
	scripts/build-jar.sh $@ --release 8 $(filter %.java,$^)

$(PROBE_DIR)/recording.jar: runner/probe/recording/Summarize.java scripts/build-jar.sh
	scripts/build-jar.sh $@ --release 11 --main Summarize $<

# Not with CFLAGS, since a JVM cannot load a library that needs a sanitizer.
$(PROBE_DIR)/timer.so: runner/probe/native/timer.c runner/probe/dump.h
	@mkdir -p $(@D)
	$(CC) $(FLAGS) -O2 -fPIC -shared -s -o $@ $<

# A list changes only when its words do, so that removing a source relinks what held it, and
# other flags recompile everything.
$(BUILD)/flags.list: WORDS = $(subst ',,$(CC) $(BASE_FLAGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) $(JDK))
$(BUILD)/sources.list: WORDS = $(SOURCES)
$(BUILD)/unit-tests.list: WORDS = $(UNIT_TESTS) $(UNIT_HELPERS)
$(addprefix $(BUILD)/,flags.list sources.list unit-tests.list): FORCE
	@mkdir -p $(@D)
	@echo '$(WORDS)' | cmp -s - $@ || echo '$(WORDS)' >$@

-include $(patsubst %.c,$(BUILD)/%.d,cli/main.c $(SOURCES) $(UNIT_TESTS) $(UNIT_HELPERS))

include benchmarks/benchmarks.mk
include tests/generator/generator.mk
include tests/corpus/corpus.mk
include tests/fuzz/fuzz.mk
include tests/integration/integration.mk
include packaging/packaging.mk

# ---- Tests

# Sub-makes, because the JDK can be located only once it is installed.
test: packages ## install what is missing, build, and run the unit and end-to-end tests
	@rm -rf $(BUILD)/test-results
	@$(MAKE) $(PARALLEL) test-programs
	@status=0; $(MAKE) unit || status=1; $(MAKE) e2e || status=1; \
		scripts/count-results.sh $(BUILD)/test-results/*.tap && exit $$status

E2E_PROGRAMS = $(BUILD)/inline-learn $(FIXTURES) $(HAZARDS) $(BENCHMARK_JARS) $(LINK_CHECK) \
	$(BYTECODE_TOOL)
test-programs: $(BUILD)/unit-tests $(E2E_PROGRAMS)
fixtures: $(FIXTURES)

unit: $(BUILD)/unit-tests $(FIXTURES) ## run the unit tests (UNIT=tests/unit/jar for some)
	@scripts/run-unit-tests.sh $< $(BUILD)/test-results/unit.tap $(UNIT_ARGS)

unit-sanitized: ## the same under ASan and UBSan
	@$(MAKE) $(PARALLEL) unit BUILD=$(BUILD)/sanitized FIXTURE_DIR=$(FIXTURE_DIR) \
		CFLAGS='$(SANITIZE)'

e2e: $(E2E_PROGRAMS) ## run the end-to-end tests (E2E=tests/e2e/hazards.sh for some)
	@BUILD=$(BUILD) JOBS=$(JOBS) scripts/run-e2e-tests.sh $(BUILD)/test-results/e2e.tap $(E2E)

$(BUILD)/tests/%.o: FLAGS += $(TEST_FLAGS)

# Helpers go in an archive, so that a subset of the tests links only those that it calls.
$(BUILD)/unit-tests: $(call objects,$(UNIT_TESTS) $(UNIT_HELPERS)) $(BUILD)/libinline-learn.a \
		$(BUILD)/unit-tests.list
	$(if $(UNIT_TESTS),,$(error no *_test.c file in $(UNIT)))
	@echo "LINK $@"
	@rm -f $@.a
	@$(AR) qcs $@.a $(call objects,$(UNIT_HELPERS))
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(call objects,$(UNIT_TESTS)) $@.a \
		$(BUILD)/libinline-learn.a -lcriterion $(LDLIBS)

$(FIXTURE_DIR)/%.jar: $$(call files,tests/fixtures/$$*,*.java) scripts/build-jar.sh
	@scripts/build-jar.sh $@ --main Main $(filter %.java,$^)

# Hazards do on purpose what javac warns of.
$(BUILD)/hazards/%.jar: $$(call files,tests/hazards/$$*,*.java) scripts/build-jar.sh
	@scripts/build-jar.sh $@ --main Main --no-warnings $(filter %.java,$^)

$(LINK_CHECK): tests/tools/LinkCheck.java scripts/build-jar.sh
	@scripts/build-jar.sh $@ --main LinkCheck $<

$(BYTECODE_TOOL): $(call files,tests/tools/bytecode,*.java) scripts/build-jar.sh
	@scripts/build-jar.sh $@ --cp $(JAVA_LIBRARIES)/asm.jar $(filter %.java,$^)

# ---- Style

format: ## reformat all C
	@clang-format -i $(C_FILES)

lint: lint-format lint-shell lint-java lint-tidy ## check C, shell and Java for faults and style

lint-format:
	@clang-format --dry-run -Werror $(C_FILES)

lint-shell:
	@shellcheck --external-sources $(SHELL_FILES)

lint-java: $(JMH)/libraries.ok
	@scripts/lint-java.sh $(JMH)/libraries/jmh-core.jar

# TIDY=support/file.c checks only some files or folders. A stamp records each clean file.
TIDY ?= $(MODULES) benchmarks tests
# How far the analyzer follows a function's paths. Its own default, 225000, takes five times as long.
TIDY_NODES ?= 25000
TIDY_STAMPS := $(patsubst %.c,$(BUILD)/tidy/%.ok,$(call files,$(TIDY),*.c))
lint-tidy: $(TIDY_STAMPS)

$(BUILD)/tidy/%.ok: %.c $(wildcard .clang-tidy tests/.clang-tidy) $(filter %.h,$(C_FILES))
	@mkdir -p $(@D)
	@echo "TIDY $<"
	@clang-tidy --quiet $< -- $(FLAGS) $(PROBE_FLAGS) $(TEST_FLAGS) -fno-caret-diagnostics \
		-Xclang -analyzer-config -Xclang max-nodes=$(TIDY_NODES)
	@touch $@
