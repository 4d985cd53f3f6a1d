#include "support/downloads.h"

#include "base/text.h"

#include <archive.h>
#include <archive_entry.h>
#include <arpa/inet.h>
#include <png.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t server;
static int port;

static void add_member(struct archive *writer, const test_member *member)
{
    size_t size = member->size || !member->data ? member->size : strlen(member->data);
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, member->path);
    archive_entry_set_mode(entry, (member->link ? AE_IFLNK : AE_IFREG) | 0644);
    archive_entry_set_symlink(entry, member->link);
    archive_entry_set_size(entry, (la_int64_t)size);
    assert_int_equal(archive_write_header(writer, entry), ARCHIVE_OK);
    assert_int_equal(size ? archive_write_data(writer, member->data, size) : 0, size);
    archive_entry_free(entry);
}

void test_make_archive(test_body *out, test_packing packing, const test_member *members)
{
    struct archive *writer = archive_write_new();
    if (packing == TAR_GZIP) {
        archive_write_add_filter_gzip(writer);
        archive_write_set_format_ustar(writer);
    } else {
        archive_write_set_format_zip(writer);
    }
    if (packing == ZIP_STORED)
        archive_write_zip_set_compression_store(writer);
    archive_write_open_memory(writer, out->data, sizeof out->data, &out->size);
    for (; members->path; members++)
        add_member(writer, members);
    assert_int_equal(archive_write_free(writer), ARCHIVE_OK);
}

void test_make_png(test_body *out)
{
    const uint8_t pixels[16] = {0, 50, 100, 150};
    png_image image = {.version = PNG_IMAGE_VERSION, .width = 4, .height = 4};
    out->size = sizeof out->data;
    assert_true(png_image_write_to_memory(&image, out->data, &out->size, 0, pixels, 0, 0));
}

static void send_body(int client, const test_body *body, const char *range)
{
    size_t first = range ? strtoul(range + strlen("bytes="), NULL, 10) : 0;
    if (first >= body->size) {
        dprintf(client, "HTTP/1.1 416 Range Not Satisfiable\r\nContent-Length: 0\r\n\r\n");
        return;
    }
    dprintf(client,
            "HTTP/1.1 %s\r\nContent-Length: %zu\r\nContent-Range: bytes %zu-%zu/%zu\r\n"
            "ETag: \"1\"\r\n\r\n",
            range ? "206 Partial Content" : "200 OK", body->size - first, first, body->size - 1,
            body->size);
    send(client, body->data + first, body->size - first, 0);
}

static void answer(int client, const test_body *bodies, size_t count)
{
    char request[2048] = "";
    for (size_t size = 0; !strstr(request, "\r\n\r\n");) {
        ssize_t more = read(client, request + size, sizeof request - size - 1);
        if (more <= 0)
            return;
        size += (size_t)more;
    }
    size_t i = 0;
    while (i < count && !lade_starts_with(request + strlen("GET /"), bodies[i].name))
        i++;
    if (i < count)
        send_body(client, &bodies[i], strstr(request, "bytes="));
    else
        dprintf(client, "HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n");
}

int test_downloads_start(const test_body *bodies, size_t count)
{
    unsetenv("http_proxy");
    unsetenv("all_proxy");
    unsetenv("ALL_PROXY");
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(listener, (struct sockaddr *)&address, size) || listen(listener, 16) ||
        getsockname(listener, (struct sockaddr *)&address, &size))
        return -1;
    port = ntohs(address.sin_port);
    server = fork();
    if (server) {
        close(listener);
        return server < 0;
    }
    signal(SIGPIPE, SIG_IGN);
    close(STDOUT_FILENO); /* if the suite crashes, nothing should wait for this process */
    close(STDERR_FILENO);
    for (;;) {
        alarm(300);
        int client = accept(listener, NULL, NULL);
        answer(client, bodies, count);
        close(client);
    }
}

int test_downloads_stop(void **state)
{
    (void)state;
    kill(server, SIGKILL);
    return waitpid(server, NULL, 0) < 0;
}

void fixture_declare(fixture *f, const char *relative, const char *text, const char *cache)
{
    lade_buffer manifest = {.env = &f->env};
    for (; *text; text++)
        if (*text == '@')
            lade_buffer_add_format(&manifest, "http://127.0.0.1:%d", port);
        else
            lade_buffer_add_byte(&manifest, (uint8_t)*text);
    fixture_write_text(f, relative, manifest.data);
    lade_buffer_free(&manifest);
    setenv("LUNCOSIM_CACHE", fixture_path(f, cache), 1);
}
