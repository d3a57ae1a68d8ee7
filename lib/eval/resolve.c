#include "eval/resolve.h"

#include "base/stack.h"
#include "domain/rational.h"
#include "eval/cancel.h"

enum { SHALLOW_DEPTH = 200 };

typedef struct {
    Symbol *symbol;
    uint32_t hidden_slot;
} Shadow;

typedef struct {
    Statement *statement;
    uint64_t mark;
    bool folds;
    size_t mention_capacity;
    Shadow *shadows;
    size_t shadow_count, shadow_capacity;
} Resolver;

static void bind(Resolver *resolver, Symbol *symbol, uint32_t slot) {
    resolver->shadows = memory_reserve(resolver->shadows, &resolver->shadow_capacity,
                                       resolver->shadow_count + 1, sizeof(Shadow));
    resolver->shadows[resolver->shadow_count++] = (Shadow){symbol, symbol->local_slot};
    symbol->local_slot = slot + 1;
}

static void unbind_to(Resolver *resolver, size_t count) {
    while (resolver->shadow_count > count) {
        const Shadow shadow = resolver->shadows[--resolver->shadow_count];
        shadow.symbol->local_slot = shadow.hidden_slot;
    }
}

static void mention(Resolver *resolver, Symbol *symbol) {
    Statement *statement = resolver->statement;
    if (symbol->mark == resolver->mark)
        return;
    symbol->mark = resolver->mark;
    statement->mentions = memory_reserve(statement->mentions, &resolver->mention_capacity,
                                         statement->mention_count + 1, sizeof(Symbol *));
    statement->mentions[statement->mention_count++] = symbol;
}

/* Slots from `first` on belong to this pattern. `slot` is the one for a bare name, or UINT32_MAX. */
static void resolve_pattern(Resolver *resolver, Node *pattern, uint32_t first, uint32_t slot) {
    for (uint32_t i = 0; i < pattern->count; i++)
        resolve_pattern(resolver, pattern->children[i], first, UINT32_MAX);
    if (pattern->kind != NODE_NAME)
        return;
    /* `_`, which is read as `ans`, may stand for any number of different things. */
    if (pattern->symbol->local_slot > first && strcmp(pattern->symbol->name, "ans") != 0) {
        pattern->kind = NODE_LOCAL;
        pattern->slot = pattern->symbol->local_slot - 1;
        return;
    }
    pattern->kind = NODE_BINDING;
    pattern->slot = slot == UINT32_MAX ? resolver->statement->frame_size++ : slot;
    bind(resolver, pattern->symbol, pattern->slot);
}

uint32_t argument_with_letter(const Node *call, char letter) {
    uint32_t index = 0;
    while (index < call->count && signature_letter(&call->symbol->signature, index) != letter)
        index++;
    return index;
}

uint32_t last_rounding(const Node *product, uint32_t count) {
    while (--count > 0 && product->children[count]->join < JOIN_FLOOR_DIVIDE) {
    }
    return count;
}

/* So that a loop does not work out 10^9 + 7 on each turn. */
static void fold_words(Node *node) {
    int64_t word = node->children[0]->constant.word;
    bool folds = node->children[0]->constant.tag == VALUE_WORD;
    for (uint32_t i = 1; folds && i < node->count; i++) {
        const Node *child = node->children[i];
        if (child->constant.tag != VALUE_WORD || child->join >= JOIN_FLOOR_DIVIDE)
            return;
        folds = node->kind == NODE_POWER
                    ? word_power(word, child->constant.word, &word)
                    : word_operate(operation_of(child->join), word, child->constant.word, &word);
    }
    if (folds)
        node->constant = value_word(word);
}

static void resolve(Resolver *resolver, Node *node);

static void resolve_call(Resolver *resolver, Node *node) {
    mention(resolver, node->symbol);
    node->constant = value_truth(node->symbol->local_slot > 0);
    const uint32_t binder = argument_with_letter(node, 'b');
    const bool binds = binder < node->count && node->children[binder]->kind == NODE_NAME;
    node->slot = binds ? ++resolver->statement->frame_size : 0;
    for (uint32_t i = 0; i < node->count; i++) {
        const size_t outer = resolver->shadow_count;
        if (binds && i + 1 == binder)
            bind(resolver, node->children[binder]->symbol, node->slot - 1);
        resolve(resolver, node->children[i]);
        unbind_to(resolver, outer);
    }
}

static void resolve(Resolver *resolver, Node *node) {
    if (!node)
        return;
    if (node->kind == NODE_CALL) {
        resolve_call(resolver, node);
        return;
    }
    if (node->kind == NODE_FOR) {
        resolve(resolver, node->children[1]);
        resolve_pattern(resolver, node->children[0], resolver->statement->frame_size, UINT32_MAX);
        return;
    }
    const size_t outer = resolver->shadow_count;
    for (uint32_t i = 0; i < node->count; i++)
        resolve(resolver, node->children[i]);
    unbind_to(resolver, outer);
    if (resolver->folds &&
        (node->kind == NODE_SUM || node->kind == NODE_PRODUCT || node->kind == NODE_POWER))
        fold_words(node);
    if (node->kind == NODE_BINDING) {
        node->slot = resolver->statement->frame_size++;
        bind(resolver, node->symbol, node->slot);
    } else if (node->kind == NODE_NAME && node->symbol->local_slot > 0) {
        node->kind = NODE_LOCAL;
        node->slot = node->symbol->local_slot - 1;
    } else if (node->kind == NODE_NAME) {
        mention(resolver, node->symbol);
    } else if (node->kind == NODE_PRODUCT) {
        node->slot = last_rounding(node, node->count);
        node->cancels = may_cancel(node);
    }
}

static Status resolve_whole(void *state) {
    Resolver *resolver = state;
    Statement *statement = resolver->statement;
    if (statement->kind == STATEMENT_DEFINE) {
        statement->frame_size = statement->head->count;
        for (uint32_t i = 0; i < statement->head->count; i++)
            resolve_pattern(resolver, statement->head->children[i], 0, i);
    }
    resolve(resolver, statement->body);
    unbind_to(resolver, 0);
    memory_free(resolver->shadows);
    statement->resolved = true;
    return STATUS_OK;
}

Status resolve_statement(Context *context, Statement *statement) {
    if (statement->resolved)
        return STATUS_OK;
    Resolver resolver = {.statement = statement,
                         .mark = context_serial(context),
                         .folds = context->thresholds.kept_bits > 0};
    return statement->depth <= SHALLOW_DEPTH ? resolve_whole(&resolver)
                                             : stack_call_deep(context, resolve_whole, &resolver);
}
