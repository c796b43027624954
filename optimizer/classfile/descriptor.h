/* Field and method descriptors (JVMS 4.3). Only the two checks accept malformed text. */
#ifndef OPTIMIZER_CLASSFILE_DESCRIPTOR_H
#define OPTIMIZER_CLASSFILE_DESCRIPTOR_H
#include "support/symbol.h"

#include <stdbool.h>

bool descriptor_is_field(const char *text);
bool descriptor_is_method(const char *text);

/* The text after the field type at `type`. Walk parameters with
 * `for (p = descriptor + 1; *p != ')'; p = descriptor_skip(p))`. */
const char *descriptor_skip(const char *type);
/* The return type of a method descriptor. */
const char *descriptor_result(const char *method);
/* Not counting a receiver. */
unsigned descriptor_parameter_count(const char *method);
/* The reference type at `type` as a Class constant names it (java/lang/String, or [I), or NULL
 * for a primitive or void. */
Symbol descriptor_class(const char *type);
/* The class name of an array of `name`, which is a class or an array. */
Symbol descriptor_array_of(Symbol name);
/* The class in `name` once all array dimensions are dropped, or NULL for a primitive array or NULL.
 */
Symbol descriptor_innermost_class(Symbol name);
#endif
