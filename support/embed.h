/* Files that are part of the program, so that it needs no other. The Makefile makes each
 * embedded.c depend on its files. */
#ifndef SUPPORT_EMBED_H
#define SUPPORT_EMBED_H
#include <stdint.h>

typedef struct Embedded {
    uint32_t size;
    uint8_t bytes[];
} Embedded;

/* Defines `const Embedded name`. The path is a string literal. */
#define EMBED(name, path)                                                                          \
    __asm__(".pushsection .rodata\n.balign 4\n.global " #name "\n" #name ":\n"                     \
            ".long 2f - 1f\n1:\n.incbin \"" path "\"\n2:\n.popsection\n")
#endif
