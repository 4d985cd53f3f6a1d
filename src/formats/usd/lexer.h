/* The tokens of a text layer. Between calls the lexer rests on the first byte of a token. Line ends
 * count as spaces, which is how statements come to need no separator. */
#ifndef LADE_FORMATS_USD_LEXER_H
#define LADE_FORMATS_USD_LEXER_H

#include "formats/usd/reader.h"

typedef struct lade_usd_lexer {
    lade_usd_reader *reader;
    const char *start, *at, *end; /* `end` points at a NUL */
    const char *token_end;        /* of the token before `at` */
} lade_usd_lexer;

static inline size_t lade_lex_offset(const lade_usd_lexer *lexer)
{
    return (size_t)(lexer->at - lexer->start);
}

static inline bool lade_lex_at_string(const lade_usd_lexer *lexer)
{
    return *lexer->at == '"' || *lexer->at == '\'';
}

/* Ends the present token at `to`, and moves on to the next. Always true. */
bool lade_lex_advance(lade_usd_lexer *lexer, const char *to);

/* Fails with "expected WHAT, found ...". */
void lade_lex_set_unexpected(lade_usd_lexer *lexer, const char *what);
#define lade_lex_expected(lexer, what) (lade_lex_set_unexpected(lexer, what), false)

/* The `accept` calls take a token if it is next, and never fail. */
static inline bool lade_lex_accept(lade_usd_lexer *lexer, char mark)
{
    return *lexer->at == mark && lade_lex_advance(lexer, lexer->at + 1);
}
bool lade_lex_accept_word(lade_usd_lexer *lexer, const char *word);

bool lade_lex_expect(lade_usd_lexer *lexer, char mark);

/* Steps through the items of a list whose opening bracket has been taken:
 *
 *     for (size_t i = 0; lade_lex_next_item(lexer, i, ']'); i++)
 *
 * False after the closing bracket, and on a failure, which `reader->status` tells. */
bool lade_lex_next_item(lade_usd_lexer *lexer, size_t index, char closer);

/* The same for statements, between which `;` is optional. */
bool lade_lex_next_statement(lade_usd_lexer *lexer, char closer);

/* A name, with any `:` namespaces. `what` is for the message if there is none. */
bool lade_lex_word(lade_usd_span *out, lade_usd_lexer *lexer, const char *what);

/* These undo escapes, and copy to the arena unless `out` is NULL. */
bool lade_lex_string(const char **out, lade_usd_lexer *lexer);
bool lade_lex_asset(const char **out, lade_usd_lexer *lexer);

/* What is between `<` and `>`. */
bool lade_lex_path(lade_usd_span *out, lade_usd_lexer *lexer);

bool lade_lex_real(double *out, lade_usd_lexer *lexer);

/* Passes over a value of any type. Inside brackets it looks only at what could hide their end. */
bool lade_lex_skip_value(lade_usd_lexer *lexer);

#endif
