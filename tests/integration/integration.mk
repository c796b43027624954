# Tests with other people's tools: Maven, Gradle, JMH, Slurm and dpkg. Included by the Makefile.

INTEGRATION ?= tests/integration
JMH := $(BUILD)/jmh
JMH_LIBRARIES := $(addprefix $(abspath $(JMH))/libraries/,jmh-core.jar jopt-simple.jar commons-math3.jar)

.PHONY: integration

$(JMH)/libraries.ok: tests/integration/jmh/libraries.xml
	@mvn --batch-mode --quiet --file $< -DoutputDirectory='$(abspath $(JMH))/libraries' \
		-Dmdep.stripVersion org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies
	@touch $@

$(JMH)/production.jar: tests/integration/jmh/Shapes.java scripts/build-jar.sh
	@scripts/build-jar.sh $@ $<

$(JMH)/benchmarks.jar: tests/integration/jmh/ShapesBenchmark.java $(JMH)/production.jar $(JMH)/libraries.ok
	@scripts/build-jar.sh $@ --main org.openjdk.jmh.Main --processor $(JMH)/libraries/jmh-generator-annprocess.jar \
		$(addprefix --merge ,$(JMH_LIBRARIES) $(abspath $(JMH)/production.jar)) $<

integration: ## test the package, the example builds, JMH and Slurm
	@scripts/install-packages.sh build test corpus integration
	@$(MAKE) $(PARALLEL) all $(JMH)/benchmarks.jar $(FIXTURE_DIR)/calls.jar
	@BUILD=$(BUILD) JOBS=$(JOBS) scripts/run-e2e-tests.sh $(BUILD)/test-results/integration.tap $(INTEGRATION)
