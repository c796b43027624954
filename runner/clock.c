#include "runner/clock.h"

#include <math.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

double clock_monotonic_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#if defined(__x86_64__)
#include <cpuid.h>
#include <x86intrin.h>

static uint64_t read_counter(void)
{
    unsigned core;
    return __rdtscp(&core);
}

static bool edx_has_bit(unsigned leaf, unsigned bit)
{
    unsigned eax;
    unsigned ebx;
    unsigned ecx;
    unsigned edx;
    return __get_cpuid(leaf, &eax, &ebx, &ecx, &edx) != 0 && (edx >> bit & 1) != 0;
}

/* Linux lists the counter only while it finds it to agree between cores. */
static bool kernel_trusts_counter(void)
{
    char sources[256] = "";
    FILE *file = fopen("/sys/devices/system/clocksource/clocksource0/available_clocksource", "re");
    if (file == NULL)
        return true;
    bool listed = fgets(sources, sizeof sources, file) != NULL && strstr(sources, "tsc") != NULL;
    fclose(file);
    return listed;
}

static bool counter_is_steady(void)
{
    bool has_rdtscp = edx_has_bit(0x80000001, 27);
    bool invariant = edx_has_bit(0x80000007, 8);
    return has_rdtscp && invariant && kernel_trusts_counter();
}
#else
static uint64_t read_counter(void)
{
    return 0;
}

static bool counter_is_steady(void)
{
    return false;
}
#endif

typedef struct Reading {
    uint64_t ticks;
    double seconds;
} Reading;

/* Written once. A zero tick means that the counter is not used. */
static pthread_once_t calibrated = PTHREAD_ONCE_INIT;
static Reading origin;
static double tick_seconds;

/* Both clocks at one instant: the tightest of several tries, since any one may be preempted. */
static Reading read_both(void)
{
    Reading best = {0};
    double narrowest = INFINITY;
    for (int i = 0; i < 16; i++) {
        double before = clock_monotonic_seconds();
        uint64_t ticks = read_counter();
        double width = clock_monotonic_seconds() - before;
        if (width < narrowest) {
            narrowest = width;
            best = (Reading){ticks, before + width / 2};
        }
    }
    return best;
}

static void calibrate(void)
{
    if (!counter_is_steady())
        return;
    origin = read_both();
    Reading end = origin;
    while (end.seconds - origin.seconds < 0.01) {
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
        end = read_both();
    }
    if (end.ticks > origin.ticks)
        tick_seconds = (end.seconds - origin.seconds) / (double)(end.ticks - origin.ticks);
}

double clock_seconds(void)
{
    pthread_once(&calibrated, calibrate);
    if (tick_seconds == 0)
        return clock_monotonic_seconds();
    return origin.seconds + (double)(read_counter() - origin.ticks) * tick_seconds;
}

const char *clock_source(void)
{
    pthread_once(&calibrated, calibrate);
    return tick_seconds == 0 ? "clock_gettime" : "rdtscp";
}
