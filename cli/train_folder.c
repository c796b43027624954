/* The training folder: its lock, and the rule that all its trials share one set-up. */
#include "cli/crossval_state.h"
#include "cli/setup.h"
#include "cli/train_state.h"
#include "learner/inline/weights.h"
#include "runner/clock.h"
#include "support/file.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

const char *train_path(const Training *training, const char *name)
{
    const char *folder = training->settings->folder;
    bool has_slash = folder[strlen(folder) - 1] == '/';
    return arena_printf(training->arena, "%s%s%s", folder, has_slash ? "" : "/", name);
}

const char *train_result_name(const Training *training)
{
    return training->program->jar_count == 1 ? "optimized.jar" : "optimized";
}

TimeSpent train_time_spent(const Training *training)
{
    double jvm_seconds = harness_jvm_seconds(training->harness);
    return (TimeSpent){training->earlier.seconds + clock_seconds() - training->start,
                       training->earlier.jvm_seconds + jvm_seconds};
}

const char *train_class_path(Arena *arena, const Training *training)
{
    const char *entry = training->call->shared.class_path;
    char here[PATH_MAX];
    if (entry == NULL || getcwd(here, sizeof here) == NULL)
        return entry;
    const char *joined = "";
    for (;; entry++) {
        int length = (int)strcspn(entry, ":");
        bool absolute = entry[0] == '/';
        joined = arena_printf(arena, "%s:%s%s%.*s", joined, absolute ? "" : here,
                              absolute ? "" : "/", length, entry);
        entry += length;
        if (*entry == '\0')
            return joined + 1;
    }
}

static void describe_setup(Training *training)
{
    Arena *arena = training->arena;
    const SharedOptions *shared = &training->call->shared;
    training->facts =
        setup_describe(training->call, &training->options.workload, training->program);
    /* That learner's weights are found again by repeating its steps. */
    const LearnerSettings *learning = &training->learning;
    const char *steps = arena_printf(arena, "from weights %s, at rates %g and %g",
                                     weights_digest(arena, &learning->start), learning->rate,
                                     learning->square_rate);
    VEC_PUSH(arena, training->facts, (StoreFact){"--paper", shared->paper ? steps : ""});
}

static bool resume(Training *training, const StoreFacts *stored, Error *err)
{
    const char *folder = training->settings->folder;
    if (!setup_require(folder, stored, training->facts.items, training->facts.count, err))
        return false;
    /* Duet and wall speedups differ in kind, so `auto` must not change its mind. */
    Timing *timing = &training->options.timing;
    const char *earlier = store_fact(stored, "--timing");
    if (*timing == TIMING_AUTO && earlier != NULL)
        *timing = strcmp(earlier, timing_names[TIMING_DUET]) == 0 ? TIMING_DUET : TIMING_WALL;
    return setup_require(folder, stored, &(StoreFact){"--timing", timing_names[*timing]}, 1, err);
}

static bool lock_folder(Training *training, Error *err)
{
    training->lock = file_lock(
        train_path(training, ".lock"),
        arena_printf(training->arena,
                     "another training is using %s; wait for it, or give a new folder with -o",
                     training->settings->folder),
        err);
    return training->lock >= 0;
}

static bool spares_inputs(const Training *training, Error *err)
{
    const Program *program = training->program;
    for (size_t i = 0; i < program->jar_count; i++) {
        const char *input = program->jars[i]->path;
        const char *written[] = {
            "optimized.jar",
            arena_printf(training->arena, "optimized/%s", program->lineup.places[i]),
            arena_printf(training->arena, "unsigned/%s", program->lineup.places[i])};
        for (size_t k = 0; k < COUNT_OF(written); k++)
            if (file_is_same(input, train_path(training, written[k])))
                return error_set(
                    err, "training would overwrite its input %s; give another folder with -o",
                    input);
    }
    return true;
}

bool train_open_folder(Training *training, Error *err)
{
    if (!spares_inputs(training, err))
        return false;
    if (access(train_path(training, STUDY_LOCK), F_OK) == 0)
        return error_set(err, "%s is the folder of a study; give another with -o",
                         training->settings->folder);
    if (!file_make_folders(training->settings->folder, err) || !lock_folder(training, err))
        return false;
    StoreFacts stored;
    training->store = store_open(train_path(training, STORE_NAME), err);
    if (training->store == NULL ||
        !store_load(training->store, &training->buffer, &stored, &training->earlier, err))
        return false;
    if (training->buffer.runs.count > 0)
        return error_set(err, "%s is the folder of a `plan collect`; give another with -o",
                         training->settings->folder);
    describe_setup(training);
    training->earlier_trials = training->buffer.trials.count;
    if (training->earlier_trials > 0)
        return resume(training, &stored, err);
    if (stored.count == 0 && access(train_path(training, "decisions.csv"), F_OK) == 0)
        return error_set(
            err,
            "%s holds a decisions.csv but not the trials behind it, so training "
            "cannot resume, and would discard it; remove it, or give a new folder with -o",
            training->settings->folder);
    /* With no trial there is nothing to lose, so a mistyped first command binds nobody. */
    training->buffer.sites.count = training->buffer.methods.count = 0;
    training->earlier = (TimeSpent){0};
    return true;
}

bool train_begin_store(Training *training, Error *err)
{
    Timing timing = harness_facts(training->harness)->timing;
    VEC_PUSH(training->arena, training->facts, (StoreFact){"--timing", timing_names[timing]});
    setup_add_origin(training->arena, training->program->jars[0]->path, &training->facts);
    if (!store_begin(training->store, &training->buffer, &training->facts, err))
        return false;
    /* They belong to another set-up, and `apply --from` must not pair them with this profile. */
    static const char *const outdated[] = {"decisions.csv", "summary.json", "outcomes.csv",
                                           "report.html"};
    for (size_t i = 0; i < COUNT_OF(outdated); i++) {
        if (!file_remove_tree(train_path(training, outdated[i]), err))
            return false;
    }
    return true;
}

void train_close_folder(Training *training)
{
    store_close(training->store);
    if (training->lock >= 0)
        close(training->lock);
}
