#include "cli/inputs.h"

#include "cli/progress.h"
#include "optimizer/classfile/text.h"

#include <string.h>

static void append_dotted(Buffer *text, Symbol name)
{
    size_t start = text->size;
    text_append_utf8(text, name);
    for (size_t i = start; i < text->size; i++)
        text->data[i] = text->data[i] == '/' ? '.' : text->data[i];
}

static void warn_of_missing(const SymbolList *missing)
{
    enum {
        MOST_NAMED = 3
    };
    Buffer names = {0};
    for (uint32_t i = 0; i < missing->count && i < MOST_NAMED; i++) {
        buffer_printf(&names, "%s", i > 0 ? ", " : "");
        append_dotted(&names, missing->items[i]);
    }
    if (missing->count > MOST_NAMED)
        buffer_printf(&names, " and %u more", missing->count - MOST_NAMED);
    progress_warn("missing classes: %s; code that needs them is optimized less, unless --cp names "
                  "their libraries",
                  buffer_text(&names));
    buffer_free(&names);
}

/* Runs need copies of the jars in one folder. */
static bool check_places(const Program *program, Error *err)
{
    for (size_t i = 0; i < program->jar_count; i++)
        for (size_t k = 0; k < i; k++)
            if (strcmp(program->lineup.places[i], program->lineup.places[k]) == 0)
                return error_set(err, "%s and %s have the same name; rename one",
                                 program->jars[k]->path, program->jars[i]->path);
    return true;
}

Program *inputs_load_program(const Invocation *call, const Jvm *jvm, Error *err)
{
    const SharedOptions *shared = &call->shared;
    ProgramOptions options = {.jars = call->operands.items,
                              .jar_count = call->operands.count,
                              .class_path = shared->class_path,
                              .java_home = jvm->home,
                              .excludes = shared->excludes.items,
                              .exclude_count = shared->excludes.count,
                              .strip_signatures = shared->strip_signatures,
                              .threads = shared->threads};
    Program *program = program_load(&options, err);
    if (program == NULL)
        return NULL;
    if ((call->command->groups & OPTIONS_RUN) && !check_places(program, err)) {
        program_free(program);
        return NULL;
    }
    for (uint32_t i = 0; i < program->warnings.count; i++)
        progress_warn("%s", program->warnings.items[i]);
    if (program->missing.count > 0)
        warn_of_missing(&program->missing);
    if (program->class_count == 0)
        progress_warn("the input has no class to optimize; jars inside it are never changed");
    return program;
}

SiteTable *inputs_create_sites(const Invocation *call, const Program *program)
{
    SiteTable *sites = sites_create(program, call->shared.whole_program, call->shared.threads);
    const ProgramClass *definer = sites->whole_program ? world_class_definer(sites->world) : NULL;
    if (definer != NULL) {
        Buffer name = {0};
        append_dotted(&name, definer->file->name);
        progress_warn("%s defines classes at run time; drop --whole-program unless none of them "
                      "extends a class of the input",
                      buffer_text(&name));
        buffer_free(&name);
    }
    return sites;
}

Profile *inputs_profile(const Invocation *call, const SiteTable *sites, Harness *harness,
                        Error *err)
{
    const SharedOptions *shared = &call->shared;
    Profile *profile = NULL;
    progress_update("Counting how often each call site runs");
    if (profile_collect(sites, harness, shared->threads, &profile, err) != OUTCOME_OK ||
        !(call->command->groups & OPTIONS_SAMPLES) || shared->no_samples ||
        shared->target != TARGET_TIERED || harness_workload(harness)->is_jmh)
        return profile;
    progress_update("Sampling how hot each method is");
    Outcome outcome = profile_sample(profile, harness, err);
    if (outcome == OUTCOME_INTERRUPTED) {
        profile_free(profile);
        return NULL;
    }
    if (outcome != OUTCOME_OK)
        progress_warn("the profile has no samples, which only method plans need; --no-samples "
                      "leaves them out: %s",
                      err->message);
    return profile;
}

LearnerSettings inputs_learner_settings(const Invocation *call, Model start)
{
    const SharedOptions *shared = &call->shared;
    return (LearnerSettings){start, (size_t)shared->replay_window, shared->rate,
                             shared->square_rate};
}

const char *inputs_jar_name(Arena *arena, const char *jar)
{
    const char *name = basename(jar);
    const char *dot = strrchr(name, '.');
    size_t length = dot == NULL || name[0] == '.' ? strlen(name) : (size_t)(dot - name);
    return arena_printf(arena, "%.*s", (int)length, name);
}
