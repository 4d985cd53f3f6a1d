#include "project/media.h"

#include "address/path.h"
#include "base/text.h"

typedef struct format {
    const char *extensions;
    const char *signatures; /* between `|`; `_` is any byte, and `~` a zero */
    const char *absent;     /* said of a file that has the extension and no known signature */
    const char *misnamed;   /* said of a file that has the signature and another extension */
    bool (*also)(const uint8_t *head, size_t size); /* accepts files that have no signature */
} format;

/* Players search for the first frame, so it may follow padding or the rest of a cut frame. */
static bool may_be_mpeg_audio(const uint8_t *head, size_t size)
{
    for (size_t i = 1; i < size; i++)
        if (head[i - 1] == 0xFF && head[i] >= 0xE0)
            return true;
    bool text = !memchr(head, 0, size) && lade_utf8_valid_prefix(head, size) + 3 >= size;
    return size >= LADE_MEDIA_HEAD_SIZE && !text;
}

static bool may_be_tga(const uint8_t *head, size_t size)
{
    return size >= 18 && head[1] <= 1 && (head[2] & ~8) <= 3;
}

static bool has_id3_tag(const uint8_t *head, size_t size)
{
    return size >= 3 && memcmp(head, "ID3", 3) == 0;
}

/* ENVI and ESRI terrain describe their rasters in a text file that is also named `.hdr`. */
static bool is_raster_header(const uint8_t *head, size_t size)
{
    size_t length = 0;
    while (length < size && lade_is_letter((char)head[length]))
        length++;
    return lade_word_in((const char *)head, length, "envi byteorder layout ncols nrows");
}

#define FORMAT(name, list, starts)                                                                 \
    .extensions = (list), .signatures = (starts),                                                  \
    .absent = "the file does not start as " name " does",                                          \
    .misnamed = "the file holds " name ", which is not what its extension says"

static const format formats[] = {
    {FORMAT("a PNG image", "png apng", "\x89PNG\r\n\x1A\n")},
    {FORMAT("a JPEG image", "jpg jpeg jfif", "\xFF\xD8\xFF")},
    {FORMAT("a GIF image", "gif", "GIF87a|GIF89a")},
    {FORMAT("a BMP image", "bmp", "BM_____________~~~")},
    {FORMAT("a WebP image", "webp", "RIFF____WEBP")},
    {FORMAT("a TIFF image", "tif tiff", "II*~|MM~*|II+~|MM~+")},
    {FORMAT("a DDS texture", "dds", "DDS ")},
    {FORMAT("a KTX texture", "ktx ktx2", "\xABKTX 11\xBB|\xABKTX 20\xBB")},
    {FORMAT("an OpenEXR image", "exr", "v/1\x01")},
    {FORMAT("a QOI image", "qoi", "qoif")},
    {FORMAT("a Photoshop image", "psd psb", "8BPS")},
    {FORMAT("a TGA image", "tga", ""), .also = may_be_tga},
    {FORMAT("a Radiance image", "hdr", "#?"), .also = is_raster_header},
    {FORMAT("a WAV sound", "wav", "RIFF____WAVE|RIFX____WAVE|RF64____WAVE|BW64____WAVE")},
    {FORMAT("an Ogg stream", "ogg oga opus", "OggS")},
    {FORMAT("an MP3 sound", "mp3", "ID3"), .also = may_be_mpeg_audio},
    {FORMAT("a FLAC sound", "flac", "fLaC"), .also = has_id3_tag},
    {FORMAT("an AIFF sound", "aif aiff aifc", "FORM____AIF")},
    {FORMAT("a MIDI song", "mid midi", "MThd|RIFF____RMID")},
};

static bool has_signature(const format *kind, const uint8_t *head, size_t size)
{
    for (const char *signature = kind->signatures; *signature;) {
        size_t length = strcspn(signature, "|"), same = 0;
        while (same < length && same < size &&
               (signature[same] == '_' ||
                head[same] == (signature[same] == '~' ? 0 : (uint8_t)signature[same])))
            same++;
        if (same == length)
            return true;
        signature += length + (signature[length] == '|');
    }
    return false;
}

const char *lade_media_header_fault(const char *path, const void *head, size_t head_size)
{
    const format *named = formats, *end = formats + LADE_COUNT(formats);
    while (named < end && !lade_path_has_extension(path, named->extensions))
        named++;
    if (named == end)
        return NULL;
    if (!head_size)
        return "the file is empty";
    if (has_signature(named, head, head_size))
        return NULL;
    const format *actual = formats;
    while (actual < end && !has_signature(actual, head, head_size))
        actual++;
    if (actual < end && !has_id3_tag(head, head_size)) /* any sound may start with a tag */
        return actual->misnamed;
    return named->also && named->also(head, head_size) ? NULL : named->absent;
}

const char *lade_file_kind(const char *path)
{
    static const char *const kinds[][2] = {
        {"image", "png apng jpg jpeg jfif gif bmp webp tga tif tiff dds ktx ktx2 basis astc pvr "
                  "exr hdr qoi avif jxl svg ico icns pcx ppm pgm xpm psd psb xcf kra ase aseprite"},
        {"sound", "wav ogg oga opus flac mp3 m4a aac aif aiff aifc mid midi xm it s3m sf2 bank"},
        {"video", "mp4 m4v webm ogv mkv mov avi mpg mpeg bik"},
        {"font", "ttf otf ttc woff woff2 fnt bdf pcf"},
        {"shader", "glsl vert frag geom comp tesc tese vs fs vsh fsh hlsl wgsl wesl metal spv osl"},
        {"script", "lua luac nut js py rhai wren gd wasm"},
        {"model", "gltf glb obj fbx dae stl ply 3ds abc blend"},
        {"material", "mtl mtlx mdl"},
        {"scene", "usd usda usdc usdz"},
        {"map", "tmx tmj tsx tsj world ldtk ldtkl"},
        {"text", "txt md rst html htm po pot ftl srt vtt"},
        {"archive", "zip pak tar gz tgz bz2 xz zst 7z"},
    };
    for (size_t i = 0; i < LADE_COUNT(kinds); i++)
        if (lade_path_has_extension(path, kinds[i][1]))
            return kinds[i][0];
    return "data";
}
