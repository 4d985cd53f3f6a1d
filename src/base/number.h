/* Decimal text to numbers, whatever the locale. Each call reads the longest number at the start of
 * the `size` bytes of `text`, which need no NUL after them, and returns how many bytes it took. */
#ifndef LADE_BASE_NUMBER_H
#define LADE_BASE_NUMBER_H

#include <stddef.h>
#include <stdint.h>

/* Takes `1`, `-1.5`, `+.5`, `5.` and `1e-3`, but not `inf`, `nan` or hexadecimal. The result is the
 * nearest double, or an infinity past the largest. 0 if there is no number. */
size_t lade_parse_real(double *out, const char *text, size_t size);

/* Takes digits after an optional sign. 0 if there are none, or if they do not fit. */
size_t lade_parse_integer(int64_t *out, const char *text, size_t size);

#endif
