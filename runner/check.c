/* Holding each run's output against the original's. */
#include "runner/harness_private.h"

enum {
    SECOND_OPINIONS = 2
};

void check_learn(Harness *harness, const Run *run)
{
    if (harness->options.check != CHECK_STDOUT)
        return;
    pthread_mutex_lock(&harness->lock);
    Transcript *transcript = &harness->transcript;
    transcript_learn(transcript, &run->output);
    size_t stable = transcript->stable_count;
    size_t lines = transcript->line_count;
    bool *told = stable > 0 ? &harness->told_of_variation : &harness->told_of_no_stable_line;
    bool tell = transcript->varies && !*told;
    *told |= tell;
    pthread_mutex_unlock(&harness->lock);

    const char *jar = harness->options.original.jar;
    if (tell && stable > 0)
        harness_notice(harness,
                       "the output of %s varies from run to run, so only its stable lines are "
                       "compared (%zu of %zu so far)",
                       jar, stable, lines);
    else if (tell)
        harness_notice(harness,
                       "the output of %s varies from run to run and has no stable line, so a wrong "
                       "result would go unnoticed; print results and times on separate lines",
                       jar);
}

void check_warn_if_silent(Harness *harness)
{
    if (harness->options.check == CHECK_STDOUT && harness->transcript.first.size == 0 &&
        !harness->transcript.varies)
        harness_notice(harness,
                       "%s prints nothing on stdout, so a wrong result would go unnoticed; print "
                       "a checksum of its results, or accept that with --check exit",
                       harness->options.original.jar);
}

/* Whether the run printed what the original does, as far as is known and asked for. */
static bool check_matches(Harness *harness, const Run *run, Error *err)
{
    if (harness->options.check != CHECK_STDOUT)
        return true;
    pthread_mutex_lock(&harness->lock);
    bool matches = transcript_matches(&harness->transcript, &run->output, err);
    pthread_mutex_unlock(&harness->lock);
    return matches;
}

Outcome check_original(Harness *harness, bool watch_threads, Run *run, Error *err)
{
    Round round = {.subjects = {&harness->options.original}, .watch_threads = watch_threads};
    Outcome outcome = round_run(harness, &round, err);
    if (outcome == OUTCOME_OK)
        check_learn(harness, &round.runs[0]);
    *run = round.runs[0];
    run->output = run->errors = (Buffer){0};
    round_free(&round);
    return outcome;
}

Outcome check_output(Harness *harness, const Subject *subject, const Run *run, Error *err)
{
    /* A line such as today's date holds still for a long time, and then changes for everyone. */
    for (int i = 0; !check_matches(harness, run, err); i++) {
        if (i == SECOND_OPINIONS) {
            error_add_context(err, "%s prints something other than %s", subject->jar,
                              harness->options.original.jar);
            return OUTCOME_WRONG_OUTPUT;
        }
        Run again;
        Outcome outcome = check_original(harness, false, &again, err);
        if (outcome != OUTCOME_OK)
            return outcome;
    }
    return OUTCOME_OK;
}

Outcome harness_try(Harness *harness, const Subject *subject, Error *err)
{
    Round round = {.subjects = {subject}};
    Outcome outcome = round_run(harness, &round, err);
    if (outcome == OUTCOME_OK && !check_matches(harness, &round.runs[0], err))
        outcome = OUTCOME_WRONG_OUTPUT;
    round_free(&round);
    return outcome;
}

Variation harness_variation(Harness *harness)
{
    pthread_mutex_lock(&harness->lock);
    const Transcript *transcript = &harness->transcript;
    Variation variation = {transcript->varies, transcript->stable_count, transcript->line_count};
    pthread_mutex_unlock(&harness->lock);
    return variation;
}
