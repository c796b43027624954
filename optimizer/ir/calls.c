#include "optimizer/ir/calls.h"

#include "support/words.h"

typedef struct Row {
    const char *classes; /* In java.lang. */
    const char *names, *descriptors;
    IrOp op;
    IrKnownCall kind;
} Row;

static const Row rows[] = {
    {"Object Number Record", "<init>", "()V", IR_INVOKE_SPECIAL, IR_CALL_EMPTY_CONSTRUCTOR},
    {"Math", "min", "(II)I (JJ)J", IR_INVOKE_STATIC, IR_CALL_MIN},
    {"Math", "max", "(II)I (JJ)J", IR_INVOKE_STATIC, IR_CALL_MAX},
    {"Math", "abs", "(I)I (J)J", IR_INVOKE_STATIC, IR_CALL_ABS},
    {"Math", "min max", "(FF)F (DD)D", IR_INVOKE_STATIC, IR_CALL_ARITHMETIC},
    {"Math", "abs sqrt floor ceil", "(F)F (D)D", IR_INVOKE_STATIC, IR_CALL_ARITHMETIC},
    {"Double Float", "isNaN", "(D)Z (F)Z", IR_INVOKE_STATIC, IR_CALL_IS_NAN},
    {"Double Float", "isInfinite", "(D)Z (F)Z", IR_INVOKE_STATIC, IR_CALL_IS_INFINITE},
    {"Double", "doubleToLongBits doubleToRawLongBits", "(D)J", IR_INVOKE_STATIC,
     IR_CALL_ARITHMETIC},
    {"Double", "longBitsToDouble", "(J)D", IR_INVOKE_STATIC, IR_CALL_ARITHMETIC},
#define BOX(class, letter, getter)                                                                 \
    {class, "valueOf", "(" letter ")Ljava/lang/" class ";", IR_INVOKE_STATIC, IR_CALL_BOX},        \
    {                                                                                              \
        class, getter, "()" letter, IR_INVOKE_VIRTUAL, IR_CALL_UNBOX                               \
    }
    BOX("Boolean", "Z", "booleanValue"),
    BOX("Byte", "B", "byteValue"),
    BOX("Character", "C", "charValue"),
    BOX("Short", "S", "shortValue"),
    BOX("Integer", "I", "intValue"),
    BOX("Long", "J", "longValue"),
    BOX("Float", "F", "floatValue"),
    BOX("Double", "D", "doubleValue"),
};

IrKnownCall ir_known_call(const IrValue *value)
{
    static const char package[] = "java/lang/";
    if (!ir_is_call(value) || value->constant->tag != CONSTANT_METHODREF ||
        !word_starts_with(value->constant->text, package))
        return IR_CALL_UNKNOWN;
    const Constant *callee = value->constant;
    const char *class_name = callee->text + strlen(package);
    if (word_starts_with(class_name, "String")) /* Most calls into the package. */
        return IR_CALL_UNKNOWN;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (rows[i].op == value->op && words_contain(rows[i].classes, class_name) &&
            words_contain(rows[i].names, callee->name) &&
            words_contain(rows[i].descriptors, callee->descriptor))
            return rows[i].kind;
    return IR_CALL_UNKNOWN;
}
