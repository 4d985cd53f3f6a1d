/* What every fuzz target shares. A broken promise aborts, which libFuzzer reports as a finding. */
#ifndef LADE_FUZZ_SUPPORT_FUZZ_H
#define LADE_FUZZ_SUPPORT_FUZZ_H

#include "base/env.h"
#include "base/text.h"
#include "formats/reader.h"

#include <lade/diagnostics.h>

/* Each target defines this. `data` is an exact heap block with a NUL after it, and `env` has small
 * limits. All that is allocated from `env` must be freed again. */
void fuzz_one(const lade_env *env, const char *data, size_t size);

_Noreturn void fuzz_fail(const char *file, int line, const char *promise, const char *detail);

#define REQUIRE(promise) ((promise) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #promise, ""))

/* Returns whether a call succeeded. If not, `*err` must say why, and is cleared for the next. */
bool fuzz_succeeded(lade_status status, lade_error *err);

/* Reads all of these bytes, so that the sanitizer sees a wrong size. Returns their hash. */
uint64_t fuzz_touch(const void *data, size_t size);
void fuzz_touch_string(const char *string);

bool fuzz_is_utf8(const char *string);

/* Each one must have a message, and a place that is whole. */
void fuzz_check_diagnostics(const lade_diagnostics *list);

/* For a target that serves several parsers, whose input starts with a line that names one: takes
 * that line if it is `label`. */
bool fuzz_take_label(const char **data, size_t *size, const char *label);

/* A reader of `*bytes`, which must outlive it. A read outside them is a finding. */
lade_reader fuzz_reader(lade_bytes *bytes);

#endif
