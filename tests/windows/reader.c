/* A game's view: only the runtime's public calls, and Windows' own. */
#include "probe.h"

#include <lade/lade.h>

#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

enum { THREADS = 4, ROUNDS = 10, LONGEST_PATH = 1024 };

static lade_context *context;
static lade_root *root;
static atomic_long live_blocks, calls_until_failure;

static void *allocate(void *user, void *block, size_t size)
{
    (void)user;
    if (!size) {
        live_blocks -= block != NULL;
        free(block);
        return NULL;
    }
    if (calls_until_failure > 0 && --calls_until_failure == 0)
        return NULL;
    live_blocks += block == NULL;
    return realloc(block, size);
}

/* Answers with the number of blocks that the last context leaked. With an argument, that allocation
 * from now on fails. */
static lade_status reset(char **args, lade_error *err)
{
    lade_context_destroy(context);
    char leaked[32];
    snprintf(leaked, sizeof leaked, "%ld", (long)live_blocks);
    probe_add(leaked, strlen(leaked));
    calls_until_failure = 0;
    lade_context_options options = {.size = sizeof options, .allocate = allocate};
    lade_status status = lade_context_create(&context, &options, err);
    calls_until_failure = args[0] ? strtol(args[0], NULL, 10) : 0;
    return status;
}

static const uint8_t *from_hex(uint8_t *out, const char *hex)
{
    for (size_t i = 0; i < LADE_KEY_SIZE; i++)
        out[i] = (uint8_t)strtoul((char[]){hex[2 * i], hex[2 * i + 1], '\0'}, NULL, 16);
    return out;
}

/* LOCATION, then pairs: `key HEX`, `public HEX`, `mod ID` or `flags N`. */
static lade_status mount(char **args, lade_error *err)
{
    uint8_t key[LADE_KEY_SIZE], public_key[LADE_KEY_SIZE];
    const char *mods[2] = {0};
    lade_mount_options options = {.size = sizeof options, .mods = mods};
    for (char **pair = args + 1; *pair; pair += 2) {
        if (strcmp(*pair, "key") == 0)
            options.key = from_hex(key, pair[1]);
        else if (strcmp(*pair, "public") == 0)
            options.public_key = from_hex(public_key, pair[1]);
        else if (strcmp(*pair, "mod") == 0)
            mods[0] = pair[1];
        else
            options.flags = strtoul(pair[1], NULL, 10);
    }
    return lade_mount(&root, context, args[0], &options, err);
}

static lade_status add_bytes(lade_bytes *bytes, lade_status status)
{
    if (!status)
        probe_add(bytes->data, bytes->size);
    lade_bytes_free(bytes);
    return status;
}

static lade_status read_address(char **args, lade_error *err)
{
    lade_bytes bytes;
    return add_bytes(&bytes, lade_read(&bytes, context, args[0], err));
}

static lade_status open_path(char **args, lade_error *err)
{
    lade_bytes address;
    return add_bytes(&address, lade_open_path(&address, context, args[0], NULL, err));
}

/* ADDRESS OFFSET: what follows that offset, up to 64 bytes. */
static lade_status read_from(char **args, lade_error *err)
{
    lade_stream *stream;
    lade_status status = lade_stream_open(&stream, context, args[0], err);
    if (status)
        return status;
    char bytes[64];
    size_t done = 0;
    lade_stream_seek(stream, strtoull(args[1], NULL, 10));
    status = lade_stream_read(&done, bytes, sizeof bytes, stream, err);
    probe_add(bytes, done);
    lade_stream_close(stream);
    return status;
}

static lade_status glob(char **args, lade_error *err)
{
    lade_names *names;
    lade_status status = lade_root_glob(&names, root, args[0], err);
    for (size_t i = 0; !status && i < lade_names_count(names); i++)
        probe_add_line(lade_names_at(names, i));
    lade_names_free(names);
    return status;
}

/* Each prim's path, with a mark if its model has loaded. */
static lade_status load_stage(char **args, lade_error *err)
{
    lade_stage *stage;
    lade_status status = lade_stage_load(&stage, NULL, context, args[0], NULL, err);
    if (status)
        return status;
    for (const lade_prim *prim = lade_stage_find(stage, "/"); (prim = lade_prim_next(prim));) {
        probe_add(prim->path, strlen(prim->path));
        probe_add_line(prim->model && !prim->model->status ? " model" : "");
    }
    lade_stage_free(stage);
    return LADE_OK;
}

/* Returns how many reads gave the file's path over and over, as the test wrote it. */
static DWORD WINAPI count_right_reads(void *paths)
{
    DWORD right = 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (char **path = paths; *path; path++) {
            lade_bytes bytes;
            size_t length = strlen(*path), at = 0;
            lade_status status = lade_root_read(&bytes, root, *path, NULL);
            while (at + length <= bytes.size && memcmp(bytes.data + at, *path, length) == 0)
                at += length;
            right += !status && at && at == bytes.size;
            lade_bytes_free(&bytes);
        }
    }
    return right;
}

static lade_status read_in_threads(char **args, lade_error *err)
{
    (void)err;
    HANDLE threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        threads[i] = CreateThread(NULL, 0, count_right_reads, args, 0, NULL);
    WaitForMultipleObjects(THREADS, threads, TRUE, INFINITE);
    for (size_t i = 0; i < THREADS; i++) {
        DWORD right = 0;
        char line[32];
        GetExitCodeThread(threads[i], &right);
        CloseHandle(threads[i]);
        snprintf(line, sizeof line, "%lu", right / ROUNDS);
        probe_add_line(line);
    }
    return LADE_OK;
}

static const wchar_t *widen(wchar_t *out, const char *text)
{
    MultiByteToWideChar(CP_UTF8, 0, text, -1, out, LONGEST_PATH);
    return out;
}

static lade_status outcome(BOOL succeeded, lade_error *err)
{
    if (succeeded)
        return LADE_OK;
    snprintf(err->message, sizeof err->message, "Windows error %lu", GetLastError());
    return LADE_IO;
}

static lade_status set_variable(char **args, lade_error *err)
{
    wchar_t name[LONGEST_PATH], value[LONGEST_PATH];
    return outcome(SetEnvironmentVariableW(widen(name, args[0]), widen(value, args[1])), err);
}

static lade_status move(char **args, lade_error *err)
{
    wchar_t from[LONGEST_PATH], to[LONGEST_PATH];
    return outcome(MoveFileW(widen(from, args[0]), widen(to, args[1])), err);
}

static lade_status change_folder(char **args, lade_error *err)
{
    wchar_t path[LONGEST_PATH];
    return outcome(SetCurrentDirectoryW(widen(path, args[0])), err);
}

static lade_status short_name(char **args, lade_error *err)
{
    char path[LONGEST_PATH];
    DWORD length = GetShortPathNameA(args[0], path, sizeof path);
    probe_add(path, length);
    return outcome(length != 0, err);
}

/* Whether an ordinary Windows program finds something at a path. */
static lade_status windows_finds(char **args, lade_error *err)
{
    wchar_t path[LONGEST_PATH];
    return outcome(GetFileAttributesW(widen(path, args[0])) != INVALID_FILE_ATTRIBUTES, err);
}

int main(void)
{
    static const probe_command commands[] = {
        {"reset", reset},
        {"mount", mount},
        {"read", read_address},
        {"read-from", read_from},
        {"open", open_path},
        {"glob", glob},
        {"stage", load_stage},
        {"threads", read_in_threads},
        {"set", set_variable},
        {"move", move},
        {"cd", change_folder},
        {"short-name", short_name},
        {"windows-finds", windows_finds},
        {0},
    };
    _setmode(_fileno(stdout), _O_BINARY);
    return probe_serve(commands);
}
