/* The socket, the guards that every request passes, and the table of routes. */
#include "serve/routes.h"

#include <errno.h>
#include <microhttpd.h>
#include <sodium.h>
#include <stdio.h>

#ifndef _WIN32
#include <netinet/in.h>
#endif

enum { IDLE_SECONDS = 60, MOST_CONNECTIONS = 256, HTTP_PORT = 80 };

struct lade_server {
    lade_site site;
    struct MHD_Daemon *daemon;
    atomic_uint port;
};

static lade_status route_token(lade_call *call, lade_error *err)
{
    (void)err;
    lade_json_text(&call->json, "token", call->site->token);
    return LADE_OK;
}

static const struct route {
    bool acts;        /* it is a POST */
    const char *path; /* one that ends in `/` takes all below it */
    lade_freshness freshness;
    lade_route_fn *run;
} routes[] = {
    {false, LADE_FILES_ROUTE, LADE_RECENT_SCAN, lade_route_files},
    {false, "/api/token", LADE_NO_SCAN, route_token},
    {false, "/api/project", LADE_NEW_SCAN, lade_route_project},
    {false, "/api/details", LADE_LAST_SCAN, lade_route_details},
    {false, "/api/preview", LADE_RECENT_SCAN, lade_route_preview},
    {false, "/api/sprites", LADE_LAST_SCAN, lade_route_sprites},
    {false, "/api/mods", LADE_LAST_SCAN, lade_route_mods},
    {false, "/api/datasets", LADE_LAST_SCAN, lade_route_datasets},
    {true, "/api/choose-mods", LADE_LAST_SCAN, lade_route_choose_mods},
    {true, "/api/download", LADE_LAST_SCAN, lade_route_download},
    {true, "/api/cancel", LADE_LAST_SCAN, lade_route_cancel},
    {true, "/api/dismiss", LADE_LAST_SCAN, lade_route_dismiss},
    {false, "", LADE_NO_SCAN, lade_route_page},
};

static const struct route *find_route(const char *path)
{
    const struct route *route = routes;
    while (*route->path && strcmp(route->path, path) != 0 &&
           !(lade_ends_with(route->path, "/") && lade_starts_with(path, route->path)))
        route++;
    return route;
}

const char *lade_call_argument(const lade_call *call, const char *name)
{
    const char *value = MHD_lookup_connection_value(call->connection, MHD_GET_ARGUMENT_KIND, name);
    return value ? value : "";
}

const char *lade_call_header(const lade_call *call, const char *name)
{
    return MHD_lookup_connection_value(call->connection, MHD_HEADER_KIND, name);
}

/* A response that lacks a header may lack a guard, so it is dropped, and the connection with it. */
void lade_call_add_header(lade_call *call, const char *name, const char *value)
{
    if (!call->response || MHD_add_response_header(call->response, name, value) == MHD_YES)
        return;
    MHD_destroy_response(call->response);
    call->response = NULL;
}

/* Any other name that leads here is a site that has pointed its own name at this machine. */
static bool is_own_host(const char *host, unsigned port)
{
    static const char *const names[] = {"127.0.0.1", "localhost"};
    for (size_t i = 0; host && i < LADE_COUNT(names); i++) {
        char full[32];
        snprintf(full, sizeof full, "%s:%u", names[i], port);
        if (lade_equal_any_case(host, full) ||
            (port == HTTP_PORT && lade_equal_any_case(host, names[i])))
            return true;
    }
    return false;
}

static bool has_token(const lade_call *call)
{
    const char *token = lade_call_header(call, "Lade-Token");
    return token && strlen(token) == LADE_TOKEN_LENGTH &&
           sodium_memcmp(token, call->site->token, LADE_TOKEN_LENGTH) == 0;
}

static lade_status check_guards(const lade_call *call, bool reads, unsigned port, lade_error *err)
{
    const char *host = lade_call_header(call, "Host"), *origin = lade_call_header(call, "Origin");
    if (!is_own_host(host, port))
        return lade_fail(err, LADE_DENIED, "the Host must be 127.0.0.1:%u or localhost:%u", port,
                         port);
    bool own_origin = origin && lade_starts_with(origin, "http://") &&
                      lade_equal_any_case(origin + strlen("http://"), host);
    if (!own_origin && (origin || !reads))
        return lade_fail(err, LADE_DENIED, "the Origin must be http://%s", host);
    /* Another site's <img> sends no Origin. It could read nothing, but it could start scans. */
    const char *site = lade_call_header(call, "Sec-Fetch-Site");
    if (site && lade_ends_with(site, "-site") && lade_starts_with(call->path, "/api/"))
        return lade_fail(err, LADE_DENIED, "only the page itself may ask for this");
    if (!reads && !has_token(call))
        return lade_fail(err, LADE_DENIED, "the Lade-Token is not this run's; reload the page");
    return LADE_OK;
}

static unsigned code_of(lade_status status)
{
    switch (status) {
    case LADE_OK:
        return MHD_HTTP_OK;
    case LADE_MISSING:
    case LADE_DATASET_MISSING:
        return MHD_HTTP_NOT_FOUND;
    case LADE_DENIED:
        return MHD_HTTP_FORBIDDEN;
    case LADE_CYCLE:
    case LADE_MALFORMED:
    case LADE_BAD_ARGUMENT:
        return MHD_HTTP_BAD_REQUEST;
    default:
        return MHD_HTTP_INTERNAL_SERVER_ERROR;
    }
}

static void respond_with_json(lade_call *call, lade_status status, const lade_error *err)
{
    lade_json *json = &call->json;
    lade_buffer *body = &call->body;
    if (status) {
        lade_buffer_free(body);
        *json = lade_json_into(body);
        lade_json_open(json, NULL, '{');
        lade_json_text(json, "code", lade_status_name(status));
        lade_json_text(json, "message", err->message);
    }
    lade_json_close(json, '}');
    call->code = call->code ? call->code : code_of(status);
    call->response = body->failed ? NULL
                                  : MHD_create_response_from_buffer(body->size, body->data,
                                                                    MHD_RESPMEM_MUST_COPY);
    lade_call_add_header(call, "Content-Type", "application/json");
}

static lade_status run_route(lade_call *call, const struct route *route, const char *method,
                             unsigned port, lade_error *err)
{
    bool reads = strcmp(method, "GET") == 0 || strcmp(method, "HEAD") == 0;
    lade_status status = check_guards(call, reads, port, err);
    if (status)
        return status;
    if (route->acts ? strcmp(method, "POST") != 0 : !reads) {
        call->code = MHD_HTTP_METHOD_NOT_ALLOWED;
        return lade_fail(err, LADE_UNSUPPORTED, "this takes a %s", route->acts ? "POST" : "GET");
    }
    status = lade_site_update(call->site, route->freshness, err);
    if (status)
        call->code = MHD_HTTP_INTERNAL_SERVER_ERROR;
    return status ? status : route->run(call, err);
}

static enum MHD_Result respond(lade_server *server, struct MHD_Connection *connection,
                               const char *path, const char *method)
{
    lade_call call = {.site = &server->site,
                      .connection = connection,
                      .path = path,
                      .json = lade_json_into(&call.body),
                      .body = {.env = server->site.options.env}};
    const struct route *route = find_route(path);
    lade_error err;
    lade_json_open(&call.json, NULL, '{');
    lade_status status = run_route(&call, route, method, lade_server_port(server), &err);
    if (status || !call.code)
        respond_with_json(&call, status, &err);
    lade_buffer_free(&call.body);

    if (call.code == MHD_HTTP_METHOD_NOT_ALLOWED)
        lade_call_add_header(&call, "Allow", route->acts ? "POST" : "GET, HEAD");
    lade_call_add_header(&call, "Cache-Control", "no-store");
    lade_call_add_header(&call, "X-Content-Type-Options", "nosniff");
    lade_call_add_header(&call, "Cross-Origin-Resource-Policy", "same-origin");
    lade_call_add_header(&call, "Referrer-Policy", "same-origin");
    if (!call.response)
        return MHD_NO;
    enum MHD_Result queued = MHD_queue_response(connection, call.code, call.response);
    MHD_destroy_response(call.response);
    return queued;
}

/* Called once for the headers, once for each piece of a body, which no route reads, and once more.
 * An answer before the last call would close the connection. */
static enum MHD_Result on_request(void *server, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *body,
                                  size_t *body_size, void **seen)
{
    (void)version;
    (void)body;
    if (*seen && !*body_size)
        return respond(server, connection, path, method);
    *seen = server;
    *body_size = 0;
    return MHD_YES;
}

/* `%00` would cut a name short. It becomes a byte that is not UTF-8, and so is in no name. */
static size_t unescape(void *user, struct MHD_Connection *connection, char *text)
{
    (void)user;
    (void)connection;
    size_t length = MHD_http_unescape(text);
    for (size_t i = 0; i < length; i++)
        if (!text[i])
            text[i] = '\xFF';
    return length;
}

static lade_status listen_on(lade_server *server, uint16_t port, lade_error *err)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    server->port = port;
    /* clang-format off */
    server->daemon = MHD_start_daemon(
        MHD_USE_AUTO_INTERNAL_THREAD | MHD_USE_ITC, port, NULL, NULL, on_request, server,
        MHD_OPTION_SOCK_ADDR, &address,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS,
        MHD_OPTION_UNESCAPE_CALLBACK, unescape, NULL,
        MHD_OPTION_END);
    /* clang-format on */
    int error = errno;
    if (server->daemon) {
        server->port = MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_BIND_PORT)->port;
        return LADE_OK;
    }
    if (error == EADDRINUSE)
        return lade_fail(err, LADE_CONFLICT, "port %u is in use; --port 0 picks a free one", port);
    char name[32];
    snprintf(name, sizeof name, "127.0.0.1:%u", port);
    return lade_os_fail(err, error, "listen on", name);
}

lade_status lade_server_start(lade_server **out, const lade_server_options *options,
                              lade_error *err)
{
    *out = NULL;
    lade_server *server = lade_alloc_zeroed(options->env, 1, sizeof *server);
    if (!server)
        return lade_fail_memory(err);
    lade_status status = lade_site_open(&server->site, options, err);
    if (!status) {
        status = listen_on(server, options->port, err);
        if (status == LADE_CONFLICT && options->may_move)
            status = listen_on(server, 0, err);
    }
    if (status)
        lade_server_stop(server);
    else
        *out = server;
    return status;
}

uint16_t lade_server_port(const lade_server *server)
{
    return (uint16_t)server->port;
}

void lade_server_stop(lade_server *server)
{
    if (!server)
        return;
    if (server->daemon)
        MHD_stop_daemon(server->daemon);
    lade_site_close(&server->site);
    lade_free(server->site.options.env, server);
}
