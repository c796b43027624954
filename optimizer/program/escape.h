/* Static initializers that let other code see their class before they have finished. */
#ifndef OPTIMIZER_PROGRAM_ESCAPE_H
#define OPTIMIZER_PROGRAM_ESCAPE_H
#include "optimizer/program/program.h"

/* Whether the static initializer of an input class may make an object of the input's classes, or
 * run the code of another of them. Its methods and its subclasses' can then run on another thread
 * while it is unfinished, or after it has failed. Calls out of the input are taken not to come
 * back, unless they are reflective or are handed one of its classes. */
bool escape_from_initializer(const Program *program, const ClassFile *file);
#endif
