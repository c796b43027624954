/* The training folder: its lock, and the rule that all its trials share one set-up. */
#include "cli/crossval_state.h"
#include "cli/train_state.h"
#include "learner/inline/weights.h"
#include "runner/clock.h"
#include "support/file.h"
#include "support/shell.h"

#include <limits.h>
#include <sha2.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

const char *train_path(const Training *training, const char *name)
{
    const char *folder = training->settings->folder;
    bool has_slash = folder[strlen(folder) - 1] == '/';
    return arena_printf(training->arena, "%s%s%s", folder, has_slash ? "" : "/", name);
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

static const char *join_words(Arena *arena, ArgumentList words)
{
    Buffer text = {0};
    for (uint32_t i = 0; i < words.count; i++)
        shell_append(&text, words.items[i]);
    const char *joined = arena_strdup(arena, buffer_text(&text));
    buffer_free(&text);
    return joined;
}

/* Files go by their contents, so that a folder can move to another checkout. */
static const char *describe_libraries(Arena *arena, const char *class_path)
{
    ArgumentList words = {0};
    char *rest = NULL;
    char *entries = arena_strdup(arena, class_path == NULL ? "" : class_path);
    for (char *entry = strtok_r(entries, ":", &rest); entry; entry = strtok_r(NULL, ":", &rest)) {
        struct stat status;
        char *digest = arena_alloc(arena, SHA256_DIGEST_STRING_LENGTH);
        bool hashed = stat(entry, &status) == 0 && S_ISREG(status.st_mode) &&
                      SHA256File(entry, digest) != NULL;
        VEC_PUSH(arena, words, hashed ? digest : entry);
    }
    return join_words(arena, words);
}

static void describe_setup(Training *training)
{
    Arena *arena = training->arena;
    const SharedOptions *shared = &training->call->shared;
    const Workload *workload = &training->options.workload;
    const Jar *jar = training->program->jars[0];
    char *digest = arena_alloc(arena, SHA256_DIGEST_STRING_LENGTH);
    const StoreFact facts[] = {
        {"jar", SHA256Data(jar->bytes, jar->size, digest)},
        {"JVM", workload->jvm.identity},
        {"version of inline-learn", INLINE_LEARN_VERSION},
        {"--target", target_names[workload->target]},
        {"--whole-program", shared->whole_program ? "yes" : "no"},
        {"--max-growth", arena_printf(arena, "%g", training->call->shared.max_growth)},
        {"--exclude", join_words(arena, shared->excludes)},
        {"--main", shared->main_class == NULL ? "" : shared->main_class},
        {"--jvm-arg", join_words(arena, shared->jvm_args)},
        {"--check", check_names[shared->check]},
        {"class path", describe_libraries(arena, workload->class_path)},
        {"argument list", join_words(arena, workload->args)},
    };
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        VEC_PUSH(arena, training->facts, facts[i]);
    /* That learner's weights are found again by repeating its steps. */
    const LearnerSettings *learning = &training->learning;
    const char *steps = arena_printf(arena, "from weights %s, at rates %g and %g",
                                     weights_digest(arena, &learning->start), learning->rate,
                                     learning->square_rate);
    VEC_PUSH(arena, training->facts, (StoreFact){"--paper", shared->paper ? steps : ""});
}

static bool require_fact(const Training *training, const StoreFacts *stored, StoreFact fact,
                         Error *err)
{
    const char *earlier = store_fact(stored, fact.key);
    earlier = earlier == NULL ? "" : earlier;
    if (strcmp(earlier, fact.value) == 0)
        return true;
    return error_set(err,
                     "%s holds trials made with another %s (then '%s', now '%s'); repeat the "
                     "earlier command to resume, or give a new folder with -o",
                     training->settings->folder, fact.key, earlier, fact.value);
}

static bool resume(Training *training, const StoreFacts *stored, Error *err)
{
    for (uint32_t i = 0; i < training->facts.count; i++) {
        if (!require_fact(training, stored, training->facts.items[i], err))
            return false;
    }
    /* Duet and wall speedups differ in kind, so `auto` must not change its mind. */
    Timing *timing = &training->options.timing;
    const char *earlier = store_fact(stored, "--timing");
    if (*timing == TIMING_AUTO && earlier != NULL)
        *timing = strcmp(earlier, timing_names[TIMING_DUET]) == 0 ? TIMING_DUET : TIMING_WALL;
    return require_fact(training, stored, (StoreFact){"--timing", timing_names[*timing]}, err);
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

bool train_open_folder(Training *training, Error *err)
{
    if (file_is_same(training->jar, train_path(training, "optimized.jar")))
        return error_set(err, "training would overwrite its input %s; give another folder with -o",
                         training->jar);
    if (access(train_path(training, STUDY_LOCK), F_OK) == 0)
        return error_set(err, "%s is the folder of a study; give another with -o",
                         training->settings->folder);
    if (!file_make_folders(training->settings->folder, err) || !lock_folder(training, err))
        return false;
    StoreFacts stored;
    training->store = store_open(train_path(training, "experience.db"), err);
    if (training->store == NULL ||
        !store_load(training->store, &training->buffer, &stored, &training->earlier, err))
        return false;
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
    training->buffer.sites.count = 0;
    training->earlier = (TimeSpent){0};
    return true;
}

bool train_begin_store(Training *training, Error *err)
{
    struct utsname host = {0};
    uname(&host);
    Timing timing = harness_facts(training->harness)->timing;
    VEC_PUSH(training->arena, training->facts, (StoreFact){"--timing", timing_names[timing]});
    VEC_PUSH(training->arena, training->facts,
             (StoreFact){"name", arena_strdup(training->arena, basename(training->jar))});
    VEC_PUSH(training->arena, training->facts,
             (StoreFact){"host", arena_strdup(training->arena, host.nodename)});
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
