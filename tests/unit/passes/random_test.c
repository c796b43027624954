/* Random control flow over ints must write the same values before and after any set of passes. */
#include "optimizer/ir/cleanup.h"
#include "optimizer/passes/fold.h"
#include "optimizer/passes/pipeline.h"
#include "support/hash.h"
#include "tests/unit/passes/fixture.h"

#include <criterion/criterion.h>

enum {
    PROGRAMS = 20000,
    BLOCKS = 12,
    VARIABLES = 3,
    INPUTS = 9,
    MAX_STEPS = 200
};

typedef struct Generator {
    IrFunction *function;
    uint64_t state;
    IrBlock *blocks[BLOCKS];
    IrValue *phis[BLOCKS][VARIABLES];
} Generator;

static uint32_t pick(Generator *generator, uint32_t limit)
{
    generator->state = hash_mix(generator->state, 1);
    return (uint32_t)(generator->state % limit);
}

static IrValue *emit(Generator *generator, IrBlock *block, IrOp op, IrValue *left, IrValue *right)
{
    bool is_void = op == IR_PUT_STATIC || (ir_ops[op].effects & IR_ENDS_BLOCK);
    IrValue *value = ir_value_create(generator->function, op, is_void ? IR_VOID : IR_INT);
    if (left != NULL)
        ir_add_arg(generator->function, value, left);
    if (right != NULL)
        ir_add_arg(generator->function, value, right);
    if (op == IR_CONST)
        value->bits = (int64_t)pick(generator, 3) - 1;
    ir_append(block, value);
    return value;
}

/* Mostly forwards, so that most programs end. */
static void add_target(Generator *generator, uint32_t from, IrValue *const *variables)
{
    uint32_t to = from + 1 + pick(generator, 3);
    if (pick(generator, 10) == 0)
        to = 1 + pick(generator, BLOCKS - 1);
    to = to < BLOCKS ? to : BLOCKS - 1;
    ir_add_target(generator->function, generator->blocks[from], generator->blocks[to]);
    for (int i = 0; i < VARIABLES; i++)
        ir_add_arg(generator->function, generator->phis[to][i], variables[i]);
}

static void fill_block(Generator *generator, uint32_t index)
{
    static const IrOp operations[] = {IR_ADD, IR_SUB, IR_MUL, IR_AND, IR_OR, IR_XOR, IR_USHR};
    static const Constant field = {
        .tag = CONSTANT_FIELDREF, .text = "Absent", .name = "trace", .descriptor = "I"};
    IrBlock *block = generator->blocks[index];
    IrValue *variables[VARIABLES];
    memcpy(variables, generator->phis[index], sizeof variables);
    while (pick(generator, 2) == 0) {
        IrValue *left = variables[pick(generator, VARIABLES)];
        IrValue *right = variables[pick(generator, VARIABLES)];
        IrValue **result = &variables[pick(generator, VARIABLES)];
        uint32_t kind = pick(generator, 5);
        if (kind == 0)
            emit(generator, block, IR_PUT_STATIC, left, NULL)->constant = &field;
        else if (kind == 1)
            *result = emit(generator, block, operations[pick(generator, COUNT_OF(operations))],
                           left, right);
        else
            *result = kind == 2 ? left : emit(generator, block, IR_CONST, NULL, NULL);
    }
    IrValue *tested = variables[pick(generator, VARIABLES)];
    if (index == BLOCKS - 1 || pick(generator, 10) == 0) {
        emit(generator, block, IR_RETURN, tested, NULL);
        return;
    }
    add_target(generator, index, variables);
    if (pick(generator, 3) == 0) {
        emit(generator, block, IR_GOTO, NULL, NULL);
        return;
    }
    IrValue *other = emit(generator, block, IR_CONST, NULL, NULL);
    emit(generator, block, IR_IF, tested, other)->detail = (uint8_t)pick(generator, IR_LE + 1);
    add_target(generator, index, variables);
}

static void generate(Generator *generator)
{
    for (uint32_t index = 0; index < BLOCKS; index++) {
        IrBlock *block = generator->blocks[index] = ir_block_create(generator->function, NULL);
        for (int i = 0; i < VARIABLES; i++) {
            IrValue *value = emit(generator, block, index == 0 ? IR_PARAM : IR_PHI, NULL, NULL);
            value->bits = index == 0 ? i : 0;
            generator->phis[index][i] = value;
        }
    }
    for (uint32_t index = 0; index < BLOCKS; index++)
        fill_block(generator, index);
    ir_tidy(generator->function);
}

/* Runs the block, entered by `edge`. Returns the successor that it takes. */
static uint32_t run_block(IrEdge edge, int64_t *values, int64_t *incoming, uint64_t *trace)
{
    IR_EACH_PHI (phi, edge.block)
        incoming[phi->id] = values[ir_arg(phi, edge.index)->id];
    IR_EACH_VALUE (value, edge.block) {
        int64_t left = value->args.count > 0 ? values[ir_arg(value, 0)->id] : 0;
        int64_t right = value->args.count > 1 ? values[ir_arg(value, 1)->id] : 0;
        if (value->op == IR_PHI)
            values[value->id] = incoming[value->id];
        else if (value->op == IR_CONST)
            values[value->id] = value->bits;
        else if (fold_is_arithmetic(value))
            fold_arithmetic(value, left, right, &values[value->id]);
        else if (value->op == IR_PUT_STATIC || value->op == IR_RETURN)
            *trace = hash_mix(*trace, (uint64_t)left);
        else if (value->op == IR_IF)
            return fold_branch(value, (Literal){left, NULL}, (Literal){right, NULL});
    }
    return 0;
}

/* A hash of what is written and returned, or 0 if the function takes too long. */
static uint64_t run(const IrFunction *function, int input)
{
    int64_t *values = ARENA_ARRAY(function->arena, int64_t, function->value_limit);
    int64_t *incoming = ARENA_ARRAY(function->arena, int64_t, function->value_limit);
    int64_t arguments[VARIABLES] = {input % 3 - 1, input / 3 - 1, input % 4};
    for (const IrValue *value = function->first->first; value->op == IR_PARAM; value = value->next)
        values[value->id] = arguments[value->bits];
    uint64_t trace = 1;
    IrEdge edge = {.block = function->first};
    for (int step = 0; step < MAX_STEPS; step++) {
        uint32_t successor = run_block(edge, values, incoming, &trace);
        if (edge.block->succs.count == 0)
            return trace;
        edge = edge.block->succs.items[successor];
    }
    return 0;
}

Test(passes, random_programs_keep_their_behaviour)
{
    Program *program = fixture_program("passes");
    int threaded = 0;
    for (int seed = 0; seed < PROGRAMS; seed++) {
        Arena arena = {0};
        IrFunction function = {&arena, "Demo", "f", "(III)I", .is_static = true};
        Generator generator = {.function = &function, .state = (uint64_t)seed};
        generate(&generator);
        uint64_t before[INPUTS];
        for (int input = 0; input < INPUTS; input++)
            before[input] = run(&function, input);
        PassSet choices[] = {0, ~passes_find("thread"), pick(&generator, UINT32_MAX)};
        PassOptions options = {.program = program, .disabled = choices[seed % 3], .check = true};
        Error err;
        bool changed = false;
        if (!passes_run(&function, &options, &changed, &err) ||
            !passes_finish(&function, &options, &changed, &err))
            cr_assert_fail("seed %d: %s", seed, err.message);
        threaded += changed && seed % 3 == 1;
        for (int input = 0; input < INPUTS; input++)
            if (before[input] != 0 && run(&function, input) != before[input])
                cr_assert_fail("seed %d differs on input %d", seed, input);
        arena_destroy(&arena);
    }
    program_free(program);
    cr_expect_gt(threaded, PROGRAMS / 50, "too few programs exercise threading: %d", threaded);
}
