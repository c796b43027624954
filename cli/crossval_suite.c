/* The programs of a study. */
#include "cli/crossval_state.h"
#include "cli/inputs.h"

#include <sha2.h>
#include <strings.h>
#include <unistd.h>

static ExitStatus list_jars(Invocation *call, Suite *suite)
{
    Words args = {0};
    for (uint32_t i = 0; i < call->program_args.count; i++)
        VEC_PUSH(&call->arena, args, call->program_args.items[i]);
    for (uint32_t i = 0; i < call->operands.count; i++) {
        const char *jar = call->operands.items[i];
        const char *name = inputs_jar_name(&call->arena, jar);
        for (uint32_t k = 0; k < i; k++) {
            if (strcasecmp(name, suite->items[k].name) == 0)
                return command_usage_error(
                    call, "%s and %s have the same name; name them in a --suite file",
                    suite->items[k].jar, jar);
        }
        VEC_PUSH(&call->arena, *suite,
                 (SuiteProgram){.name = name, .jar = jar, .args = args, .eval_args = args});
    }
    suite_sort(suite);
    return STATUS_DONE;
}

static ExitStatus read_suite(Invocation *call, Suite *suite)
{
    const char *path = ((const CrossvalSettings *)call->settings)->suite;
    if (path == NULL)
        return call->operands.count < 2
                   ? command_usage_error(call, "a study needs two jars or more, or --suite FILE")
                   : list_jars(call, suite);
    if (call->operands.count > 0 || call->program_args.count > 0)
        return command_usage_error(call,
                                   "--suite names the jars and their arguments; give no others");
    Error err;
    if (!suite_load(&call->arena, path, suite, &err))
        return command_fail(&err);
    if (suite->count >= 2)
        return STATUS_DONE;
    error_set(&err, "%s lists one program, and a study needs two or more", path);
    return command_fail(&err);
}

/* Training would not show that the arguments to measure with are wrong. */
static bool check_program(const Crossval *study, size_t program, Error *err)
{
    const SuiteProgram *row = &study->suite.items[program];
    Invocation call = crossval_invocation(study, program, &row->eval_args, NULL);
    call.shared.launcher = NULL;
    HarnessOptions options;
    bool ok = inputs_harness_options(&call, call.operands, &options, err);
    if (ok && row->eval_args.items != row->args.items &&
        access(crossval_path(study, program, NULL), F_OK) != 0) {
        Harness *harness = harness_open(&options, err);
        double seconds;
        ok = harness != NULL &&
             harness_run(harness, &options.original, 1, &seconds, err) == OUTCOME_OK;
        harness_close(harness);
    }
    arena_destroy(&call.arena);
    return ok || error_add_context(err, "%s", row->name);
}

static bool check_programs(Crossval *study, Error *err)
{
    Arena *arena = &study->call->arena;
    study->digests = ARENA_ARRAY(arena, const char *, study->suite.count);
    bool differ = false;
    for (uint32_t i = 0; i < study->suite.count; i++) {
        if (!check_program(study, i, err))
            return false;
        const char *jar = study->suite.items[i].jar;
        study->digests[i] = SHA256File(jar, arena_alloc(arena, SHA256_DIGEST_STRING_LENGTH));
        if (study->digests[i] == NULL)
            return error_set(err, "cannot read %s as a file; a study times jars", jar);
        differ = differ || strcmp(study->digests[i], study->digests[0]) != 0;
    }
    return differ || error_set(err, "all the programs have the same jar, so none can be left out");
}

ExitStatus crossval_read_suite(Crossval *study)
{
    ExitStatus status = read_suite(study->call, &study->suite);
    Error err;
    return status != STATUS_DONE || check_programs(study, &err) ? status : command_fail(&err);
}

bool crossval_is_other(const Crossval *study, size_t program, size_t left_out)
{
    return strcmp(study->digests[program], study->digests[left_out]) != 0;
}

ExitStatus crossval_fail(const Crossval *study, size_t program, Error *err)
{
    error_add_context(err, "%s", study->suite.items[program].name);
    return command_fail(err);
}
