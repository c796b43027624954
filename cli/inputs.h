/* Turning the shared options into a program to optimize and a workload to run. */
#ifndef CLI_INPUTS_H
#define CLI_INPUTS_H
#include "callsite-attrs/sites.h"
#include "cli/command.h"
#include "learner/inline/learner.h"
#include "learner/profile/profile.h"

/* Loads the operands as the input jars, against the JDK of `jvm` (see jvm_find()), and prints the
 * program's warnings. Returns NULL with `err` set. */
Program *inputs_load_program(const Invocation *call, const Jvm *jvm, Error *err);
/* sites_create(), with a warning if the program seems to break the promise of --whole-program. */
SiteTable *inputs_create_sites(const Invocation *call, const Program *program);
/* Counts calls, and samples methods if the command and the target call for it. A failure of the
 * latter is a warning. Returns NULL with `err` set. */
Profile *inputs_profile(const Invocation *call, const SiteTable *sites, Harness *harness,
                        Error *err);
/* The learner's options, and where it starts. */
LearnerSettings inputs_learner_settings(const Invocation *call, Model start);
/* The file's name without its folder and extension. */
const char *inputs_jar_name(Arena *arena, const char *jar);

/* inputs_workload.c */
/* Finds the JVM, and the main class of the first jar or explains that there is none. The workload
 * can run a copy of the jars in any folder: it carries their manifests' Class-Path. */
bool inputs_workload(Invocation *call, ArgumentList jars, Workload *workload, Error *err);
Subject inputs_subject(Arena *arena, ArgumentList jars);
/* The class whose `main` that workload starts. */
bool inputs_main_class(Invocation *call, const char *jar, const char **main_class, Error *err);
/* A workload, with the timing options, the jars as the original, and progress_listener(). */
bool inputs_harness_options(Invocation *call, ArgumentList jars, HarnessOptions *options,
                            Error *err);
#endif
