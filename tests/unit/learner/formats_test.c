#include "learner/inline/decisions.h"
#include "learner/inline/weights.h"
#include "support/file.h"
#include "tests/unit/learner/scratch.h"

#include <criterion/criterion.h>
#include <math.h>

static const char weights_sample[] = "tests/formats/weights-v1.csv";
static const char decisions_sample[] = "tests/formats/decisions-v1.csv";

typedef struct Edit {
    const char *before, *after, *message;
} Edit;

TestSuite(formats, .init = scratch_create, .fini = scratch_remove);

static void expect_scratch_equals(const char *sample)
{
    Buffer expected = {0};
    Buffer actual = {0};
    Error err;
    cr_assert(file_read(sample, &expected, &err) && file_read(scratch_path(), &actual, &err));
    cr_expect_str_eq(buffer_text(&actual), buffer_text(&expected));
    buffer_free(&expected);
    buffer_free(&actual);
}

Test(formats, version_1_weights_read_and_write_back)
{
    Model model;
    Error err;
    cr_assert(weights_load(weights_sample, &model, &err), "%s", err.message);
    cr_expect_eq(model.target, TARGET_INTERPRETER);
    cr_expect_eq(model.cost_per_byte, 2e-7);
    cr_expect_eq(model.weights[MODEL_CONSTANT_TERM], 30.5);
    cr_expect_eq(model.weights[model_linear_term(ATTRIBUTE_EXPANSION)], 0.75);
    cr_expect_eq(model.weights[model_square_term(ATTRIBUTE_LOOP_DEPTH)], -0.625);
    cr_assert(weights_save(scratch_path(), &model, &err));
    expect_scratch_equals(weights_sample);
}

Test(formats, weights_give_the_documented_score_and_gain)
{
    Model model;
    Error err;
    cr_assert(weights_load(weights_sample, &model, &err));
    double attributes[ATTRIBUTE_COUNT] = {[ATTRIBUTE_ARGUMENTS] = expm1(2)};
    /* 30.5 + 1 * 2 - 0.25 * 4 */
    cr_expect_float_eq(model_score(&model, attributes), 31.5, 1e-12);
    cr_expect_float_eq(model_gain(&model, attributes, 1e6, 100), 0.0315 - 0.00002, 1e-12);
}

Test(formats, weights_keep_every_digit)
{
    Model model = model_prior(TARGET_C1);
    for (size_t i = 0; i < MODEL_TERM_COUNT; i++)
        model.weights[i] = pow(-0.1, (double)i) / 3;
    Model loaded;
    Error err;
    cr_assert(weights_save(scratch_path(), &model, &err));
    cr_assert(weights_load(scratch_path(), &loaded, &err), "%s", err.message);
    for (size_t i = 0; i < MODEL_TERM_COUNT; i++)
        cr_expect_eq(loaded.weights[i], model.weights[i]);
}

Test(formats, each_target_has_the_built_in_weights_of_its_reference_file)
{
    Arena arena = {0};
    for (Target target = 0; target < TARGET_COUNT; target++) {
        const char *path =
            arena_printf(&arena, "results/reference/weights-%s.csv", target_names[target]);
        Model builtin;
        Model committed;
        Error err;
        cr_assert(weights_builtin(target, &builtin, &err) && weights_load(path, &committed, &err),
                  "%s", err.message);
        cr_expect_eq(builtin.target, target);
        cr_expect_str_eq(weights_digest(&arena, &builtin), weights_digest(&arena, &committed));
    }
    arena_destroy(&arena);
}

Test(formats, bad_weights_name_the_cause)
{
    static const Edit edits[] = {
        {"constant,30.5\n", "", "the term 'constant' is missing"},
        {"expansion,", "Constant,", "line 12: the term 'Constant' is already on line 7"},
        {"expansion,", "size,", "line 12: unknown term 'size'"},
        {"30.5", "NaN", "line 7"},
        {"30.5", "", "line 7"},
        {"30.5", "30,5", "line 7"},
        {"30.5", "1e300", "too large"},
        {"version: 1", "version: 2", "line 1: format version 2"},
        {"log1p", "raw", "line 3: unknown scale"},
        {"interpreter", "c2", "line 4: unknown target"},
        {"2e-07", "-1", "line 5: the cost per byte"},
        {"term,weight", "term,value", "line 6: the header has no column 'weight'"},
        {"625\n# end mark: here\n", "6", "line 27: the file is cut short"},
        {"constant,", "\033[2Jconstant,", "line 7: unknown term '\\x1b[2Jconstant'"},
    };
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        Model model;
        Error err = {0};
        scratch_write_edited(weights_sample, edits[i].before, edits[i].after);
        cr_expect_not(weights_load(scratch_path(), &model, &err), "%s", edits[i].after);
        expect_message(&err, edits[i].message);
    }
}

Test(formats, version_1_decisions_read_and_write_back)
{
    Arena arena = {0};
    Decisions decisions;
    Error err;
    cr_assert(decisions_load(&arena, decisions_sample, &decisions, &err), "%s", err.message);
    cr_expect(decisions.has_setup && decisions.setup.whole_program);
    cr_expect_eq(decisions.setup.verdict, VERDICT_FASTER);
    cr_assert_eq(decisions.rows.count, 3);
    cr_expect_eq(decisions.rows.items[0].priority, 250001);
    cr_expect_eq(decisions.rows.items[1].priority, 0);
    decisions.rows.items[0].offset = 0.0125;
    decisions.rows.items[1].offset = -0.03;
    cr_assert(decisions_save(scratch_path(), &decisions, &err));
    expect_scratch_equals(decisions_sample);
    arena_destroy(&arena);
}

static bool weights_accepted(void)
{
    Model model;
    Error err;
    return weights_load(scratch_path(), &model, &err);
}

static bool decisions_accepted(void)
{
    Arena arena = {0};
    Decisions decisions;
    Error err;
    bool ok = decisions_load(&arena, scratch_path(), &decisions, &err);
    arena_destroy(&arena);
    return ok;
}

/* Only the last newline may be lost. */
static void expect_every_cut_refused(const char *sample, bool (*accepted)(void))
{
    Buffer text = {0};
    Error err;
    cr_assert(file_read(sample, &text, &err));
    for (size_t size = 0; size <= text.size; size++) {
        cr_assert(file_write_scratch(scratch_path(), text.data, size, &err));
        cr_assert_eq(accepted(), size + 1 >= text.size, "%s cut to %zu bytes", sample, size);
    }
    buffer_free(&text);
}

Test(formats, a_file_cut_anywhere_is_refused)
{
    expect_every_cut_refused(weights_sample, weights_accepted);
    expect_every_cut_refused(decisions_sample, decisions_accepted);
}

Test(formats, decisions_with_every_line_sorted_read_the_same)
{
    scratch_write("\"A.m([Ljava/lang/String;)V>A.f()V#0\",1,7\n"
                  "# end mark: here\n# end mark: required\n# target: c1\n# verdict: faster\n"
                  "# version: 1\n# whole program: no\n"
                  "B.m()V>A.f()V#0,0,0\nsite,decision,priority\nz.m()V>A.f()V#0,1,3\n");
    Arena arena = {0};
    Decisions decisions;
    Error err;
    cr_assert(decisions_load(&arena, scratch_path(), &decisions, &err), "%s", err.message);
    cr_expect_eq(decisions.setup.target, TARGET_C1);
    cr_assert_eq(decisions.rows.count, 3);
    cr_expect_str_eq(decisions.rows.items[0].site, "A.m([Ljava/lang/String;)V>A.f()V#0");
    cr_expect_eq(decisions.rows.items[0].priority, 7);
    cr_expect_eq(decisions.rows.items[1].priority, 0);
    cr_expect_eq(decisions.rows.items[2].priority, 3);
    arena_destroy(&arena);
}

Test(formats, odd_text_in_decisions_stays_text)
{
    static const char *const texts[] = {"=a,b.\"c\"()V>d;e.f()V#0", "#a.b()V>\xc3\xa9.c\n()V#1"};
    Arena arena = {0};
    Decisions saved = {.has_setup = true, .setup = {.class_path = "/a b,c;\"d\".jar:/e.jar"}};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        VEC_PUSH(&arena, saved.rows, (Decision){.site = texts[i], .priority = 1});
    Decisions loaded;
    Error err;
    cr_assert(decisions_save(scratch_path(), &saved, &err));
    cr_assert(decisions_load(&arena, scratch_path(), &loaded, &err), "%s", err.message);
    cr_expect_str_eq(loaded.setup.class_path, saved.setup.class_path);
    cr_assert_eq(loaded.rows.count, COUNT_OF(texts));
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        cr_expect_str_eq(loaded.rows.items[i].site, texts[i]);
    arena_destroy(&arena);
}

Test(formats, the_decision_column_wins_over_the_priority)
{
    scratch_write(
        "\xef\xbb\xbf# Version: 1;;\r\nPriority;Decision;Site\r\n"
        "2,5;TRUE;a.b()V>a.c()V#0\r\n;;\r\n7;no;a.b()V>a.c()V#1\r\n0;1,0;a.b()V>a.c()V#2");
    Arena arena = {0};
    Decisions decisions;
    Error err;
    cr_assert(decisions_load(&arena, scratch_path(), &decisions, &err), "%s", err.message);
    cr_expect_not(decisions.has_setup);
    cr_assert_eq(decisions.rows.count, 3);
    cr_expect_eq(decisions.rows.items[0].priority, 2.5);
    cr_expect_eq(decisions.rows.items[1].priority, 0);
    cr_expect_eq(decisions.rows.items[2].priority, 1);
    arena_destroy(&arena);
}

Test(formats, bad_decisions_name_the_cause)
{
    static const Edit edits[] = {
        {"clamp(II)I", "square(I)I", "is already on line 9"},
        {",1,", ",maybe,", "line 9: expected 1 or 0"},
        {"#0", "", "is not a site id"},
        {"250001", "inf", "line 9"},
        {"faster", "slower", "line 3: unknown verdict"},
        {"# whole program: yes\n", "", "whole program"},
        {"# exclude: Other", "# class path: a\n# class path: b",
         "line 8: 'class path' has another value on line 7"},
        {"version: 1", "version: 2", "line 1: format version 2"},
    };
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        Decisions decisions;
        Error err = {0};
        scratch_write_edited(decisions_sample, edits[i].before, edits[i].after);
        cr_expect_not(decisions_load(&arena, scratch_path(), &decisions, &err));
        expect_message(&err, edits[i].message);
    }
    arena_destroy(&arena);
}
