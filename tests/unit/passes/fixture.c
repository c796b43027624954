#include "tests/unit/passes/fixture.h"

#include "optimizer/ir/print.h"

#include <criterion/criterion.h>
#include <limits.h>
#include <stdio.h>

Program *fixture_program(const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, FIXTURE_DIR "/%s.jar", name);
    const char *jar = path;
    ProgramOptions options = {
        .jars = &jar, .jar_count = 1, .java_home = TEST_JAVA_HOME, .threads = 1};
    Error err;
    Program *program = program_load(&options, &err);
    cr_assert_not_null(program, "%s", err.message);
    return program;
}

const char *fixture_text(Arena *arena, const IrFunction *function)
{
    Buffer buffer = {0};
    ir_print(function, &buffer);
    const char *text = arena_strdup(arena, buffer_text(&buffer));
    buffer_free(&buffer);
    return text;
}
