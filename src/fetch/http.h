/* A libcurl handle as every transfer of lade's needs it: HTTP and HTTPS only, also after a
 * redirect; proxies from the environment; no signals; no endless wait; and bytes as the server
 * stores them. */
#ifndef LADE_FETCH_HTTP_H
#define LADE_FETCH_HTTP_H

#include "base/text.h"

#include <curl/curl.h>

/* It must stay in place once open, and serves one thread at a time. */
typedef struct lade_http {
    CURL *curl;
    char reason[CURL_ERROR_SIZE];
} lade_http;

lade_status lade_http_open(lade_http *http, size_t stall_seconds, lade_error *err);

/* Accepts a zeroed value. */
void lade_http_close(lade_http *http);

/* These describe the latest response, after any redirects: 0, or NULL, if there is none. A header
 * is valid until the next is asked for. */
long lade_http_code(const lade_http *http);
const char *lade_http_header(const lade_http *http, const char *name);

/* Reads "Content-Range: bytes FIRST-LAST/TOTAL". False if it is absent or has another form. */
bool lade_http_content_range(const lade_http *http, uint64_t *first, uint64_t *last,
                             uint64_t *total);

/* The error for a transfer that ended with `result`, or that was refused with the response's code
 * if that is CURLE_OK. `*transient` says whether another attempt may do better.
 * Gives LADE_MISSING, LADE_DENIED, LADE_NETWORK or LADE_NO_MEMORY. */
lade_status lade_http_fail(const lade_http *http, CURLcode result, const char *url, bool *transient,
                           lade_error *err);

/* How long to wait after `failures` attempts in a row have failed, heeding any Retry-After. */
unsigned lade_http_back_off_ms(const lade_http *http, size_t failures);

#endif
