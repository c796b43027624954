#include "learner/study/suite.h"
#include "tests/unit/learner/scratch.h"

#include <criterion/criterion.h>

static const char sample[] = "tests/formats/suite.csv";
static Arena arena;

static void clean_up(void)
{
    scratch_remove();
    arena_destroy(&arena);
}

TestSuite(suite_file, .init = scratch_create, .fini = clean_up);

static Suite load_two_programs(const char *path)
{
    Suite suite;
    Error err;
    cr_assert(suite_load(&arena, path, &suite, &err), "%s", err.message);
    cr_assert_eq(suite.count, 2);
    const SuiteProgram *markup = &suite.items[0];
    const SuiteProgram *sat = &suite.items[1];
    cr_assert(markup->args.count == 3 && markup->eval_args.count == 1 && sat->eval_args.count == 1);
    cr_expect_str_eq(markup->args.items[1], "a, b");
    cr_expect_str_eq(markup->args.items[2], "1.5");
    cr_expect_str_eq(markup->eval_args.items[0], "40");
    cr_expect_str_eq(markup->main_class, "app.Main");
    cr_expect_str_eq(sat->jar, "/opt/sat.jar");
    cr_expect_str_eq(sat->eval_args.items[0], "8");
    cr_expect(sat->main_class == NULL && sat->class_path == NULL);
    return suite;
}

Test(suite_file, takes_paths_from_its_own_folder)
{
    Suite suite = load_two_programs(sample);
    cr_expect_str_eq(suite.items[0].jar, "tests/formats/jars/my app.jar");
    cr_expect_str_eq(suite.items[0].class_path, "tests/formats/lib/a.jar:/opt/b.jar");
}

Test(suite_file, reads_the_same_after_a_spreadsheet)
{
    scratch_write("\xef\xbb\xbf\"# Programs; of a study.\";;;;\r\n"
                  "Main;JAR;Name;Eval Args;Args\r\n"
                  ";;;;\r\n"
                  "app.Main;a.jar;markup;40;--title 'a, b' 1.5\r\n"
                  ";/opt/sat.jar;sat;;8\r\n");
    load_two_programs(scratch_path());
}

Test(suite_file, names_the_line_and_the_cause)
{
    static const char *const cases[][3] = {
        {"markup,", "SAT,", "line 4: the name SAT is already on line 3"},
        {"/opt/sat.jar", "", "line 3: a program needs a name and a jar"},
        {",40,", ",4'0,", "line 4: eval_args: a ' is never closed"},
    };
    Suite suite;
    Error err;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        scratch_write_edited(sample, cases[i][0], cases[i][1]);
        cr_assert_not(suite_load(&arena, scratch_path(), &suite, &err));
        expect_message(&err, cases[i][2]);
    }
    scratch_write("name,jar\n");
    cr_assert_not(suite_load(&arena, scratch_path(), &suite, &err));
    expect_message(&err, "line 1: there is a header but no program");
}
