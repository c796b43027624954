#include "optimizer/ir/print.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

const char *const ir_type_names[] = {"int", "long", "float", "double", "ref", "void"};
const char *const ir_condition_names[] = {"eq", "ne", "lt", "ge", "gt", "le"};
const char *const ir_flag_names[] = {"pinned", "held",     "released", "guard",
                                     "exact",  "fallback", "cold",     "vanishing"};

typedef VEC(uint32_t) IndexList;

typedef struct Printer {
    const IrFunction *function;
    Buffer *out;
    IrNumbers numbers;
    IndexList *pred_order; /* By block id: its predecessors' indices, in layout order. */
} Printer;

IrNumbers ir_number(Arena *arena, const IrFunction *function)
{
    IrNumbers numbers = {ARENA_ARRAY(arena, uint32_t, function->block_limit + 1),
                         ARENA_ARRAY(arena, uint32_t, function->value_limit + 1)};
    memset(numbers.blocks, 0xFF, sizeof(uint32_t) * function->block_limit);
    memset(numbers.values, 0xFF, sizeof(uint32_t) * function->value_limit);
    uint32_t blocks = 0;
    uint32_t values = 0;
    IR_EACH_BLOCK (block, function) {
        numbers.blocks[block->id] = blocks++;
        IR_EACH_VALUE (value, block)
            if (value->type != IR_VOID)
                numbers.values[value->id] = values++;
    }
    return numbers;
}

static void print_escaped(Buffer *out, const char *text, const char *special)
{
    for (const uint8_t *at = (const uint8_t *)text; *at != 0; at++) {
        if (*at < ' ' || *at > '~' || *at == '\\' || *at == '"' || strchr(special, *at) != NULL)
            buffer_printf(out, "\\x%02x", *at);
        else
            buffer_append(out, at, 1);
    }
}

static void print_name(Buffer *out, const char *prefix, Symbol name)
{
    buffer_printf(out, "%s", prefix);
    print_escaped(out, name, " ,.:()");
}

static void print_signature(Buffer *out, Symbol class_name, Symbol name, Symbol descriptor)
{
    if (class_name != NULL)
        print_name(out, " ", class_name);
    print_name(out, class_name != NULL ? "." : " ", name);
    buffer_printf(out, "%s", descriptor[0] == '(' ? "" : ":");
    print_escaped(out, descriptor, " ,");
}

static void print_constant(Buffer *out, const Constant *constant)
{
    switch (constant->tag) {
    case CONSTANT_CLASS:
        print_name(out, " class ", constant->text);
        return;
    case CONSTANT_METHOD_TYPE:
        buffer_printf(out, " methodtype ");
        print_escaped(out, constant->descriptor, " ,");
        return;
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC:
        buffer_printf(out, " dynamic %u %u", constant->index, constant->bootstrap);
        print_signature(out, NULL, constant->name, constant->descriptor);
        return;
    case CONSTANT_METHOD_HANDLE:
        buffer_printf(out, " handle %u %u", constant->index, constant->reference_kind);
        break;
    case CONSTANT_INTERFACE_METHODREF:
        buffer_printf(out, " interface");
        break;
    default:
        break;
    }
    print_signature(out, constant->text, constant->name, constant->descriptor);
}

static void print_literal(Buffer *out, const IrValue *value)
{
    double real = 0;
    if (value->type == IR_FLOAT) {
        uint32_t bits = (uint32_t)value->bits;
        float single = 0;
        memcpy(&single, &bits, sizeof single);
        real = single;
    } else {
        memcpy(&real, &value->bits, sizeof real);
    }
    if (value->type <= IR_LONG) {
        buffer_printf(out, " %" PRId64, value->bits);
    } else if (value->type != IR_REF && isnan(real)) {
        buffer_printf(out, " bits %" PRId64, value->bits);
    } else if (value->type != IR_REF) {
        buffer_printf(out, " %.*g", value->type == IR_FLOAT ? 9 : 17, real);
    } else if (value->name == NULL) {
        buffer_printf(out, " null");
    } else {
        buffer_printf(out, " \"");
        print_escaped(out, value->name, "");
        buffer_printf(out, "\"");
    }
}

static void print_payload(Buffer *out, const IrValue *value)
{
    switch (ir_ops[value->op].payload) {
    case IR_PAYLOAD_LITERAL:
        print_literal(out, value);
        break;
    case IR_PAYLOAD_BOUND:
        if (value->name != NULL)
            print_name(out, " bound ", value->name);
        break;
    case IR_PAYLOAD_CLASS:
        print_name(out, " ", value->name);
        break;
    case IR_PAYLOAD_ELEMENT:
        buffer_printf(out, " %c", value->detail);
        break;
    case IR_PAYLOAD_CONSTANT:
        print_constant(out, value->constant);
        break;
    case IR_PAYLOAD_CONDITION:
        buffer_printf(out, " %s", ir_condition_names[value->detail]);
        break;
    default:
        break;
    }
}

static void print_use(const Printer *printer, const IrValue *value, uint32_t index)
{
    const IrValue *arg = index < value->args.count ? ir_arg(value, index) : NULL;
    if (arg == NULL || arg->id >= printer->function->value_limit ||
        printer->numbers.values[arg->id] == UINT32_MAX)
        buffer_printf(printer->out, " ?");
    else
        buffer_printf(printer->out, " v%u", printer->numbers.values[arg->id]);
}

static void print_edge(const Printer *printer, const char *prefix, IrEdge edge)
{
    buffer_printf(printer->out, "%s b%u", prefix, printer->numbers.blocks[edge.block->id]);
}

static void print_args(const Printer *printer, const IrValue *value)
{
    const IndexList *order = &printer->pred_order[value->block->id];
    uint32_t count = value->op == IR_PHI ? order->count : value->args.count;
    for (uint32_t i = 0; i < count; i++) {
        buffer_printf(printer->out, "%s", i > 0 ? "," : "");
        if (value->op == IR_PHI)
            print_edge(printer, "", value->block->preds.items[order->items[i]]);
        print_use(printer, value, value->op == IR_PHI ? order->items[i] : i);
    }
}

static void print_marks(Buffer *out, const IrValue *value)
{
    for (unsigned i = 0; i < IR_FLAG_COUNT; i++)
        if (value->flags & 1U << i)
            buffer_printf(out, " %s", ir_flag_names[i]);
    if (value->site != IR_NO_SITE)
        buffer_printf(out, " site %u", value->site);
    if (value->line != 0)
        buffer_printf(out, " line %u", value->line);
}

static void print_successors(const Printer *printer, const IrBlock *block)
{
    for (uint32_t i = 0; i < block->target_count; i++)
        print_edge(printer, i > 0 ? "," : " ->", block->succs.items[i]);
    const IrCases *cases = block->last->op == IR_SWITCH ? block->last->cases : NULL;
    for (uint32_t i = 0; cases != NULL && i < cases->count; i++)
        buffer_printf(printer->out, " case %d: %u", cases->items[i].key, cases->items[i].successor);
    for (uint32_t i = block->target_count; i < block->succs.count; i++) {
        IrEdge edge = block->succs.items[i];
        if (edge.catch_type != NULL)
            print_name(printer->out, " catch ", edge.catch_type);
        print_edge(printer, edge.catch_type != NULL ? "" : " finally", edge);
    }
}

static void print_result(const Printer *printer, const IrValue *value)
{
    buffer_printf(printer->out, "v%u: %s", printer->numbers.values[value->id],
                  ir_type_names[value->type]);
}

static void print_block(const Printer *printer, const IrBlock *block)
{
    Buffer *out = printer->out;
    buffer_printf(out, "b%u", printer->numbers.blocks[block->id]);
    const IrValue *value = block->first;
    for (; value != NULL && value->op == IR_PARAM; value = value->next) {
        buffer_printf(out, "%s", value == block->first ? "(" : ", ");
        print_result(printer, value);
        print_marks(out, value);
    }
    buffer_printf(out, "%s:\n", value == block->first ? "" : ")");
    for (; value != NULL; value = value->next) {
        buffer_printf(out, "    ");
        if (value->type != IR_VOID) {
            print_result(printer, value);
            buffer_printf(out, " = ");
        }
        buffer_printf(out, "%s", ir_ops[value->op].text);
        print_payload(out, value);
        print_args(printer, value);
        if (value->next == NULL)
            print_successors(printer, block);
        print_marks(out, value);
        buffer_printf(out, "\n");
    }
}

void ir_print(const IrFunction *function, Buffer *out)
{
    Arena arena = {0};
    Printer printer = {function, out, ir_number(&arena, function),
                       ARENA_ARRAY(&arena, IndexList, function->block_limit)};
    IR_EACH_BLOCK (block, function) {
        for (uint32_t i = 0; i < block->succs.count; i++) {
            IrEdge edge = block->succs.items[i];
            VEC_PUSH(&arena, printer.pred_order[edge.block->id], edge.index);
        }
    }
    buffer_printf(out, "method%s%s", function->is_static ? " static" : "",
                  function->has_monitors ? " monitors" : "");
    print_signature(out, function->class_name, function->name, function->descriptor);
    buffer_printf(out, "\n");
    IR_EACH_BLOCK (block, function)
        print_block(&printer, block);
    arena_destroy(&arena);
}
