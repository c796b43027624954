#include "callsite-attrs/features.h"

#include "optimizer/classfile/code.h"
#include "optimizer/classfile/descriptor.h"
#include "optimizer/ir/lift.h"
#include "support/words.h"

enum {
    MANY_TURNS = 100
};

#define FEATURE_NAME(name, text) #text,
const char *const feature_names[FEATURE_COUNT] = {FEATURES(FEATURE_NAME)};

/* No operation is counted as FEATURE_HANDLERS, so 0 means none. */
static const uint8_t operation_features[IR_OP_COUNT] = {
    [IR_CONST] = FEATURE_LOAD_CONSTANT,
    [IR_LDC] = FEATURE_LOAD_CONSTANT,
    [IR_ADD] = FEATURE_ADD,
    [IR_SUB] = FEATURE_SUB,
    [IR_MUL] = FEATURE_MUL,
    [IR_DIV] = FEATURE_DIV,
    [IR_REM] = FEATURE_REM,
    [IR_NEG] = FEATURE_NEG,
    [IR_SHL] = FEATURE_SHIFT,
    [IR_SHR] = FEATURE_SHIFT,
    [IR_USHR] = FEATURE_SHIFT,
    [IR_AND] = FEATURE_AND,
    [IR_OR] = FEATURE_OR,
    [IR_XOR] = FEATURE_XOR,
    [IR_CMPL] = FEATURE_COMPARE,
    [IR_CMPG] = FEATURE_COMPARE,
    [IR_NEW] = FEATURE_NEW,
    [IR_NEW_ARRAY] = FEATURE_NEW_ARRAY,
    [IR_ARRAY_LENGTH] = FEATURE_ARRAY_OPERATION,
    [IR_ARRAY_LOAD] = FEATURE_LOAD,
    [IR_GET_FIELD] = FEATURE_LOAD,
    [IR_GET_STATIC] = FEATURE_LOAD,
    [IR_ARRAY_STORE] = FEATURE_STORE,
    [IR_PUT_FIELD] = FEATURE_STORE,
    [IR_PUT_STATIC] = FEATURE_STORE,
    [IR_INVOKE_VIRTUAL] = FEATURE_CALL,
    [IR_INVOKE_SPECIAL] = FEATURE_CALL,
    [IR_INVOKE_STATIC] = FEATURE_CALL,
    [IR_INVOKE_INTERFACE] = FEATURE_CALL,
    [IR_INVOKE_DYNAMIC] = FEATURE_MIXED_OPERATION,
    [IR_CHECK_CAST] = FEATURE_CAST_CHECK,
    [IR_INSTANCE_OF] = FEATURE_INSTANCEOF,
    [IR_MONITOR_ENTER] = FEATURE_SYNCHRONIZATION,
    [IR_MONITOR_EXIT] = FEATURE_SYNCHRONIZATION,
    [IR_IF] = FEATURE_BRANCH,
    [IR_SWITCH] = FEATURE_BRANCH,
    [IR_THROW] = FEATURE_THROW};

const char *features_list(Arena *arena)
{
    const char *list = feature_names[0];
    for (Feature feature = 1; feature < FEATURE_COUNT; feature++)
        list = arena_printf(arena, "%s %s", list, feature_names[feature]);
    return list;
}

static void mark_overridden(Arena *arena, Table *table, const ProgramClass *super,
                            const ClassMember *method)
{
    const ClassMember *hidden = classfile_method(super->file, method->name, method->descriptor);
    if (hidden != NULL && !(hidden->access_flags & (ACC_STATIC | ACC_PRIVATE)))
        table_put(arena, table, TABLE_KEY(hidden, 0), method);
}

Table features_find_overridden(Arena *arena, const Program *program)
{
    Table table = {0};
    for (size_t i = 0; i < program->method_count; i++) {
        const ClassMember *method = program->methods[i];
        if ((method->access_flags & (ACC_STATIC | ACC_PRIVATE)) || method->name[0] == '<')
            continue;
        const ProgramClass *owner = program_owner(program, method);
        for (const ProgramClass *super = owner->super; super != NULL; super = super->super)
            mark_overridden(arena, &table, super, method);
        for (uint32_t k = 0; k < owner->superinterfaces.count; k++)
            mark_overridden(arena, &table, owner->superinterfaces.items[k], method);
    }
    return table;
}

static void add(Features *features, Feature feature, uint32_t amount)
{
    uint32_t most = feature >= FEATURE_ADD ? UINT8_MAX : UINT16_MAX;
    uint32_t sum = features->values[feature] + amount;
    features->values[feature] = (uint16_t)(sum < most ? sum : most);
}

static Feature type_feature(char letter)
{
    static const char letters[] = "BCSIJFDV[L"; /* In the order of the features. */
    const char *at = strchr(letters, letter == 'Z' ? 'B' : letter);
    return at == NULL ? FEATURE_TYPE_OBJECT : FEATURE_TYPE_BYTE + (Feature)(at - letters);
}

/* As narrow as the operation itself says. */
static char type_letter(const IrValue *value)
{
    static const char letters[] = {[IR_INT] = 'I',    [IR_LONG] = 'J', [IR_FLOAT] = 'F',
                                   [IR_DOUBLE] = 'D', [IR_REF] = 'L',  [IR_VOID] = 'V'};
    IrPayload payload = ir_ops[value->op].payload;
    if (payload == IR_PAYLOAD_ELEMENT)
        return (char)value->detail;
    if (value->op == IR_NEW_ARRAY || value->op == IR_CHECK_CAST)
        return value->name[0] == '[' ? '[' : 'L';
    if (payload != IR_PAYLOAD_CONSTANT || value->op == IR_LDC)
        return letters[value->type];
    const char *descriptor = value->constant->descriptor;
    return *(descriptor[0] == '(' ? descriptor_result(descriptor) : descriptor);
}

static Feature operation_feature(const IrValue *value, Feature type)
{
    if (value->op == IR_CONVERT || value->op == IR_NARROW)
        return FEATURE_CAST_BYTE + (type - FEATURE_TYPE_BYTE);
    if (value->op == IR_ADD && value->type == IR_INT && ir_arg(value, 0)->op == IR_PHI &&
        ir_arg(value, 1)->op == IR_CONST)
        return FEATURE_INC;
    if (value->op == IR_NEW_ARRAY && value->args.count > 1)
        return FEATURE_NEW_MULTIARRAY;
    return operation_features[value->op];
}

static void note_member(Features *features, const Constant *member)
{
    features->values[FEATURE_UNSAFE] |=
        words_contain("sun/misc/Unsafe jdk/internal/misc/Unsafe", member->text);
    features->values[FEATURE_BIG_DECIMAL] |= strcmp(member->text, "java/math/BigDecimal") == 0;
    add(features, FEATURE_ARRAY_OPERATION,
        strcmp(member->name, "arraycopy") == 0 || strcmp(member->text, "java/util/Arrays") == 0);
}

static void count_value(Features *features, const IrValue *value)
{
    add(features, FEATURE_NODES, 1);
    Feature type = type_feature(type_letter(value));
    Feature operation = operation_feature(value, type);
    if (operation == 0)
        return;
    add(features, operation, 1);
    if (!(ir_effects(value) & IR_ENDS_BLOCK))
        add(features, type, 1);
    add(features, FEATURE_TYPE_MIXED, value->op >= IR_CONVERT && value->op <= IR_CMPG);
    add(features, FEATURE_COMPARE, value->op == IR_IF);
    add(features, FEATURE_ARRAY_OPERATION,
        value->op == IR_ARRAY_LOAD || value->op == IR_ARRAY_STORE);
    if (value->op == IR_CHECK_CAST)
        add(features, type == FEATURE_TYPE_ADDRESS ? FEATURE_CAST_ADDRESS : FEATURE_CAST_OBJECT, 1);
    features->values[FEATURE_ALLOCATES] |= value->op == IR_NEW || value->op == IR_NEW_ARRAY;
    features->values[FEATURE_FLOATING_POINT] |= value->type == IR_FLOAT || value->type == IR_DOUBLE;
    if (value->op >= IR_GET_FIELD && value->op <= IR_INVOKE_INTERFACE)
        note_member(features, value->constant);
}

/* The constant that a loop's head compares one of its phis with, or -1. */
static int64_t constant_bound(const IrBlock *head)
{
    const IrValue *test = head->last;
    if (test->op != IR_IF || ir_arg(test, 0)->op != IR_PHI || ir_arg(test, 1)->op != IR_CONST ||
        ir_arg(test, 1)->type != IR_INT || ir_arg(test, 1)->bits <= 0)
        return -1;
    return ir_arg(test, 1)->bits;
}

/* A loop is a jump back in the layout. It holds another if the last one began after its head. */
static void walk(Features *features, const IrFunction *function)
{
    uint32_t *places = ARENA_ARRAY(function->arena, uint32_t, function->block_limit);
    uint32_t place = 0;
    uint32_t last_head = 0;
    IR_EACH_BLOCK (block, function) {
        places[block->id] = ++place;
        IR_EACH_VALUE (value, block)
            count_value(features, value);
        for (uint32_t i = 0; i < block->target_count; i++) {
            const IrBlock *head = block->succs.items[i].block;
            if (places[head->id] == 0)
                continue;
            int64_t bound = constant_bound(head);
            bool is_long = last_head > places[head->id] || bound >= MANY_TURNS;
            features->values[FEATURE_LOOPS] = 1;
            features->values[FEATURE_MANY_ITERATIONS] |= is_long;
            features->values[FEATURE_MAYBE_MANY_ITERATIONS] |= is_long || bound < 0;
            last_head = places[head->id];
        }
    }
}

static void read_declaration(Features *features, const ClassMember *method)
{
    uint16_t flags = method->access_flags;
    uint16_t *values = features->values;
    values[FEATURE_ARGUMENTS] =
        (uint16_t)(descriptor_parameter_count(method->descriptor) + !(flags & ACC_STATIC));
    values[FEATURE_CONSTRUCTOR] = classfile_is_constructor(method->name);
    values[FEATURE_FINAL] = (flags & ACC_FINAL) != 0;
    values[FEATURE_PROTECTED] = (flags & ACC_PROTECTED) != 0;
    values[FEATURE_PUBLIC] = (flags & ACC_PUBLIC) != 0;
    values[FEATURE_STATIC] = (flags & ACC_STATIC) != 0;
    values[FEATURE_SYNCHRONIZED] = (flags & ACC_SYNCHRONIZED) != 0;
    values[FEATURE_STRICT] = (flags & ACC_STRICT) != 0;
}

Features features_measure(const ClassMember *method, const Table *overridden)
{
    Features features = {0};
    read_declaration(&features, method);
    features.values[FEATURE_OVERRIDDEN] = table_get(overridden, TABLE_KEY(method, 0)) != NULL;
    Arena arena = {0};
    Error ignored;
    Code code;
    const IrFunction *function = ir_lift(&arena, method, 0, &ignored);
    if (function != NULL && code_read(&arena, method, 0, &code, &ignored)) {
        uint32_t parameters = code_first_frame(&arena, method).local_count;
        add(&features, FEATURE_HANDLERS, code.handlers.count);
        add(&features, FEATURE_TEMPORARIES,
            code.max_locals > parameters ? code.max_locals - parameters : 0);
        walk(&features, function);
    }
    arena_destroy(&arena);
    return features;
}
