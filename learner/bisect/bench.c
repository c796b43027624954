#include "learner/bisect/bench.h"

#include "support/file.h"
#include "support/hash.h"

#include <string.h>

bool bench_open(Bench *bench, Arena *arena, const HarnessOptions *options, Error *err)
{
    HarnessOptions alone = *options;
    alone.timing = TIMING_WALL;
    *bench = (Bench){.arena = arena, .harness = harness_open(&alone, err)};
    if (bench->harness == NULL)
        return false;
    const char *slash = strrchr(options->original.jar, '/');
    const char *name = slash == NULL ? options->original.jar : slash + 1;
    const char *folder = arena_printf(arena, "%s/bisect", harness_scratch(bench->harness));
    bench->jar = arena_printf(arena, "%s/%s", folder,
                              file_is_folder(options->original.jar) ? "classes.jar" : name);
    return file_make_folders(folder, err) && harness_prepare(bench->harness, err) == OUTCOME_OK;
}

void bench_close(Bench *bench)
{
    harness_close(bench->harness);
    bench->harness = NULL;
}

static Answer run(Bench *bench, const Buffer *jar, bool second_opinion)
{
    if (!file_write_scratch(bench->jar, jar->data, jar->size, &bench->message))
        return ANSWER_STOP;
    Subject subject = {.jar = bench->jar};
    double seconds;
    bench->runs++;
    bench->outcome = second_opinion
                         ? harness_run(bench->harness, &subject, 1, &seconds, &bench->message)
                         : harness_try(bench->harness, &subject, &bench->message);
    if (bench->outcome != OUTCOME_OK && !outcome_blames_subject(bench->outcome))
        return ANSWER_STOP;
    Answer answer = bench->outcome == OUTCOME_OK ? ANSWER_SAME : ANSWER_DIFFERS;
    VEC_PUSH(bench->arena, bench->known,
             (KnownJar){hash_bytes(buffer_text(jar), jar->size), answer});
    return answer;
}

Answer bench_judge(Bench *bench, const Buffer *jar)
{
    size_t stable_lines = harness_variation(bench->harness).stable_lines;
    Answer answer = run(bench, jar, true);
    /* An earlier jar may have differed only in a line that is now known to vary. */
    if (harness_variation(bench->harness).stable_lines != stable_lines)
        bench->known.count = 0;
    return answer;
}

Answer bench_try(Bench *bench, const Buffer *jar)
{
    uint64_t hash = hash_bytes(buffer_text(jar), jar->size);
    for (uint32_t i = bench->known.count; i-- > 0;)
        if (bench->known.items[i].hash == hash)
            return bench->known.items[i].answer;
    return run(bench, jar, false);
}
