#include "runner/jvm.h"

#include "support/file.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *const target_names[TARGET_COUNT + 1] = {"tiered", "c1", "interpreter", "no-inline",
                                                    NULL};

const char *target_flag(Target target)
{
    static const char *const flags[TARGET_COUNT] = {[TARGET_C1] = "-XX:TieredStopAtLevel=1",
                                                    [TARGET_INTERPRETER] = "-Xint",
                                                    [TARGET_NO_INLINE] = "-XX:-Inline"};
    return flags[target];
}

static const char *find_requested(Arena *arena, const char *requested, Error *err)
{
    const char *path = strchr(requested, '/') == NULL ? file_find_program(arena, requested) : NULL;
    if (path != NULL)
        return path;
    path = file_is_folder(requested) ? arena_printf(arena, "%s/bin/java", requested)
                                     : arena_strdup(arena, requested);
    if (access(path, X_OK) == 0)
        return path;
    error_set(err, "no java at %s: %s; give --java a java program or a JDK's folder", path,
              strerror(errno));
    return NULL;
}

static const char *find_default(Arena *arena, const char *java_home, Error *err)
{
    if (java_home == NULL) {
        const char *path = file_find_program(arena, "java");
        if (path == NULL)
            error_set(err, "no java on PATH; install a JDK, set JAVA_HOME, or give --java");
        return path;
    }
    const char *path = arena_printf(arena, "%s/bin/java", java_home);
    if (file_is_program(path))
        return path;
    error_set(err, "no java at %s, where JAVA_HOME points; correct JAVA_HOME, or give --java",
              path);
    return NULL;
}

static char *resolve(Arena *arena, const char *path)
{
    char resolved[PATH_MAX];
    return arena_strdup(arena, realpath(path, resolved) != NULL ? resolved : path);
}

static bool is_java_home(Arena *arena, const char *folder)
{
    return access(arena_printf(arena, "%s/lib/modules", folder), F_OK) == 0 ||
           access(arena_printf(arena, "%s/lib/rt.jar", folder), F_OK) == 0 ||
           access(arena_printf(arena, "%s/release", folder), F_OK) == 0;
}

static const char *find_home(Arena *arena, const char *program, const char *java_home)
{
    char *home = resolve(arena, program);
    for (int level = 0; level < 2; level++) {
        char *slash = strrchr(home, '/');
        if (slash != NULL)
            *slash = '\0';
    }
    return java_home == NULL || is_java_home(arena, home) ? home : resolve(arena, java_home);
}

/* The value on the line KEY="value" of the JDK's release file, or `otherwise`. */
static const char *release_value(Arena *arena, const char *home, const char *key,
                                 const char *otherwise)
{
    FILE *file = fopen(arena_printf(arena, "%s/release", home), "re");
    if (file == NULL)
        return otherwise;
    const char *prefix = arena_printf(arena, "%s=\"", key);
    const char *value = otherwise;
    char line[4096];
    while (fgets(line, sizeof line, file) != NULL) {
        if (strncmp(line, prefix, strlen(prefix)) == 0) {
            const char *start = line + strlen(prefix);
            value = arena_printf(arena, "%.*s", (int)strcspn(start, "\"\r\n"), start);
        }
    }
    fclose(file);
    return value;
}

static const char *identify(Arena *arena, const Jvm *jvm)
{
    const char *version = release_value(arena, jvm->home, "JAVA_VERSION", NULL);
    if (version == NULL)
        return arena_printf(arena, "unknown JVM at %s", resolve(arena, jvm->path));
    return arena_printf(arena, "%s %s %s", release_value(arena, jvm->home, "IMPLEMENTOR", "Java"),
                        release_value(arena, jvm->home, "JAVA_RUNTIME_VERSION", version),
                        release_value(arena, jvm->home, "OS_ARCH", "unknown"));
}

bool jvm_find(Arena *arena, const char *requested, Jvm *jvm, Error *err)
{
    const char *java_home = getenv("JAVA_HOME");
    if (java_home != NULL && java_home[0] == '\0')
        java_home = NULL;
    jvm->path = requested != NULL ? find_requested(arena, requested, err)
                                  : find_default(arena, java_home, err);
    if (jvm->path == NULL)
        return false;
    jvm->home = find_home(arena, jvm->path, java_home);
    jvm->identity = identify(arena, jvm);
    return true;
}
