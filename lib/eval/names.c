#include "eval/names.h"

#include <ctype.h>
#include <strings.h>

enum { LONGEST = 40 };

/* Edits that turn one into the other, whatever the letter case. A swap of neighbours is one. */
static size_t distance(const char *a, const char *b) {
    const size_t m = strlen(a), n = strlen(b);
    if (m > LONGEST || n > LONGEST)
        return LONGEST;
    uint8_t cost[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= m; i++) {
        for (size_t j = 0; j <= n; j++) {
            size_t best = i + j;
            if (i > 0 && j > 0) {
                best = (size_t)cost[i - 1][j - 1] +
                       (tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]));
                best = cost[i - 1][j] < best ? cost[i - 1][j] + 1U : best;
                best = cost[i][j - 1] < best ? cost[i][j - 1] + 1U : best;
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1] &&
                cost[i - 2][j - 2] < best)
                best = cost[i - 2][j - 2] + 1U;
            cost[i][j] = (uint8_t)best;
        }
    }
    return cost[m][n];
}

typedef struct {
    const char *typed, *best;
    size_t distance;
} Suggestion;

static Suggestion suggestion_for(const char *typed) {
    const size_t length = strlen(typed);
    return (Suggestion){typed, NULL, length <= 2 ? 1 : length <= 5 ? 2 : 3};
}

static void consider(Suggestion *suggestion, const char *name) {
    const size_t edits = distance(suggestion->typed, name);
    if (edits < suggestion->distance && strcmp(name, suggestion->typed) != 0)
        *suggestion = (Suggestion){suggestion->typed, name, edits};
}

static const char *similar_name(const Frame *frame, const Symbol *symbol, bool is_function) {
    Suggestion suggestion = suggestion_for(symbol->name);
    const Scope *scope = frame->scope;
    for (size_t i = 0; i < scope->capacity; i++)
        if (is_function ? scope->bindings[i].function != NULL
                        : scope->bindings[i].variable.tag != VALUE_NONE)
            consider(&suggestion, scope->bindings[i].symbol->name);
    for (size_t i = 0; i < registry_name_count; i++)
        if (is_function != (registry_names[i].entry->builtin->signature[0] == '\0'))
            consider(&suggestion, registry_names[i].name);
    if (!is_function) {
        consider(&suggestion, "true");
        consider(&suggestion, "false");
    }
    return suggestion.best;
}

/* Whether a `where` that covers a generator stands near the top, with this among its variables. */
static bool is_hidden_loop_variable(const Node *node, const Symbol *symbol, unsigned depth) {
    if (!node || depth == 0)
        return false;
    const Node *body = node->kind == NODE_WHERE ? node->children[node->count - 1] : NULL;
    for (uint32_t i = 0; body && body->kind == NODE_GENERATOR && i < body->count; i++)
        if (body->children[i]->kind == NODE_FOR && body->children[i]->children[0]->symbol == symbol)
            return true;
    for (uint32_t i = 0; i < node->count; i++)
        if (is_hidden_loop_variable(node->children[i], symbol, depth - 1))
            return true;
    return false;
}

Status unknown_variable(const Frame *frame, const Symbol *symbol) {
    Context *context = frame->context;
    const char *name = symbol->name, *similar = similar_name(frame, symbol, false);
    if (strcmp(name, "ans") == 0)
        return FAIL(context, STATUS_USAGE, "there is no earlier result for ans or _ to name");
    context_describe(context, "%.60s has no value", name);
    if (is_hidden_loop_variable(frame->statement->body, symbol, 20))
        context_hint(context,
                     "a `where` after the last `for` covers the whole loop: to see %.40s, put it "
                     "before the `for`",
                     name);
    else if (similar)
        context_hint(context, "did you mean %s? Or give it one: %s = 5", similar, name);
    else if (scope_find(frame->scope, symbol)->function)
        context_hint(context, "it is a function: call it as %.60s(...)", name);
    else if (symbol->builtin && name[1] != '\0')
        context_hint(context, "it is a function: call it as %.*s",
                     (int)strcspn(symbol->builtin->usage, "\n"), symbol->builtin->usage);
    else
        context_hint(context,
                     "give it one first, as in `%.40s = 5`, or add `where %.40s = 5` or `for %.40s "
                     "in 1..10`",
                     name, name, name);
    return STATUS_USAGE;
}

Status unknown_function(const Frame *frame, const Node *call) {
    Context *context = frame->context;
    const Binding *binding = scope_find(frame->scope, call->symbol);
    const char *name = call->symbol->name;
    if (binding->function)
        return FAIL(context, STATUS_USAGE, "%.60s has no clause with %u argument%s", name,
                    call->count, call->count == 1 ? "" : "s");
    if (call->constant.word || binding->variable.tag != VALUE_NONE ||
        is_builtin_constant(call->symbol)) {
        context_describe(context, "%.60s is a value, not a function", name);
        context_hint(context,
                     "for a product write %.60s*(...), and for an item of a list %.60s[...]", name,
                     name);
        return STATUS_USAGE;
    }
    const char *similar = similar_name(frame, call->symbol, true);
    context_describe(context, "unknown function %.60s", name);
    if (similar)
        context_hint(context, "did you mean %s?", similar);
    else
        context_hint(
            context,
            "define it first, as in `%.60s(n) = n^2`; combi --list shows the built-in ones", name);
    return STATUS_USAGE;
}
