/* How to run the input: its entry point, its class path, and what a run is judged by. */
#include "cli/inputs.h"
#include "cli/progress.h"
#include "optimizer/jar/nested.h"
#include "runner/jmh.h"

#include <string.h>

/* What a manifest says about running its jar. Absent attributes are NULL. */
typedef struct Manifest {
    const char *main_class, *add_opens, *add_exports;
    Words class_path;
    bool is_in_folder;
} Manifest;

/* Java itself finds no class in BOOT-INF/classes or WEB-INF/classes. */
static bool check_launcher(Invocation *call, const Jar *jar, const Manifest *manifest, Error *err)
{
    const char *root = nested_class_root(jar);
    const char *main_class = call->shared.main_class;
    if (*root == '\0')
        return true;
    bool can_start = manifest->main_class != NULL;
    if (main_class != NULL) {
        char *path = arena_printf(&call->arena, "%s%s.class", root, main_class);
        for (char *dot; (dot = strchr(path, '.')) != strrchr(path, '.');)
            *dot = '/';
        can_start = jar_find(jar, path) == NULL;
    }
    if (!can_start && manifest->main_class != NULL)
        return error_set(err, "%s: only its launcher can start the classes in %s; drop --main",
                         jar->path, root);
    return can_start ||
           error_set(err,
                     "%s has no launcher for the classes in %s, so it cannot run by itself; train "
                     "or profile a jar of those classes with --main and --cp, then give the result "
                     "to `apply` for this file",
                     jar->path, root);
}

static bool read_manifest(Invocation *call, const char *path, Manifest *manifest, Error *err)
{
    Arena *arena = &call->arena;
    Jar *jar = jar_open(path, err);
    if (jar == NULL)
        return false;
    bool read = jar_manifest_value(arena, jar, "Main-Class", &manifest->main_class, err) &&
                jar_class_path(arena, jar, &manifest->class_path, err) &&
                jar_manifest_value(arena, jar, "Add-Opens", &manifest->add_opens, err) &&
                jar_manifest_value(arena, jar, "Add-Exports", &manifest->add_exports, err) &&
                check_launcher(call, jar, manifest, err);
    manifest->is_in_folder = jar->is_folder;
    jar_close(jar);
    return read;
}

static bool is_among(const char *path, ArgumentList jars)
{
    for (uint32_t i = 0; i < jars.count; i++)
        if (file_is_same(path, jars.items[i]))
            return true;
    return false;
}

/* What the manifests name beside the jars themselves, and then --cp. */
static const char *full_class_path(Invocation *call, ArgumentList jars, const Manifest *manifests)
{
    Buffer joined = {0};
    for (uint32_t i = 0; i < jars.count; i++)
        for (uint32_t k = 0; k < manifests[i].class_path.count; k++)
            if (!is_among(manifests[i].class_path.items[k], jars))
                buffer_printf(&joined, ":%s", manifests[i].class_path.items[k]);
    if (call->shared.class_path != NULL)
        buffer_printf(&joined, ":%s", call->shared.class_path);
    const char *result =
        joined.size > 0 ? arena_strdup(&call->arena, buffer_text(&joined) + 1) : NULL;
    buffer_free(&joined);
    return result;
}

/* Only `java -jar` obeys these attributes, so any other launch needs them as flags. */
static void add_module_flags(Arena *arena, ArgumentList *flags, const char *flag,
                             const char *attribute)
{
    ArgumentList packages = words_split(arena, attribute, " \t");
    for (uint32_t i = 0; i < packages.count; i++)
        VEC_PUSH(arena, *flags, arena_printf(arena, "%s=%s=ALL-UNNAMED", flag, packages.items[i]));
}

static bool find_main_class(Invocation *call, const char *jar, const Manifest *manifest,
                            const char **main_class, Error *err)
{
    ArgumentList declared = words_split(&call->arena, manifest->main_class, " \t");
    *main_class = call->shared.main_class;
    if (*main_class == NULL && declared.count > 0)
        *main_class = declared.items[0];
    return *main_class != NULL ||
           error_set(err,
                     "%s has no main class: its manifest names no Main-Class; give one with "
                     "--main CLASS, and a driver's jar with --cp",
                     jar);
}

static bool read_manifests(Invocation *call, ArgumentList jars, Manifest *manifests, Error *err)
{
    for (uint32_t i = 0; i < jars.count; i++) {
        if (!read_manifest(call, jars.items[i], &manifests[i], err))
            return i > 0 &&
                   error_add_context(
                       err,
                       "arguments for the Java program go after --, and this is taken for a jar");
        if (strchr(jars.items[i], ':') != NULL)
            return error_set(err, "%s: Java cannot run a jar with a colon in its path; rename it",
                             jars.items[i]);
    }
    return true;
}

static Figure choose_figure(const SharedOptions *shared, bool is_jmh)
{
    if (shared->time_regex != NULL)
        return (Figure){FIGURE_TIME, shared->time_regex};
    if (shared->score_regex != NULL)
        return (Figure){FIGURE_SCORE, shared->score_regex};
    return (Figure){is_jmh ? FIGURE_JMH : FIGURE_NONE, NULL};
}

bool inputs_workload(Invocation *call, ArgumentList jars, Workload *workload, Error *err)
{
    Arena *arena = &call->arena;
    const SharedOptions *shared = &call->shared;
    *workload = (Workload){.target = shared->target, .args = call->program_args};
    Manifest *first = ARENA_ARRAY(arena, Manifest, jars.count);
    const char *main_class;
    if (!read_manifests(call, jars, first, err) ||
        !jvm_find(arena, shared->java, &workload->jvm, err) ||
        !find_main_class(call, jars.items[0], first, &main_class, err))
        return false;
    workload->is_jmh = strcmp(main_class, JMH_MAIN_CLASS) == 0;
    workload->figure = choose_figure(shared, workload->is_jmh);
    workload->class_path = full_class_path(call, jars, first);
    if (shared->main_class != NULL || workload->class_path != NULL || first->is_in_folder ||
        jars.count > 1) {
        workload->main_class = main_class;
        add_module_flags(arena, &workload->jvm_args, "--add-opens", first->add_opens);
        add_module_flags(arena, &workload->jvm_args, "--add-exports", first->add_exports);
    }
    for (uint32_t i = 0; i < shared->jvm_args.count; i++)
        VEC_PUSH(arena, workload->jvm_args, shared->jvm_args.items[i]);
    return true;
}

Subject inputs_subject(Arena *arena, ArgumentList jars)
{
    Subject subject = {.jar = jars.items[0]};
    for (uint32_t i = 1; i < jars.count; i++)
        VEC_PUSH(arena, subject.further_jars, jars.items[i]);
    return subject;
}

bool inputs_main_class(Invocation *call, const char *jar, const char **main_class, Error *err)
{
    Manifest manifest = {0};
    return read_manifest(call, jar, &manifest, err) &&
           find_main_class(call, jar, &manifest, main_class, err);
}

/* Its output is a log, which differs with every flag and every score. */
static bool adapt_to_jmh(const Invocation *call, HarnessOptions *options, Error *err)
{
    if (!(call->command->groups & OPTIONS_FIGURE))
        return error_set(err,
                         "%s runs JMH, whose run time says nothing of start-up; give %s the "
                         "program itself",
                         options->original.jar, call->command->name);
    if (options->timing == TIMING_DUET)
        return error_set(err, "a duet would distort JMH's scores; drop --timing");
    options->check = CHECK_EXIT;
    progress_say(
        "This is JMH, so a run is judged %s. A wrong result shows only if a benchmark throws.",
        figure_source(options->workload.figure.kind));
    if (call->program_args.count == 0)
        progress_warn("JMH's defaults take minutes for each benchmark; give shorter ones, such as "
                      "-- -f 1 -wi 3 -i 3 -w 200ms -r 200ms");
    return true;
}

bool inputs_harness_options(Invocation *call, ArgumentList jars, HarnessOptions *options,
                            Error *err)
{
    const SharedOptions *shared = &call->shared;
    *options = (HarnessOptions){.original = inputs_subject(&call->arena, jars),
                                .timing = shared->timing,
                                .check = shared->check,
                                .workers = shared->workers,
                                .repeats = shared->repeats,
                                .timeout = shared->timeout,
                                .seed = shared->seed,
                                .remote = {.folder = ".", .patience = shared->queue_timeout},
                                .listener = progress_listener()};
    if ((shared->launcher != NULL &&
         !shell_split(&call->arena, shared->launcher, &options->remote.command, err)) ||
        !inputs_workload(call, jars, &options->workload, err) ||
        (options->workload.is_jmh && !adapt_to_jmh(call, options, err)))
        return false;
    if (options->workload.figure.kind != FIGURE_NONE)
        options->timing = TIMING_WALL;
    return true;
}
