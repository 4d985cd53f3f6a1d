/* A transport that answers from the fixture's folder as a static server would, or misbehaves. */
#ifndef LADE_TESTS_SERVER_H
#define LADE_TESTS_SERVER_H

#include "support/support.h"

#include <lade/lade.h>

#define TEST_SERVER "http://server.test/"

typedef enum test_manner {
    SERVES_RANGES,
    IGNORES_RANGES,
    SENDS_LESS,  /* a shorter range than was asked for, and says so */
    CUTS_SHORT,  /* fewer bytes than it says */
    SENDS_EXTRA, /* more bytes than it says */
    SHIFTS_RANGE,
    HIDES_RANGE,
    ENCODES,
    FLIPS_BYTES,
    IS_DOWN
} test_manner;

/* It must stay in place once started. */
typedef struct test_server {
    fixture *fixture;
    lade_transport transport;
    lade_context *context;
    test_manner manner;
    const char *etag;   /* may be NULL */
    atomic_bool stalls; /* until that is cleared, or the request is abandoned */
    atomic_size_t requests, bytes;
} test_server;

/* Makes the context too, on the fixture's heap. The caller destroys it. */
lade_status test_server_start(test_server *server, fixture *f, size_t threads);

/* `options` may be NULL. */
lade_status test_server_mount(lade_root **out, test_server *server, const char *url,
                              const lade_mount_options *options, lade_error *err);

void test_sleep_briefly(void);

#endif
