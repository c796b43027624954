#include "cli/setup.h"

#include "support/shell.h"

#include <sha2.h>
#include <sys/stat.h>
#include <sys/utsname.h>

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
    ArgumentList words = words_split(arena, class_path, ":");
    for (uint32_t i = 0; i < words.count; i++) {
        const char *entry = words.items[i];
        struct stat status;
        char *digest = arena_alloc(arena, SHA256_DIGEST_STRING_LENGTH);
        bool hashed = stat(entry, &status) == 0 && S_ISREG(status.st_mode) &&
                      SHA256File(entry, digest) != NULL;
        words.items[i] = hashed ? digest : entry;
    }
    return join_words(arena, words);
}

static const char *describe_jars(Arena *arena, const Program *program)
{
    ArgumentList digests = {0};
    for (size_t i = 0; i < program->jar_count; i++)
        VEC_PUSH(arena, digests,
                 SHA256Data(program->jars[i]->bytes, program->jars[i]->size,
                            arena_alloc(arena, SHA256_DIGEST_STRING_LENGTH)));
    return join_words(arena, digests);
}

StoreFacts setup_describe(Invocation *call, const Workload *workload, const Program *program)
{
    Arena *arena = &call->arena;
    const SharedOptions *shared = &call->shared;
    const StoreFact facts[] = {
        {"jar", describe_jars(arena, program)},
        {"JVM", workload->jvm.identity},
        {"version of inline-learn", INLINE_LEARN_VERSION},
        {"--target", target_names[workload->target]},
        {"--whole-program", shared->whole_program ? "yes" : "no"},
        {"--max-growth", arena_printf(arena, "%g", shared->max_growth)},
        {"--exclude", join_words(arena, shared->excludes)},
        {"--main", shared->main_class == NULL ? "" : shared->main_class},
        {"--jvm-arg", join_words(arena, shared->jvm_args)},
        {"--check", check_names[shared->check]},
        {"--time-regex", shared->time_regex == NULL ? "" : shared->time_regex},
        {"--score-regex", shared->score_regex == NULL ? "" : shared->score_regex},
        {"class path", describe_libraries(arena, workload->class_path)},
        {"argument list", join_words(arena, workload->args)},
    };
    StoreFacts list = {0};
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        VEC_PUSH(arena, list, facts[i]);
    return list;
}

void setup_add_origin(Arena *arena, const char *jar, StoreFacts *facts)
{
    struct utsname host = {0};
    uname(&host);
    VEC_PUSH(arena, *facts, (StoreFact){"name", arena_strdup(arena, basename(jar))});
    VEC_PUSH(arena, *facts, (StoreFact){"host", arena_strdup(arena, host.nodename)});
}

bool setup_is_paper(const StoreFacts *facts)
{
    const char *paper = store_fact(facts, "--paper");
    return paper != NULL && *paper != '\0';
}

bool setup_require(const char *folder, const StoreFacts *stored, const StoreFact *facts,
                   size_t count, Error *err)
{
    for (size_t i = 0; i < count; i++) {
        const char *earlier = store_fact(stored, facts[i].key);
        earlier = earlier == NULL ? "" : earlier;
        if (strcmp(earlier, facts[i].value) != 0)
            return error_set(
                err,
                "%s holds trials made with another %s (then '%s', now '%s'); repeat the "
                "earlier command to resume, or give a new folder with -o",
                folder, facts[i].key, earlier, facts[i].value);
    }
    return true;
}
