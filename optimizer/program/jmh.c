#include "optimizer/program/jmh.h"

#include "support/words.h"

#define JMH_PACKAGE "org/openjdk/jmh/"

/* Not all of its package, which is also that of its samples. */
static bool is_harness(const char *name)
{
    static const char *const parts[] = {"Main",     "annotations/", "generators/", "infra/",
                                        "profile/", "results/",     "runner/",     "util/"};
    for (size_t i = 0; word_starts_with(name, JMH_PACKAGE) && i < COUNT_OF(parts); i++)
        if (word_starts_with(name + strlen(JMH_PACKAGE), parts[i]))
            return true;
    return strstr(name, "jmh_generated/") != NULL;
}

static bool names_package(const ClassFile *file, ConstantTag tag, const char *prefix)
{
    for (uint32_t i = 1; i < file->constant_count; i++)
        if (file->constants[i].tag == tag && word_starts_with(file->constants[i].text, prefix))
            return true;
    return false;
}

static void freeze_unless_named(ProgramClass *const *classes, size_t count, const char *library)
{
    for (size_t i = 0; i < count; i++) {
        const ClassFile *file = classes[i]->file;
        if (!is_harness(file->name) && !word_starts_with(file->name, library) &&
            names_package(file, CONSTANT_CLASS, library))
            return;
    }
    for (size_t i = 0; i < count; i++)
        classes[i]->frozen |= word_starts_with(classes[i]->file->name, library);
}

void jmh_freeze(ProgramClass *const *classes, size_t count)
{
    bool is_bundled = false;
    for (size_t i = 0; i < count; i++) {
        classes[i]->frozen |= is_harness(classes[i]->file->name);
        is_bundled |= strcmp(classes[i]->file->name, JMH_PACKAGE "Main") == 0;
    }
    if (!is_bundled)
        return;
    freeze_unless_named(classes, count, "joptsimple/");
    freeze_unless_named(classes, count, "org/apache/commons/math3/");
}

bool jmh_is_benchmark(const ClassFile *file)
{
    return !is_harness(file->name) &&
           names_package(file, CONSTANT_UTF8, "L" JMH_PACKAGE "annotations/");
}
