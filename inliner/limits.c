#include "inliner/limits.h"

enum {
    /* A method that is never compiled anyway may grow while its jumps stay short. */
    INTERPRETED_METHOD_BYTES = 32000,
    /* C1 gives up at about 16,000, and what it inlines by itself can take half of them. */
    REGISTER_BUDGET = 8000
};

/* The tiered JVM's C1 adds counters to calls, branches and type checks. The weights come from how
 * many of each, in a row, JDK 17 compiles. */
static uint32_t registers_of(const IrValue *value)
{
    if (ir_is_call(value) || value->op == IR_INVOKE_DYNAMIC)
        return 12;
    switch (value->op) {
    case IR_ARRAY_STORE:
        return value->detail == 'A' ? 12 : 1;
    case IR_IF:
    case IR_NULL_CHECK:
    case IR_CHECK_CAST:
    case IR_INSTANCE_OF:
        return 8;
    case IR_SWITCH:
        return 8 + 3 * value->cases->count;
    case IR_CONST:
    case IR_GOTO:
        return 0;
    default:
        return 1;
    }
}

static uint32_t count_registers(const IrFunction *function)
{
    uint32_t count = 0;
    IR_EACH_BLOCK (block, function)
        IR_EACH_VALUE (value, block)
            count += registers_of(value);
    return count;
}

static uint32_t larger(uint32_t first, uint32_t second)
{
    return first > second ? first : second;
}

Limits limits_of(const Body *input)
{
    if (input->size > HUGE_METHOD_BYTES)
        return (Limits){larger(input->size, INTERPRETED_METHOD_BYTES), UINT32_MAX};
    return (Limits){HUGE_METHOD_BYTES, larger(count_registers(input->function), REGISTER_BUDGET)};
}

uint32_t limits_load(Limits limits, const IrFunction *function, uint32_t bytes)
{
    uint64_t scaled = (uint64_t)count_registers(function) * limits.bytes;
    return larger(bytes, (uint32_t)((scaled + limits.registers - 1) / limits.registers));
}

uint32_t limits_for_jit(const SiteTable *sites, const ClassMember *method)
{
    if (!sites->methods[method->id].is_called_often)
        return UINT32_MAX;
    if (sites->jvm.inlines_small && method->code_length <= SMALL_METHOD_BYTES)
        return SMALL_METHOD_BYTES;
    return sites->jvm.inlines_hot && method->code_length <= HOT_METHOD_BYTES ? HOT_METHOD_BYTES
                                                                             : UINT32_MAX;
}
