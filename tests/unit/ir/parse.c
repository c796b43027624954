#include "tests/unit/ir/parse.h"

#include "optimizer/ir/print.h"
#include "support/table.h"
#include "tests/unit/ir/lexer.h"

/* Labels may be used before they are defined, so arguments and edges are joined up at the end. */
typedef struct PendingArg {
    IrValue *user;
    uint32_t label, pred_label; /* The second is for phis. */
    unsigned line;
} PendingArg;

typedef struct PendingEdge {
    IrBlock *from;
    uint32_t label;
    bool is_handler;
    Symbol catch_type;
    unsigned line;
} PendingEdge;

typedef struct Parser {
    Lexer lexer;
    IrFunction *function;
    Table labels; /* By letter and number. */
    VEC(PendingArg) args;
    VEC(PendingEdge) edges;
} Parser;

static void define(Parser *parser, char letter, const void *item)
{
    TableKey key = TABLE_KEY(letter, lexer_label(&parser->lexer, letter));
    if (table_get(&parser->labels, key) != NULL)
        lexer_fail(&parser->lexer, "a label that is not yet taken");
    table_put(parser->lexer.arena, &parser->labels, key, item);
}

static void *find(Parser *parser, char letter, uint32_t label, unsigned line)
{
    Lexer *lexer = &parser->lexer;
    void *item = table_get(&parser->labels, TABLE_KEY(letter, label));
    lexer->line = line;
    if (item == NULL)
        lexer_fail(lexer, arena_printf(lexer->arena, "%c%u to be defined", letter, label));
    return item;
}

static void parse_result(Parser *parser, IrValue *value)
{
    define(parser, 'v', value);
    lexer_expect(&parser->lexer, ":");
    value->type = (uint8_t)lexer_choose(&parser->lexer, ir_type_names, IR_VOID, "a type");
}

static void parse_marks(Lexer *lexer, IrValue *value)
{
    for (unsigned i = 0; i < IR_FLAG_COUNT; i++)
        if (lexer_accept(lexer, ir_flag_names[i]))
            value->flags |= 1U << i;
    if (lexer_accept(lexer, "site"))
        value->site = (uint32_t)lexer_integer(lexer, 0, IR_NO_SITE - 1);
    if (lexer_accept(lexer, "line"))
        value->line = (uint32_t)lexer_integer(lexer, 0, UINT32_MAX);
}

static IrOp parse_op(Lexer *lexer)
{
    for (int op = 0; op < IR_OP_COUNT; op++)
        if (lexer_accept(lexer, ir_ops[op].text))
            return (IrOp)op;
    lexer_fail(lexer, "an operation");
    return IR_GOTO;
}

static void parse_payload(Lexer *lexer, IrValue *value)
{
    switch (ir_ops[value->op].payload) {
    case IR_PAYLOAD_LITERAL:
        lexer_literal(lexer, value);
        break;
    case IR_PAYLOAD_BOUND:
        value->name = lexer_accept(lexer, "bound") ? lexer_name(lexer) : NULL;
        break;
    case IR_PAYLOAD_CLASS:
        value->name = lexer_name(lexer);
        break;
    case IR_PAYLOAD_ELEMENT:
        value->detail = (uint8_t)lexer_name(lexer)[0];
        break;
    case IR_PAYLOAD_CONSTANT:
        value->constant = lexer_constant(lexer);
        break;
    case IR_PAYLOAD_CONDITION:
        value->detail = (uint8_t)lexer_choose(lexer, ir_condition_names, IR_LE + 1, "a condition");
        break;
    default:
        break;
    }
}

static void parse_args(Parser *parser, IrValue *value)
{
    Lexer *lexer = &parser->lexer;
    if (!lexer_sees_label(lexer, value->op == IR_PHI ? 'b' : 'v'))
        return;
    do {
        PendingArg arg = {.user = value, .line = lexer->line};
        if (value->op == IR_PHI)
            arg.pred_label = lexer_label(lexer, 'b');
        arg.label = lexer_label(lexer, 'v');
        VEC_PUSH(lexer->arena, parser->args, arg);
    } while (lexer_accept(lexer, ","));
}

static void parse_edge(Parser *parser, IrBlock *from, bool is_handler, Symbol catch_type)
{
    Lexer *lexer = &parser->lexer;
    PendingEdge edge = {from, lexer_label(lexer, 'b'), is_handler, catch_type, lexer->line};
    VEC_PUSH(lexer->arena, parser->edges, edge);
}

static const IrCases *parse_cases(Lexer *lexer)
{
    VEC(IrCase) items = {0};
    while (lexer_accept(lexer, "case")) {
        IrCase item = {.key = (int32_t)lexer_integer(lexer, INT32_MIN, INT32_MAX)};
        lexer_expect(lexer, ":");
        item.successor = (uint32_t)lexer_integer(lexer, 0, UINT32_MAX);
        VEC_PUSH(lexer->arena, items, item);
    }
    IrCases *cases = arena_alloc(lexer->arena, sizeof *cases + sizeof(IrCase) * items.count);
    for (; cases->count < items.count; cases->count++)
        cases->items[cases->count] = items.items[cases->count];
    return cases;
}

static void parse_successors(Parser *parser, IrValue *value)
{
    Lexer *lexer = &parser->lexer;
    for (const char *separator = "->"; lexer_accept(lexer, separator); separator = ",")
        parse_edge(parser, value->block, false, NULL);
    if (value->op == IR_SWITCH)
        value->cases = parse_cases(lexer);
    for (;;) {
        if (lexer_accept(lexer, "catch"))
            parse_edge(parser, value->block, true, lexer_name(lexer));
        else if (lexer_accept(lexer, "finally"))
            parse_edge(parser, value->block, true, NULL);
        else
            return;
    }
}

static void parse_value(Parser *parser, IrBlock *block)
{
    Lexer *lexer = &parser->lexer;
    IrValue *value = ir_value_create(parser->function, IR_GOTO, IR_VOID);
    ir_append(block, value);
    if (lexer_sees_label(lexer, 'v')) {
        parse_result(parser, value);
        lexer_expect(lexer, "=");
    }
    value->op = (uint8_t)parse_op(lexer);
    parse_payload(lexer, value);
    parse_args(parser, value);
    if (ir_ops[value->op].effects & IR_ENDS_BLOCK)
        parse_successors(parser, value);
    parse_marks(lexer, value);
}

static void parse_block_head(Parser *parser)
{
    Lexer *lexer = &parser->lexer;
    IrBlock *block = ir_block_create(parser->function, NULL);
    define(parser, 'b', block);
    int64_t count = 0;
    for (const char *separator = "("; lexer_accept(lexer, separator); separator = ",") {
        IrValue *parameter = ir_value_create(parser->function, IR_PARAM, IR_VOID);
        parameter->bits = count++;
        ir_append(block, parameter);
        parse_result(parser, parameter);
        parse_marks(lexer, parameter);
    }
    if (count > 0)
        lexer_expect(lexer, ")");
    lexer_expect(lexer, ":");
}

static void parse_method_head(Lexer *lexer, IrFunction *function)
{
    lexer_skip_lines(lexer);
    lexer_expect(lexer, "method");
    function->is_static = lexer_accept(lexer, "static");
    function->has_monitors = lexer_accept(lexer, "monitors");
    Constant method = {0};
    lexer_signature(lexer, true, &method);
    if (method.descriptor[0] != '(')
        lexer_fail(lexer, "a method");
    function->class_name = method.text;
    function->name = method.name;
    function->descriptor = method.descriptor;
    lexer_end_line(lexer);
}

static void join_edge(Parser *parser, PendingEdge edge)
{
    IrBlock *to = find(parser, 'b', edge.label, edge.line);
    if (to != NULL && edge.is_handler)
        ir_add_handler(parser->function, edge.from, to, edge.catch_type);
    else if (to != NULL)
        ir_add_target(parser->function, edge.from, to);
}

static void join_arg(Parser *parser, PendingArg arg)
{
    IrValue *user = arg.user;
    if (user->op == IR_PHI) {
        const IrBlock *pred = find(parser, 'b', arg.pred_label, arg.line);
        if (user->args.count >= user->block->preds.count ||
            user->block->preds.items[user->args.count].block != pred)
            lexer_fail(&parser->lexer, "the block's predecessors, in layout order");
    }
    ir_add_arg(parser->function, user, find(parser, 'v', arg.label, arg.line));
}

IrFunction *ir_parse(Arena *arena, const char *text, Error *err)
{
    IrFunction *function = ARENA_NEW(arena, IrFunction);
    function->arena = arena;
    Parser parser = {.lexer = {.arena = arena, .at = text, .line = 1, .err = err},
                     .function = function};
    Lexer *lexer = &parser.lexer;
    parse_method_head(lexer, function);
    while (lexer_skip_lines(lexer) || function->last == NULL) {
        if (function->last == NULL || lexer_sees_label(lexer, 'b'))
            parse_block_head(&parser);
        else
            parse_value(&parser, function->last);
        lexer_end_line(lexer);
    }
    for (uint32_t i = 0; i < parser.edges.count; i++)
        join_edge(&parser, parser.edges.items[i]);
    for (uint32_t i = 0; i < parser.args.count; i++)
        join_arg(&parser, parser.args.items[i]);
    return lexer->failed ? NULL : function;
}
