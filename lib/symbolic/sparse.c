/* Arrays of terms: their sums, and their passage between lists of symbols. */
#include "symbolic/sparse.h"

#include "domain/rational.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

void sparse_clear(Sparse *terms) {
    if (terms->capacity > 0) {
        for (size_t i = 0; i < terms->count; i++)
            value_release(terms->coefficients[i]);
        memory_free(terms->powers);
        memory_free(terms->coefficients);
    }
    *terms = (Sparse){.width = terms->width};
}

static void make_room(Sparse *terms, size_t count) {
    assert(terms->capacity > 0 || terms->count == 0);
    if (count <= terms->capacity)
        return;
    terms->powers = memory_resize(terms->powers, count, terms->width * sizeof(uint64_t));
    terms->coefficients = memory_resize(terms->coefficients, count, sizeof(Value));
    terms->capacity = count;
}

Status sparse_reserve(Context *context, Sparse *terms, size_t count) {
    if (count > 4096)
        TRY(afford_container(context, "a polynomial", (double)count,
                             2 * (double)count * (double)(sizeof(Value) + 8 * terms->width)));
    make_room(terms, count);
    return STATUS_OK;
}

void sparse_push(Sparse *terms, const uint64_t *powers, Value coefficient) {
    if (number_is(value_plain(coefficient), 0)) {
        value_release(coefficient);
        return;
    }
    if (terms->count == terms->capacity)
        make_room(terms, 2 * terms->count + 1);
    for (size_t j = 0; j < terms->width; j++)
        sparse_powers(terms, terms->count)[j] = powers[j];
    terms->coefficients[terms->count++] = coefficient;
}

static int compare_powers(const uint64_t *a, const uint64_t *b, size_t width) {
    for (size_t j = 0; j < width; j++)
        if (a[j] != b[j])
            return a[j] > b[j] ? 1 : -1;
    return 0;
}

Status sparse_add(Context *context, Domain *domain, Operation operation, const Sparse *a,
                  const Sparse *b, Sparse *out) {
    TRY(sparse_reserve(context, out, a->count + b->count));
    for (size_t i = 0, j = 0, turn = 0; i < a->count || j < b->count; turn++) {
        TRY(sparse_poll(context, turn, a->count + b->count));
        const int order = i == a->count ? -1
                          : j == b->count
                              ? 1
                              : compare_powers(sparse_powers(a, i), sparse_powers(b, j), a->width);
        Value sum;
        if (order > 0 || (order < 0 && operation == ADD))
            sum = value_retain(value_plain(order > 0 ? a->coefficients[i] : b->coefficients[j]));
        else
            TRY(domain_operate(context, domain, operation,
                               order == 0 ? a->coefficients[i] : value_word(0), b->coefficients[j],
                               &sum));
        sparse_push(out, order > 0 ? sparse_powers(a, i) : sparse_powers(b, j), sum);
        i += order >= 0;
        j += order <= 0;
    }
    return STATUS_OK;
}

uint64_t sparse_degree(const Sparse *terms, size_t column) {
    uint64_t degree = 0;
    for (size_t i = 0; i < (column == 0 ? terms->count > 0 : terms->count); i++)
        degree = word_max(degree, sparse_powers(terms, i)[column]);
    return degree;
}

double sparse_bits(const Sparse *terms) {
    double bits = 0;
    for (size_t i = 0; i < terms->count; i++)
        if (value_is_rational(terms->coefficients[i]))
            bits = real_max(bits, rational_size(terms->coefficients[i]));
    return bits;
}

bool sparse_is_exact(const Sparse *terms) {
    for (size_t i = 0; i < terms->count; i++)
        if (!value_is_rational(value_plain(terms->coefficients[i])))
            return false;
    return true;
}

/* Letter case comes last, and x2 stands before x10. */
static int compare_names(Value left, Value right) {
    static const char digits[] = "0123456789";
    const char *a = value_string(left), *b = value_string(right);
    for (size_t i = 0; a[i] || b[i]; i++) {
        const size_t m = strspn(a + i, digits), n = strspn(b + i, digits);
        if (m > 0 && n > 0 && m != n)
            return m > n ? 1 : -1;
        const int order = tolower((unsigned char)a[i]) - tolower((unsigned char)b[i]);
        if (order != 0)
            return order;
    }
    return strcmp(a, b);
}

Value names_with(Value names, Value polynomial) {
    if (!value_is_polynomial(polynomial))
        return names.tag == VALUE_NONE ? list_new(0) : value_retain(names);
    const Value own = value_polynomial(polynomial)->names;
    if (names.tag == VALUE_NONE || names.object == own.object)
        return value_retain(own);
    const List *a = value_list(names), *b = value_list(own);
    const Value joined = list_new(a->count + b->count);
    for (size_t i = 0, j = 0; i < a->count || j < b->count;) {
        const int order = i == a->count   ? 1
                          : j == b->count ? -1
                                          : compare_names(list_at(a, i), list_at(b, j));
        list_push(joined, value_retain(order <= 0 ? list_at(a, i) : list_at(b, j)));
        i += order <= 0;
        j += order >= 0;
    }
    return joined;
}

size_t names_find(Value names, Value symbol) {
    const List *list = value_list(names);
    const char *name = symbol_name(symbol);
    size_t place = 0;
    while (place < list->count && strcmp(value_string(list_at(list, place)), name) != 0)
        place++;
    return place;
}

Sparse sparse_over(Value polynomial, Value names) {
    const List *all = value_list(names);
    const PolynomialValue *self =
        value_is_polynomial(polynomial) ? value_polynomial(polynomial) : NULL;
    if (self && self->terms.width == all->count)
        return sparse_slice(&self->terms, 0, self->terms.count);
    Sparse terms = {.width = all->count};
    LOCAL_ARRAY(uint64_t, powers, all->count);
    if (!self) {
        sparse_push(&terms, powers, value_retain(value_plain(polynomial)));
        return terms;
    }
    LOCAL_ARRAY(size_t, places, self->terms.width);
    for (size_t j = 0, place = 0; j < self->terms.width; places[j++] = place)
        while (compare_names(list_at(all, place), list_at(value_list(self->names), j)) != 0)
            place++;
    make_room(&terms, self->terms.count);
    for (size_t i = 0; i < self->terms.count; i++) {
        for (size_t j = 0; j < self->terms.width; j++)
            powers[places[j]] = sparse_powers(&self->terms, i)[j];
        sparse_push(&terms, powers, value_retain(self->terms.coefficients[i]));
    }
    return terms;
}

typedef struct {
    uint64_t power;
    size_t index;
} TermPlace;

static int by_falling_power(const void *left, const void *right) {
    const TermPlace *a = left, *b = right;
    return a->power != b->power ? (a->power < b->power ? 1 : -1) : (a->index > b->index ? 1 : -1);
}

Sparse sparse_grouped(Value polynomial, Value symbol) {
    Sparse groups = {.width = 1};
    if (!symbolic_mentions(polynomial, symbol)) {
        sparse_push(&groups, &(uint64_t){0}, value_retain(polynomial));
        return groups;
    }
    const PolynomialValue *self = value_polynomial(polynomial);
    const Sparse *terms = &self->terms;
    if (terms->width == 1)
        return sparse_slice(terms, 0, terms->count);
    const size_t column = names_find(self->names, symbol);
    LOCAL_ARRAY(TermPlace, places, terms->count);
    for (size_t i = 0; i < terms->count; i++)
        places[i] = (TermPlace){sparse_powers(terms, i)[column], i};
    qsort(places, terms->count, sizeof *places, by_falling_power);
    LOCAL_SPARSE(group, terms->width);
    for (size_t i = 0; i < terms->count; i++) {
        const size_t before = group.count;
        sparse_push(&group, sparse_powers(terms, places[i].index),
                    value_retain(terms->coefficients[places[i].index]));
        sparse_powers(&group, before)[column] = 0;
        if (i + 1 == terms->count || places[i + 1].power != places[i].power)
            sparse_push(&groups, &places[i].power, sparse_finish(&group, self->names));
    }
    return groups;
}

static bool is_used(const Sparse *terms, size_t column) {
    for (size_t i = 0; i < terms->count; i++)
        if (sparse_powers(terms, i)[column] > 0)
            return true;
    return false;
}

/* Gives the names that are left. */
static Value drop_unused(Sparse *terms, Value names) {
    size_t width = 0;
    while (width < terms->width && is_used(terms, width))
        width++;
    if (width == terms->width)
        return value_retain(names);
    const Value kept = list_new(terms->width);
    LOCAL_ARRAY(size_t, columns, terms->width);
    width = 0;
    for (size_t j = 0; j < terms->width; j++) {
        if (is_used(terms, j)) {
            list_push(kept, value_retain(list_at(value_list(names), j)));
            columns[width++] = j;
        }
    }
    for (size_t i = 0; i < terms->count; i++)
        for (size_t j = 0; j < width; j++)
            terms->powers[i * width + j] = sparse_powers(terms, i)[columns[j]];
    terms->width = width;
    return kept;
}

Value sparse_finish(Sparse *terms, Value names) {
    assert(terms->capacity > 0 || terms->count == 0);
    SCOPED(sparse_clear) Sparse own = *terms;
    *terms = (Sparse){.width = terms->width};
    LOCAL_VALUE(kept);
    kept = drop_unused(&own, names);
    if (own.width == 0)
        return own.count == 0 ? value_word(0) : value_retain(own.coefficients[0]);
    if (own.count < own.capacity / 2 + own.capacity / 4) {
        own.powers = memory_resize(own.powers, own.count, own.width * sizeof(uint64_t));
        own.coefficients = memory_resize(own.coefficients, own.count, sizeof(Value));
        own.capacity = own.count;
    }
    PolynomialValue *self = object_new(&polynomial_type, sizeof *self);
    for (size_t i = 0; i < own.count; i++) {
        const Contents contents = value_contents(own.coefficients[i]);
        self->contents.has_deferred |= contents.has_deferred;
        self->contents.has_inexact |= contents.has_inexact;
    }
    self->names = value_take(&kept);
    self->terms = own;
    own.capacity = 0;
    return value_object(VALUE_OBJECT, self);
}
