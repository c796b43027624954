/* Words as a POSIX shell quotes them. */
#ifndef SUPPORT_SHELL_H
#define SUPPORT_SHELL_H
#include "support/arena.h"
#include "support/buffer.h"
#include "support/error.h"
#include "support/words.h"

/* Appends `word`, quoted if it needs to be, after a space unless `command` is empty. */
void shell_append(Buffer *command, const char *word);
/* Splits at blanks, heeding quotes and backslashes. Nothing is expanded. */
bool shell_split(Arena *arena, const char *text, Words *words, Error *err);
#endif
