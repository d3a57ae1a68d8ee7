/* Generators, and the clauses that they share with the `for` statement. */
#include "ir/lowerer.h"

const Node *generator_under(const Node *node) {
    while (node->kind == NODE_WHERE)
        node = node->children[node->count - 1];
    return node->kind == NODE_GENERATOR ? node : NULL;
}

bool generator_may_be_endless(const Node *generator) {
    const Node *source = generator->children[0]->children[1];
    return generator->in_round_brackets &&
           (source->kind == NODE_RANGE ? !source->children[1]
                                       : source->kind == NODE_CALL && source->symbol->builtin &&
                                             source->symbol->builtin->builtin == &builtin_iterate);
}

Ir *lower_walked(Lowerer *lowerer, const Node *node) {
    Ir *sequence = lower(lowerer, node);
    if (sequence->kind == IR_BUILTIN)
        sequence->is_walked = true;
    return sequence;
}

/* A generator that is the source of a loop is walked, and not stored. */
static Ir *lower_source(Lowerer *lowerer, const Node *node) {
    const Node *generator = generator_under(node);
    if (!generator || (generator->bracketed && !generator_may_be_endless(generator)))
        return lower_walked(lowerer, node);
    return IR(lowerer, IR_GENERATOR, node->span, lower_items(lowerer, node, NULL));
}

static Ir *lower_for(Lowerer *lowerer, const Node *clause, Ir ***hole) {
    const Node *names = clause->children[0];
    Ir *loop = IR(lowerer, IR_FOR, clause->children[1]->span, NULL,
                  lower_source(lowerer, clause->children[1]), NULL);
    lowerer->at.in_loop = true;
    lowerer->at.in_reduction = false;
    *hole = &loop->children[2];
    if (!pattern_repeats_name(names)) {
        loop->children[0] = lower_pattern(lowerer, &(Pattern){lowerer->name_count, NULL}, names);
        return loop;
    }
    Ir *item = loop->children[0] = ir_new(lowerer, IR_BIND, names->span, 0);
    item->slot = new_slot(lowerer);
    loop->children[2] =
        lower_unpacking(lowerer, names, ir_local(lowerer, names->span, item->slot, NULL), hole);
    return loop;
}

static Ir *lower_clause(Lowerer *lowerer, const Node *clause, Ir ***hole) {
    if (clause->kind == NODE_FOR)
        return lower_for(lowerer, clause, hole);
    if (clause->kind == NODE_BINDING)
        return lower_binding(lowerer, clause, hole);
    Ir *filter = IR(lowerer, IR_IF, clause->span, lower(lowerer, clause->children[0]), NULL,
                    ir_new(lowerer, IR_SEQUENCE, clause->span, 0));
    *hole = &filter->children[1];
    return filter;
}

Ir *lower_clauses(Lowerer *lowerer, const Node *node, Continuation body, const void *state) {
    const Surroundings outer = lowerer->at;
    const size_t first_name = lowerer->name_count;
    Ir *whole = NULL, **hole = &whole;
    for (uint32_t i = 0; i + 1 < node->count; i++) {
        Ir **place = hole;
        *place = lower_clause(lowerer, node->children[i], &hole);
    }
    *hole = body(lowerer, node->children[node->count - 1], state);
    unbind_to(lowerer, first_name);
    lowerer->at = outer;
    return whole;
}

static Ir *yield_pair(Lowerer *lowerer, const Node *pair, const void *state) {
    (void)state;
    Ir *key = lower(lowerer, pair->children[0]);
    return IR(lowerer, IR_YIELD, pair->span, key, lower(lowerer, pair->children[1]));
}

static Ir *yield_item(Lowerer *lowerer, const Node *item, const void *state) {
    const Node *inner = item;
    while (inner->kind == NODE_WHERE)
        inner = inner->children[inner->count - 1];
    if (inner->kind == NODE_PAIR)
        return lower_under_where(lowerer, item, yield_pair, state);
    return IR(lowerer, IR_YIELD, item->span, lower(lowerer, item));
}

static Ir *lower_generator(Lowerer *lowerer, const Node *generator, const void *yield) {
    return lower_clauses(lowerer, generator, *(const Continuation *)yield, NULL);
}

Ir *lower_items(Lowerer *lowerer, const Node *generator, Continuation yield) {
    yield = yield ? yield : yield_item;
    const size_t changeable_from = lowerer->at.changeable_from;
    lowerer->at.changeable_from = SIZE_MAX;
    Ir *loops = lower_under_where(lowerer, generator, lower_generator, &yield);
    lowerer->at.changeable_from = changeable_from;
    return loops;
}

Ir *lower_collection(Lowerer *lowerer, const Node *node) {
    const Node *first = node->count == 1 ? generator_under(node->children[0]) : NULL;
    Ir *items;
    if (node->kind == NODE_GENERATOR || (first && !first->bracketed)) {
        items = lower_items(lowerer, node->kind == NODE_GENERATOR ? node : node->children[0], NULL);
    } else {
        items = ir_new(lowerer, IR_SEQUENCE, node->span, node->count);
        for (uint32_t i = 0; i < node->count; i++)
            items->children[i] = yield_item(lowerer, node->children[i], NULL);
    }
    Ir *collection = IR(lowerer, IR_COLLECT, node->span, items);
    collection->collection = node->kind == NODE_SET   ? COLLECT_SET
                             : node->kind == NODE_MAP ? COLLECT_MAP
                                                      : COLLECT_LIST;
    return collection;
}
