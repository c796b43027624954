#include "optimizer/classfile/jumps.h"

#include "optimizer/classfile/opcodes.h"

Jumps jumps_of(const uint8_t *code, uint32_t pc)
{
    const uint8_t *table = code + ((pc + 4) & ~3U);
    uint8_t opcode = code[pc];
    if (opcode == OP_TABLESWITCH) {
        uint32_t span = (uint32_t)opcode_s4(table + 8) - (uint32_t)opcode_s4(table + 4);
        return (Jumps){.count = span + 2, .table = table};
    }
    if (opcode == OP_LOOKUPSWITCH)
        return (Jumps){.count = (uint32_t)opcode_s4(table + 4) + 1, .table = table};
    if (opcode == OP_GOTO || opcode == OP_GOTO_W)
        return (Jumps){.count = 1};
    if ((opcode >= OP_IFEQ && opcode <= OP_IF_ACMPNE) || opcode == OP_IFNULL ||
        opcode == OP_IFNONNULL)
        return (Jumps){.count = 1, .falls_through = true};
    bool leaves = (opcode >= OP_IRETURN && opcode <= OP_RETURN) || opcode == OP_ATHROW;
    return (Jumps){.falls_through = !leaves};
}

int64_t jumps_target(const uint8_t *code, uint32_t pc, const Jumps *jumps, size_t index)
{
    if (code[pc] == OP_GOTO_W)
        return (int64_t)pc + opcode_s4(code + pc + 1);
    if (jumps->table == NULL)
        return (int64_t)pc + (int16_t)opcode_u2(code + pc + 1);
    size_t offset = code[pc] == OP_TABLESWITCH ? 8 + 4 * index : 4 + 8 * index;
    return (int64_t)pc + opcode_s4(jumps->table + (index == 0 ? 0 : offset));
}

int32_t jumps_case_key(uint8_t opcode, const Jumps *jumps, size_t index)
{
    if (opcode == OP_TABLESWITCH)
        return (int32_t)(opcode_s4(jumps->table + 4) + (int64_t)index - 1);
    return opcode_s4(jumps->table + 8 * index);
}
