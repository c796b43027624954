#include "learner/bisect/bench.h"

#include "support/hash.h"

bool bench_open(Bench *bench, Arena *arena, const HarnessOptions *options, Error *err)
{
    HarnessOptions alone = *options;
    alone.timing = TIMING_WALL;
    *bench = (Bench){.arena = arena, .harness = harness_open(&alone, err)};
    return bench->harness != NULL && harness_prepare(bench->harness, err) == OUTCOME_OK;
}

void bench_close(Bench *bench)
{
    harness_close(bench->harness);
    bench->harness = NULL;
}

static uint64_t hash_jars(const JarSet *set)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < set->program->jar_count; i++)
        hash = hash_mix(hash, hash_bytes(buffer_text(&set->jars[i]), set->jars[i].size));
    return hash;
}

static Answer run(Bench *bench, const JarSet *set, bool second_opinion)
{
    const char *folder = arena_printf(bench->arena, "%s/bisect", harness_scratch(bench->harness));
    if (!jar_set_place(bench->arena, set, folder, &bench->subject, &bench->message))
        return ANSWER_STOP;
    double seconds;
    bench->runs++;
    bench->outcome =
        second_opinion ? harness_run(bench->harness, &bench->subject, 1, &seconds, &bench->message)
                       : harness_try(bench->harness, &bench->subject, &bench->message);
    if (bench->outcome != OUTCOME_OK && !outcome_blames_subject(bench->outcome))
        return ANSWER_STOP;
    Answer answer = bench->outcome == OUTCOME_OK ? ANSWER_SAME : ANSWER_DIFFERS;
    VEC_PUSH(bench->arena, bench->known, (KnownJar){hash_jars(set), answer});
    return answer;
}

Answer bench_judge(Bench *bench, const JarSet *set)
{
    size_t stable_lines = harness_variation(bench->harness).stable_lines;
    Answer answer = run(bench, set, true);
    /* An earlier jar may have differed only in a line that is now known to vary. */
    if (harness_variation(bench->harness).stable_lines != stable_lines)
        bench->known.count = 0;
    return answer;
}

Answer bench_try(Bench *bench, const JarSet *set)
{
    uint64_t hash = hash_jars(set);
    for (uint32_t i = bench->known.count; i-- > 0;)
        if (bench->known.items[i].hash == hash)
            return bench->known.items[i].answer;
    return run(bench, set, false);
}
