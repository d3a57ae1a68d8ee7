#include "options.h"

#include "data.h"
#include "syntax/lexer.h"
#include "syntax/literal.h"
#include "value/number.h"

#include <math.h>
#include <stddef.h>

typedef enum {
    TAKES_NOTHING,
    TAKES_PROGRAM,
    TAKES_DATA,
    TAKES_STRING,
    TAKES_CHARACTER,
    TAKES_COUNT,
    TAKES_COUNT_OR_ZERO,
    TAKES_SIZE,
    TAKES_SECONDS,
    TAKES_TOPIC, /* which may be left out */
} Takes;

typedef struct {
    char letter;
    Takes takes;
    const char *name, *argument;
    size_t place; /* in Options; for a program, its ProgramKind */
    const char *summary;
} Option;

#define AT(member) offsetof(Options, member)

static const Option table[] = {
    {'e', TAKES_PROGRAM, "eval", "PROGRAM", PROGRAM_TEXT, "run PROGRAM"},
    {'f', TAKES_PROGRAM, "file", "FILE", PROGRAM_FILE, "run FILE; - is standard input"},
    {'D', TAKES_PROGRAM, "define", "NAME=E", PROGRAM_DEFINITION, "bind a name first"},
    {0, TAKES_DATA, "data", "NAME=FILE", 0, "bind a name to a file's rows; - is standard input"},
    {'m', TAKES_STRING, "mod", "M", AT(modulus), "reduce every result modulo M"},
    {'d', TAKES_COUNT, "digits", "D", AT(digits), "round every result to D significant digits"},
    {'F', TAKES_CHARACTER, "separator", "C", AT(separator), "split rows at C, and not at blanks"},
    {0, TAKES_COUNT_OR_ZERO, "skip", "N", AT(skip), "skip the first N lines of the rows"},
    {'k', TAKES_NOTHING, "keep-going", "", AT(keep_going), "go on after an error"},
    {0, TAKES_NOTHING, "json", "", AT(json), "print each result as a JSON value"},
    {0, TAKES_NOTHING, "fields", "", AT(fields), "print a list as fields, and a table as lines"},
    {0, TAKES_NOTHING, "svg", "", AT(svg), "write plots as SVG"},
    {'i', TAKES_NOTHING, "interactive", "", AT(interactive), "enter the REPL afterwards"},
    {'q', TAKES_NOTHING, "quiet", "", AT(quiet), "print no banner, progress or `ok`"},
    {0, TAKES_NOTHING, "how", "", AT(how), "tell how each statement was read and computed"},
    {0, TAKES_NOTHING, "time", "", AT(time), "tell how long the run took"},
    {'j', TAKES_COUNT, "threads", "N", AT(threads), "use at most N threads (default: all cores)"},
    {0, TAKES_COUNT, "max-digits", "N", AT(max_digits), "refuse a longer number (default: 1e9)"},
    {0, TAKES_SIZE, "max-memory", "SIZE", AT(max_memory),
     "as in 500M or 2G (default: half of the memory)"},
    {0, TAKES_SECONDS, "timeout", "SECONDS", AT(timeout), "give up after so long"},
    {0, TAKES_NOTHING, "list", "", AT(list), "print the name of every function"},
    {'h', TAKES_TOPIC, "help", "[NAME]", AT(help), "show this, or help on a function or topic"},
    {0, TAKES_NOTHING, "version", "", AT(version), "print the version, and the libraries found"},
};

enum { OPTION_COUNT = sizeof table / sizeof *table };

void options_describe(Text *text) {
    for (const Option *option = table; option < table + OPTION_COUNT; option++) {
        if (option->letter)
            text_printf(text, "  -%c, ", option->letter);
        else
            text_repeat(text, ' ', strlen("  -x, "));
        text_printf(text, "--%s %-*s%s\n", option->name, 18 - (int)strlen(option->name),
                    option->argument, option->summary);
    }
}

/* NaN if the string starts with no number. */
static double read_leading_number(const char *string, const char **rest) {
    *rest = lexer_skip_number(string, string + strlen(string), true);
    if (*rest == string)
        return NAN;
    SCOPED(literal_clear) Literal literal = literal_read(string, *rest);
    const double exponent = value_to_double(literal.exponent), scale = pow(10, fabs(exponent));
    const double significand = value_to_double(literal.significand);
    return exponent < 0 ? significand / scale : significand * scale;
}

static double read_whole_number(const char *string) {
    const char *rest;
    const double number = read_leading_number(string, &rest);
    return !rest[0] && number == floor(number) ? number : NAN;
}

double read_count(const char *string, double most) {
    const double count = read_whole_number(string);
    return count >= 1 && count <= most ? count : 0;
}

static double read_size(const char *string) {
    static const char prefixes[] = "kmgt";
    const char *unit;
    double size = read_leading_number(string, &unit);
    const char *prefix = unit[0] ? strchr(prefixes, unit[0] | 0x20) : NULL;
    if (prefix) {
        size = ldexp(size, 10 * (int)(prefix - prefixes + 1));
        unit += unit[1] == 'i' ? 2 : 1;
    }
    return !unit[0] || strcasecmp(unit, "b") == 0 ? size : NAN;
}

static double read_seconds(const char *string) {
    const char *unit;
    const double number = read_leading_number(string, &unit);
    return !unit[0] || strcmp(unit, "s") == 0 ? number
           : strcmp(unit, "m") == 0           ? 60 * number
           : strcmp(unit, "h") == 0           ? 3600 * number
                                              : NAN;
}

static Status refuse_argument(Context *context, const Option *option, const char *wanted,
                              const char *argument) {
    return FAIL(context, STATUS_USAGE, "--%s takes %s, not `%s`", option->name, wanted,
                QUOTE(argument, strlen(argument)));
}

static Status store_separator(Context *context, const Option *option, const char *argument,
                              uint32_t *separator) {
    if (strcmp(argument, "\\t") == 0 || strcmp(argument, "tab") == 0)
        argument = "\t";
    const Character character = character_decode(argument, argument + strlen(argument));
    const uint32_t code = character.code;
    if (code >= CHARACTER_END || argument[character.size] || character_is_digit(code) ||
        code == '"' || code == '\n' || code == '\r')
        return refuse_argument(context, option, "one character that is no digit or quote",
                               argument);
    *separator = code == ' ' ? 0 : code;
    return STATUS_OK;
}

static Status store_number(Context *context, const Option *option, const char *argument,
                           double *number) {
    *number = option->takes == TAKES_SIZE      ? read_size(argument)
              : option->takes == TAKES_SECONDS ? read_seconds(argument)
                                               : read_whole_number(argument);
    if (*number > 0 || (*number == 0 && option->takes == TAKES_COUNT_OR_ZERO))
        return STATUS_OK;
    return refuse_argument(context, option,
                           option->takes == TAKES_SIZE      ? "a size such as 500M or 2G"
                           : option->takes == TAKES_SECONDS ? "a positive number of seconds"
                           : option->takes == TAKES_COUNT   ? "a positive integer"
                                                            : "a number of lines",
                           argument);
}

static Status store_data(Context *context, const Option *option, const char *argument,
                         Options *options) {
    const size_t length = strcspn(argument, "=");
    if (!argument[length] || !argument[length + 1] || !data_is_name(argument, length))
        return refuse_argument(context, option, "a name and a file, as in T=table.txt", argument);
    options->data[options->data_count++] = (Datum){argument, argument + length + 1, length};
    return STATUS_OK;
}

/* `attached` is what came in the same word as the option, or NULL. `*next` is the word after. */
static Status store(Context *context, const Option *option, const char *attached, char ***next,
                    Options *options) {
    void *place = (char *)options + option->place;
    if (option->takes == TAKES_NOTHING) {
        *(bool *)place = true;
        return attached ? refuse_argument(context, option, "no argument", attached) : STATUS_OK;
    }
    if (option->takes == TAKES_TOPIC) {
        options->help = true;
        options->help_topic = attached || !**next || ***next == '-' ? attached : *(*next)++;
        return STATUS_OK;
    }
    if (!attached && !**next)
        return FAIL(context, STATUS_USAGE, "--%s needs an argument, as in `--%s %s`", option->name,
                    option->name, option->argument);
    const char *argument = attached ? attached : *(*next)++;
    if (option->takes == TAKES_PROGRAM)
        options->programs[options->program_count++] =
            (Program){(ProgramKind)option->place, argument, false};
    else if (option->takes == TAKES_DATA)
        return store_data(context, option, argument, options);
    else if (option->takes == TAKES_STRING)
        *(const char **)place = argument;
    else if (option->takes == TAKES_CHARACTER)
        return store_separator(context, option, argument, place);
    else
        return store_number(context, option, argument, place);
    return STATUS_OK;
}

static Status read_long_option(Context *context, const char *name, char ***next, Options *options) {
    const size_t length = strcspn(name, "=");
    const Option *similar = NULL;
    for (const Option *option = table; option < table + OPTION_COUNT; option++) {
        if (strlen(option->name) == length && strncmp(option->name, name, length) == 0)
            return store(context, option, name[length] ? name + length + 1 : NULL, next, options);
        if (strncmp(option->name, name, length) == 0 ||
            (!similar && strncmp(option->name, name, 3) == 0))
            similar = option;
    }
    context_describe(context, "there is no option `--%s`", QUOTE(name, length));
    if (similar)
        context_hint(context, "did you mean --%s?", similar->name);
    else
        context_hint(context, "`combi --help` lists the options");
    return STATUS_USAGE;
}

static Status read_short_options(Context *context, const char *word, char ***next,
                                 Options *options) {
    for (const char *letter = word + 1; *letter; letter++) {
        const Option *option = table;
        while (option < table + OPTION_COUNT && option->letter != *letter)
            option++;
        if (option == table + OPTION_COUNT)
            return FAIL_WITH_HINT(context, STATUS_USAGE,
                                  "a program goes after -e; `combi --help` lists the options",
                                  "there is no option `%s`", QUOTE(word, strlen(word)));
        if (option->takes != TAKES_NOTHING)
            return store(context, option, letter[1] ? letter + 1 : NULL, next, options);
        TRY(store(context, option, NULL, next, options));
    }
    return STATUS_OK;
}

Status options_read(Context *context, char **arguments, Options *options) {
    size_t count = 0;
    while (arguments[count])
        count++;
    *options = (Options){.programs = memory_array(count + 1, sizeof *options->programs),
                         .data = memory_array(count, sizeof *options->data)};
    bool takes_options = true;
    for (char **next = arguments; *next;) {
        const char *word = *next++;
        if (!takes_options || word[0] != '-' || !word[1])
            options->programs[options->program_count++] = (Program){PROGRAM_FILE, word, true};
        else if (strcmp(word, "--") == 0)
            takes_options = false;
        else
            TRY(word[1] == '-' ? read_long_option(context, word + 2, &next, options)
                               : read_short_options(context, word, &next, options));
    }
    if (options->modulus && options->digits > 0)
        return FAIL(context, STATUS_USAGE, "--mod and --digits cannot be used together");
    if (options->json && options->fields)
        return FAIL(context, STATUS_USAGE, "--json and --fields cannot be used together");
    if (options->digits > MAX_ROUNDED_DIGITS)
        return FAIL(context, STATUS_REFUSED, "--digits is past the limit of %.0f",
                    MAX_ROUNDED_DIGITS);
    return STATUS_OK;
}

void options_free(Options *options) {
    memory_free(options->programs);
    memory_free(options->data);
}

void options_apply(const Options *options, Context *context) {
    Limits *limits = &context->limits;
    if (options->max_digits > 0)
        limits->digits = options->max_digits;
    /* The default is half of what there is, and more than all of it cannot be had. */
    if (options->max_memory > 0)
        limits->bytes = fmin(options->max_memory, 2 * limits->bytes);
    limits->seconds = fmax(limits->seconds, options->timeout);
    if (options->threads > 0)
        context->threads = (unsigned)fmin(options->threads, MAX_THREADS);
    context->host.svg = options->svg;
}
