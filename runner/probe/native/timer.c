/* The JVM agent behind Timer.java. It is a library of its own, and links nothing of ours.
 *
 * Its option is a folder. There it reads `methods`, which is signatures that each end in a NUL,
 * before the program starts, and writes `dump` when the JVM ends. In between it does no I/O. */
#include "runner/probe/dump.h"

#include <dirent.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#if defined(__x86_64__)
#include <cpuid.h>
#include <x86intrin.h>
#endif

enum {
    CALIBRATION_CALLER,
    CALIBRATION_CALLEE,
    FIRST_METHOD
};

typedef struct Totals {
    uint64_t calls, timed_calls, ticks;
    uint64_t inner_calls; /* That the timed calls made to timed methods. */
} Totals;

typedef struct Frame {
    uint32_t method;
    bool changed_core;
    uint64_t ticks, inner_calls;
} Frame;

/* A thread's own. Only the end of the JVM reads another's totals, and may miss a last call. */
typedef struct Tally {
    struct Tally *next, **link;
    Frame *frames;
    size_t depth, capacity;
    uint64_t since; /* The last reading, and its core. */
    unsigned core;
    Totals totals[];
} Tally;

static char dump_path[PATH_MAX];
static char **signatures;
static size_t method_count = FIRST_METHOD;
static bool has_counter;
static uint64_t first_tick, first_nanosecond;
static pthread_key_t tally_key;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* Guards the next two. */
static Tally *tallies;
static Totals *of_ended_threads;

static void *need(void *memory)
{
    if (memory == NULL) {
        fputs("inline-learn's timer: out of memory\n", stderr);
        abort();
    }
    return memory;
}

static uint64_t nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static uint64_t read_clock(unsigned *core)
{
    *core = 0;
#if defined(__x86_64__)
    if (has_counter)
        return __rdtscp(core);
#endif
    return nanoseconds();
}

static void add_totals(Totals *sum, const Tally *tally)
{
    for (size_t i = 0; i < method_count; i++) {
        sum[i].calls += tally->totals[i].calls;
        sum[i].timed_calls += tally->totals[i].timed_calls;
        sum[i].ticks += tally->totals[i].ticks;
        sum[i].inner_calls += tally->totals[i].inner_calls;
    }
}

static void end_thread(void *value)
{
    Tally *tally = value;
    pthread_mutex_lock(&lock);
    add_totals(of_ended_threads, tally);
    *tally->link = tally->next;
    if (tally->next != NULL)
        tally->next->link = tally->link;
    pthread_mutex_unlock(&lock);
    free(tally->frames);
    free(tally);
}

static Tally *begin_thread(void)
{
    Tally *tally = need(calloc(1, sizeof *tally + method_count * sizeof(Totals)));
    pthread_mutex_lock(&lock);
    tally->next = tallies;
    tally->link = &tallies;
    if (tallies != NULL)
        tallies->link = &tally->next;
    tallies = tally;
    pthread_mutex_unlock(&lock);
    pthread_setspecific(tally_key, tally);
    return tally;
}

/* Charges the time since the thread's last reading to its innermost frame. */
static Tally *advance(void)
{
    Tally *tally = pthread_getspecific(tally_key);
    if (tally == NULL)
        tally = begin_thread();
    unsigned core;
    uint64_t now = read_clock(&core);
    if (tally->depth > 0) {
        Frame *frame = &tally->frames[tally->depth - 1];
        frame->ticks += now - tally->since;
        frame->changed_core |= core != tally->core;
    }
    tally->since = now;
    tally->core = core;
    return tally;
}

/* NOLINTBEGIN(readability-identifier-naming): JNI and JVMTI give these names. */
void Java_java_inlinelearn_Timer_enter(void *environment, void *type, int32_t method)
{
    (void)environment, (void)type;
    if ((size_t)method >= method_count)
        return;
    Tally *tally = advance();
    if (tally->depth == tally->capacity) {
        tally->capacity = 2 * tally->capacity + 64;
        tally->frames = need(realloc(tally->frames, tally->capacity * sizeof(Frame)));
    }
    if (tally->depth > 0)
        tally->frames[tally->depth - 1].inner_calls++;
    tally->frames[tally->depth++] = (Frame){.method = (uint32_t)method};
    tally->totals[method].calls++;
}

/* Frames above the method's own have missed their exit, as on a full stack, and stay untimed. */
void Java_java_inlinelearn_Timer_exit(void *environment, void *type, int32_t method)
{
    (void)environment, (void)type;
    Tally *tally = advance();
    for (size_t depth = tally->depth; depth-- > 0;) {
        const Frame *frame = &tally->frames[depth];
        if (frame->method != (uint32_t)method)
            continue;
        if (!frame->changed_core) {
            tally->totals[method].timed_calls++;
            tally->totals[method].ticks += frame->ticks;
            tally->totals[method].inner_calls += frame->inner_calls;
        }
        tally->depth = depth;
        return;
    }
}

static bool read_signatures(const char *folder)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/methods", folder);
    FILE *file = fopen(path, "re");
    if (file == NULL) {
        perror(path);
        return false;
    }
    for (;; method_count++) {
        size_t size = 0;
        signatures = need(realloc(signatures, (method_count + 1) * sizeof *signatures));
        signatures[method_count] = NULL;
        if (getdelim(&signatures[method_count], &size, '\0', file) <= 0)
            break;
    }
    fclose(file);
    return true;
}

int32_t Agent_OnLoad(void *vm, const char *folder, void *reserved)
{
    (void)vm, (void)reserved;
    if (folder == NULL || !read_signatures(folder) ||
        pthread_key_create(&tally_key, end_thread) != 0)
        return -1;
    snprintf(dump_path, sizeof dump_path, "%s/dump", folder);
    of_ended_threads = need(calloc(method_count, sizeof(Totals)));
#if defined(__x86_64__)
    unsigned words[4];
    has_counter = __get_cpuid(0x80000001, &words[0], &words[1], &words[2], &words[3]) &&
                  (words[3] >> 27 & 1); /* RDTSCP */
#endif
    unsigned core;
    first_tick = read_clock(&core);
    first_nanosecond = nanoseconds();
    return 0;
}

static bool read_line(const char *thread, const char *name, char *line, int size)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "/proc/self/task/%s/%s", thread, name);
    FILE *file = fopen(path, "re");
    if (file == NULL)
        return false;
    bool ok = fgets(line, size, file) != NULL;
    fclose(file);
    return ok;
}

/* The CPU time of the compiler threads that are alive, or 0 if the kernel does not tell. */
static uint64_t compile_time(void)
{
    uint64_t total = 0;
    DIR *threads = opendir("/proc/self/task");
    if (threads == NULL)
        return 0;
    for (struct dirent *entry = readdir(threads); entry != NULL; entry = readdir(threads)) {
        char line[128];
        if (read_line(entry->d_name, "comm", line, sizeof line) &&
            strstr(line, " Compiler") == line + 2 && line[0] == 'C' &&
            read_line(entry->d_name, "schedstat", line, sizeof line))
            total += strtoull(line, NULL, 10);
    }
    closedir(threads);
    return total;
}

static void put_numbers(FILE *out, const uint64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t rest = numbers[i];
        for (; rest >= 0x80; rest >>= 7)
            fputc((int)(rest & 0x7F) | 0x80, out);
        fputc((int)rest, out);
    }
}

static double ratio(uint64_t total, uint64_t count)
{
    return count == 0 ? 0 : (double)total / (double)count;
}

/* Part of a pair's cost falls within the method, and the rest on its caller. */
static void write_dump(FILE *out, const Totals *totals)
{
    unsigned core;
    double tick = ratio(nanoseconds() - first_nanosecond, read_clock(&core) - first_tick);
    double within = ratio(totals[CALIBRATION_CALLEE].ticks, totals[CALIBRATION_CALLEE].timed_calls);
    double around = ratio(totals[CALIBRATION_CALLER].ticks, totals[CALIBRATION_CALLER].inner_calls);
    around = around > 0 ? around : within; /* The calibration changed core. */
    uint64_t head[] = {DUMP_VERSION, compile_time(), (uint64_t)((within + around) * tick),
                       method_count - FIRST_METHOD};
    fputs(DUMP_START, out);
    put_numbers(out, head, COUNT_OF(head));
    for (size_t i = FIRST_METHOD; i < method_count; i++) {
        const Totals *own = &totals[i];
        double ticks = (double)own->ticks - within * (double)own->timed_calls -
                       around * (double)own->inner_calls;
        uint64_t fields[6] = {own->calls, own->timed_calls,
                              ticks > 0 ? (uint64_t)(ticks * tick) : 0};
        put_numbers(out, (uint64_t[]){strlen(signatures[i])}, 1);
        fputs(signatures[i], out);
        put_numbers(out, fields, COUNT_OF(fields));
    }
    fputs(DUMP_END, out);
}

/* The JVM calls this after System.exit and Runtime.halt too. */
void Agent_OnUnload(void *vm)
{
    (void)vm;
    FILE *out = fopen(dump_path, "we");
    if (out == NULL) {
        perror(dump_path);
        return;
    }
    Totals *totals = need(malloc(method_count * sizeof *totals));
    pthread_mutex_lock(&lock);
    memcpy(totals, of_ended_threads, method_count * sizeof *totals);
    for (const Tally *tally = tallies; tally != NULL; tally = tally->next)
        add_totals(totals, tally);
    pthread_mutex_unlock(&lock);
    write_dump(out, totals);
    fclose(out);
    free(totals);
}
/* NOLINTEND(readability-identifier-naming) */
