#include "learner/plan/rank.h"

#include "learner/plan/effects.h"
#include "support/random.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdlib.h>

static const double near_best = 0.95;
static const size_t most_near_best = 3;
/* A modifier must beat the level's usual one by so many standard errors, and by as much as
 * near_best. */
static const double standard_errors = 2;

/* All records of one modifier on one feature vector. */
typedef struct Tried {
    Modifier modifier;
    double count, mean;
} Tried;

typedef struct Choice {
    const Features *features;
    Modifier modifier;
} Choice;

typedef struct Ranker {
    Arena *arena;
    Selection selection;
    Modifier usual;
    VEC(Tried) tried;
    VEC(Choice) choices;
} Ranker;

bool rank_parse_selection(const char *text, Selection *selection, Error *err)
{
    const char *colon = strchr(text, ':');
    char *end = NULL;
    double amount = colon == NULL ? 1 : strtod(colon + 1, &end);
    bool is_number = colon != NULL && *end == '\0' && isfinite(amount) && amount > 0;
    if (strcmp(text, "best") == 0 ||
        (is_number && strncmp(text, "top:", 4) == 0 && amount == floor(amount)))
        *selection = (Selection){SELECT_TOP, amount};
    else if (is_number && strncmp(text, "percent:", 8) == 0 && amount <= 100)
        *selection = (Selection){SELECT_PERCENT, amount};
    else
        return error_set(err, "--select takes best, top:N or percent:M, not '%s'", text);
    return true;
}

static int compare_vectors(const Costed *first, const Costed *second)
{
    if (first->method->level != second->method->level)
        return first->method->level < second->method->level ? -1 : 1;
    const uint16_t *left = first->method->features.values;
    const uint16_t *right = second->method->features.values;
    for (size_t i = 0; left != right && i < FEATURE_COUNT; i++)
        if (left[i] != right[i])
            return left[i] - right[i];
    return 0;
}

static int compare_records(const void *left, const void *right)
{
    const Costed *first = left;
    const Costed *second = right;
    int order = compare_vectors(first, second);
    if (order == 0 && first->modifier != second->modifier)
        return first->modifier < second->modifier ? -1 : 1;
    return order != 0 ? order : (first->cost > second->cost) - (first->cost < second->cost);
}

static int cheaper_first(const void *left, const void *right)
{
    const Tried *first = left;
    const Tried *second = right;
    if (first->mean != second->mean)
        return first->mean < second->mean ? -1 : 1;
    return first->modifier < second->modifier ? -1 : 1;
}

/* Sets `tried`, with the null modifier first, and returns the variance of one record. */
static double average(Ranker *ranker, const Costed *records, size_t count)
{
    ranker->tried.count = 0;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || records[i].modifier != records[i - 1].modifier)
            VEC_PUSH(ranker->arena, ranker->tried, (Tried){.modifier = records[i].modifier});
        Tried *own = &ranker->tried.items[ranker->tried.count - 1];
        double before = records[i].cost - own->mean;
        own->mean += before / ++own->count;
        squares += before * (records[i].cost - own->mean);
    }
    return count > ranker->tried.count ? squares / (double)(count - ranker->tried.count) : INFINITY;
}

static void choose(Ranker *ranker, const Costed *records, size_t count)
{
    double variance = average(ranker, records, count);
    Tried *tried = ranker->tried.items;
    Tried usual = tried[0];
    for (uint32_t i = 0; i < ranker->tried.count; i++)
        usual = tried[i].modifier == ranker->usual ? tried[i] : usual;
    qsort(tried, ranker->tried.count, sizeof *tried, cheaper_first);
    Selection selection = ranker->selection;
    double most = selection.kind == SELECT_NEAR_BEST ? (double)most_near_best : selection.amount;
    if (selection.kind == SELECT_PERCENT)
        most = ceil(selection.amount / 100 * ranker->tried.count);
    const Features *features = &records[0].method->features;
    double taken = 0;
    double best = 0;
    for (uint32_t i = 0; i < ranker->tried.count && taken < most; i++) {
        double error = sqrt(variance * (1 / tried[i].count + 1 / usual.count));
        if (tried[i].mean >= fmin(near_best * usual.mean, usual.mean - standard_errors * error))
            continue;
        best = taken == 0 ? tried[i].mean : best;
        if (selection.kind == SELECT_NEAR_BEST && near_best * tried[i].mean > best)
            break;
        VEC_PUSH(ranker->arena, ranker->choices, (Choice){features, tried[i].modifier});
        taken++;
    }
    if (taken == 0)
        VEC_PUSH(ranker->arena, ranker->choices, (Choice){features, ranker->usual});
}

/* The null modifier, and then the commonest. */
static void make_labels(Ranker *ranker, Coding *coding)
{
    Table places = {0};
    ranker->tried.count = 0;
    for (uint32_t i = 0; i < ranker->choices.count; i++) {
        Modifier modifier = ranker->choices.items[i].modifier;
        uint32_t *place =
            table_entry(ranker->arena, &places, TABLE_KEY(modifier, 1), sizeof *place);
        if (*place == 0) {
            VEC_PUSH(ranker->arena, ranker->tried, (Tried){.modifier = modifier});
            *place = ranker->tried.count;
        }
        ranker->tried.items[*place - 1].mean--;
    }
    if (ranker->tried.count > 1)
        qsort(ranker->tried.items, ranker->tried.count, sizeof(Tried), cheaper_first);
    VEC_PUSH(ranker->arena, coding->labels, 0);
    for (uint32_t i = 0; i < ranker->tried.count && coding->labels.count < RANK_MOST_LABELS; i++)
        if (ranker->tried.items[i].modifier != 0)
            VEC_PUSH(ranker->arena, coding->labels, ranker->tried.items[i].modifier);
}

static void add_instance(Arena *arena, DataSet *set, Instance instance)
{
    Coding *coding = &set->coding;
    bool is_first = set->instances.count == 0;
    for (Feature f = 0; f < FEATURE_COUNT; f++) {
        uint16_t value = instance.features->values[f];
        if (is_first || value < coding->least.values[f])
            coding->least.values[f] = value;
        if (value > coding->most.values[f])
            coding->most.values[f] = value;
    }
    set->ranked.vectors +=
        is_first || set->instances.items[set->instances.count - 1].features != instance.features;
    VEC_PUSH(arena, set->instances, instance);
}

static void make_instances(Ranker *ranker, DataSet *set)
{
    make_labels(ranker, &set->coding);
    bool is_used[RANK_MOST_LABELS] = {0};
    for (uint32_t i = 0; i < ranker->choices.count; i++) {
        Choice choice = ranker->choices.items[i];
        for (uint32_t label = 0; label < set->coding.labels.count; label++) {
            if (set->coding.labels.items[label] != choice.modifier)
                continue;
            add_instance(ranker->arena, set, (Instance){choice.features, (int)label + 1});
            set->ranked.classes += !is_used[label];
            is_used[label] = true;
        }
    }
    set->ranked.instances = set->instances.count;
}

static void count_merged(const ReplayBuffer *buffer, Arena *arena, Table *drawn, Ranking *ranking)
{
    for (uint32_t r = 0; r < buffer->runs.count; r++) {
        for (uint32_t i = 0; i < buffer->runs.items[r].records.count; i++) {
            const PlanRecord *record = &buffer->runs.items[r].records.items[i];
            Level level = buffer->methods.items[record->method].level;
            DataSize *size = &ranking->levels[level].merged;
            size->instances++;
            size->classes += table_get(drawn, TABLE_KEY(record->drawn, level + 1)) == NULL;
            table_put(arena, drawn, TABLE_KEY(record->drawn, level + 1), record);
        }
    }
}

Ranking rank_records(Arena *arena, const ReplayBuffer *const *buffers, size_t count, Goal goal,
                     Selection selection)
{
    Ranking ranking = {.goal = goal};
    Arena scratch = {0};
    Table drawn = {0};
    for (size_t i = 0; i < count; i++)
        count_merged(buffers[i], &scratch, &drawn, &ranking);
    Effects effects = effects_find(&scratch, buffers, count, goal);
    Costed *all = effects.records.items;
    size_t total = effects.records.count;
    if (total > 1)
        qsort(all, total, sizeof *all, compare_records);
    size_t start = 0;
    for (Level level = 0; level < LEVEL_COUNT; level++) {
        Ranker ranker = {.arena = arena, .selection = selection, .usual = effects.usual[level]};
        for (size_t end = start; start < total && all[start].method->level == level; start = end) {
            while (end < total && compare_vectors(&all[start], &all[end]) == 0)
                end++;
            choose(&ranker, &all[start], end - start);
            ranking.levels[level].merged.vectors++;
        }
        make_instances(&ranker, &ranking.levels[level]);
    }
    arena_destroy(&scratch);
    return ranking;
}

void rank_shuffle(Ranking *ranking, uint64_t seed)
{
    gsl_rng *random = random_create(seed);
    for (Level level = 0; level < LEVEL_COUNT; level++) {
        Instance *instances = ranking->levels[level].instances.items;
        for (uint32_t left = ranking->levels[level].instances.count; left > 1; left--) {
            Instance *other = &instances[gsl_rng_uniform_int(random, left)];
            int label = other->label;
            other->label = instances[left - 1].label;
            instances[left - 1].label = label;
        }
    }
    gsl_rng_free(random);
}

double rank_scale(const Coding *coding, const Features *features, Feature feature)
{
    double least = coding->least.values[feature];
    double range = coding->most.values[feature] - least;
    return range > 0 ? fmin(1, fmax(0, (features->values[feature] - least) / range)) : 0;
}
