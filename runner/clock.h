/* The clock: the time-stamp counter where it is steady, else the monotonic clock. */
#ifndef RUNNER_CLOCK_H
#define RUNNER_CLOCK_H

/* Seconds since an arbitrary start. The first call calibrates the counter against the monotonic
 * clock, which takes 10 ms. Any thread may call. */
double clock_seconds(void);
/* The same from another start, with no calibration: for deadlines and short commands. */
double clock_monotonic_seconds(void);
/* "rdtscp" or "clock_gettime". */
const char *clock_source(void);
#endif
