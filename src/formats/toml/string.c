/* TOML's four kinds of string. */
#include "formats/toml/tokens.h"

/* A backslash that ends its line drops all the white space after it. */
static bool take_continuation(lade_syntax *in)
{
    const char *start = in->at;
    lade_toml_skip_blanks(in);
    if (!lade_toml_take_newline(in)) {
        in->at = start;
        return false;
    }
    do
        lade_toml_skip_blanks(in);
    while (lade_toml_take_newline(in));
    return true;
}

static lade_status read_escape(lade_syntax *in, bool multiline)
{
    static const char letters[] = "btnfre\"\\", meanings[] = "\b\t\n\f\r\x1B\"\\";
    const char *backslash = in->at++;
    if (multiline && take_continuation(in))
        return LADE_OK;
    char letter = lade_syntax_peek(in);
    const char *known = letter ? strchr(letters, letter) : NULL;
    size_t digits = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
    in->at += known || digits;

    uint32_t character = known ? (uint8_t)meanings[known - letters] : 0;
    if (!known && !(digits && lade_syntax_take_hex(&character, in, digits)))
        return lade_syntax_fail(in, backslash,
                                "this backslash starts no valid escape; in a path write / instead, "
                                "or put the string in 'single quotes'");
    if (character > 0x10FFFF || (character >= 0xD800 && character <= 0xDFFF))
        return lade_syntax_fail(in, backslash, "U+%04" PRIX32 " is not a Unicode character",
                                character);
    lade_buffer_add_character(&in->scratch, character);
    return LADE_OK;
}

/* Whether the quotes that come next close a multi-line string, which may end in two of its own. */
static bool take_quotes(lade_syntax *in, char quote)
{
    const char *start = in->at;
    while (in->at - start < 5 && lade_syntax_peek(in) == quote)
        in->at++;
    size_t count = (size_t)(in->at - start);
    lade_buffer_add(&in->scratch, start, count < 3 ? count : count - 3);
    return count >= 3;
}

static void take_plain_text(lade_syntax *in, char quote)
{
    const char *at = in->at;
    while (at < in->end && *at != quote && !lade_toml_is_control(*at) &&
           (*at != '\\' || quote == '\''))
        at++;
    lade_buffer_add(&in->scratch, in->at, (size_t)(at - in->at));
    in->at = at;
}

static lade_status fail_unfinished(lade_syntax *in, const char *start, bool multiline)
{
    if (in->at < in->end && *in->at != '\n' && !lade_syntax_sees(in, "\r\n"))
        return lade_syntax_fail(in, in->at, "a string cannot hold control character 0x%02X",
                                (unsigned)*in->at);
    if (!multiline && *start == '"' && in->at - start > 2 && memcmp(in->at - 2, "\\\"", 2) == 0)
        return lade_syntax_fail(in, in->at - 2,
                                "this backslash escapes the closing quote; in a path write / "
                                "instead, or put the string in 'single quotes'");
    return lade_syntax_fail(in, start, "this string has no closing %.*s", multiline ? 3 : 1, start);
}

lade_status lade_toml_string(lade_syntax *in, bool allow_multiline)
{
    const char *start = in->at;
    char quote = *start;
    bool multiline = allow_multiline && lade_syntax_take(in, quote == '"' ? "\"\"\"" : "'''");
    if (multiline)
        lade_toml_take_newline(in);
    else
        in->at++;

    lade_status status = LADE_OK;
    while (!status) {
        take_plain_text(in, quote);
        char next = lade_syntax_peek(in);
        if (next == quote && !multiline) {
            in->at++;
            break;
        }
        if (next == quote) {
            if (take_quotes(in, quote))
                break;
        } else if (next == '\\') {
            status = read_escape(in, multiline);
        } else if (multiline && lade_toml_take_newline(in)) {
            lade_buffer_add_byte(&in->scratch, '\n');
        } else {
            status = fail_unfinished(in, start, multiline);
        }
    }
    return status;
}
