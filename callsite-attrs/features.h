/* The 71 features of a method that plans are predicted from. docs/plans.md defines them. */
#ifndef CALLSITE_ATTRS_FEATURES_H
#define CALLSITE_ATTRS_FEATURES_H
#include "optimizer/program/program.h"

/* clang-format off */
#define FEATURES(X) \
    /* Counters. */ \
    X(HANDLERS, handlers) X(ARGUMENTS, arguments) X(TEMPORARIES, temporaries) X(NODES, nodes) \
    /* Attributes. */ \
    X(CONSTRUCTOR, constructor) X(FINAL, final) X(PROTECTED, protected) X(PUBLIC, public) \
    X(STATIC, static) X(SYNCHRONIZED, synchronized) X(MANY_ITERATIONS, many_iterations) \
    X(LOOPS, loops) X(MAYBE_MANY_ITERATIONS, maybe_many_iterations) X(ALLOCATES, allocates) \
    X(UNSAFE, unsafe) X(BIG_DECIMAL, big_decimal) X(OVERRIDDEN, overridden) X(STRICT, strict) \
    X(FLOATING_POINT, floating_point) \
    /* Types. */ \
    X(TYPE_BYTE, type_byte) X(TYPE_CHAR, type_char) X(TYPE_SHORT, type_short) \
    X(TYPE_INT, type_int) X(TYPE_LONG, type_long) X(TYPE_FLOAT, type_float) \
    X(TYPE_DOUBLE, type_double) X(TYPE_VOID, type_void) X(TYPE_ADDRESS, type_address) \
    X(TYPE_OBJECT, type_object) X(TYPE_LONG_DOUBLE, type_long_double) X(TYPE_PACKED, type_packed) \
    X(TYPE_ZONED, type_zoned) X(TYPE_MIXED, type_mixed) \
    /* Operations. */ \
    X(ADD, add) X(SUB, sub) X(MUL, mul) X(DIV, div) X(REM, rem) X(NEG, neg) X(SHIFT, shift) \
    X(OR, or) X(AND, and) X(XOR, xor) X(INC, inc) X(COMPARE, compare) \
    X(CAST_BYTE, cast_byte) X(CAST_CHAR, cast_char) X(CAST_SHORT, cast_short) \
    X(CAST_INT, cast_int) X(CAST_LONG, cast_long) X(CAST_FLOAT, cast_float) \
    X(CAST_DOUBLE, cast_double) X(CAST_LONG_DOUBLE, cast_long_double) \
    X(CAST_ADDRESS, cast_address) X(CAST_OBJECT, cast_object) X(CAST_PACKED, cast_packed) \
    X(CAST_ZONED, cast_zoned) X(CAST_CHECK, cast_check) \
    X(LOAD, load) X(LOAD_CONSTANT, load_constant) X(STORE, store) \
    X(NEW, new) X(NEW_ARRAY, new_array) X(NEW_MULTIARRAY, new_multiarray) \
    X(INSTANCEOF, instanceof) X(SYNCHRONIZATION, synchronization) X(THROW, throw) \
    X(BRANCH, branch) X(CALL, call) X(ARRAY_OPERATION, array_operation) \
    X(MIXED_OPERATION, mixed_operation)

#define FEATURE_ENUMERATOR(name, text) FEATURE_##name,
typedef enum Feature { FEATURES(FEATURE_ENUMERATOR) FEATURE_COUNT } Feature;
/* clang-format on */

typedef struct Features {
    uint16_t values[FEATURE_COUNT];
} Features;

extern const char *const feature_names[FEATURE_COUNT];

/* The names, with a space between them. Stores and models keep it, to notice another list. */
const char *features_list(Arena *arena);
/* The methods, of the input or not, that one of the input overrides. The keys are (method, 0). */
Table features_find_overridden(Arena *arena, const Program *program);
/* Of a method with code. If that does not lift, only what its declaration shows is set. */
Features features_measure(const ClassMember *method, const Table *overridden);
#endif
