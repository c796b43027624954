#include "learner/profile/profile.h"
#include "support/file.h"
#include "tests/unit/jar/samples.h"
#include "tests/unit/program/sample.h"

#include <criterion/criterion.h>

#define SAMPLE "tests/formats/profile-v1.csv"
#define HEAD "# version: 1\n# seconds: 2\nkind,id,class,count\n"
#define PLUS "Main.shapes()I>Main$Shape.plus(I)I#0"

static Program *program;
static SiteTable *table;
static Profile *profile;
static Error err;

static void start(void)
{
    const char *jar = FIXTURE_DIR "/counts.jar";
    ProgramOptions options = {
        .jars = &jar, .jar_count = 1, .java_home = TEST_JAVA_HOME, .threads = 1};
    program = program_load(&options, &err);
    cr_assert_not_null(program, "%s", err.message);
    table = sites_create(program, false, 1);
}

static void finish(void)
{
    profile_free(profile);
    sites_free(table);
    program_free(program);
    sample_clean();
    temporary_remove();
}

TestSuite(profile, .init = start, .fini = finish);

static bool read_path(const char *path)
{
    profile_free(profile);
    profile = profile_read(table, path, &err);
    return profile != NULL;
}

static bool read_text(const char *text)
{
    return read_path(temporary_write("profile.csv", text, strlen(text)));
}

static size_t site_index(const char *id)
{
    long index = sites_find(table, id);
    cr_assert_geq(index, 0, "%s", id);
    return (size_t)index;
}

static MethodProfile method_named(const char *name, const char *descriptor)
{
    const ClassFile *file = program_class(program, symbol_of("Main"))->file;
    return profile->methods[classfile_method(file, symbol_of(name), symbol_of(descriptor))->id];
}

Test(profile, version_1_is_read)
{
    cr_assert(read_path(SAMPLE), "%s", err.message);
    cr_assert_eq(profile->rows, 28);
    cr_assert_eq(profile->stale_rows, 0);
    cr_assert_eq(profile_heat(profile, site_index(PLUS)), 800);
    cr_assert_eq(profile_heat(profile, site_index("Main.never()V>Main.leaf(I)I#0")), 0);
    SiteProfile site = profile->sites[site_index(PLUS)];
    cr_assert_eq(site.receivers.count, 2);
    cr_assert_str_eq(site.receivers.items[0].name, "Main$Triangle");
    cr_assert_eq(site.receivers.items[0].count, 75);
    cr_assert_eq(method_named("shapes", "()I").calls, 1);
    cr_assert_eq(method_named("shapes", "()I").loops, 101);
    cr_assert(method_named("plain", "()V").unmeasured);
    ProfileSummary summary = profile_summarize(profile);
    cr_assert_eq(summary.sites_run, 9);
    cr_assert_eq(summary.calls, 775);
    cr_assert_eq(summary.methods_run, 9);
    cr_assert_eq(summary.methods_unmeasured, 1);
}

Test(profile, version_1_is_written)
{
    cr_assert(read_path(SAMPLE));
    cr_assert(profile_write(profile, temporary_path("out.csv"), &err));
    Buffer expected = {0};
    Buffer actual = {0};
    cr_assert(file_read(SAMPLE, &expected, &err));
    cr_assert(file_read(temporary_path("out.csv"), &actual, &err));
    cr_assert_str_eq(buffer_text(&actual), buffer_text(&expected));
    buffer_free(&expected);
    buffer_free(&actual);
}

Test(profile, heat_survives_a_round_trip_exactly)
{
    uint64_t count = (UINT64_C(1) << 53) + 1;
    profile = profile_create(table, 1.0 / 3);
    profile->sites[3].count = count;
    double heat = profile_heat(profile, 3);
    cr_assert(profile_write(profile, temporary_path("out.csv"), &err));
    cr_assert(read_path(temporary_path("out.csv")), "%s", err.message);
    cr_assert_eq(profile->sites[3].count, count);
    cr_assert_eq(profile_heat(profile, 3), heat);
}

Test(profile, rows_that_match_nothing_are_stale)
{
    cr_assert(read_text(HEAD "receiver," PLUS ",Main$Square,3\n"
                             "receiver," PLUS ",Main$Circle,2\n"
                             "receiver," PLUS ",Main$Triangle,5\n"
                             "site," PLUS ",,10\n"
                             "site,Main.shapes()I>Main$Shape.plus(I)I#1,,10\n"
                             "method,Main.gone()V,,1\n"
                             "loops,Main.shapes()J,,1\n"),
              "%s", err.message);
    cr_assert_eq(profile->rows, 7);
    cr_assert_eq(profile->stale_rows, 4);
    cr_assert_eq(profile_heat(profile, site_index(PLUS)), 5);
    SiteProfile site = profile->sites[site_index(PLUS)];
    cr_assert_eq(site.receivers.count, 2);
    cr_assert_str_eq(site.receivers.items[0].name, "Main$Triangle");
}

Test(profile, class_names_are_written_in_plain_utf8)
{
    const char *modified = "A\xED\xA0\xB5\xED\xB0\x80"; /* U+1D400, as a class file has it. */
    const char *jar =
        SAMPLE_JAR("letters.jar", {.name = "B", .run_flags = ACC_STATIC, .calls = "B.run"},
                   {.name = modified});
    sites_free(table);
    table = sites_create(sample_load(jar, NULL), false, 1);
    cr_assert_eq(table->count, 1);
    profile = profile_create(table, 1);
    profile->sites[0].count = 1;
    VEC_PUSH(&profile->arena, profile->sites[0].receivers, (ReceiverCount){symbol_of(modified), 1});
    cr_assert(profile_write(profile, temporary_path("out.csv"), &err));
    Buffer text = {0};
    cr_assert(file_read(temporary_path("out.csv"), &text, &err));
    cr_assert_not_null(strstr(buffer_text(&text), ",A\xF0\x9D\x90\x80,"));
    buffer_free(&text);
    cr_assert(read_path(temporary_path("out.csv")), "%s", err.message);
    cr_assert_eq(profile->stale_rows, 0);
    cr_assert_eq(profile->sites[0].receivers.items[0].name, symbol_of(modified));
}

Test(profile, a_spreadsheets_copy_reads_the_same)
{
    cr_assert(read_text("\xEF\xBB\xBF# version: 1;;\r\n# seconds: 0,5;;\r\n"
                        "Count;Kind;ID;Class\r\n1,5E+3;Site;" PLUS ";\r\n"),
              "%s", err.message);
    cr_assert_eq(profile_heat(profile, site_index(PLUS)), 3000);
}

Test(profile, the_header_may_follow_rows_that_resemble_it)
{
    cr_assert(read_text("receiver," PLUS ",Kind,1\nsite," PLUS ",,8\n" HEAD), "%s", err.message);
    cr_assert_eq(profile->rows, 2);
    cr_assert_eq(profile_heat(profile, site_index(PLUS)), 4);
}

Test(profile, malformed_files_are_refused_with_the_cause)
{
    const char *const cases[][2] = {
        {"# version: 2\n# seconds: 2\nkind,id,class,count\n", "version"},
        {"# version: 1\nkind,id,class,count\n", "seconds"},
        {"# version: 1\n# seconds: 0\nkind,id,class,count\n", "line 2: seconds must be"},
        {"# version: 1\n# seconds: 2\nkind,id,class\n", "count"},
        {HEAD "call," PLUS ",,1\n", "line 4: the kind 'call'"},
        {HEAD "site,,,1\n", "line 4: the id is empty"},
        {HEAD "site," PLUS ",,-1\n", "line 4"},
        {HEAD "site," PLUS "\n", "line 4"},
        {HEAD "receiver," PLUS ",,1\n", "line 4: a receiver row needs a class"},
        {HEAD "site," PLUS ",,1\nsite," PLUS ",,2\n", "line 5: this counts the same as line 4"},
        {HEAD "site," PLUS ",,1\nreceiver," PLUS ",Main$Square,2\n", "line 5: the receivers of"},
        {HEAD "# end mark: required\nsite," PLUS ",,1", "line 5: the file is cut short"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_assert_not(read_text(cases[i][0]), "case %zu", i);
        ASSERT_MESSAGE(err, "profile.csv");
        ASSERT_MESSAGE(err, cases[i][1]);
    }
}
