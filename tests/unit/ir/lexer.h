/* The words of the text form. The first fault is kept, and from then on the text seems to be at
 * its end, so a caller need only test `failed` before it relies on what it has read. */
#ifndef TESTS_UNIT_IR_LEXER_H
#define TESTS_UNIT_IR_LEXER_H
#include "optimizer/ir/ir.h"

typedef struct Lexer {
    Arena *arena;
    const char *at;
    unsigned line;
    bool failed;
    Error *err;
} Lexer;

/* Reports "line N: expected <what>". */
void lexer_fail(Lexer *lexer, const char *what);
/* Skips blank lines and comments. Returns whether any text is left. */
bool lexer_skip_lines(Lexer *lexer);
void lexer_end_line(Lexer *lexer);
/* Takes a whole word, or punctuation, if it comes next. */
bool lexer_accept(Lexer *lexer, const char *token);
void lexer_expect(Lexer *lexer, const char *token);
/* The index of the word that comes next. */
unsigned lexer_choose(Lexer *lexer, const char *const *words, unsigned count, const char *what);
/* Whether a label such as v3 or b1 comes next. */
bool lexer_sees_label(Lexer *lexer, char letter);
uint32_t lexer_label(Lexer *lexer, char letter);
int64_t lexer_integer(Lexer *lexer, int64_t least, int64_t most);
Symbol lexer_name(Lexer *lexer);
/* Class.name(descriptor) or Class.name:descriptor, into `text`, `name` and `descriptor`. */
void lexer_signature(Lexer *lexer, bool has_class, Constant *out);
const Constant *lexer_constant(Lexer *lexer);
/* The payload of a constant whose type is set. */
void lexer_literal(Lexer *lexer, IrValue *value);
#endif
