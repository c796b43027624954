#include "optimizer/passes/pipeline.h"

#include "optimizer/ir/check.h"
#include "optimizer/ir/cleanup.h"
#include "optimizer/ir/fork.h"
#include "optimizer/passes/pass.h"

#include <string.h>

/* What a function holds: a bit for each operation, and then these. */
#define HAS(op) ((uint64_t)1 << (op))
#define HAS_RANGE(first, last) (HAS((last) + 1) - HAS(first))
#define HAS_ARITHMETIC HAS_RANGE(IR_ADD, IR_CMPG)
#define HAS_BRANCH (HAS(IR_IF) | HAS(IR_SWITCH))
#define HAS_LOOP HAS(IR_OP_COUNT)
#define HAS_VANISHING HAS(IR_OP_COUNT + 1)
#define ALWAYS UINT64_MAX

typedef enum Stage {
    /* These need the bodies of callees, so the inliner runs them, between runs of the next. */
    STAGE_INLINING,
    STAGE_REPEATED,
    /* These run once, in passes_finish(), since they would hide things from the others. */
    STAGE_INTERPRETER,
    STAGE_LAYOUT
} Stage;

typedef struct Pass {
    const char *name;
    PassResult (*run)(PassContext *context);
    uint64_t needs; /* It has work only in a function that holds one of these. */
    Stage stage;
} Pass;

static const Pass passes[] = {
    [PASS_GUARDS] = {.name = "guards", .stage = STAGE_INLINING},
    [PASS_DEVIRTUALIZE] = {.name = "devirtualize", .stage = STAGE_INLINING},
    /* First, because inlining turns parameters into constants. */
    {"sccp", pass_sccp, HAS(IR_CONST), STAGE_REPEATED},
    /* Before thread, so that the narrowing of a boolean result no longer hides its phi. */
    {"identities", pass_identities, HAS_ARITHMETIC, STAGE_REPEATED},
    {"algebra", pass_algebra, HAS_ARITHMETIC, STAGE_REPEATED},
    /* These two leave comparisons of merged constants to thread. */
    {"instances", pass_instances, HAS(IR_INSTANCE_OF), STAGE_REPEATED},
    {"switches", pass_switches, HAS(IR_SWITCH), STAGE_REPEATED},
    {"thread", pass_thread, HAS(IR_PHI), STAGE_REPEATED},
    /* A cast would hide a box or an object from the next three. */
    {"casts", pass_casts, HAS(IR_CHECK_CAST), STAGE_REPEATED},
    {"boxes", pass_boxes, HAS(IR_INVOKE_STATIC), STAGE_REPEATED},
    {"merges", pass_merges, HAS_VANISHING, STAGE_REPEATED},
    {"scalars", pass_scalars, HAS(IR_NEW), STAGE_REPEATED},
    /* Before loads, to which it is a barrier, and nulls, which cannot move a check past it. */
    {"initclass", pass_initclass, HAS(IR_INIT_CLASS), STAGE_REPEATED},
    /* Before values, since equal reads make equal operands. */
    {"loads", pass_loads, HAS(IR_GET_FIELD) | HAS(IR_GET_STATIC) | HAS(IR_ARRAY_LOAD),
     STAGE_REPEATED},
    {"values", pass_values,
     HAS_ARITHMETIC | HAS(IR_IF) | HAS(IR_ARRAY_LENGTH) | HAS(IR_INSTANCE_OF), STAGE_REPEATED},
    {"stores", pass_stores, HAS(IR_PUT_FIELD) | HAS(IR_PUT_STATIC), STAGE_REPEATED},
    /* Before dce, because an unused read is a cheaper null check than an explicit one. */
    {"nulls", pass_nulls, HAS(IR_NULL_CHECK) | HAS(IR_IF), STAGE_REPEATED},
    {"dce", pass_dce, ALWAYS, STAGE_REPEATED},
    {"hoist", pass_hoist, HAS_LOOP, STAGE_REPEATED},
    /* Last, because all the others empty blocks. */
    {"branches", pass_branches, HAS_BRANCH | HAS(IR_GOTO), STAGE_REPEATED},
    {"intrinsics", pass_intrinsics, HAS(IR_INVOKE_STATIC), STAGE_INTERPRETER},
    /* Before rotate, after which a loop's blocks no longer follow their dominator. */
    {"cold", pass_cold, HAS(IR_IF), STAGE_LAYOUT},
    {"rotate", pass_rotate, HAS_LOOP, STAGE_LAYOUT},
};

_Static_assert(COUNT_OF(passes) <= PASSES_MOST, "a PassSet needs more bits");

/* The limit keeps the worst case linear. */
enum {
    MAX_ROUNDS = 8
};

typedef struct Driver {
    Arena scratch;
    PassContext context;
    const PassOptions *options;
    uint64_t contents;
    bool improved, failed;
    Error *err;
} Driver;

size_t passes_count(void)
{
    return COUNT_OF(passes);
}

const char *passes_name(size_t row)
{
    return passes[row].name;
}

PassSet passes_find(const char *name)
{
    for (size_t row = 0; row < COUNT_OF(passes); row++)
        if (strcmp(passes[row].name, name) == 0)
            return (PassSet)1 << row;
    return 0;
}

static uint64_t find_contents(Arena *arena, const IrFunction *function)
{
    bool *passed = ARENA_ARRAY(arena, bool, function->block_limit);
    uint64_t contents = 0;
    IR_EACH_BLOCK (block, function) {
        passed[block->id] = true;
        for (uint32_t i = 0; i < block->target_count; i++)
            contents |= passed[block->succs.items[i].block->id] ? HAS_LOOP : 0;
        IR_EACH_VALUE (value, block)
            contents |= HAS(value->op) | ((value->flags & IR_VANISHING) ? HAS_VANISHING : 0);
    }
    return contents;
}

static void settle(Driver *driver, const char *after)
{
    IrFunction *function = driver->context.function;
    arena_destroy(&driver->scratch);
    driver->context.dominators = (IrDominators){0};
    IR_EACH_BLOCK (block, function)
        ir_drop_idle_handlers(block);
    ir_tidy(function);
    driver->contents = find_contents(&driver->scratch, function);
    if (!driver->options->check || driver->failed || ir_check(function, driver->err))
        return;
    driver->failed = true;
    if (after != NULL)
        error_add_context(driver->err, "after pass %s", after);
    else
        error_add_context(driver->err, "before the passes");
}

/* Returns whether the pass has edited the function. */
static bool run_row(Driver *driver, size_t row, Stage stage)
{
    const Pass *pass = &passes[row];
    if (driver->failed || pass->stage != stage || (driver->options->disabled >> row & 1) ||
        !(pass->needs & driver->contents))
        return false;
    PassResult result = pass->run(&driver->context);
    if (result == PASS_UNCHANGED)
        return false;
    if (driver->options->edited != NULL)
        *driver->options->edited |= (PassSet)1 << row;
    driver->improved |= result == PASS_IMPROVED;
    settle(driver, pass->name);
    return true;
}

static bool run_once(Driver *driver, Stage stage)
{
    bool edited = false;
    for (size_t row = 0; row < COUNT_OF(passes); row++)
        edited |= run_row(driver, row, stage);
    return edited;
}

static void run_repeated(Driver *driver)
{
    size_t idle = 0; /* Rows since the last edit. */
    for (size_t step = 0; idle < COUNT_OF(passes) && step < MAX_ROUNDS * COUNT_OF(passes); step++)
        idle = run_row(driver, step % COUNT_OF(passes), STAGE_REPEATED) ? 0 : idle + 1;
}

static void start(Driver *driver, IrFunction *function, const PassOptions *options, Error *err)
{
    *driver = (Driver){.options = options, .err = err};
    driver->context = (PassContext){
        .function = function, .program = options->program, .scratch = &driver->scratch};
    settle(driver, NULL);
}

static bool stop(Driver *driver, bool *changed)
{
    arena_destroy(&driver->scratch);
    *changed |= driver->improved;
    return !driver->failed;
}

bool passes_run(IrFunction *function, const PassOptions *options, bool *changed, Error *err)
{
    Driver driver;
    start(&driver, function, options, err);
    run_repeated(&driver);
    return stop(&driver, changed);
}

bool passes_finish(IrFunction *function, const PassOptions *options, bool *changed, Error *err)
{
    bool has_branched = ir_expand_exact_tests(function);
    Driver driver;
    start(&driver, function, options, err);
    has_branched |= options->interpreted && run_once(&driver, STAGE_INTERPRETER);
    if (has_branched)
        run_repeated(&driver);
    run_once(&driver, STAGE_LAYOUT);
    return stop(&driver, changed);
}
