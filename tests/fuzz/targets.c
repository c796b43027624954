#include "tests/fuzz/targets.h"

#include "learner/inline/heat.h"
#include "learner/inline/policy.h"
#include "learner/inline/weights.h"
#include "optimizer/classfile/code.h"
#include "optimizer/program/image.h"
#include "support/file.h"
#include "tests/unit/jar/zip_builder.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* One input's memory and its file, for the readers that take a path. */
typedef struct Scratch {
    Arena arena;
    char *path;
    Error err;
} Scratch;

static void require(bool promise, const char *what, const Error *err)
{
    if (promise)
        return;
    fprintf(stderr, "not true: %s; last error: %s\n", what, err->message);
    abort();
}

static const char *setting(const char *variable, const char *fallback)
{
    const char *value = getenv(variable);
    return value != NULL ? value : fallback;
}

static void scratch_write(Scratch *scratch, const void *data, size_t size)
{
    if (scratch->path == NULL) {
        scratch->path = arena_printf(&scratch->arena, "%s/fuzz-XXXXXX", setting("TMPDIR", "/tmp"));
        require(close(mkstemp(scratch->path)) == 0, "a scratch file is made", &scratch->err);
    }
    require(file_write_scratch(scratch->path, data, size, &scratch->err),
            "the scratch file is written", &scratch->err);
}

static bool scratch_finish(Scratch *scratch, bool accepted)
{
    require(accepted || scratch->err.message[0] != '\0', "a refusal has a message", &scratch->err);
    if (scratch->path != NULL)
        unlink(scratch->path);
    arena_destroy(&scratch->arena);
    return accepted;
}

/* FUZZ_JDK names a JDK of a few classes, since indexing a real one takes longer than the rest. */
static Program *load_program(const char *jar, Error *err)
{
    ProgramOptions options = {.jars = &jar,
                              .jar_count = 1,
                              .java_home = setting("FUZZ_JDK", TEST_JAVA_HOME),
                              .threads = 1};
    return program_load(&options, err);
}

/* Makes `zip` the scratch file, frees it, and opens it. */
static Jar *open_zip(Scratch *scratch, Buffer *zip)
{
    scratch_write(scratch, zip->data, zip->size);
    buffer_free(zip);
    return jar_open(scratch->path, &scratch->err);
}

/* Makes the scratch file a jar of one class. Returns false if no jar can hold its name. */
static bool pack_class(Scratch *scratch, const ClassFile *file)
{
    ZipItem item = {.name = arena_printf(&scratch->arena, "%s.class", file->name), .text = ""};
    Buffer zip = zip_build(&item, 1, 0);
    Jar *jar = open_zip(scratch, &zip);
    if (jar == NULL)
        return false;
    JarContent content = jar_compress(jar, jar->entries, file->bytes, file->size);
    require(jar_write(jar, &content, &zip, &scratch->err), "a jar is written", &scratch->err);
    jar_close(jar);
    scratch_write(scratch, zip.data, zip.size);
    buffer_free(&content.stored);
    buffer_free(&zip);
    return true;
}

static size_t count_readable_methods(Scratch *scratch, const ClassFile *file)
{
    size_t count = 0;
    for (uint32_t i = 0; i < file->method_count; i++) {
        Code code;
        count += file->methods[i].code != NULL &&
                 code_read(&scratch->arena, &file->methods[i],
                           CODE_LINES | CODE_FRAMES | CODE_VARIABLES, &code, &scratch->err);
    }
    return count;
}

/* Appends the optimized jar to `out`, unless the program is refused. */
static bool optimize(Scratch *scratch, bool whole_program, Buffer *out)
{
    Error *err = &scratch->err;
    Program *program = load_program(scratch->path, err);
    if (program == NULL)
        return false;
    InlinerOptions options = {.rewrite_all = true, .check = true, .threads = 1};
    PolicyInput input = {.sites = sites_create(program, whole_program, 1)};
    input.heat = heat_observe(&scratch->arena, input.sites, NULL,
                              whole_program ? TARGET_INTERPRETER : TARGET_TIERED, true);
    input.inliner = inliner_create(input.sites, &options);
    const double *priorities = policy_choose(&scratch->arena, POLICY_ALL, &input, NULL);
    require(inliner_build(input.inliner, priorities, err) != NULL, "the IR stays sound", err);
    require(inliner_write(input.inliner, 0, out, err), "the output is written", err);
    inliner_free(input.inliner);
    sites_free(input.sites);
    program_free(program);
    return true;
}

bool fuzz_class(const uint8_t *data, size_t size)
{
    Scratch scratch = {0};
    Error *err = &scratch.err;
    Buffer output = {0};
    const ClassFile *input = classfile_parse(&scratch.arena, data, size, err);
    if (input == NULL || !pack_class(&scratch, input) ||
        !optimize(&scratch, size % 2 == 1, &output))
        return scratch_finish(&scratch, false);
    Jar *jar = open_zip(&scratch, &output);
    require(jar != NULL, "the output opens", err);
    const uint8_t *bytes = jar_read(&scratch.arena, jar, jar->entries, err);
    require(bytes != NULL, "the output's class inflates", err);
    const ClassFile *file = classfile_parse(&scratch.arena, bytes, jar->entries->size, err);
    require(file != NULL, "the output's class parses", err);
    require(count_readable_methods(&scratch, file) >= count_readable_methods(&scratch, input),
            "the output's code reads", err);
    jar_close(jar);
    return scratch_finish(&scratch, true);
}

bool fuzz_image(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"java/lang/Runnable", "java/sql/Wrapper", "a/B", "/", ""};
    Scratch scratch = {0};
    Image *image = image_parse(data, size, &scratch.err);
    for (size_t i = 0; image != NULL && i < COUNT_OF(names); i++) {
        size_t length = 0;
        const uint8_t *bytes = image_class(image, names[i], &length);
        require(image_owns_package_of(image, names[i]) ||
                    (bytes == NULL && !image_is_in_base(image, names[i])),
                "a class has a package", &scratch.err);
        require(bytes == NULL || (bytes >= data && length <= size - (size_t)(bytes - data)),
                "a class lies within the image", &scratch.err);
    }
    bool accepted = image != NULL;
    image_close(image);
    return scratch_finish(&scratch, accepted);
}

bool fuzz_weights(const uint8_t *data, size_t size)
{
    Scratch scratch = {0};
    Error *err = &scratch.err;
    Model model;
    Model again;
    scratch_write(&scratch, data, size);
    if (!weights_load(scratch.path, &model, err))
        return scratch_finish(&scratch, false);
    require(weights_save(scratch.path, &model, err) && weights_load(scratch.path, &again, err),
            "saved weights load", err);
    require(again.target == model.target && again.cost_per_byte == model.cost_per_byte,
            "the settings read back", err);
    for (size_t i = 0; i < MODEL_TERM_COUNT; i++)
        require(isfinite(model.weights[i]) && again.weights[i] == model.weights[i],
                "the weights are finite and read back", err);
    return scratch_finish(&scratch, true);
}

/* Made once, and kept until the process ends. */
static SiteTable *profiled_sites(Error *err)
{
    static SiteTable *sites;
    if (sites == NULL) {
        const Program *program = load_program(FIXTURE_DIR "/counts.jar", err);
        require(program != NULL, "the fixture loads", err);
        sites = sites_create(program, false, 1);
    }
    return sites;
}

bool fuzz_profile(const uint8_t *data, size_t size)
{
    Scratch scratch = {0};
    Error *err = &scratch.err;
    SiteTable *sites = profiled_sites(err);
    scratch_write(&scratch, data, size);
    Profile *profile = profile_read(sites, scratch.path, err);
    if (profile == NULL)
        return scratch_finish(&scratch, false);
    require(profile_write(profile, scratch.path, err), "a profile is saved", err);
    Profile *again = profile_read(sites, scratch.path, err);
    require(again != NULL && again->stale_rows == 0, "a saved profile loads", err);
    const double *heat = heat_from_profile(&scratch.arena, profile);
    for (size_t i = 0; i < sites->count; i++)
        require(isfinite(heat[i]) && profile_heat(again, i) == profile_heat(profile, i),
                "the heats are finite and read back", err);
    profile_free(again);
    profile_free(profile);
    return scratch_finish(&scratch, true);
}
