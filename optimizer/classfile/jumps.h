/* Where an instruction jumps, jsr and ret aside. Its size must be known to be good. */
#ifndef OPTIMIZER_CLASSFILE_JUMPS_H
#define OPTIMIZER_CLASSFILE_JUMPS_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Jump 0 of a switch is its default. */
typedef struct Jumps {
    uint32_t count;
    const uint8_t *table; /* A switch's operands. */
    bool falls_through;
} Jumps;

Jumps jumps_of(const uint8_t *code, uint32_t pc);
/* May lie outside the code. */
int64_t jumps_target(const uint8_t *code, uint32_t pc, const Jumps *jumps, size_t index);
/* The value on which a switch takes the jump `index`, from 1 on. */
int32_t jumps_case_key(uint8_t opcode, const Jumps *jumps, size_t index);
#endif
