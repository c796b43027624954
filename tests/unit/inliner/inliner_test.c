#include "inliner/inliner.h"
#include "support/file.h"
#include "support/hash.h"
#include "tests/unit/program/sample.h"

#include <criterion/criterion.h>
#include <string.h>

static Arena arena;
static SiteTable *sites;
static Inliner *inliner;

static void load(const char *jar, bool whole_program)
{
    sites = sites_create(sample_load(jar, NULL), whole_program, 2);
    inliner = inliner_create(sites, &(InlinerOptions){.threads = 2});
}

static void unload(void)
{
    inliner_free(inliner);
    sites_free(sites);
    arena_destroy(&arena);
    sample_clean();
}

TestSuite(inliner, .fini = unload);

static const InlineResult *build(Inliner *builder, const double *priorities)
{
    Error err;
    const InlineResult *result = inliner_build(builder, priorities, &err);
    cr_assert_not_null(result, "%s", err.message);
    return result;
}

static double *equal_priorities(double priority)
{
    double *priorities = ARENA_ARRAY(&arena, double, sites->count);
    for (size_t site = 0; site < sites->count; site++)
        priorities[site] = priority;
    return priorities;
}

/* The first call in a method of this name. */
static size_t site_in(const char *method)
{
    size_t site = 0;
    while (site < sites->count && strcmp(sites->sites[site].caller->name, method) != 0)
        site++;
    cr_assert_lt(site, sites->count, "no call in %s", method);
    return site;
}

static void expect_reason(const char *method, const char *reason)
{
    size_t site = site_in(method);
    cr_expect_str_eq(refusal_name(inliner_survey(inliner)[site]), reason, "survey of %s", method);
    double *priorities = equal_priorities(0);
    priorities[site] = 1;
    cr_expect_str_eq(refusal_name(build(inliner, priorities)->outcomes[site]), reason, "%s",
                     method);
}

Test(inliner, gives_a_reason_for_each_refusal)
{
    static const char *const cases[][2] = {
        {"plain", ""},
        {"locking", ""},
        {"loop", ""},
        {"virtual", "virtual"},
        {"library", "outside-input"},
        {"annotated", "annotated"},
        {"noCode", "no-code"},
        {"inspecting", "stack-inspection"},
        {"constructing", "constructor"},
        {"loopAmidConstruction", ""},
        {"superCall", "super-call"},
        {"privateField", "access"},
        {"initializing", "class-initialization"},
        {"lambda", "invokedynamic"},
        {"countdown", "recursive"},
        {"dead", "unreachable"},
    };
    load(FIXTURE_DIR "/refusals.jar", false);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_reason(cases[i][0], cases[i][1]);
    long delegation = sites_find(sites, "Main$Point.<init>()V>Main$Point.<init>(I)V#0");
    long lookup =
        sites_find(sites, "Main.lookup()Ljava/lang/Object;>other/Far.lookup()Ljava/lang/Object;#0");
    cr_assert(delegation >= 0 && lookup >= 0);
    cr_expect_eq(inliner_survey(inliner)[delegation], REFUSAL_NONE);
    cr_expect_eq(inliner_survey(inliner)[lookup], REFUSAL_CALLER_SENSITIVE);
}

Test(inliner, widens_only_what_a_chosen_site_needs)
{
    load(FIXTURE_DIR "/refusals.jar", true);
    double *priorities = equal_priorities(0);
    priorities[site_in("privateField")] = 1;
    const InlineResult *result = build(inliner, priorities);
    cr_expect(result->sites_inlined == 1 && result->widened == 1);
    result = build(inliner, equal_priorities(0));
    cr_expect(result->sites_inlined == 0 && result->widened == 0);
}

static uint64_t hash_of_jar(const Inliner *builder)
{
    Buffer jar = {0};
    Error err;
    cr_assert(inliner_write(builder, 0, &jar, &err), "%s", err.message);
    uint64_t hash = hash_bytes((const char *)jar.data, jar.size);
    buffer_free(&jar);
    return hash;
}

/* Each round changes a few decisions and all priorities, as training does. */
Test(inliner, a_rebuild_equals_a_fresh_build)
{
    load("/usr/share/java/xz.jar", true);
    double *priorities = equal_priorities(1);
    uint64_t previous = 0;
    for (uint64_t round = 0; round < 6; round++) {
        for (size_t site = 0; site < sites->count; site++) {
            uint64_t bits = hash_mix(round, site);
            bool chosen = (priorities[site] > 0) != (bits % 32 == 0);
            priorities[site] = chosen ? (double)(1 + (bits >> 40)) : 0;
        }
        Inliner *fresh = inliner_create(sites, &(InlinerOptions){.threads = 1});
        const InlineResult *expected = build(fresh, priorities);
        const InlineResult *found = build(inliner, priorities);
        cr_expect_arr_eq(found->outcomes, expected->outcomes, sizeof(Refusal) * sites->count);
        uint64_t hash = hash_of_jar(inliner);
        cr_expect(hash == hash_of_jar(fresh) && hash != previous, "round %d", (int)round);
        previous = hash;
        inliner_free(fresh);
    }
}

Test(inliner, grows_no_method_past_the_limit_of_the_jit)
{
    load("/usr/share/java/xz.jar", true);
    const InlineResult *result = build(inliner, equal_priorities(1));
    size_t too_large = 0;
    for (size_t site = 0; site < sites->count; site++)
        too_large += result->outcomes[site] == REFUSAL_TOO_LARGE;
    cr_assert_gt(too_large, 0);
    Buffer jar = {0};
    Error err;
    const char *path = sample_path("out.jar");
    cr_assert(inliner_write(inliner, 0, &jar, &err) &&
              file_write_scratch(path, jar.data, jar.size, &err));
    buffer_free(&jar);
    Program *output = program_load(
        &(ProgramOptions){.jars = &path, .jar_count = 1, .java_home = TEST_JAVA_HOME, .threads = 1},
        &err);
    cr_assert_not_null(output, "%s", err.message);
    uint32_t longest = 0;
    for (size_t i = 0; i < output->method_count; i++)
        longest =
            output->methods[i]->code_length > longest ? output->methods[i]->code_length : longest;
    cr_expect(longest > 6000 && longest <= 8000, "%u", longest);
    program_free(output);
}
