#include "tests/unit/ir/lexer.h"

#include "optimizer/classfile/descriptor.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

void lexer_fail(Lexer *lexer, const char *what)
{
    if (!lexer->failed)
        error_set(lexer->err, "line %u: expected %s", lexer->line, what);
    lexer->failed = true;
    lexer->at = "";
}

static char peek(Lexer *lexer)
{
    lexer->at += strspn(lexer->at, " \t\r");
    return *lexer->at;
}

static char peek_past_comment(Lexer *lexer)
{
    if (peek(lexer) == '#')
        lexer->at += strcspn(lexer->at, "\n");
    return *lexer->at;
}

bool lexer_skip_lines(Lexer *lexer)
{
    for (; peek_past_comment(lexer) == '\n'; lexer->at++)
        lexer->line++;
    return *lexer->at != 0;
}

void lexer_end_line(Lexer *lexer)
{
    char next = peek_past_comment(lexer);
    if (next != '\n' && next != 0)
        lexer_fail(lexer, "the end of the line");
}

bool lexer_accept(Lexer *lexer, const char *token)
{
    size_t length = strlen(token);
    if (peek(lexer) == 0 || strncmp(lexer->at, token, length) != 0)
        return false;
    if (isalpha((uint8_t)token[0]) && strchr(" \t\r\n,)", lexer->at[length]) == NULL)
        return false;
    lexer->at += length;
    return true;
}

void lexer_expect(Lexer *lexer, const char *token)
{
    if (!lexer_accept(lexer, token))
        lexer_fail(lexer, arena_printf(lexer->arena, "'%s'", token));
}

unsigned lexer_choose(Lexer *lexer, const char *const *words, unsigned count, const char *what)
{
    for (unsigned i = 0; i < count; i++)
        if (lexer_accept(lexer, words[i]))
            return i;
    lexer_fail(lexer, what);
    return 0;
}

int64_t lexer_integer(Lexer *lexer, int64_t least, int64_t most)
{
    char *end = NULL;
    errno = 0;
    int64_t number = peek(lexer) != '\n' ? strtoll(lexer->at, &end, 10) : 0;
    if (end == NULL || end == lexer->at || errno != 0 || number < least || number > most) {
        lexer_fail(lexer, "a number in range");
        return least;
    }
    lexer->at = end;
    return number;
}

bool lexer_sees_label(Lexer *lexer, char letter)
{
    return peek(lexer) == letter && isdigit((uint8_t)lexer->at[1]);
}

uint32_t lexer_label(Lexer *lexer, char letter)
{
    if (lexer_sees_label(lexer, letter))
        lexer->at++;
    else
        lexer_fail(lexer, letter == 'b' ? "a block" : "a value");
    return (uint32_t)lexer_integer(lexer, 0, UINT32_MAX);
}

/* Reads up to any of `stops`, undoing \xNN escapes. */
static Symbol read_text(Lexer *lexer, const char *stops)
{
    const char *end = lexer->at + strcspn(lexer->at, stops);
    char *text = arena_alloc(lexer->arena, (size_t)(end - lexer->at) + 1);
    for (char *out = text; lexer->at < end; out++) {
        const char *at = lexer->at;
        *out = *lexer->at++;
        if (*out != '\\')
            continue;
        bool is_escape = at[1] == 'x' && isxdigit((uint8_t)at[2]) && isxdigit((uint8_t)at[3]);
        *out = (char)(is_escape ? strtol((char[]){at[2], at[3], 0}, NULL, 16) : 0);
        if (*out == 0) {
            lexer_fail(lexer, "an escape from \\x01 to \\xff");
            break;
        }
        lexer->at += 3;
    }
    return symbol_of(text);
}

Symbol lexer_name(Lexer *lexer)
{
    peek(lexer);
    Symbol name = read_text(lexer, " \t\r\n,.:()");
    if (name[0] == 0)
        lexer_fail(lexer, "a name");
    return name;
}

static Symbol read_descriptor(Lexer *lexer, bool is_field)
{
    peek(lexer);
    Symbol descriptor = read_text(lexer, " \t\r\n,");
    if (is_field ? !descriptor_is_field(descriptor) : !descriptor_is_method(descriptor))
        lexer_fail(lexer, "a descriptor");
    return descriptor;
}

void lexer_signature(Lexer *lexer, bool has_class, Constant *out)
{
    if (has_class) {
        out->text = lexer_name(lexer);
        lexer_expect(lexer, ".");
    }
    out->name = lexer_name(lexer);
    out->descriptor = read_descriptor(lexer, lexer_accept(lexer, ":"));
}

const Constant *lexer_constant(Lexer *lexer)
{
    Constant *constant = ARENA_NEW(lexer->arena, Constant);
    if (lexer_accept(lexer, "class")) {
        *constant = (Constant){.tag = CONSTANT_CLASS, .text = lexer_name(lexer)};
    } else if (lexer_accept(lexer, "methodtype")) {
        constant->tag = CONSTANT_METHOD_TYPE;
        constant->descriptor = read_descriptor(lexer, false);
    } else if (lexer_accept(lexer, "dynamic")) {
        constant->index = (uint16_t)lexer_integer(lexer, 0, UINT16_MAX);
        constant->bootstrap = (uint16_t)lexer_integer(lexer, 0, UINT16_MAX);
        lexer_signature(lexer, false, constant);
        constant->tag = constant->descriptor[0] == '(' ? CONSTANT_INVOKE_DYNAMIC : CONSTANT_DYNAMIC;
    } else if (lexer_accept(lexer, "handle")) {
        constant->tag = CONSTANT_METHOD_HANDLE;
        constant->index = (uint16_t)lexer_integer(lexer, 0, UINT16_MAX);
        constant->reference_kind = (uint8_t)lexer_integer(lexer, 1, 9);
        lexer_signature(lexer, true, constant);
    } else {
        bool is_interface = lexer_accept(lexer, "interface");
        lexer_signature(lexer, true, constant);
        constant->tag = is_interface ? CONSTANT_INTERFACE_METHODREF : CONSTANT_METHODREF;
        if (constant->descriptor[0] != '(')
            constant->tag = CONSTANT_FIELDREF;
    }
    return constant;
}

static int64_t read_real(Lexer *lexer, IrType type)
{
    if (lexer_accept(lexer, "bits"))
        return lexer_integer(lexer, INT64_MIN, INT64_MAX);
    char *end = NULL;
    int64_t bits = 0;
    if (type == IR_FLOAT) {
        float single = strtof(lexer->at, &end);
        uint32_t low = 0;
        memcpy(&low, &single, sizeof low);
        bits = low;
    } else {
        double real = strtod(lexer->at, &end);
        memcpy(&bits, &real, sizeof bits);
    }
    if (end == lexer->at || *lexer->at == '\n')
        lexer_fail(lexer, "a number");
    else
        lexer->at = end;
    return bits;
}

void lexer_literal(Lexer *lexer, IrValue *value)
{
    if (value->type == IR_FLOAT || value->type == IR_DOUBLE) {
        value->bits = read_real(lexer, value->type);
    } else if (value->type != IR_REF) {
        value->bits = lexer_integer(lexer, INT64_MIN, INT64_MAX);
    } else if (!lexer_accept(lexer, "null")) {
        lexer_expect(lexer, "\"");
        value->name = read_text(lexer, "\"\n");
        lexer_expect(lexer, "\"");
    }
}
