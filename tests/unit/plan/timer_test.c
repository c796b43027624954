/* The agent by itself, with no JVM. */
#include "runner/probe/embedded.h"
#include "runner/probe/observe.h"
#include "tests/unit/jar/samples.h"

#include <criterion/criterion.h>
#include <dlfcn.h>
#include <sched.h>

typedef void Probe(void *environment, void *type, int32_t method);

static void move_to(int core)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(core, &one);
    cr_assert_eq(sched_setaffinity(0, sizeof one, &one), 0);
}

Test(timer, a_call_that_changes_core_is_discarded_but_not_its_caller, .fini = temporary_remove)
{
    cpu_set_t usable;
    int cores[2];
    size_t count = 0;
    sched_getaffinity(0, sizeof usable, &usable);
    for (int core = 0; core < CPU_SETSIZE && count < COUNT_OF(cores); core++)
        if (CPU_ISSET(core, &usable))
            cores[count++] = core;
#if !defined(__x86_64__)
    count = 0;
#endif
    if (count < COUNT_OF(cores)) {
        cr_skip_test("needs two cores with rdtscp");
        return;
    }
    void *agent =
        dlopen(temporary_write("timer.so", timer_library.bytes, timer_library.size), RTLD_NOW);
    cr_assert_not_null(agent, "%s", dlerror());
    int32_t (*load)(void *, const char *, void *) = dlsym(agent, "Agent_OnLoad");
    void (*unload)(void *) = dlsym(agent, "Agent_OnUnload");
    Probe *enter = dlsym(agent, "Java_java_inlinelearn_Timer_enter");
    Probe *leave = dlsym(agent, "Java_java_inlinelearn_Timer_exit");
    temporary_write("methods", "outer\0inner", sizeof "outer\0inner");
    move_to(cores[0]);
    cr_assert_eq(load(NULL, temporary_path("."), NULL), 0);
    enter(NULL, NULL, TIMER_FIRST_NUMBER);
    for (size_t i = 0; i < COUNT_OF(cores); i++) {
        enter(NULL, NULL, TIMER_FIRST_NUMBER + 1);
        move_to(cores[i]);
        leave(NULL, NULL, TIMER_FIRST_NUMBER + 1);
    }
    leave(NULL, NULL, TIMER_FIRST_NUMBER);
    unload(NULL);
    Arena arena = {0};
    Dump dump;
    Error err;
    cr_assert(dump_read(&arena, temporary_path("dump"), &dump, &err), "%s", err.message);
    cr_assert_eq(dump.methods.count, 2);
    cr_expect(dump.methods.items[0].calls == 1 && dump.methods.items[0].timed_calls == 1);
    cr_expect(dump.methods.items[1].calls == 2 && dump.methods.items[1].timed_calls == 1);
    arena_destroy(&arena);
}
