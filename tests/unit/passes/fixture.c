#include "tests/unit/passes/fixture.h"

#include <criterion/criterion.h>

Program *fixture_program(void)
{
    const char *jar = FIXTURE_DIR "/passes.jar";
    ProgramOptions options = {
        .jars = &jar, .jar_count = 1, .java_home = TEST_JAVA_HOME, .threads = 1};
    Error err;
    Program *program = program_load(&options, &err);
    cr_assert_not_null(program, "%s", err.message);
    return program;
}
