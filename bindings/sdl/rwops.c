#include <lade/sdl.h>

#include <SDL_error.h>

static lade_stream *stream_of(const SDL_RWops *file)
{
    return file->hidden.unknown.data1;
}

static Sint64 SDLCALL size_of(SDL_RWops *file)
{
    return (Sint64)lade_stream_size(stream_of(file));
}

static Sint64 SDLCALL seek(SDL_RWops *file, Sint64 offset, int whence)
{
    Sint64 from = whence == RW_SEEK_SET   ? 0
                  : whence == RW_SEEK_CUR ? (Sint64)lade_stream_position(stream_of(file))
                  : whence == RW_SEEK_END ? size_of(file)
                                          : -1;
    if (from < 0 || offset < -from || offset > INT64_MAX - from)
        return SDL_SetError("cannot seek to that place");
    lade_stream_seek(stream_of(file), (uint64_t)(from + offset));
    return from + offset;
}

static size_t SDLCALL read_items(SDL_RWops *file, void *items, size_t size, size_t count)
{
    size_t done;
    lade_error err;
    if (!size || count > SIZE_MAX / size)
        return 0;
    if (lade_stream_read(&done, items, size * count, stream_of(file), &err))
        SDL_SetError("%s", err.message);
    return done / size;
}

static size_t SDLCALL write_items(SDL_RWops *file, const void *items, size_t size, size_t count)
{
    (void)file, (void)items, (void)size, (void)count;
    SDL_SetError("an asset cannot be written");
    return 0;
}

static int SDLCALL close_file(SDL_RWops *file)
{
    lade_stream_close(stream_of(file));
    SDL_FreeRW(file);
    return 0;
}

/* Takes `stream`; if that is NULL, `err` says why. */
static SDL_RWops *wrap(lade_stream *stream, const lade_error *err)
{
    SDL_RWops *file = stream ? SDL_AllocRW() : NULL;
    if (!stream)
        SDL_SetError("%s", err->message);
    if (!file) {
        lade_stream_close(stream);
        return NULL;
    }
    file->size = size_of;
    file->seek = seek;
    file->read = read_items;
    file->write = write_items;
    file->close = close_file;
    file->hidden.unknown.data1 = stream;
    return file;
}

SDL_RWops *lade_sdl_open(lade_context *context, const char *address)
{
    lade_stream *stream;
    lade_error err;
    lade_stream_open(&stream, context, address, &err);
    return wrap(stream, &err);
}

SDL_RWops *lade_sdl_root_open(lade_root *root, const char *path)
{
    lade_stream *stream;
    lade_error err;
    lade_root_stream_open(&stream, root, path, &err);
    return wrap(stream, &err);
}

SDL_RWops *lade_sdl_root_open_identity(lade_root *root, const char *path)
{
    lade_stream *stream;
    lade_error err;
    lade_root_stream_open_identity(&stream, root, path, &err);
    return wrap(stream, &err);
}
