#include "search.h"

#include "syntax/character.h"

#include <ctype.h>

enum { NAME_SCORE = 60, KEYWORD_SCORE = 30, SUMMARY_SCORE = 20, MENTION_SCORE = 2 };

/* As " one two ": in small letters, with no accents, signs or plural endings. */
static void append_words(const char *string, Text *words) {
    static const char plain[] =
        "aaaaaaaceeeeiiiidnooooo ouuuuyps"; /* from U+00C0, and from U+00E0 */
    const char *const end = string + strlen(string);
    text_append(words, " ");
    for (Character character; string <= end; string += character.size) {
        character = string < end ? character_decode(string, end) : (Character){' ', 1};
        const uint32_t code = character.code;
        const int letter = code < 0x80                    ? tolower((int)code)
                           : code >= 0xc0 && code <= 0xff ? plain[code % 32]
                                                          : 'o'; /* as in the name Erdos */
        if (isalnum(letter)) {
            *text_extend(words, 1) = (char)letter;
            continue;
        }
        const char *last = words->bytes + words->length - 1;
        if (words->length > 4 && last[0] == 's' && !strchr(" s", last[-1]) && last[-2] != ' ')
            text_truncate(words, words->length - 1);
        if (words->bytes[words->length - 1] != ' ')
            text_append(words, " ");
    }
}

/* A whole word counts in full, and the start of a longer one half. `word` has its two spaces. */
static unsigned weigh(const char *string, const Text *word, unsigned worth) {
    LOCAL_TEXT(words);
    append_words(string ? string : "", &words);
    if (strstr(words.bytes, word->bytes))
        return worth;
    const bool starts = word->length > 4 &&
                        memmem(words.bytes, words.length, word->bytes, word->length - 1) != NULL;
    return starts ? worth / 2 : 0;
}

static unsigned best_place(const Entry *entry, const Text *word) {
    const struct {
        const char *string;
        unsigned worth;
    } places[] = {{entry->name, NAME_SCORE},         {entry->aliases, NAME_SCORE},
                  {entry->elsewhere, KEYWORD_SCORE}, {entry->keywords, KEYWORD_SCORE},
                  {entry->summary, SUMMARY_SCORE},   {entry->description, MENTION_SCORE}};
    unsigned best = 0;
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        const unsigned score = weigh(places[i].string, word, places[i].worth);
        best = score > best ? score : best;
    }
    /* Names run words together, as in `nextprime`. */
    const bool is_inside = word->length > 4 && memmem(entry->name, strlen(entry->name),
                                                      word->bytes + 1, word->length - 2);
    return is_inside && best < SUMMARY_SCORE ? SUMMARY_SCORE : best;
}

unsigned search_score(const Entry *entry, const char *query) {
    LOCAL_TEXT(words);
    LOCAL_TEXT(word);
    append_words(query, &words);
    unsigned least = 0;
    for (const char *at = words.bytes; at[1]; at += word.length - 1) {
        text_truncate(&word, 0);
        text_append_bytes(&word, at, strcspn(at + 1, " ") + 2);
        if (word.length < words.length &&
            strstr(" a an the of to in s how many number ", word.bytes))
            continue;
        const unsigned score = best_place(entry, &word);
        if (score == 0)
            return 0;
        least = least == 0 || score < least ? score : least;
    }
    /* The words count for more where they stand together. */
    return least > 0 ? least + best_place(entry, &words) : 0;
}
