#include "help.h"

#include "builtin/foreign.h"
#include "guide.h"
#include "options.h"
#include "search.h"
#include "syntax/character.h"

enum { USUAL_COLUMNS = 80, LEAST_COLUMNS = 40, MOST_COLUMNS = 100, NAME_COLUMNS = 26 };
enum { MOST_SUGGESTIONS = 4, MOST_MATCHES = 15 };

static size_t page_width(const Page *page) {
    const unsigned columns = page->columns ? page->columns : USUAL_COLUMNS;
    return (columns < LEAST_COLUMNS  ? LEAST_COLUMNS
            : columns > MOST_COLUMNS ? MOST_COLUMNS
                                     : columns) -
           1;
}

static void write_bold(const Page *page, const char *bytes, size_t count) {
    text_append(page->text, page->colour ? "\033[1m" : "");
    text_append_bytes(page->text, bytes, count);
    text_append(page->text, page->colour ? "\033[0m" : "");
}

/* In colour, code is bold in place of its backticks. Returns the width. */
static size_t write_word(const Page *page, const char *word, size_t length, bool *in_code) {
    size_t width = 0;
    for (size_t i = 0; i < length; i++) {
        if (word[i] == '`' && page->colour) {
            *in_code = !*in_code;
            text_append(page->text, *in_code ? "\033[1m" : "\033[0m");
        } else {
            text_append_bytes(page->text, word + i, 1);
            width++;
        }
    }
    return width;
}

/* Fills lines with the words up to a newline, from `column` on. */
static void write_filled(const Page *page, const char *words, size_t column, size_t indent) {
    bool in_code = false;
    for (bool first = true; *words && *words != '\n'; first = false) {
        const size_t length = strcspn(words, " \n");
        if (!first && column + 1 + length > page_width(page)) {
            text_append(page->text, "\n");
            column = 0;
        }
        const size_t gap = column < indent ? indent - column : !first && column > 0;
        text_repeat(page->text, ' ', gap);
        column += gap + write_word(page, words, length, &in_code);
        words += length + strspn(words + length, " ");
    }
    text_append(page->text, in_code ? "\033[0m\n" : "\n");
}

static const char *next_line(const char *line) {
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

static int line_length(const char *line) {
    return (int)strcspn(line, "\n");
}

static void write_description(const Page *page, const char *description, const char *end) {
    bool started = false, wants_gap = true;
    for (const char *line = description; line < end; line = next_line(line)) {
        if (*line == '\n') {
            wants_gap = true;
            continue;
        }
        text_append(page->text, wants_gap || !started ? "\n" : "");
        if (*line == ' ')
            text_printf(page->text, "%.*s\n", line_length(line), line);
        else
            write_filled(page, line, 0, 0);
        started = true;
        wants_gap = false;
    }
}

/* A transcript has `! STATUS` for a failure and `~ PATTERN` for a line that only has to match. */
static void write_examples(const Page *page, const char *examples) {
    text_append(page->text, "\n");
    for (const char *line = examples; *line; line = next_line(line)) {
        if (strncmp(line, "! ", 2) == 0 && line[2] != '0')
            text_printf(page->text, "    (%s, with status %c)\n",
                        line[2] == '4' ? "refused" : "an error", line[2]);
        else if (strncmp(line, "~ ", 2) == 0)
            text_append(page->text, "    ...\n");
        else if (*line != '\n' && strncmp(line, "! ", 2) != 0)
            text_printf(page->text, "    %.*s\n", line_length(line), line);
    }
}

static void write_names(const Page *page, const char *label, const char *names) {
    if (!names || !names[0])
        return;
    LOCAL_TEXT(list);
    for (; *names; names++)
        text_append_bytes(&list, *names == ' ' ? ", " : names, *names == ' ' ? 2 : 1);
    text_append(page->text, label);
    write_filled(page, text_string(&list), strlen(label), strlen(label));
}

static const char *end_of_opening(const char *description) {
    const char *line = next_line(description + strspn(description, "\n"));
    while (*line == '\n' || *line == ' ')
        line = next_line(line);
    return line;
}

static void write_entry(const Page *page, const Entry *entry) {
    for (const char *line = entry->usage ? entry->usage : entry->name; *line;
         line = next_line(line)) {
        write_bold(page, line, (size_t)line_length(line));
        text_append(page->text, "\n");
    }
    write_filled(page, entry->summary, 0, 4);
    /* What it is comes first, with any table that belongs to that; methods come last. */
    const char *rest =
        entry->builtin ? end_of_opening(entry->description) : strchr(entry->description, 0);
    write_description(page, entry->description, rest);
    write_examples(page, entry->examples);
    write_description(page, rest, strchr(rest, 0));
    if (!entry->builtin)
        return;
    text_append(page->text, entry->aliases[0] || entry->see[0] ? "\n" : "");
    write_names(page, "Also called: ", entry->aliases);
    write_names(page, "See also: ", entry->see);
}

static void write_summary(const Page *page, const Entry *entry) {
    const char *head = entry->usage ? entry->usage : entry->name;
    const size_t length = (size_t)line_length(head);
    text_append(page->text, "  ");
    write_bold(page, head, length);
    text_append(page->text, "  ");
    write_filled(page, entry->summary, length + 4, NAME_COLUMNS);
}

static void write_topic(const Page *page, const Entry *topic) {
    write_bold(page, topic->name, strlen(topic->name));
    text_printf(page->text, ": %s\n", topic->summary);
    for (size_t i = 0; i < registry_entry_count; i++) {
        if (strcmp(registry_entries[i].topic, topic->name) == 0)
            write_summary(page, &registry_entries[i]);
    }
}

static const char *asking(const Page *page) {
    return page->at_prompt ? "help" : "combi --help";
}

static void write_contents(const Page *page) {
    text_append(page->text, "The language:\n");
    for (size_t i = 0; i < guide_article_count; i++)
        write_summary(page, &guide_articles[i]);
    text_append(page->text, "\nThe functions:\n");
    for (size_t i = 0; i < guide_topic_count; i++)
        write_summary(page, &guide_topics[i]);
    text_printf(page->text, "\nFor one of them, as in: %s counting\n", asking(page));
}

static bool has_word(const char *words, const char *word) {
    const size_t length = strlen(word);
    for (const char *at = words; at && *at; at += strcspn(at, " "), at += *at == ' ') {
        if (strncmp(at, word, length) == 0 && (at[length] == ' ' || !at[length]))
            return true;
    }
    return false;
}

static const Entry *find_among(const Entry *entries, size_t count, const char *name) {
    for (const Entry *entry = entries; entry < entries + count; entry++) {
        if (strcmp(entry->name, name) == 0 || has_word(entry->aliases, name))
            return entry;
    }
    return NULL;
}

static void suggest_contents(Context *context, const Page *page) {
    context_hint(context, "`%s topics` shows what there is", asking(page));
}

/* Names that share the longest beginning with this one, in any letter case. */
static void suggest_names(Context *context, const Page *page, const char *name) {
    LOCAL_TEXT(names);
    size_t count = 0;
    const size_t whole = strlen(name), shortest = whole < 3 ? whole : 3;
    for (size_t length = whole < NAME_COLUMNS ? whole : NAME_COLUMNS;
         count == 0 && length >= shortest && length > 0; length--) {
        for (size_t i = 0; i < registry_name_count && count < MOST_SUGGESTIONS; i++) {
            if (strncasecmp(registry_names[i].name, name, length) == 0)
                text_printf(&names, "%s%s", count++ > 0 ? " or " : "", registry_names[i].name);
        }
    }
    if (count > 0)
        context_hint(context, "did you mean %s?", text_string(&names));
    else
        suggest_contents(context, page);
}

static const Entry *searched_entry(size_t index) {
    return index < registry_entry_count ? &registry_entries[index]
                                        : &guide_articles[index - registry_entry_count];
}

/* The best come first. A passing mention gets no line of its own. False if none has the least score. */
static bool write_matches(const Page *page, const char *words, unsigned least) {
    const size_t count = registry_entry_count + guide_article_count;
    LOCAL_ARRAY(unsigned, scores, count);
    LOCAL_TEXT(others);
    for (size_t i = 0; i < count; i++)
        scores[i] = search_score(searched_entry(i), words);
    for (size_t shown = 0;; shown++) {
        size_t best = 0;
        for (size_t i = 1; i < count; i++)
            best = scores[i] > scores[best] ? i : best;
        if (scores[best] < (shown == 0 ? least : 1)) {
            write_names(page, "Mentioned under: ", text_string(&others));
            return shown > 0;
        }
        if (scores[best] >= SCORE_OF_SUBJECT && shown < MOST_MATCHES)
            write_summary(page, searched_entry(best));
        else
            text_printf(&others, "%s%s", others.length > 0 ? " " : "", searched_entry(best)->name);
        scores[best] = 0;
    }
}

/* Where a function shares its name with a topic, the function comes first. */
Status help_on(Context *context, const Page *page, const char *name) {
    const Entry *entry = registry_find(name);
    const Entry *topic = find_among(guide_topics, guide_topic_count, name);
    if (!entry)
        entry = find_among(guide_articles, guide_article_count, name);
    if (entry)
        write_entry(page, entry);
    if (topic) {
        text_append(page->text, entry ? "\n" : "");
        write_topic(page, topic);
    }
    if (entry || topic)
        return STATUS_OK;
    if (strcmp(name, "topics") == 0 || strcmp(name, "functions") == 0) {
        write_contents(page);
        return STATUS_OK;
    }
    if (write_matches(page, name, SCORE_OF_SUBJECT))
        return STATUS_OK;
    context_describe(context, "there is no help on `%s`", QUOTE(name, strlen(name)));
    if (!foreign_advise(context, name, strlen(name)))
        suggest_names(context, page, name);
    return STATUS_USAGE;
}

Status help_search(Context *context, const Page *page, const char *words) {
    if (write_matches(page, words, 1))
        return STATUS_OK;
    context_describe(context, "the help does not mention `%s`", QUOTE(words, strlen(words)));
    if (!foreign_advise(context, words, strlen(words)))
        suggest_contents(context, page);
    return STATUS_USAGE;
}

const char *help_subject(size_t index) {
    if (index < guide_article_count)
        return guide_articles[index].name;
    index -= guide_article_count;
    return index < guide_topic_count    ? guide_topics[index].name
           : index == guide_topic_count ? "topics"
                                        : NULL;
}

void help_list(const Page *page) {
    for (size_t i = 0; i < registry_name_count; i++)
        text_printf(page->text, "%s\n", registry_names[i].name);
}

void help_usage(const Page *page) {
    text_append(page->text,
                "Usage: combi [OPTION]... [-e PROGRAM | -f FILE]... [FILE]...\n"
                "A combinatorics calculator: exact, modular or approximate, at any size.\n"
                "With no program it is a REPL on a terminal, and otherwise runs standard input.\n\n"
                "  combi -e 'binom(100, 50)'\n"
                "  combi -e '1e9! mod 1e9+7; approx(1e18!, 12)'\n"
                "  seq 1 10 | combi -e 'n = $1; binom(2^n-1, n)'\n\n");
    options_describe(page->text);
    text_append(page->text,
                "\nExit status: 0 success, 1 a check failed, 2 bad usage or syntax, 3 undefined,\n"
                "4 refused as past a limit, 5 a file could not be read or written.\n\n"
                "See also `combi --help topics` and `man combi`.\n");
}
