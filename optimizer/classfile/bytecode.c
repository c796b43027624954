#include "optimizer/classfile/bytecode.h"

#include "optimizer/classfile/descriptor.h"
#include "optimizer/classfile/opcodes.h"

enum {
    CODE_HEADER_SIZE = 8, /* max_stack, max_locals and code_length (JVMS 4.7.3) */
    LONGEST_SEARCH = 64
};

typedef struct StackEffect {
    uint32_t pops, pushes; /* In values, not slots. */
} StackEffect;

Bytecode bytecode_of(const ClassMember *method)
{
    Bytecode code = {.file = method->owner};
    if (method->code != NULL &&
        method->code->length >= (uint64_t)CODE_HEADER_SIZE + method->code_length) {
        code.bytes = method->code->info + CODE_HEADER_SIZE;
        code.length = method->code_length;
    }
    return code;
}

uint32_t bytecode_next(const Bytecode *code, uint32_t pc)
{
    uint32_t size = opcode_size(code->bytes, code->length, pc);
    return size == 0 ? code->length : pc + size;
}

const Constant *bytecode_constant(const Bytecode *code, uint32_t pc)
{
    if (pc >= code->length)
        return NULL;
    uint8_t opcode = code->bytes[pc];
    uint32_t operand_bytes = code->length - pc - 1;
    if (opcode == OP_LDC && operand_bytes >= 1)
        return classfile_constant(code->file, code->bytes[pc + 1]);
    bool names_one = opcode == OP_LDC_W || opcode == OP_LDC2_W ||
                     (opcode >= OP_GETSTATIC && opcode <= OP_NEW) || opcode == OP_ANEWARRAY ||
                     opcode == OP_CHECKCAST || opcode == OP_INSTANCEOF ||
                     opcode == OP_MULTIANEWARRAY;
    if (!names_one || operand_bytes < 2)
        return NULL;
    return classfile_constant(code->file, opcode_u2(code->bytes + pc + 1));
}

const Constant *bytecode_callee(const Bytecode *code, uint32_t pc)
{
    if (pc >= code->length || code->bytes[pc] < OP_INVOKEVIRTUAL ||
        code->bytes[pc] > OP_INVOKEINTERFACE)
        return NULL;
    const Constant *callee = bytecode_constant(code, pc);
    if (callee == NULL ||
        (callee->tag != CONSTANT_METHODREF && callee->tag != CONSTANT_INTERFACE_METHODREF))
        return NULL;
    return callee;
}

static bool stack_effect(const Bytecode *code, uint32_t pc, StackEffect *effect)
{
    uint8_t opcode = code->bytes[pc];
    const Constant *callee = bytecode_callee(code, pc);
    if (callee != NULL)
        *effect = (StackEffect){descriptor_parameter_count(callee->descriptor) +
                                    (opcode != OP_INVOKESTATIC),
                                *descriptor_result(callee->descriptor) != 'V'};
    else if ((opcode >= OP_ACONST_NULL && opcode <= OP_ALOAD_3) || opcode == OP_GETSTATIC ||
             opcode == OP_NEW)
        *effect = (StackEffect){0, 1};
    else if ((opcode >= OP_IALOAD && opcode <= OP_SALOAD) ||
             (opcode >= OP_IADD && opcode <= OP_DREM))
        *effect = (StackEffect){2, 1};
    else if (opcode == OP_GETFIELD || opcode == OP_CHECKCAST || opcode == OP_ARRAYLENGTH ||
             opcode == OP_ANEWARRAY)
        *effect = (StackEffect){1, 1};
    else if (opcode == OP_DUP)
        *effect = (StackEffect){1, 2};
    else
        return false;
    return true;
}

uint32_t bytecode_consumer(const Bytecode *code, uint32_t pc, uint32_t *above)
{
    *above = 0;
    for (int steps = 0; steps < LONGEST_SEARCH; steps++) {
        pc = bytecode_next(code, pc);
        StackEffect effect = {0};
        if (pc >= code->length || !stack_effect(code, pc, &effect) || effect.pops > *above)
            return pc;
        *above = *above - effect.pops + effect.pushes;
    }
    return code->length;
}
