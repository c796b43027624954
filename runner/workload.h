/* A workload: how to run a Java program, whichever jar holds its code. */
#ifndef RUNNER_WORKLOAD_H
#define RUNNER_WORKLOAD_H
#include "runner/figure.h"
#include "runner/jvm.h"
#include "support/words.h"

typedef Words ArgumentList;

/* In any argument, this stands for a fresh folder of each run's own. */
#define WORKLOAD_TMP "{tmp}"

typedef struct Workload {
    Jvm jvm;
    Target target;
    ArgumentList jvm_args;
    const char *class_path; /* Follows the subject's jars; may be NULL. */
    const char *main_class; /* NULL runs `java -jar`, and needs a NULL class_path. */
    ArgumentList args;
    bool is_jmh;
    Figure figure;
} Workload;

/* What differs between the two sides of a comparison. */
typedef struct Subject {
    const char *jar;
    ArgumentList jvm_args;     /* After the workload's, so that they win. */
    ArgumentList further_jars; /* They follow `jar`, and need the workload's main_class. */
    /* May be NULL. Adds flags for one attempt at a run, so that it shares no file with an abandoned
     * one that may still be going. */
    bool (*prepare)(void *context, ArgumentList *jvm_args, Error *err);
    void *context;
} Subject;

/* The command line, ended by NULL. A nonzero `duet_processors` adds the flags of a duet, and is
 * the count that an unpinned JVM would see. `tmp` replaces WORKLOAD_TMP unless it is NULL. */
const char **workload_command(Arena *arena, const Workload *workload, const Subject *subject,
                              int duet_processors, const char *tmp);
/* Whether any argument of that command holds WORKLOAD_TMP. */
bool workload_needs_tmp(const Workload *workload, const Subject *subject);
#endif
