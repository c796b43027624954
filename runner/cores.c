#include "runner/cores.h"

#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

/* The number at `index` on the file's first line, or 0. */
static double read_number(const char *path, int index)
{
    FILE *file = fopen(path, "re");
    if (file == NULL)
        return 0;
    char line[128];
    char *rest = fgets(line, sizeof line, file);
    fclose(file);
    double value = 0;
    for (int i = 0; rest != NULL && i <= index; i++)
        value = strtod(rest, &rest);
    return value;
}

/* In processors, from cgroups of either version. */
static double container_quota(void)
{
    double quota = read_number("/sys/fs/cgroup/cpu.max", 0);
    double period = read_number("/sys/fs/cgroup/cpu.max", 1);
    if (quota <= 0) {
        quota = read_number("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", 0);
        period = read_number("/sys/fs/cgroup/cpu/cpu.cfs_period_us", 0);
    }
    return quota > 0 && period > 0 ? ceil(quota / period) : INFINITY;
}

static bool is_first_of_its_core(int id)
{
    char path[96];
    snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", id);
    return read_number(path, 0) == id;
}

Cores cores_find(Arena *arena, bool from_here)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        CPU_ZERO(&allowed);
    int start = from_here ? sched_getcpu() : 0;
    if (start < 0)
        start = 0;

    Cores cores = {0};
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < CPU_SETSIZE; i++) {
            int id = (start + i) % CPU_SETSIZE;
            if (CPU_ISSET(id, &allowed) && is_first_of_its_core(id) == (round == 0))
                VEC_PUSH(arena, cores.ids, id);
        }
    }
    if (cores.ids.count == 0)
        VEC_PUSH(arena, cores.ids, start);
    cores.usable = (int)fmin(cores.ids.count, container_quota());
    return cores;
}
