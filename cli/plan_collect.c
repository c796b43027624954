/* `plan collect`: tries modifiers method by method. */
#include "cli/inputs.h"
#include "cli/plan.h"
#include "cli/progress.h"
#include "cli/setup.h"
#include "learner/inline/experiment.h"
#include "learner/inline/heat.h"
#include "learner/inline/weights.h"
#include "learner/plan/explore.h"
#include "runner/clock.h"
#include "runner/interrupt.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define LENGTH_FACT "length of the progressive search"

const PlanSettings plan_defaults = {.study = {.runs = 30},
                                    .trials = 200,
                                    .length = QUEUE_DEFAULT_LENGTH,
                                    .search = PLAN_SEARCH_BOTH,
                                    .cost = 10,
                                    .iterations = 10};

typedef struct Collection {
    Invocation *call;
    const PlanSettings *settings;
    const char *folder;
    HarnessOptions options;
    Program *program;
    Model model;
    int lock; /* A descriptor, or -1. */
    Store *store;
    StoreFacts facts, stored;
    Profile *profile;
    PolicyInput input;
    Exploration work;
} Collection;

static const char *path_of(const Collection *collection, const char *name)
{
    return arena_printf(&collection->call->arena, "%s/%s", collection->folder, name);
}

static void describe_setup(Collection *collection)
{
    Invocation *call = collection->call;
    Arena *arena = &call->arena;
    collection->facts = setup_describe(call, &collection->options.workload, collection->program);
    const StoreFact own[] = {
        {STORE_BITS_FACT, modifier_bit_list(arena)},
        {STORE_FEATURES_FACT, features_list(arena)},
        {"set of weights", weights_digest(arena, &collection->model)},
        {"--search", plan_search_names[collection->settings->search]},
        {"--search-length", arena_printf(arena, "%d", collection->settings->length)},
        {"--seed", arena_printf(arena, "%ju", (uintmax_t)call->shared.seed)}};
    for (size_t i = 0; i < COUNT_OF(own); i++)
        VEC_PUSH(arena, collection->facts, own[i]);
}

static bool open_folder(Collection *collection, Error *err)
{
    const char *folder = collection->folder;
    ReplayBuffer *buffer = collection->work.buffer;
    if (access(path_of(collection, STUDY_LOCK), F_OK) == 0 ||
        access(path_of(collection, "decisions.csv"), F_OK) == 0)
        return error_set(err, "%s is the folder of a training or a study; give another with -o",
                         folder);
    if (access(path_of(collection, "profile.csv"), F_OK) == 0 &&
        access(path_of(collection, STORE_NAME), F_OK) != 0)
        return error_set(err, "collecting would replace %s/profile.csv; give a new folder with -o",
                         folder);
    if (!file_make_folders(folder, err))
        return false;
    collection->lock = file_lock(
        path_of(collection, ".lock"),
        arena_printf(&collection->call->arena,
                     "another command is using %s; wait for it, or give a new folder with -o",
                     folder),
        err);
    if (collection->lock >= 0)
        collection->store = store_open(path_of(collection, STORE_NAME), err);
    TimeSpent spent;
    if (collection->store == NULL ||
        !store_load(collection->store, buffer, &collection->stored, &spent, err))
        return false;
    if (buffer->trials.count > 0)
        return error_set(err, "%s is the folder of a training; give another with -o", folder);
    describe_setup(collection);
    if (buffer->runs.count > 0)
        return setup_require(folder, &collection->stored, collection->facts.items,
                             collection->facts.count, err);
    buffer->sites.count = buffer->methods.count = 0;
    return true;
}

static bool find_profile(Collection *collection, Error *err)
{
    const char *path = path_of(collection, "profile.csv");
    SiteTable *sites = collection->input.sites;
    if (collection->work.buffer->runs.count > 0)
        return (collection->profile = profile_read(sites, path, err)) != NULL;
    collection->profile = inputs_profile(collection->call, sites, collection->work.harness, err);
    if (collection->profile == NULL)
        return false;
    progress_update("Sampling how hot each method is");
    if (profile_sample(collection->profile, collection->work.harness, err) != OUTCOME_OK)
        return error_add_context(
            err, "plans need the flight recorder of JDK 17 or newer, and a run under it failed");
    return profile_write(collection->profile, path, err);
}

/* The null plan is what `apply --profile` makes. */
static void choose_sites(Collection *collection)
{
    Invocation *call = collection->call;
    Exploration *work = &collection->work;
    PolicyInput *input = &collection->input;
    work->options = (InlinerOptions){.max_growth = call->shared.max_growth / 100,
                                     .threads = call->shared.threads};
    input->heat =
        heat_observe(work->arena, input->sites, collection->profile, call->shared.target, false);
    input->inliner = inliner_create(input->sites, &work->options);
    work->sites = input->sites;
    work->priorities = policy_choose(work->arena, POLICY_LEARNED, input, &collection->model);
    work->subjects = subjects_find(work->arena, input->sites, collection->profile, work->priorities,
                                   call->shared.threads);
}

/* The search's length is settled once, so that a later sitting draws the same modifiers. */
static bool open_queue(Collection *collection, Error *err)
{
    Exploration *work = &collection->work;
    const PlanSettings *settings = collection->settings;
    bool is_new = work->buffer->runs.count == 0;
    if (is_new && (inliner_build(collection->input.inliner, work->priorities, err) == NULL ||
                   !explore_select(work, collection->profile, collection->input.inliner, err)))
        return false;
    QueueSettings queue = {.search = settings->search,
                           .methods = work->buffer->methods.count,
                           .seed = collection->call->shared.seed};
    queue.length = queue_length_for(&queue, explore_turns(work->buffer, (uint32_t)settings->trials),
                                    (uint32_t)settings->length);
    const char *earlier = store_fact(&collection->stored, LENGTH_FACT);
    if (!is_new && earlier != NULL)
        queue.length = (uint32_t)strtoul(earlier, NULL, 10);
    VEC_PUSH(work->arena, collection->facts,
             (StoreFact){LENGTH_FACT, arena_printf(work->arena, "%u", queue.length)});
    setup_add_origin(work->arena, collection->call->operands.items[0], &collection->facts);
    return (!is_new || store_begin(collection->store, work->buffer, &collection->facts, err)) &&
           explore_open(work, &queue, err);
}

static bool run_trials(Collection *collection, Error *err)
{
    ReplayBuffer *buffer = collection->work.buffer;
    uint32_t trials = (uint32_t)collection->settings->trials;
    uint32_t earlier = buffer->runs.count;
    double start = clock_seconds();
    bool has_warned = false;
    progress_say("Trying modifiers on %u methods. After Ctrl-C, the same command resumes.",
                 buffer->methods.count);
    while (buffer->runs.count < trials) {
        if (!explore_run(&collection->work, err))
            return false;
        uint32_t done = buffer->runs.count;
        const char *failure = buffer->runs.items[done - 1].failure;
        if (failure != NULL && done == 1)
            return error_set(err, "the program fails with no modifier at all: %s", failure);
        if (failure != NULL && !has_warned)
            progress_warn("run %u is left out, as any further one that fails will be: %s", done,
                          failure);
        has_warned |= failure != NULL;
        if (!store_add_run(collection->store, buffer, err))
            return false;
        double left = (clock_seconds() - start) / (done - earlier) * (trials - done);
        progress_update("Run %u of %u, about %s left", done, trials, progress_duration(left).text);
    }
    return true;
}

static bool collect(Collection *collection, Error *err)
{
    Invocation *call = collection->call;
    Exploration *work = &collection->work;
    call->shared.timing = TIMING_WALL;
    if (file_is_folder(call->operands.items[0]))
        return error_set(err, "%s is a folder; collect on a jar of it", call->operands.items[0]);
    if (!inputs_harness_options(call, call->operands, &collection->options, err))
        return false;
    collection->program = inputs_load_program(call, &collection->options.workload.jvm, err);
    if (collection->program == NULL || !open_folder(collection, err))
        return false;
    if (work->buffer->runs.count >= (uint32_t)collection->settings->trials)
        return true;
    collection->input.sites = inputs_create_sites(call, collection->program);
    work->harness = harness_open(&collection->options, err);
    if (work->harness == NULL || harness_prepare(work->harness, err) != OUTCOME_OK ||
        !experiment_copy_original(work->arena, collection->program, work->harness, err) ||
        !find_profile(collection, err))
        return false;
    choose_sites(collection);
    return open_queue(collection, err) && run_trials(collection, err);
}

bool plan_collect(Invocation *call, const char *folder, ReplayBuffer *buffer, Error *err)
{
    Collection collection = {.call = call,
                             .settings = call->settings,
                             .folder = folder,
                             .lock = -1,
                             .work = {.arena = &call->arena, .buffer = buffer}};
    bool ok =
        weights_builtin(call->shared.target, &collection.model, err) && collect(&collection, err);
    explore_close(&collection.work);
    harness_close(collection.work.harness);
    profile_free(collection.profile);
    inliner_free(collection.input.inliner);
    sites_free(collection.input.sites);
    program_free(collection.program);
    store_close(collection.store);
    if (collection.lock >= 0)
        close(collection.lock);
    return ok;
}

typedef struct Tally {
    size_t failed, probed_methods, records, sampled;
    double compile_seconds, build_seconds; /* Means. */
} Tally;

static Tally tally_of(const ReplayBuffer *buffer)
{
    Tally tally = {0};
    for (uint32_t i = 0; i < buffer->methods.count; i++)
        tally.probed_methods += buffer->methods.items[i].is_probed;
    for (uint32_t r = 0; r < buffer->runs.count; r++) {
        const PlanRun *run = &buffer->runs.items[r];
        tally.failed += run->failure != NULL;
        tally.sampled += run->failure == NULL && !run->is_probed;
        tally.records += run->records.count;
        tally.build_seconds += run->build_seconds / buffer->runs.count;
        for (uint32_t i = 0; i < run->records.count; i++)
            tally.compile_seconds += run->records.items[i].compile_seconds;
    }
    tally.compile_seconds /= tally.sampled > 0 ? (double)tally.sampled : 1;
    return tally;
}

static void print_result(const Invocation *call, const char *folder, const ReplayBuffer *buffer)
{
    Tally tally = tally_of(buffer);
    progress_clear();
    if (!call->shared.json) {
        printf("%s holds %zu records of %u methods, %zu of them probed, from %u runs, %zu of which "
               "failed.\n"
               "In a run, the JIT spent %.2f s on these methods, and our own passes and inlining "
               "%.2f s on the jar.\n",
               folder, tally.records, buffer->methods.count, tally.probed_methods,
               buffer->runs.count, tally.failed, tally.compile_seconds, tally.build_seconds);
        return;
    }
    Json json = {0};
    json_begin_object(&json, NULL);
    json_integer(&json, "trials", buffer->runs.count);
    json_integer(&json, "trials_failed", (int64_t)tally.failed);
    json_integer(&json, "methods", buffer->methods.count);
    json_integer(&json, "methods_probed", (int64_t)tally.probed_methods);
    json_integer(&json, "records", (int64_t)tally.records);
    json_number(&json, "compile_seconds", tally.compile_seconds);
    json_number(&json, "build_seconds", tally.build_seconds);
    json_end_object(&json);
    command_print_json(&json);
}

static ExitStatus run_collect(Invocation *call)
{
    const char *folder = ((const PlanSettings *)call->settings)->study.folder;
    if (folder == NULL)
        return command_usage_error(call, "say where to keep the runs, with -o DIR");
    ReplayBuffer buffer = {0};
    Error err;
    ExitStatus status =
        plan_collect(call, folder, &buffer, &err) ? STATUS_DONE : command_fail(&err);
    if (status == STATUS_DONE)
        print_result(call, folder, &buffer);
    else if (interrupt_requested() && buffer.runs.count > 0)
        progress_say("The finished runs are safe in %s; the same command resumes.", folder);
    arena_destroy(&buffer.arena);
    return status;
}

static const Option options[] = {
    {"output", 'o', OPTION_TEXT, PLAN_FIELD(study.folder), "DIR",
     .help = "Where to keep the runs. Required."},
    PLAN_COLLECT_OPTIONS,
    {0},
};

const Command plan_collect_command = {
    .name = "plan collect",
    .operands = "JAR -o DIR",
    .summary = "Try plan modifiers method by method",
    .description = "Runs the program many times, each with another modifier on every method that "
                   "matters, and records the methods' running and compile times. The same command "
                   "on the same folder resumes.",
    .example = "inline-learn plan collect app.jar -o plans/app -- input.txt",
    .min_operands = 1,
    .max_operands = 1,
    .groups =
        OPTIONS_JVM | OPTIONS_RUN | OPTIONS_CHECK | OPTIONS_SEED | OPTIONS_PROGRAM | OPTIONS_JSON,
    .options = options,
    .defaults = &plan_defaults,
    .settings_size = sizeof(PlanSettings),
    .run = run_collect,
};
