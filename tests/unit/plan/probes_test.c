#include "callsite-attrs/sites.h"
#include "learner/plan/probes.h"
#include "runner/probe/observe.h"
#include "support/file.h"
#include "tests/unit/program/sample.h"

#include <criterion/criterion.h>
#include <sched.h>

#define JAR FIXTURE_DIR "/timed.jar"

static Arena arena;
static Error err;
static Dump dump;

static void finish(void)
{
    arena_destroy(&arena);
    sample_clean();
}

TestSuite(probes, .fini = finish);

/* On one core, so that no sample is discarded. */
static void run_probed(const char *ending)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    cr_assert_eq(sched_setaffinity(0, sizeof one, &one), 0);
    const Program *program = sample_load(JAR, NULL);
    VEC(const ClassMember *) methods = {0};
    ArgumentList signatures = {0};
    for (size_t i = 0; i < program->method_count; i++) {
        if (!probes_may_time(program->methods[i]))
            continue;
        VEC_PUSH(&arena, methods, program->methods[i]);
        VEC_PUSH(&arena, signatures, sites_method_id(&arena, program->methods[i]));
    }
    const char *path = sample_path("probed.jar");
    cr_assert(file_write_scratch(path, program->jars[0]->bytes, program->jars[0]->size, &err) &&
                  probes_insert(program, path, methods.items, methods.count, &err),
              "%s", err.message);
    HarnessOptions options = {.original = {.jar = JAR}, .timing = TIMING_WALL};
    cr_assert(jvm_find(&arena, TEST_JAVA_HOME, &options.workload.jvm, &err), "%s", err.message);
    if (ending != NULL)
        VEC_PUSH(&arena, options.workload.args, ending);
    Harness *harness = harness_open(&options, &err);
    Observation seen;
    cr_assert_eq(observe_timed(&arena, harness, (Subject){.jar = path}, signatures, &seen, &err),
                 OUTCOME_OK, "%s", err.message);
    dump = seen.dump;
    Buffer bytes = {0};
    cr_assert(file_read(arena_printf(&arena, "%s/observed/dump", harness_scratch(harness)), &bytes,
                        &err) &&
              file_write_scratch(sample_path("dump"), bytes.data, bytes.size, &err));
    buffer_free(&bytes);
    harness_close(harness);
}

static DumpMethod method_named(const char *signature)
{
    for (uint32_t i = 0; i < dump.methods.count; i++)
        if (strcmp(dump.methods.items[i].signature, signature) == 0)
            return dump.methods.items[i];
    cr_assert_fail("no %s", signature);
    return (DumpMethod){0};
}

static void expect_calls(const char *signature, uint64_t begun, uint64_t timed)
{
    cr_expect_eq(method_named(signature).calls, begun, "%s", signature);
    cr_expect_eq(method_named(signature).timed_calls, timed, "%s", signature);
}

/* Only lower bounds, which no slow machine breaks. */
Test(probes, every_call_and_exit_counts_under_threads_and_recursion)
{
    run_probed(NULL);
    expect_calls("Main.fibonacci(I)I", 4 * 177, 4 * 177);
    expect_calls("Main.fails(I)V", 5, 5);
    expect_calls("Main.locked(Ljava/lang/Object;I)J", 2, 2);
    expect_calls("Main.main([Ljava/lang/String;)V", 1, 1);
    expect_calls("Main.brief(I)I", 0, 0);
    cr_expect_geq(method_named("Main.nap()V").own_time, 39000000);
    cr_expect_geq(method_named("Main.main([Ljava/lang/String;)V").own_time, 39000000);
    cr_expect_lt(method_named("Main.callsNap()V").own_time, method_named("Main.nap()V").own_time);
    cr_expect_gt(dump.probe_time, 0);
}

Test(probes, a_halted_jvm_still_dumps_and_any_cut_is_refused)
{
    run_probed("halt");
    expect_calls("Main.nap()V", 1, 1);
    expect_calls("Main.main([Ljava/lang/String;)V", 1, 0);
    Buffer bytes = {0};
    cr_assert(file_read(sample_path("dump"), &bytes, &err));
    const char *path = sample_path("cut");
    for (size_t size = 0; size < bytes.size; size++) {
        cr_assert(file_write_scratch(path, bytes.data, size, &err));
        cr_assert_not(dump_read(&arena, path, &dump, &err), "%zu bytes", size);
        cr_assert_not_null(strstr(err.message, "cut short"), "%s", err.message);
    }
    bytes.data[strlen(DUMP_START)]++;
    cr_assert(file_write_scratch(path, bytes.data, bytes.size, &err));
    cr_expect(!dump_read(&arena, path, &dump, &err) &&
              strstr(err.message, "another version") != NULL);
    buffer_free(&bytes);
}
