#include "optimizer/classfile/descriptor.h"

#include <string.h>

enum { /* JVMS 4.11 */
    MAX_DIMENSIONS = 255,
    MAX_PARAMETER_SLOTS = 255
};

/* The text after the field type at `text`, or NULL if there is none. */
static const char *check_type(const char *text)
{
    const char *element = text;
    while (*element == '[')
        element++;
    if (element - text > MAX_DIMENSIONS || *element == '\0')
        return NULL;
    if (*element != 'L')
        return strchr("BCDFIJSZ", *element) != NULL ? element + 1 : NULL;
    const char *end = strchr(element, ';');
    return end == NULL || end == element + 1 || element[1] == '[' ? NULL : end + 1;
}

bool descriptor_is_field(const char *text)
{
    const char *end = check_type(text);
    return end != NULL && *end == '\0';
}

bool descriptor_is_method(const char *text)
{
    if (*text++ != '(')
        return false;
    for (unsigned slots = 0; *text != ')';) {
        slots += *text == 'J' || *text == 'D' ? 2 : 1;
        text = check_type(text);
        if (text == NULL || slots > MAX_PARAMETER_SLOTS)
            return false;
    }
    return strcmp(text + 1, "V") == 0 || descriptor_is_field(text + 1);
}

const char *descriptor_skip(const char *type)
{
    while (*type == '[')
        type++;
    return (*type == 'L' ? strchr(type, ';') : type) + 1;
}

const char *descriptor_result(const char *method)
{
    /* A class name may hold a parenthesis, so searching for one would not do. */
    const char *at = method + 1;
    while (*at != ')')
        at = descriptor_skip(at);
    return at + 1;
}

unsigned descriptor_parameter_count(const char *method)
{
    unsigned count = 0;
    for (const char *at = method + 1; *at != ')'; at = descriptor_skip(at))
        count++;
    return count;
}

Symbol descriptor_class(const char *type)
{
    size_t length = (size_t)(descriptor_skip(type) - type);
    if (*type == 'L')
        return symbol_intern(type + 1, length - 2);
    return *type == '[' ? symbol_intern(type, length) : NULL;
}

Symbol descriptor_array_of(Symbol name)
{
    return *name == '[' ? symbol_printf("[%s", name) : symbol_printf("[L%s;", name);
}

Symbol descriptor_innermost_class(Symbol name)
{
    return name != NULL && *name == '[' ? descriptor_class(name + strspn(name, "[")) : name;
}
