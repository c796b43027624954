# The benchmark jars, the demo and the measurements. Included by the Makefile.

JAVA_LIBRARIES ?= /usr/share/java
export JAVA_LIBRARIES

# $(call names,TABLE) and $(call cell,TABLE,NAME,COLUMN NUMBER) read the tables.
names = $(shell awk -F, 'NR > 1 { print $$1 }' benchmarks/$1.csv)
cell = $(shell awk -F, '$$1 == "$2" { print $$$3 }' benchmarks/$1.csv)

WORKLOAD_JARS := $(patsubst %,$(BUILD)/benchmarks/%.jar,$(call names,workloads))
STAND_IN_JARS := $(patsubst %,$(BUILD)/benchmarks/%.jar,$(call names,stand-ins))
FURTHER_JARS := $(patsubst %,$(BUILD)/benchmarks/%.jar,$(call names,further))
BENCHMARK_JARS := $(WORKLOAD_JARS) $(STAND_IN_JARS)
MEASUREMENTS := bench-round-trip bench-inline-all bench-noise bench-default \
	bench-refusals bench-compilation bench-passes bench-shapes bench-tool-speed bench-prediction \
	bench-cluster
SPEEDUPS := bench-speedup-interpreter bench-speedup-c1 bench-speedup-tiered
BENCH_TOOLS := $(BUILD)/tools/bench-tools.jar $(BUILD)/tools/stopwatch

.PHONY: benchmarks benchmark-jars demo bench bench-programs cluster-packages $(MEASUREMENTS) $(SPEEDUPS)

benchmarks: ## build the six real benchmark jars and the three stand-ins
	@scripts/install-packages.sh build benchmarks
	@$(MAKE) $(PARALLEL) benchmark-jars

benchmark-jars: $(BENCHMARK_JARS)
	@echo "The benchmark jars are in $(BUILD)/benchmarks."

real_cell = $(call cell,workloads,$1,$2)$(call cell,further,$1,$2)
$(WORKLOAD_JARS) $(FURTHER_JARS): $(BUILD)/benchmarks/%.jar: \
		benchmarks/drivers/$$(call real_cell,$$*,2).java \
		$$(addprefix $(JAVA_LIBRARIES)/,$$(call real_cell,$$*,4)) scripts/build-jar.sh
	@echo "JAR $@"
	@scripts/build-jar.sh $@ --main $(basename $(<F)) \
		$(addprefix --merge ,$(abspath $(filter %.jar,$^))) $<

$(STAND_IN_JARS): $(BUILD)/benchmarks/%.jar: benchmarks/stand-ins/$$(call cell,stand-ins,$$*,2).java \
		scripts/build-jar.sh
	@echo "JAR $@"
	@scripts/build-jar.sh $@ --main $(basename $(<F)) $<

# A benchmark, an argument for runs of about half a second, and the number of trials.
DEMO := jsoup 2 12

demo: ## install what is missing, build, and train on one real benchmark
	@scripts/install-packages.sh build benchmarks
	@$(MAKE) $(PARALLEL) all $(BUILD)/benchmarks/$(firstword $(DEMO)).jar
	@BUILD=$(BUILD) benchmarks/demo.sh $(DEMO)

bench-round-trip: ## measure how faithfully methods go through the IR and back
bench-inline-all: ## check the benchmarks with every legal site inlined
bench-refusals: ## measure the share of executed calls that each refusal costs
bench-compilation: ## check that the JIT refuses no method because of inlining
bench-noise: ## measure the noise of duet timing
bench-default: ## run one default training of 500 trials, and measure its overhead
bench-passes: ## count the instructions that each pass saves
bench-shapes: ## check that no shape of method takes quadratic time
bench-tool-speed: ## time apply beside ProGuard and Soot, and a trial's rebuild
bench-prediction: ## time the prediction of a method's plan
bench-cluster: cluster-packages ## count trials a minute with one and two workers of a local Slurm
$(MEASUREMENTS): bench-%: bench-programs
	@BUILD=$(BUILD) benchmarks/$*.sh

bench-speedup-interpreter: ## the part of `make bench` for the interpreter
bench-speedup-c1: ## the part for C1
bench-speedup-tiered: ## the part for the tiered JVM
$(SPEEDUPS): bench-speedup-%: bench-programs
	@BUILD=$(BUILD) benchmarks/speedup.sh $*

bench: ## time the original, ProGuard, Soot and both of our modes on three targets (hours)
	@$(MAKE) --jobs 1 --keep-going $(SPEEDUPS)

# ---- The studies, their figures and the built-in weights

TARGETS := interpreter c1 tiered no-inline
STUDIES := $(addprefix results-crossval-,$(TARGETS))
BUILT_INS := $(addprefix results-built-in-,$(TARGETS))
.PHONY: results study-programs $(STUDIES) $(BUILT_INS) results-versus-paper results-paper results-plans \
	results-built-in-plans

$(STUDIES): results-crossval-%: study-programs
	@BUILD=$(BUILD) benchmarks/crossval.sh $*

$(BUILT_INS): results-built-in-%: study-programs
	@BUILD=$(BUILD) benchmarks/built-in.sh $*

results-versus-paper: ## time the default learner at 100 trials beside --paper at 500
results-paper: ## repeat the inlining paper's study on the stand-ins
results-plans: ## study method plans, and train the built-in plan model
results-built-in-plans: ## time the built-in plan model on programs that it has not seen
results-versus-paper results-paper results-plans results-built-in-plans: results-%: study-programs
	@BUILD=$(BUILD) benchmarks/$*.sh

results: ## regenerate the studies' tables and figures, and the built-in weights (hours)
	+@BUILD=$(BUILD) benchmarks/results.sh

study-programs:
	@scripts/install-packages.sh build benchmarks further
	@$(MAKE) $(PARALLEL) all benchmark-jars $(FURTHER_JARS)

cluster-packages:
	@scripts/install-packages.sh slurm

bench-programs:
	@scripts/install-packages.sh build benchmarks test corpus
	@$(MAKE) $(PARALLEL) all benchmark-jars $(LINK_CHECK) $(BENCH_TOOLS)

$(BUILD)/tools/bench-tools.jar: $(call files,benchmarks/tools,*.java) scripts/build-jar.sh
	@scripts/build-jar.sh $@ --cp $(JAVA_LIBRARIES)/asm.jar:$(JAVA_LIBRARIES)/asm-tree.jar \
		$(filter %.java,$^)

$(BUILD)/tools/stopwatch: $(BUILD)/benchmarks/tools/stopwatch.o $(BUILD)/libinline-learn.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

-include $(BUILD)/benchmarks/tools/stopwatch.d

test-programs e2e: $(BENCH_TOOLS)
