#include "runner/probe/observe.h"

#include "runner/probe/embedded.h"
#include "support/file.h"

#include <unistd.h>

/* A method that is kept from the JIT's best can make a run far slower. */
static const double allowed_slowdown = 5;

static const char recorder_settings[] =
    "<configuration version=\"2.0\">"
    "<event name=\"jdk.ExecutionSample\"><setting name=\"enabled\">true</setting>"
    "<setting name=\"period\">1 ms</setting></event>"
    "<event name=\"jdk.Compilation\"><setting name=\"enabled\">true</setting>"
    "<setting name=\"threshold\">0 ns</setting></event>"
    "</configuration>";

static const char *in_folder(Arena *arena, const char *folder, const char *name)
{
    return arena_printf(arena, "%s/%s", folder, name);
}

static bool put_file(Arena *arena, const char *folder, const char *name, const Embedded *file,
                     Error *err)
{
    return file_write_scratch(in_folder(arena, folder, name), file->bytes, file->size, err);
}

/* An empty one, so that no earlier dump can pass for this run's. Returns NULL on failure. */
static const char *fresh_folder(Arena *arena, const Harness *harness, Error *err)
{
    const char *folder = in_folder(arena, harness_scratch(harness), "observed");
    return file_remove_tree(folder, err) && file_make_folders(folder, err) ? folder : NULL;
}

/* A copy, since the caller's list may have room to grow in place. */
static ArgumentList with_flags(Arena *arena, ArgumentList given, const char *const *flags,
                               size_t count)
{
    ArgumentList all = {0};
    for (size_t i = 0; i < given.count + count; i++)
        VEC_PUSH(arena, all, i < given.count ? given.items[i] : flags[i - given.count]);
    return all;
}

static Outcome read_dump(Arena *arena, const char *folder, Observation *seen, Error *err)
{
    if (dump_read(arena, in_folder(arena, folder, "dump"), &seen->dump, err))
        return OUTCOME_OK;
    error_add_context(err, "cannot read what the JVM spent on each method");
    return OUTCOME_ERROR;
}

static bool write_signatures(const char *path, ArgumentList signatures, Error *err)
{
    Buffer text = {0};
    for (uint32_t i = 0; i < signatures.count; i++)
        buffer_append(&text, signatures.items[i], strlen(signatures.items[i]) + 1);
    bool ok = file_write_scratch(path, buffer_text(&text), text.size, err);
    buffer_free(&text);
    return ok;
}

Outcome observe_timed(Arena *arena, Harness *harness, Subject subject, ArgumentList signatures,
                      Observation *seen, Error *err)
{
    const char *folder = fresh_folder(arena, harness, err);
    if (folder == NULL || !put_file(arena, folder, "timer.so", &timer_library, err) ||
        !put_file(arena, folder, "probe.jar", &probe_jar, err) ||
        !write_signatures(in_folder(arena, folder, "methods"), signatures, err))
        return OUTCOME_ERROR;
    const char *flags[] = {
        arena_printf(arena, "-agentpath:%s/timer.so=%s", folder, folder),
        /* Or a compiler thread could end, and take its time along. */
        "-XX:-UseDynamicNumberOfCompilerThreads",
        /* Last, and only where needed, since it ends the sharing of some of the JDK's classes. */
        arena_printf(arena, "-Xbootclasspath/a:%s/probe.jar", folder)};
    subject.jvm_args =
        with_flags(arena, subject.jvm_args, flags, COUNT_OF(flags) - (signatures.count == 0));
    Outcome outcome = harness_run(harness, &subject, allowed_slowdown, &seen->seconds, err);
    return outcome == OUTCOME_OK ? read_dump(arena, folder, seen, err) : outcome;
}

static Outcome summarize(Arena *arena, Harness *harness, const char *folder, Error *err)
{
    const char *recording = in_folder(arena, folder, "run.jfr");
    if (access(recording, F_OK) != 0 || file_holds(recording, "", 0)) {
        error_set(err,
                  "the JVM left no flight recording; the program must not end by Runtime.halt");
        return OUTCOME_ERROR;
    }
    const char *arguments[] = {"-XX:TieredStopAtLevel=1",
                               "-XX:+UseSerialGC",
                               "-jar",
                               in_folder(arena, folder, "recording.jar"),
                               recording,
                               in_folder(arena, folder, "dump")};
    return harness_run_tool(harness, "the reader of flight recordings",
                            with_flags(arena, (ArgumentList){0}, arguments, COUNT_OF(arguments)),
                            err);
}

Outcome observe_sampled(Arena *arena, Harness *harness, Subject subject, Observation *seen,
                        Error *err)
{
    const char *folder = fresh_folder(arena, harness, err);
    if (folder == NULL || !put_file(arena, folder, "recording.jar", &recording_jar, err) ||
        !file_write_scratch(in_folder(arena, folder, "run.jfc"), recorder_settings,
                            strlen(recorder_settings), err))
        return OUTCOME_ERROR;
    const char *flags[] = {
        "-Xlog:jfr*=error",
        /* With `off`, JDK 17 prints the options on stdout. */ "-XX:+UnlockDiagnosticVMOptions",
        "-XX:+DebugNonSafepoints", /* Or a sample is charged to the next safepoint's method. */
        arena_printf(arena, "-XX:FlightRecorderOptions=stackdepth=24,repository=%s", folder),
        arena_printf(arena,
                     "-XX:StartFlightRecording=disk=false,settings=%s/run.jfc,filename=%s/run.jfr",
                     folder, folder)};
    subject.jvm_args = with_flags(arena, subject.jvm_args, flags, COUNT_OF(flags));
    Outcome outcome = harness_run(harness, &subject, allowed_slowdown, &seen->seconds, err);
    if (outcome == OUTCOME_OK)
        outcome = summarize(arena, harness, folder, err);
    return outcome == OUTCOME_OK ? read_dump(arena, folder, seen, err) : outcome;
}

bool observe_repeat(Arena *arena, const char *folder, const char *main_class, int times,
                    Workload *workload, Error *err)
{
    const char *own[] = {arena_printf(arena, "%d", times), main_class};
    const char *flag = arena_printf(arena, "-Xbootclasspath/a:%s/probe.jar", folder);
    workload->main_class = "java.inlinelearn.Repeat";
    workload->jvm_args = with_flags(arena, workload->jvm_args, &flag, 1);
    workload->args = with_flags(arena, with_flags(arena, (ArgumentList){0}, own, COUNT_OF(own)),
                                workload->args.items, workload->args.count);
    return put_file(arena, folder, "probe.jar", &probe_jar, err);
}
