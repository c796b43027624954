/* Runs the cases in tests/passes, whose format docs/ir.md gives. */
#include "optimizer/passes/pipeline.h"
#include "support/file.h"
#include "tests/unit/ir/parse.h"
#include "tests/unit/passes/fixture.h"
#include "tests/unit/passes/inlining.h"

#include <criterion/criterion.h>
#include <glob.h>
#include <string.h>

typedef struct Section {
    const char *heading, *body;
} Section;

/* Cuts off the first section of `*text`, and leaves `*text` at the rest. */
static Section take_section(Arena *arena, const char **text, const char *path)
{
    const char *start = strstr(*text, "--- ");
    cr_assert_not_null(start, "%s lacks a section", path);
    char *heading = arena_strdup(arena, start + 4);
    char *body = strchr(heading, '\n');
    cr_assert_not_null(body, "%s lacks a last newline", path);
    *body++ = 0;
    char *end = strstr(body, "--- ");
    if (end != NULL)
        *end = 0;
    *text = start + 4;
    return (Section){heading, body};
}

static PassSet passes_named(Arena *arena, const char *heading, const char *path)
{
    char *rest = arena_strdup(arena, heading);
    cr_assert_str_eq(strsep(&rest, " "), "passes:", "%s", path);
    PassSet set = 0;
    while (rest != NULL) {
        const char *name = strsep(&rest, " ");
        cr_assert_neq(passes_find(name), 0, "%s: no pass %s", path, name);
        set |= passes_find(name);
    }
    return set;
}

static IrFunction *parse(Arena *arena, const char *text, const char *path)
{
    Error err;
    IrFunction *function = ir_parse(arena, text, &err);
    cr_assert_not_null(function, "%s: %s", path, err.message);
    return function;
}

/* The inliner starts from class files, so the input is checked rather than fed to it. */
static void run_inlining_case(Arena *arena, const char *path, Section input, Section expected)
{
    const char *line = arena_printf(arena, "%.*s", (int)strcspn(input.body, "\n"), input.body);
    const char *space = strrchr(line, ' ');
    cr_assert_not_null(space, "%s names no method", path);
    InliningTexts texts = inlining_run(arena, space + 1, passes_named(arena, input.heading, path));
    bool is_unchanged = strcmp(expected.heading, "expect unchanged") == 0;
    cr_expect_str_eq(texts.before, input.body, "%s starts from\n%s", path, texts.before);
    cr_expect_str_eq(texts.after, is_unchanged ? input.body : expected.body, "%s gives\n%s", path,
                     texts.after);
}

static void run_case(Arena *arena, const Program *program, const char *path, Section input,
                     Section expected)
{
    IrFunction *function = parse(arena, input.body, path);
    PassOptions options = {.program = program,
                           .disabled = ~passes_named(arena, input.heading, path),
                           .check = true,
                           .interpreted = true};
    Error err = {""};
    bool changed = false;
    bool ok = passes_run(function, &options, &changed, &err) &&
              passes_finish(function, &options, &changed, &err);
    if (strcmp(expected.heading, "error") == 0) {
        cr_expect_not(ok, "%s", path);
        cr_expect_str_eq(arena_printf(arena, "%s\n", err.message), expected.body, "%s", path);
        return;
    }
    cr_assert(ok, "%s: %s", path, err.message);
    bool is_unchanged = strcmp(expected.heading, "expect unchanged") == 0;
    const char *found = fixture_text(arena, function);
    cr_expect_str_eq(
        found, fixture_text(arena, parse(arena, is_unchanged ? input.body : expected.body, path)),
        "%s gives\n%s", path, found);
    cr_expect_eq(changed, strcmp(expected.heading, "expect") == 0, "%s: changed is wrong", path);
}

static void run_folder(const Program *program, const char *folder, bool inlines)
{
    Arena arena = {0};
    glob_t paths;
    cr_assert_eq(glob(arena_printf(&arena, "tests/passes/%s/*.ir", folder), 0, NULL, &paths), 0,
                 "%s has no cases", folder);
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        Buffer text = {0};
        Error err;
        cr_assert(file_read(paths.gl_pathv[i], &text, &err), "%s", err.message);
        const char *rest = buffer_text(&text);
        Section input = take_section(&arena, &rest, paths.gl_pathv[i]);
        Section expected = take_section(&arena, &rest, paths.gl_pathv[i]);
        if (inlines)
            run_inlining_case(&arena, paths.gl_pathv[i], input, expected);
        else
            run_case(&arena, program, paths.gl_pathv[i], input, expected);
        buffer_free(&text);
    }
    globfree(&paths);
    arena_destroy(&arena);
}

Test(passes, every_pass_gives_the_expected_text)
{
    Program *program = fixture_program("passes");
    for (size_t row = 0; row < passes_count(); row++)
        run_folder(program, passes_name(row), row < INLINING_PASS_COUNT);
    run_folder(program, "pipeline", false);
    program_free(program);
}
