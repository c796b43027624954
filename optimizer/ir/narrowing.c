#include "optimizer/ir/narrowing.h"

#include "optimizer/classfile/descriptor.h"

#include <string.h>

enum {
    MAX_SOURCES = 64 /* Past this many, narrowing again is cheaper than finding out. */
};

static bool constant_fits(int64_t number, char letter)
{
    switch (letter) {
    case 'Z':
        return number == 0 || number == 1;
    case 'B':
        return number == (int8_t)number;
    case 'C':
        return number == (uint16_t)number;
    default:
        return number == (int16_t)number;
    }
}

/* The descriptor of a value that comes from a field or a call, which the JVM narrows; else "I". */
static const char *declared_type(const IrValue *value)
{
    if (value->op == IR_GET_FIELD || value->op == IR_GET_STATIC)
        return value->constant->descriptor;
    return ir_is_call(value) ? descriptor_result(value->constant->descriptor) : "I";
}

static bool source_fits(const IrValue *value, char letter)
{
    char own = *declared_type(value);
    if (value->op == IR_CONST)
        return constant_fits(value->bits, letter);
    if (value->op == IR_NARROW || value->op == IR_ARRAY_LOAD)
        own = (char)value->detail;
    if (value->op == IR_INSTANCE_OF ||
        (value->op == IR_ARRAY_LOAD &&
         strcmp(declared_type(ir_skip_copies(ir_arg(value, 0))), "[Z") == 0))
        own = 'Z';
    return own == letter || own == 'Z' || (own == 'B' && letter == 'S');
}

/* Phis and bitwise operations stay within any of the four ranges that their inputs are in. */
bool ir_is_narrow(IrValue *value, char letter)
{
    if (strchr("ZBCS", letter) == NULL)
        return true;
    const IrValue *sources[MAX_SOURCES] = {ir_skip_copies(value)};
    size_t count = 1;
    for (size_t next = 0; next < count; next++) {
        const IrValue *source = sources[next];
        if (source->op != IR_PHI && (source->op < IR_AND || source->op > IR_XOR)) {
            if (!source_fits(source, letter))
                return false;
            continue;
        }
        for (uint32_t i = 0; i < source->args.count; i++) {
            const IrValue *arg = ir_skip_copies(ir_arg(source, i));
            size_t seen = 0;
            while (seen < count && sources[seen] != arg)
                seen++;
            if (seen == MAX_SOURCES)
                return false;
            if (seen == count)
                sources[count++] = arg;
        }
    }
    return true;
}

IrValue *ir_narrow(IrFunction *function, IrValue *position, IrValue *result, char letter)
{
    if (ir_is_narrow(result, letter))
        return result;
    IrValue *narrowed = ir_value_create(function, letter == 'Z' ? IR_AND : IR_NARROW, IR_INT);
    narrowed->line = position->line;
    ir_add_arg(function, narrowed, result);
    if (letter == 'Z')
        ir_add_arg(function, narrowed, ir_insert_constant(function, position, IR_INT, 1));
    else
        narrowed->detail = (uint8_t)letter;
    ir_insert_before(position, narrowed);
    return narrowed;
}
