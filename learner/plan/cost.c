#include "learner/plan/cost.h"

const char *const goal_names[] = {"startup", "throughput", NULL};

/* HotSpot's calls before C2, for a method with no loops, with loops, and with many iterations. */
static const double triggers[] = {5000, 600, 60};
/* A hotter method is called more often after it is compiled. */
static const double level_factors[LEVEL_COUNT] = {10, 30, 100};
/* The compilers have threads of their own, so even a short run waits for only part of their time.
 */
static const double goal_factors[] = {10, 1000};
/* Half a sample, since a method with none has still run. */
static const double unseen_seconds = 0.0005;

static double typical_calls(const ReplayMethod *method)
{
    const uint16_t *features = method->features.values;
    size_t loops = features[FEATURE_MANY_ITERATIONS] ? 2 : features[FEATURE_LOOPS] > 0;
    return triggers[loops] * level_factors[method->level];
}

double cost_trigger(const ReplayMethod *method, Goal goal)
{
    return typical_calls(method) * goal_factors[goal];
}

double cost_of_record(const ReplayMethod *method, const PlanRecord *record, Goal goal)
{
    double calls = record->calls > 0 ? (double)record->calls : typical_calls(method);
    return (record->seconds + unseen_seconds) / calls +
           record->compile_seconds / cost_trigger(method, goal);
}
