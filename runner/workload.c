#include "runner/workload.h"

#include "runner/jmh.h"
#include "support/buffer.h"

#include <string.h>

static const char *replace_tmp(Arena *arena, const char *word, const char *tmp)
{
    Buffer text = {0};
    for (const char *mark; (mark = strstr(word, WORKLOAD_TMP)) != NULL;) {
        buffer_printf(&text, "%.*s%s", (int)(mark - word), word, tmp);
        word = mark + strlen(WORKLOAD_TMP);
    }
    const char *result = arena_printf(arena, "%s%s", buffer_text(&text), word);
    buffer_free(&text);
    return result;
}

static void add_arguments(Arena *arena, ArgumentList *command, const ArgumentList *words,
                          const char *tmp)
{
    for (uint32_t i = 0; i < words->count; i++)
        VEC_PUSH(arena, *command,
                 tmp != NULL ? replace_tmp(arena, words->items[i], tmp) : words->items[i]);
}

static void add_duet_flags(Arena *arena, ArgumentList *command, int processors)
{
    /* The program waits for the JIT, so that both runs are compiled at the same points. */
    VEC_PUSH(arena, *command, "-Xbatch");
    /* On one core the JVM would pick another collector, and size its pools differently. */
    VEC_PUSH(arena, *command, arena_printf(arena, "-XX:ActiveProcessorCount=%d", processors));
    /* Each JVM would otherwise make a file in /tmp, and inspect those of the others. */
    VEC_PUSH(arena, *command, "-XX:+PerfDisableSharedMem");
}

static void add_entry_point(Arena *arena, ArgumentList *command, const Workload *workload,
                            const Subject *subject)
{
    const char *jar = subject->jar;
    /* The launcher would read these as an option, or as a file of arguments. */
    if (jar[0] == '-' || jar[0] == '@')
        jar = arena_printf(arena, "./%s", jar);
    for (uint32_t i = 0; i < subject->further_jars.count; i++)
        jar = arena_printf(arena, "%s:%s", jar, subject->further_jars.items[i]);
    if (workload->class_path != NULL)
        jar = arena_printf(arena, "%s:%s", jar, workload->class_path);
    VEC_PUSH(arena, *command, workload->main_class == NULL ? "-jar" : "-cp");
    VEC_PUSH(arena, *command, jar);
    if (workload->main_class != NULL)
        VEC_PUSH(arena, *command, workload->main_class);
}

const char **workload_command(Arena *arena, const Workload *workload, const Subject *subject,
                              int duet_processors, const char *tmp)
{
    ArgumentList flags = {0};
    if (target_flag(workload->target) != NULL)
        VEC_PUSH(arena, flags, target_flag(workload->target));
    if (duet_processors > 0)
        add_duet_flags(arena, &flags, duet_processors);
    add_arguments(arena, &flags, &workload->jvm_args, tmp);
    add_arguments(arena, &flags, &subject->jvm_args, tmp);
    ArgumentList command = {0};
    ArgumentList args = workload->args;
    if (workload->is_jmh) {
        command = jmh_start(arena, workload->jvm.path, flags);
        args = jmh_arguments(arena, args);
    } else {
        VEC_PUSH(arena, command, workload->jvm.path);
        add_arguments(arena, &command, &flags, NULL);
    }
    add_entry_point(arena, &command, workload, subject);
    add_arguments(arena, &command, &args, tmp);
    VEC_PUSH(arena, command, NULL);
    return command.items;
}

static bool mentions_tmp(const ArgumentList *words)
{
    for (uint32_t i = 0; i < words->count; i++)
        if (strstr(words->items[i], WORKLOAD_TMP) != NULL)
            return true;
    return false;
}

bool workload_needs_tmp(const Workload *workload, const Subject *subject)
{
    return workload->is_jmh || mentions_tmp(&workload->args) || mentions_tmp(&workload->jvm_args) ||
           mentions_tmp(&subject->jvm_args);
}
