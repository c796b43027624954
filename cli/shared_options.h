/* The tables of the options that commands share. They store into SharedOptions. */
#ifndef CLI_SHARED_OPTIONS_H
#define CLI_SHARED_OPTIONS_H
#include "cli/command.h"

typedef struct OptionGroup {
    unsigned bit; /* In Command.groups; 0 for what every command takes. */
    const Option *options;
} OptionGroup;

/* In the order of the help, and ended by a zeroed row. */
extern const OptionGroup shared_option_groups[];

bool shared_options_taken(const Command *command, const OptionGroup *group);
SharedOptions shared_options_defaults(void);
/* What no single option can tell. A failure is bad usage. */
bool shared_options_check(Arena *arena, const SharedOptions *shared, Error *err);
#endif
