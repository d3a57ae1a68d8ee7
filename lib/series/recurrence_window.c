/* Calls for nearby terms of one recurrence, modulo a word, share a window of terms. It grows by a
 * division of series, and is moved when a call follows closely on one that missed it. */
#include "series/linear_recurrence.h"

#include "domain/residue.h"
#include "kernel/tuning.h"
#include "modular/zmod.h"
#include "value/list.h"

enum { NEAR = 64, LONGEST_WINDOW = 1 << 22 };

typedef struct {
    Value coefficients, given; /* lists, which say whose window it is */
    uint64_t m, flags;         /* of the domain */
    uint64_t missed;
    Rent rent;
    bool is_unable;
    uint64_t *bottom, *top; /* of the generating function; NULL until they are needed */
    uint64_t start, *terms;
    size_t count; /* 0, or at least as many as are given */
} RecurrenceWindow;

static void clear_window(void *cache) {
    RecurrenceWindow *window = cache;
    value_release(window->coefficients);
    value_release(window->given);
    memory_free(window->bottom);
    memory_free(window->top);
    memory_free(window->terms);
}

static const CacheType WINDOW = {sizeof(RecurrenceWindow), clear_window};

static bool is_same_list(Value a, Value b) {
    if (a.object == b.object || value_list(a)->count != value_list(b)->count)
        return a.object == b.object;
    for (size_t i = 0; i < value_list(a)->count; i++) {
        const Value x = list_at(value_list(a), i), y = list_at(value_list(b), i);
        if (!value_is_rational(x) || !value_is_rational(y) || value_compare_rationals(x, y) != 0)
            return false;
    }
    return true;
}

static bool reduce_items(Domain *domain, const Zmod *z, Value list, uint64_t *out) {
    LOCAL_MPZ(residue);
    for (size_t i = 0; i < value_list(list)->count; i++) {
        const Value item = value_plain(list_at(value_list(list), i));
        if (!(domain_admits_only_integers(domain) ? value_is_integer : value_is_rational)(item) ||
            !modulus_reduce_rational(z->modulus, residue, AS_MPQ(item)))
            return false;
        out[i] = mpz_get_ui(residue);
    }
    return true;
}

static Poly bottom_of(const RecurrenceWindow *window, const Zmod *z) {
    return zmod_poly(z, window->bottom, value_list(window->coefficients)->count + 1);
}

/* The window starts as the given terms. */
static Status open_window(RecurrenceWindow *window, Domain *domain, const Zmod *z) {
    const size_t order = value_list(window->coefficients)->count;
    const size_t count = value_list(window->given)->count;
    LOCAL_RESIDUES(z, bottom, order + 1);
    LOCAL_RESIDUES(z, top, count);
    LOCAL_RESIDUES(z, terms, count);
    window->is_unable = !reduce_items(domain, z, window->coefficients, bottom + 1) ||
                        !reduce_items(domain, z, window->given, terms);
    if (window->is_unable)
        return STATUS_UNABLE;
    bottom[0] = 1;
    for (size_t i = 1; i <= order; i++)
        bottom[i] = word_neg(bottom[i], &z->word);
    TRY(poly_mul(zmod_poly(z, top, count), zmod_poly(z, terms, count),
                 zmod_poly(z, bottom, order + 1)));
    window->bottom = bottom;
    window->top = top;
    window->terms = terms;
    window->count = count;
    bottom = top = terms = NULL;
    return STATUS_OK;
}

/* What follows is the series that starts with the last `order` terms. */
static Status extend_window(RecurrenceWindow *window, const Zmod *z, size_t added) {
    const Poly bottom = bottom_of(window, z);
    const size_t order = bottom.count - 1,
                 kept = word_min(window->count, word_max(LONGEST_WINDOW, order));
    LOCAL_RESIDUES(z, top, order);
    LOCAL_RESIDUES(z, terms, kept + added);
    memcpy(terms, window->terms + window->count - kept, kept * sizeof *terms);
    TRY(poly_mul(zmod_poly(z, top, order), zmod_poly(z, terms + kept - order, order), bottom));
    TRY(poly_divide(zmod_poly(z, terms + kept - order, order + added), zmod_poly(z, top, order),
                    bottom));
    memory_free(window->terms);
    window->start += window->count - kept;
    window->count = kept + added;
    window->terms = terms;
    terms = NULL;
    return STATUS_OK;
}

static Status move_window(RecurrenceWindow *window, const Zmod *z, uint64_t start) {
    const size_t count = value_list(window->given)->count;
    LOCAL_RESIDUES(z, terms, count);
    TRY(poly_quotient_terms(zmod_poly(z, terms, count), start, zmod_poly(z, window->top, count),
                            bottom_of(window, z)));
    memory_free(window->terms);
    window->start = start;
    window->count = count;
    window->terms = terms;
    terms = NULL;
    return STATUS_OK;
}

static Status reach(Context *context, RecurrenceWindow *window, Domain *domain, uint64_t n) {
    Modulus *modulus = domain_modulus(context, domain);
    const double order = (double)value_list(window->coefficients)->count;
    const bool follows = n - window->missed - 1 < NEAR, precedes = window->missed - n - 1 < NEAR;
    const uint64_t end = window->start + window->count, gap = n - end;
    const size_t added = word_max(word_min(window->count, LONGEST_WINDOW), gap + gap / 4 + 1024);
    window->missed = n;
    bool extends = n >= end && gap < LONGEST_WINDOW;
    if (extends && gap >= NEAR) {
        const Cost cost = zmod_poly_cost(context, modulus, (double)added + order, 3);
        const double lone = zmod_poly_cost(context, modulus, order + 1, word_bit_length(n)).seconds;
        extends = rent_buys(context, &window->rent, lone + 20 * VALUE_SECONDS,
                            (Price){cost.seconds, 8 * (double)(added + window->count), cost.bytes});
    }
    if (!extends && !follows && !precedes)
        return STATUS_UNABLE;
    LOCAL_ZMOD(z, context, modulus);
    if (!window->terms)
        TRY(open_window(window, domain, z));
    NOTE_METHOD(context, "a shared window of terms");
    if (extends)
        return extend_window(window, z, added);
    /* A loop that goes down gets the terms below this one. */
    const size_t below =
        precedes ? word_min(n, word_max(16 * value_list(window->given)->count, 4096)) : 0;
    TRY(move_window(window, z, n - below));
    return below ? extend_window(window, z, below) : STATUS_OK;
}

Status shared_recurrence_term(Context *context, Domain *domain, Value coefficients, Value given,
                              Value n, Value *out) {
    if (!domain_has_word_modulus(domain) || domain->key.first < 2 || n.tag != VALUE_WORD ||
        (size_t)n.word < value_list(given)->count || value_list(coefficients)->count == 0)
        return STATUS_UNABLE;
    RecurrenceWindow *window = context_cache(context, &WINDOW);
    const uint64_t index = (uint64_t)n.word;
    if (window->m != domain->key.first || window->flags != domain->key.second ||
        !is_same_list(window->coefficients, coefficients) || !is_same_list(window->given, given)) {
        clear_window(window);
        *window = (RecurrenceWindow){value_retain(coefficients), value_retain(given),
                                     .m = domain->key.first, .flags = domain->key.second,
                                     .missed = index};
        return STATUS_UNABLE;
    }
    if (index - window->start >= window->count) {
        const Status status =
            window->is_unable ? STATUS_UNABLE : reach(context, window, domain, index);
        TRY(status_gives_way(status) ? STATUS_UNABLE : status);
    }
    *out = residue_from_word(window->terms[index - window->start]);
    return STATUS_OK;
}
