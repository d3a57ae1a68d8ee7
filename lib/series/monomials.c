#include "kernel/tuning.h"
#include "series/graph.h"

#include <stdlib.h>

void monomials_clear(Monomials *monomials) {
    for (size_t i = 0; i < monomials->count; i++)
        value_release(monomials->items[i].coefficient);
    memory_free(monomials->items);
    *monomials = (Monomials){0};
}

void monomials_push(Monomials *monomials, int64_t power, Value coefficient) {
    monomials->items = memory_reserve(monomials->items, &monomials->capacity, monomials->count + 1,
                                      sizeof *monomials->items);
    monomials->items[monomials->count++] = (Monomial){power, value_retain(coefficient)};
}

static int by_power(const void *left, const void *right) {
    const int64_t a = ((const Monomial *)left)->power, b = ((const Monomial *)right)->power;
    return (a > b) - (a < b);
}

/* Sorts by power, and adds up like terms. */
static Status monomials_collect(Context *context, Domain *coefficients, Monomials *monomials) {
    SCOPED(monomials_clear) Monomials loose = *monomials;
    *monomials = (Monomials){0};
    if (loose.count > 1)
        qsort(loose.items, loose.count, sizeof *loose.items, by_power);
    for (size_t i = 0; i < loose.count; i++)
        if (i > 0 && loose.items[i].power == loose.items[i - 1].power)
            TRY(domain_accumulate(context, coefficients, ADD,
                                  &monomials->items[monomials->count - 1].coefficient,
                                  loose.items[i].coefficient));
        else
            monomials_push(monomials, loose.items[i].power, loose.items[i].coefficient);
    return loose.count < 1024 ? STATUS_OK : context_progress(context, "sparse polynomial", 0, 0);
}

/* Appends a * b, without collecting like terms. */
static Status push_products(Context *context, Domain *domain, const Monomials *a,
                            const Monomials *b, Monomials *out) {
    const double products = (double)a->count * (double)b->count;
    TRY(context_afford(context,
                       (Cost){.bytes = 64 * products, .seconds = 5 * VALUE_SECONDS * products}));
    for (size_t i = 0; i < a->count; i++)
        for (size_t j = 0; j < b->count; j++) {
            LOCAL_VALUE(product);
            TRY(domain_operate(context, domain, MULTIPLY, a->items[i].coefficient,
                               b->items[j].coefficient, &product));
            monomials_push(out, a->items[i].power + b->items[j].power, product);
        }
    return STATUS_OK;
}

static Status push_power(Context *context, Domain *domain, const Monomials *a, int64_t exponent,
                         Monomials *out) {
    TRY(context_afford(context,
                       (Cost){.seconds = 5 * VALUE_SECONDS * (double)exponent * (double)exponent}));
    monomials_push(out, 0, value_word(1));
    for (int64_t i = 0; i < exponent; i++) {
        SCOPED(monomials_clear) Monomials so_far = *out;
        *out = (Monomials){0};
        TRY(push_products(context, domain, &so_far, a, out));
        TRY(monomials_collect(context, domain, out));
    }
    return STATUS_OK;
}

static Status monomials_of_node(Context *context, Domain *domain, const SeriesNode *node,
                                const Monomials *earlier, Monomials *out) {
    if (node->kind == GRAPH_MONOMIAL) {
        monomials_push(out, node->low, node->lead);
        return STATUS_OK;
    }
    if (node->kind == GRAPH_TABLE) {
        const Monomial *items = node->table->monomials.items;
        for (size_t i = 0; i < node->length; i++)
            monomials_push(out, items[i].power, items[i].coefficient);
        return monomials_collect(context, domain, out);
    }
    const Monomials *a = &earlier[node->left->place];
    if (node->kind == GRAPH_POWER)
        return push_power(context, domain, a, node->right->lead.word, out);
    for (size_t i = 0; i < a->count && node->kind != GRAPH_MULTIPLY; i++)
        if (a->items[i].power >= node->low)
            monomials_push(out, a->items[i].power, a->items[i].coefficient);
    for (size_t i = 0; i < out->count && node->kind == GRAPH_WEIGH; i++)
        TRY(domain_accumulate(context, domain, MULTIPLY, &out->items[i].coefficient,
                              value_word(out->items[i].power)));
    if (node->kind == GRAPH_TRIMMED || node->kind == GRAPH_WEIGH)
        return STATUS_OK;
    Monomial sign = {0, value_word(node->kind == GRAPH_ADD ? 1 : -1)};
    TRY(push_products(context, domain, node->kind == GRAPH_MULTIPLY ? a : &(Monomials){&sign, 1, 1},
                      &earlier[node->right->place], out));
    return monomials_collect(context, domain, out);
}

Status graph_monomials(Context *context, Domain *coefficients, SeriesNode *polynomial,
                       Monomials *out) {
    SCOPED(graph_order_clear) GraphOrder order = graph_order(polynomial, true);
    double held = 0;
    for (size_t i = 0; i < order.count; i++)
        held += order.nodes[i]->terms;
    TRY(context_afford(context, (Cost){.bytes = 48 * held, .seconds = 5 * VALUE_SECONDS * held}));
    LOCAL_ARRAY(Monomials, parts, order.count);
    Status status = STATUS_OK;
    for (size_t i = 0; i < order.count && status == STATUS_OK; i++)
        status = monomials_of_node(context, coefficients, order.nodes[i], parts,
                                   i + 1 < order.count ? &parts[i] : out);
    for (size_t i = 0; i < order.count; i++)
        monomials_clear(&parts[i]);
    return status;
}
