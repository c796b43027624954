#include "learner/replay/buffer.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>

Trial replay_blank_trial(Arena *arena, const ReplayBuffer *buffer)
{
    return (Trial){.chosen = bitset_create(arena, buffer->sites.count),
                   .inlined = bitset_create(arena, buffer->sites.count)};
}

const Trial *replay_add_trial(ReplayBuffer *buffer, const Trial *trial)
{
    Arena *arena = &buffer->arena;
    Trial *copy = ARENA_NEW(arena, Trial);
    *copy = replay_blank_trial(arena, buffer);
    for (size_t i = 0; i < bitset_words(buffer->sites.count); i++) {
        copy->chosen[i] = trial->chosen[i];
        copy->inlined[i] = trial->inlined[i];
    }
    for (uint32_t i = 0; i < trial->times.count; i++)
        VEC_PUSH(arena, copy->times, trial->times.items[i]);
    copy->number = buffer->trials.count + 1;
    copy->draw = trial->draw;
    copy->speedup = trial->speedup;
    copy->predicted = trial->predicted;
    copy->failure = trial->failure == NULL ? NULL : arena_strdup(arena, trial->failure);
    VEC_PUSH(arena, buffer->trials, copy);
    return copy;
}

size_t replay_count_sites(const ReplayBuffer *buffer, const uint64_t *set)
{
    size_t count = 0;
    for (size_t i = 0; i < bitset_words(buffer->sites.count); i++)
        count += (size_t)__builtin_popcountll(set[i]);
    return count;
}

size_t replay_count_failures(const ReplayBuffer *buffer)
{
    size_t count = 0;
    for (uint32_t i = 0; i < buffer->trials.count; i++)
        count += buffer->trials.items[i]->failure != NULL;
    return count;
}

const Trial *replay_best_trial(const ReplayBuffer *buffer, const Trial *const *skip,
                               size_t skip_count)
{
    const Trial *best = NULL;
    for (uint32_t i = 0; i < buffer->trials.count; i++) {
        const Trial *trial = buffer->trials.items[i];
        bool eligible = trial->failure == NULL;
        for (size_t k = 0; k < skip_count; k++)
            eligible = eligible && skip[k] != trial;
        if (eligible && (best == NULL || trial->speedup > best->speedup))
            best = trial;
    }
    return best;
}

double replay_median_speedup(const TrialTimes *times, size_t count)
{
    double *ratios = memory_resize(NULL, count * sizeof *ratios);
    for (size_t i = 0; i < count; i++)
        ratios[i] = times[i].original / times[i].variant;
    double median = gsl_stats_median(ratios, 1, count);
    free(ratios);
    return median;
}

double replay_prediction_variance(TrialList trials)
{
    /* Until a few trials are in, a prediction's error says little about the noise. */
    const size_t settling = 3;
    const size_t least_recent = 20;
    const double initial_noise = 0.01;
    const double least_noise = 0.002;
    size_t count = 0;
    for (uint32_t i = 0; i < trials.count; i++)
        count += trials.items[i]->failure == NULL;
    size_t recent = count / 2 > least_recent ? count / 2 : least_recent;
    size_t first = count > recent + settling ? count - recent : settling;
    double squares = initial_noise * initial_noise;
    double samples = 1;
    for (size_t i = 0, passed = 0; i < trials.count; i++) {
        const Trial *trial = trials.items[i];
        if (trial->failure != NULL || passed++ < first)
            continue;
        double mistake = log(trial->speedup / trial->predicted);
        squares += mistake * mistake;
        samples++;
    }
    return fmax(squares / samples, least_noise * least_noise);
}
