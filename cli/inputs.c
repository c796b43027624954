#include "cli/inputs.h"

#include "cli/progress.h"
#include "optimizer/classfile/text.h"
#include "optimizer/jar/nested.h"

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

/* What a manifest says about running its jar. Absent attributes are NULL. */
typedef struct Manifest {
    const char *main_class, *add_opens, *add_exports;
    JarPaths class_path;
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

/* `text` may be NULL. */
static ArgumentList split_words(Arena *arena, const char *text)
{
    ArgumentList words = {0};
    while (text != NULL && *(text += strspn(text, " \t")) != '\0') {
        int length = (int)strcspn(text, " \t");
        VEC_PUSH(arena, words, arena_printf(arena, "%.*s", length, text));
        text += length;
    }
    return words;
}

/* The manifest's entries, and then --cp. */
static const char *full_class_path(Invocation *call, const Manifest *manifest)
{
    Arena *arena = &call->arena;
    Buffer joined = {0};
    for (uint32_t i = 0; i < manifest->class_path.count; i++)
        buffer_printf(&joined, ":%s", manifest->class_path.items[i]);
    if (call->shared.class_path != NULL)
        buffer_printf(&joined, ":%s", call->shared.class_path);
    const char *result = joined.size > 0 ? arena_strdup(arena, buffer_text(&joined) + 1) : NULL;
    buffer_free(&joined);
    return result;
}

/* Only `java -jar` obeys these attributes, so any other launch needs them as flags. */
static void add_module_flags(Arena *arena, ArgumentList *flags, const char *flag,
                             const char *attribute)
{
    ArgumentList packages = split_words(arena, attribute);
    for (uint32_t i = 0; i < packages.count; i++)
        VEC_PUSH(arena, *flags, arena_printf(arena, "%s=%s=ALL-UNNAMED", flag, packages.items[i]));
}

static bool find_main_class(Invocation *call, const char *jar, const Manifest *manifest,
                            const char **main_class, Error *err)
{
    ArgumentList declared = split_words(&call->arena, manifest->main_class);
    *main_class = call->shared.main_class;
    if (*main_class == NULL && declared.count > 0)
        *main_class = declared.items[0];
    return *main_class != NULL ||
           error_set(err,
                     "%s has no main class: its manifest names no Main-Class; give one with "
                     "--main CLASS, and a driver's jar with --cp",
                     jar);
}

bool inputs_workload(Invocation *call, const char *jar, Workload *workload, Error *err)
{
    Arena *arena = &call->arena;
    const SharedOptions *shared = &call->shared;
    *workload = (Workload){.target = shared->target, .args = call->program_args};
    Manifest manifest = {0};
    if (!read_manifest(call, jar, &manifest, err) ||
        !jvm_find(arena, shared->java, &workload->jvm, err))
        return false;
    if (strchr(jar, ':') != NULL)
        return error_set(err, "%s: Java cannot run a jar with a colon in its path; rename it", jar);

    const char *main_class;
    if (!find_main_class(call, jar, &manifest, &main_class, err))
        return false;
    workload->class_path = full_class_path(call, &manifest);
    if (shared->main_class != NULL || workload->class_path != NULL || manifest.is_in_folder) {
        workload->main_class = main_class;
        add_module_flags(arena, &workload->jvm_args, "--add-opens", manifest.add_opens);
        add_module_flags(arena, &workload->jvm_args, "--add-exports", manifest.add_exports);
    }
    for (uint32_t i = 0; i < shared->jvm_args.count; i++)
        VEC_PUSH(arena, workload->jvm_args, shared->jvm_args.items[i]);
    return true;
}

bool inputs_main_class(Invocation *call, const char *jar, const char **main_class, Error *err)
{
    Manifest manifest = {0};
    return read_manifest(call, jar, &manifest, err) &&
           find_main_class(call, jar, &manifest, main_class, err);
}

bool inputs_harness_options(Invocation *call, const char *jar, HarnessOptions *options, Error *err)
{
    const SharedOptions *shared = &call->shared;
    *options = (HarnessOptions){.original = {.jar = jar},
                                .timing = shared->timing,
                                .check = shared->check,
                                .workers = shared->workers,
                                .repeats = shared->repeats,
                                .timeout = shared->timeout,
                                .seed = shared->seed,
                                .listener = progress_listener()};
    return inputs_workload(call, jar, &options->workload, err);
}

Profile *inputs_profile(const Invocation *call, const SiteTable *sites, Harness *harness,
                        Error *err)
{
    const SharedOptions *shared = &call->shared;
    Profile *profile = NULL;
    progress_update("Counting how often each call site runs");
    if (profile_collect(sites, harness, shared->threads, &profile, err) != OUTCOME_OK ||
        !(call->command->groups & OPTIONS_SAMPLES) || shared->no_samples ||
        shared->target != TARGET_TIERED)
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
