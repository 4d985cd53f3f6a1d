/* What lade does around libpng, libjpeg and libtiff: laying out their rows, and resizing them. */
#include "fetch/texture/image.h"
#include "support/fuzz.h"

/* A stage that holds the one before it to its shape, and passes it on if there is a next. */
typedef struct checker {
    lade_image_sink sink, *next;
    const lade_env *env;
    lade_image_shape shape;
    uint32_t rows;
} checker;

static lade_status begin(lade_image_sink *sink, lade_image_shape shape, lade_error *err)
{
    checker *c = (checker *)sink;
    REQUIRE(shape.width && shape.height && shape.channels >= 1 && shape.channels <= 4);
    c->shape = shape;
    if ((uint64_t)shape.width * shape.height > c->env->limits.pixels)
        return lade_fail(err, LADE_LIMIT, "the image is over the limit pixels");
    return c->next ? c->next->begin(c->next, shape, err) : LADE_OK;
}

static lade_status row(lade_image_sink *sink, float *samples, lade_error *err)
{
    checker *c = (checker *)sink;
    REQUIRE(++c->rows <= c->shape.height);
    fuzz_touch(samples, (size_t)c->shape.width * c->shape.channels * sizeof *samples);
    return c->next ? c->next->row(c->next, samples, err) : LADE_OK;
}

void fuzz_one(const lade_env *env, const char *data, size_t size)
{
    lade_decode_fn *decode = lade_starts_with(data, "\x89PNG")    ? lade_png_decode
                             : lade_starts_with(data, "\xFF\xD8") ? lade_jpeg_decode
                                                                  : lade_tiff_decode;
    lade_bytes bytes = {(void *)data, size, NULL};
    lade_reader file = fuzz_reader(&bytes);
    checker resized = {.sink = {begin, row}, .env = env}, decoded = resized;
    decoded.next = lade_resizer_create(env, size % 8, size / 8 % 8, &resized.sink);
    lade_error err = {0};
    if (fuzz_succeeded(decode(&decoded.sink, &file, env, &err), &err))
        REQUIRE(decoded.rows == decoded.shape.height && resized.rows == resized.shape.height);
    lade_resizer_free(decoded.next);
}
