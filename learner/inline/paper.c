#include "learner/inline/paper.h"

#include <math.h>
#include <stdlib.h>

/* Predictions, in log speedup. No change of sites makes a program 20,000 times faster. */
static const double sound_prediction = 1;
static const double diverged_prediction = 10;

typedef struct Paper {
    Arena arena;
    const ReplaySite *sites;
    size_t site_count;
    double rate, square_rate;
    uint32_t trials_seen;
    /* The last trial that did not fail; before the first, the original. */
    const uint64_t *previous;
    double previous_speedup;
    Model sound; /* The last weights that made a sound prediction. */
    Beliefs beliefs;
} Paper;

/* The prediction's gradient: the signed average of the changed sites' terms. */
static void average_change(const Paper *paper, const uint64_t *inlined,
                           double change[MODEL_TERM_COUNT])
{
    double sums[MODEL_TERM_COUNT] = {0};
    double count = 0;
    for (size_t i = 0; i < paper->site_count; i++) {
        int sign = bitset_has(inlined, i) - bitset_has(paper->previous, i);
        if (sign == 0)
            continue;
        double terms[MODEL_TERM_COUNT];
        model_terms(SCALE_PAPER, paper->sites[i].attributes, terms);
        for (size_t j = 0; j < MODEL_TERM_COUNT; j++)
            sums[j] += sign * terms[j];
        count++;
    }
    for (size_t j = 0; j < MODEL_TERM_COUNT; j++)
        change[j] = sums[j] / fmax(1, count);
}

/* Slower steps from the last sound weights. This is all that is not in the paper. */
static void recover(Paper *paper)
{
    paper->beliefs.model = paper->sound;
    paper->sound = model_paper(paper->sound.target); /* In case those diverge at once too. */
    paper->beliefs.recoveries++;
    paper->rate /= 2;
    paper->square_rate /= 2;
}

static void step(Paper *paper, const Trial *trial)
{
    Model *model = &paper->beliefs.model;
    double change[MODEL_TERM_COUNT];
    average_change(paper, trial->inlined, change);
    double predicted = model_weigh(model, change);
    if (fabs(predicted) <= sound_prediction)
        paper->sound = *model;
    double error = predicted - log(trial->speedup / paper->previous_speedup);
    for (size_t j = 0; j < MODEL_TERM_COUNT; j++)
        model->weights[j] -=
            (model_is_square_term(j) ? paper->square_rate : paper->rate) * error * change[j];
    if (!model_is_sane(model) || fabs(predicted) > diverged_prediction ||
        fabs(model_weigh(model, change)) > diverged_prediction)
        recover(paper);
    paper->previous = trial->inlined;
    paper->previous_speedup = trial->speedup;
}

static const Beliefs *update(void *state, TrialList trials)
{
    Paper *paper = state;
    for (; paper->trials_seen < trials.count; paper->trials_seen++) {
        if (trials.items[paper->trials_seen]->failure == NULL)
            step(paper, trials.items[paper->trials_seen]);
    }
    for (size_t i = 0; i < paper->site_count; i++)
        paper->beliefs.gains[i] = model_score(&paper->beliefs.model, paper->sites[i].attributes);
    return &paper->beliefs;
}

static double predict(const void *state, const uint64_t *inlined)
{
    const Paper *paper = state;
    double change[MODEL_TERM_COUNT];
    average_change(paper, inlined, change);
    return paper->previous_speedup * learner_speedup(model_weigh(&paper->beliefs.model, change));
}

static void destroy(void *state)
{
    Paper *paper = state;
    arena_destroy(&paper->arena);
    free(paper);
}

Learner paper_create(const ReplayBuffer *buffer, const LearnerSettings *settings)
{
    Paper *paper = memory_resize(NULL, sizeof *paper);
    size_t count = buffer->sites.count;
    *paper = (Paper){.sites = buffer->sites.items,
                     .site_count = count,
                     .rate = settings->rate,
                     .square_rate = settings->square_rate,
                     .previous_speedup = 1,
                     .sound = settings->start,
                     .beliefs.model = settings->start};
    paper->previous = bitset_create(&paper->arena, count);
    paper->beliefs.offsets = ARENA_ARRAY(&paper->arena, double, count);
    paper->beliefs.gains = ARENA_ARRAY(&paper->arena, double, count);
    return (Learner){update, predict, destroy, paper};
}
