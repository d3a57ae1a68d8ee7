#include "builtin/signature.h"

#include "domain/container.h"
#include "domain/deferred.h"
#include "domain/integers.h"

#include <ctype.h>
#include <stdio.h>

Signature signature_read(const char *text) {
    if (text[0] == '.')
        return (Signature){
            .letters = "s", .count = 1, .repeats = true, .spreads = true, .gathers = true};
    Signature signature = {.required = UINT8_MAX};
    for (; *text; text++) {
        if (*text == '|')
            signature.required = signature.count;
        else if (*text == '*' || *text == '+')
            signature.repeats = true;
        else
            signature.letters[signature.count++] = *text;
        signature.spreads = *text == '*';
    }
    if (signature.required > signature.count - signature.repeats)
        signature.required = (uint8_t)(signature.count - signature.repeats);
    return signature;
}

Status wrong_argument_count(Context *context, const Entry *entry, const char *name, size_t count) {
    const Signature signature = signature_read(entry->builtin->signature);
    const size_t most = signature.repeats ? signature.required : signature.count;
    char least[32] = "";
    if (signature.repeats)
        snprintf(least, sizeof least, "at least ");
    else if (signature.required < most)
        snprintf(least, sizeof least, "%d %s ", signature.required,
                 signature.required + 1U == most ? "or" : "to");
    context_describe(context, "%s takes %s%zu argument%s, but got %zu", name, least, most,
                     most == 1 ? "" : "s", count);
    LOCAL_TEXT(forms);
    for (const char *line = entry->usage; *line; line += strcspn(line, "\n") + 1)
        text_printf(&forms, "%s%.*s", line == entry->usage ? "" : " or ", (int)strcspn(line, "\n"),
                    line);
    if (count > most && signature.required == 1 && strchr("slgS", signature.letters[0]))
        context_hint(context,
                     "it takes a list or a generator: `%s([a, b, c])`, or `%s(k^2 for k in 1..n)`",
                     name, name);
    else
        context_hint(context, "write %s", text_string(&forms));
    return STATUS_USAGE;
}

typedef struct {
    char string[80];
} Label;

/* "binom: k", with the name that the matching usage line gives the argument. */
static const char *label_argument(const Invocation *invocation, size_t index, Label *label) {
    const Call *call = &invocation->call;
    snprintf(label->string, sizeof label->string, "%.40s: argument %zu", call->name, index + 1);
    if (invocation->signature.repeats && index + 1 >= invocation->signature.count)
        return label->string;
    for (const char *next = strchr(invocation->entry->usage, '('); next; next = strchr(next, '(')) {
        const char *name = NULL;
        size_t count = 0;
        for (; *next != ')' && *next != '\n'; next += strcspn(next, ",)\n")) {
            next += strspn(next, "(, ");
            if (count++ == index)
                name = next;
        }
        if (name && count == call->count && isalpha((unsigned char)*name)) {
            snprintf(label->string, sizeof label->string, "%.40s: %.*s", call->name,
                     (int)strcspn(name, ",)\n"), name);
            break;
        }
    }
    return label->string;
}

#define LABEL(invocation, index) label_argument(invocation, index, &(Label){""})

static Status mismatch(const Invocation *invocation, size_t index, const char *rule,
                       const char *found) {
    const bool is_factorial = strcmp(invocation->entry->name, "factorial") == 0;
    return FAIL_WITH_HINT(
        invocation->call.context, STATUS_UNDEFINED,
        is_factorial && strstr(rule, "integer") ? "for any x > -1, x! is gamma(x + 1)" : "",
        "%s must %s, but is %s", LABEL(invocation, index), rule, found);
}

static const char *sign_rule(int64_t least) {
    return least == 0 ? "not be negative" : "be positive";
}

/* What waits may be small after all, where huge parts cancel. */
static Status conform_huge_integer(const Invocation *invocation, size_t index, char letter,
                                   Value *argument) {
    Context *context = invocation->call.context;
    Bounds bounds;
    bool is_enough = true;
    TRY(require_integer(context, *argument, LABEL(invocation, index), &bounds));
    Value built;
    const Status status = bounds.low < 0x1p62 && bounds.high > -0x1p62
                              ? deferred_build_within(context, *argument, GLANCE_SECONDS, &built)
                              : STATUS_UNABLE;
    TRY(status == STATUS_UNABLE ? STATUS_OK : status);
    if (status == STATUS_OK)
        value_replace(argument, built);
    if (letter != 'Z')
        TRY(integer_at_least(context, *argument, &bounds, letter == 'P', &is_enough));
    return is_enough ? STATUS_OK : mismatch(invocation, index, sign_rule(letter == 'P'), "not");
}

static Status build(const Invocation *invocation, size_t index, const char *rule, Value *argument) {
    Context *context = invocation->call.context;
    if (argument->tag == VALUE_OBJECT && !value_is_map(*argument))
        return STATUS_OK;
    Value built;
    const Status status = value_exact(context, *argument, &built);
    if (status == STATUS_OK)
        value_replace(argument, built);
    if (status != STATUS_IRRATIONAL)
        return status;
    mismatch(invocation, index, rule,
             argument->tag == VALUE_LIST ? "a list with a real number" : "a real number");
    context_hint(context, "floor, round or approx makes an exact number of a real one");
    return STATUS_UNDEFINED;
}

static Status conform_number(const Invocation *invocation, size_t index, char letter,
                             Value *argument) {
    const char kind = (char)tolower(letter);
    const char *rule = kind == 'x'   ? "be a number"
                       : kind == 'q' ? "be an integer or a fraction"
                                     : "be an integer";
    if (value_plain(*argument).tag == VALUE_DEFERRED && letter == kind && kind != 'x')
        TRY(build(invocation, index, rule, argument));
    value_replace(argument, value_retain(value_plain(*argument)));
    if (argument->tag == VALUE_DEFERRED) {
        /* The eager domain is about to give up on a huge result, so it needs no proof. */
        if (invocation->call.domain->key.kind == DOMAIN_EAGER && invocation->entry->builtin->bits &&
            kind != 'x')
            return too_large_for_now(invocation->call.context);
        return kind == 'q' || kind == 'x'
                   ? STATUS_OK
                   : conform_huge_integer(invocation, index, letter, argument);
    }
    if (kind == 'q' || kind == 'x' ? !value_is_rational(*argument) : !value_is_integer(*argument))
        return mismatch(invocation, index, rule, BRIEF(*argument));
    if ((kind == 'n' || kind == 'p') && value_sign(*argument) < (kind == 'p'))
        return mismatch(invocation, index, sign_rule(kind == 'p'), BRIEF(*argument));
    return STATUS_OK;
}

Status reveal_sequence(const Invocation *invocation, Value *argument, bool *is_sequence) {
    if (argument->tag == VALUE_DEFERRED) {
        Domain exact = domain_exact();
        Context *context = invocation->call.context;
        Value built = {.tag = VALUE_NONE};
        Status status = value_in(context, *argument, &exact, &built);
        if (status == STATUS_TOO_LARGE || status == STATUS_IRRATIONAL)
            status = deferred_as_sequence(context, *argument, &built);
        if (status != STATUS_SYMBOLIC)
            TRY(status);
        if (built.tag != VALUE_NONE)
            value_replace(argument, built);
    }
    *is_sequence = value_is_sequence(*argument);
    return STATUS_OK;
}

static Status conform_sequence(const Invocation *invocation, size_t index, char letter,
                               Value *argument) {
    if (argument->tag == VALUE_LIST && list_is_words(value_list(*argument)))
        return STATUS_OK;
    Context *context = invocation->call.context;
    Domain exact = domain_exact();
    Value sequence;
    Status status =
        value_in(context, *argument, letter == 'S' ? invocation->call.domain : &exact, &sequence);
    if (status == STATUS_IRRATIONAL && letter != 'S') {
        status = deferred_as_sequence(context, *argument, &sequence);
        if (status == STATUS_OK && sequence.tag == VALUE_NONE)
            sequence = value_retain(*argument);
    }
    TRY(status);
    value_replace(argument, sequence);
    if (!value_is_sequence(sequence))
        return mismatch(invocation, index, "be a list, a range or a generator", BRIEF(sequence));
    if (letter != 'l')
        return STATUS_OK;
    TRY(sequence_to_list(context, *argument, &sequence));
    value_replace(argument, sequence);
    return build(invocation, index, "hold only exact values", argument);
}

Status conform_argument(const Invocation *invocation, size_t index, Value *argument) {
    const char letter = signature_letter(&invocation->signature, index);
    switch (letter) {
    case 'X':
    case 'D':
    case 'Y':
    case 'e':
    case 'b':
        return STATUS_OK;
    case 'v':
    case 'f':
        return build(invocation, index, "be exact", argument);
    case 't':
        TRY(build(invocation, index, "be a text", argument));
        return argument->tag == VALUE_TEXT
                   ? STATUS_OK
                   : mismatch(invocation, index, "be a text in double quotes", BRIEF(*argument));
    case 'l':
    case 's':
    case 'g':
    case 'S':
        return conform_sequence(invocation, index, letter, argument);
    default:
        return conform_number(invocation, index, letter, argument);
    }
}
