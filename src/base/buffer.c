#include "base/buffer.h"

#include "base/array.h"

#include <stdio.h>
#include <string.h>

void *lade_buffer_extend(lade_buffer *buffer, size_t size)
{
    buffer->failed = buffer->failed || size >= SIZE_MAX - buffer->size;
    if (buffer->failed)
        return NULL;
    size_t needed = buffer->size + size + 1;
    if (needed > buffer->capacity)
        buffer->data = lade_array_grown(buffer->env, buffer->data, &buffer->capacity,
                                        needed < 64 ? 64 : needed, 1);
    buffer->failed = needed > buffer->capacity;
    if (buffer->failed)
        return NULL;
    buffer->size += size;
    buffer->data[buffer->size] = '\0';
    return buffer->data + buffer->size - size;
}

void lade_buffer_add(lade_buffer *buffer, const void *data, size_t size)
{
    void *end = lade_buffer_extend(buffer, size);
    if (end && size)
        memcpy(end, data, size);
}

void lade_buffer_add_byte(lade_buffer *buffer, uint8_t byte)
{
    lade_buffer_add(buffer, &byte, 1);
}

void lade_buffer_add_string(lade_buffer *buffer, const char *string)
{
    lade_buffer_add(buffer, string, strlen(string));
}

void lade_buffer_add_format(lade_buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *end = lade_buffer_extend(buffer, length < 0 ? SIZE_MAX : (size_t)length);
    if (!end)
        return;
    va_start(arguments, format);
    vsnprintf(end, (size_t)length + 1, format, arguments);
    va_end(arguments);
}

void lade_buffer_add_quoted(lade_buffer *buffer, const char *word)
{
    lade_buffer_add_byte(buffer, '\'');
    for (; *word; word++) {
        if (*word == '\'')
            lade_buffer_add_string(buffer, "'\\'");
        lade_buffer_add(buffer, word, 1);
    }
    lade_buffer_add_byte(buffer, '\'');
}

void lade_buffer_add_le(lade_buffer *buffer, uint64_t value, size_t width)
{
    uint8_t *end = lade_buffer_extend(buffer, width);
    for (size_t i = 0; end && i < width; i++)
        end[i] = (uint8_t)(value >> 8 * i);
}

void lade_buffer_add_character(lade_buffer *buffer, uint32_t character)
{
    static const uint8_t leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    unsigned more = character < 0x80 ? 0 : character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
    lade_buffer_add_byte(buffer, (uint8_t)(leads[more] | character >> 6 * more));
    while (more--)
        lade_buffer_add_byte(buffer, (uint8_t)(0x80 | (character >> 6 * more & 0x3F)));
}

void lade_buffer_cut(lade_buffer *buffer, size_t size)
{
    if (!buffer->data || size > buffer->size)
        return;
    buffer->size = size;
    buffer->data[size] = '\0';
}

void lade_buffer_free(lade_buffer *buffer)
{
    lade_free(buffer->env, buffer->data);
    *buffer = (lade_buffer){.env = buffer->env};
}
