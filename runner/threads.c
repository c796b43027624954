#include "runner/threads.h"

#include "support/arena.h"

#include <dirent.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static bool belongs_to_jvm(const char *name)
{
    /* Linux keeps the first 15 bytes of a thread's name. */
    static const char *const prefixes[] = {
        "C1 Compiler",  "C2 Compiler",   "JVMCI",           "JIT ",
        "GC ",          "G1 ",           "ParGC",           "ZWorker",
        "ZDriver",      "Shenandoah",    "VM Thread",       "VM Periodic",
        "Sweeper",      "Finalizer",     "Service Thread",  "Monitor Deflati",
        "Common-Clean", "Notification ", "Reference Handl", "Signal Dispatch"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

/* One that is only being started or ended, as a timer's is, has not had a tick of CPU time. Its
 * user and system times are the 12th and 13th of the fields after its name. */
static bool has_worked(const char *after_name)
{
    for (int field = 0; field < 12 && after_name != NULL; field++)
        after_name = strchr(after_name + 1, ' ');
    return after_name != NULL && strncmp(after_name, " 0 0 ", 5) != 0;
}

/* The file starts with "id (name) state", and a name may hold brackets: proc(5). */
static bool can_run(const char *folder, const char *thread, bool *is_program)
{
    char text[512];
    snprintf(text, sizeof text, "%s/%s/stat", folder, thread);
    FILE *file = fopen(text, "re");
    if (file == NULL)
        return false;
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    const char *name = strchr(text, '(');
    const char *end = strrchr(text, ')');
    if (name == NULL || end == NULL)
        return false;
    *is_program = !belongs_to_jvm(name + 1) && has_worked(end);
    return strncmp(end, ") R", 3) == 0;
}

void threads_sample(pid_t process, ThreadSamples *samples)
{
    char folder[64];
    snprintf(folder, sizeof folder, "/proc/%d/task", (int)process);
    DIR *threads = opendir(folder);
    if (threads == NULL)
        return;
    int running = 0;
    int running_in_program = 0;
    for (struct dirent *entry = readdir(threads); entry != NULL; entry = readdir(threads)) {
        bool is_program = false;
        if (entry->d_name[0] != '.' && can_run(folder, entry->d_name, &is_program)) {
            running++;
            running_in_program += is_program;
        }
    }
    closedir(threads);
    samples->total++;
    samples->waiting += running == 0;
    samples->parallel += running_in_program > 1;
}
