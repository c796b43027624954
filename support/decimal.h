/* Doubles as text. */
#ifndef SUPPORT_DECIMAL_H
#define SUPPORT_DECIMAL_H
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Decimal {
    char text[32];
} Decimal;

/* Enough digits to read back as the same double. Empty for NaN and infinities. */
static inline Decimal decimal_of(double value)
{
    Decimal decimal = {""};
    for (int digits = 15; isfinite(value) && digits <= 17; digits++) {
        (void)snprintf(decimal.text, sizeof decimal.text, "%.*g", digits, value);
        if (strtod(decimal.text, NULL) == value)
            break;
    }
    return decimal;
}
#endif
