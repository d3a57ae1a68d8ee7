/* Holding terms, and their sums. */
#include "domain/rational.h"
#include "domain/residue.h"
#include "series/terms_internal.h"

#include <math.h>

enum { OPERATIONS_PER_REPORT = 1 << 14 };

Coefficients coefficients_plain(Context *context, Domain *domain) {
    return (Coefficients){.context = context, .domain = domain};
}

Coefficients coefficients_fast(Context *context, Domain *domain) {
    Coefficients ring = coefficients_plain(context, domain);
    ring.packs = domain_is_exact(domain) || domain->key.kind == DOMAIN_RESIDUE;
    ring.lifts = domain->key.kind == DOMAIN_PADIC;
    if (domain->key.kind == DOMAIN_RESIDUE) {
        const Modulus *modulus = domain_modulus(context, domain);
        if (modulus->is_word && modulus->word.m > 1)
            ring.word = &modulus->word;
    }
    return ring;
}

Status coefficients_afford(Coefficients *ring, double operations) {
    const DomainKind kind = ring->domain->key.kind;
    if (kind == DOMAIN_BOUNDS && operations > 1e5)
        return FAIL(ring->context, STATUS_REFUSED, "this series is too long to bound");
    /* A series, as a coefficient, remembers every operation that made it. */
    return context_afford(ring->context,
                          (Cost){.bytes = kind == DOMAIN_SERIES ? 400 * operations : 0,
                                 .seconds = operations * (kind <= DOMAIN_RESIDUE ? 4e-8 : 3e-7)});
}

Status coefficients_afford_size(Coefficients *ring, double count, double bits) {
    if (!domain_is_exact(ring->domain))
        return STATUS_OK;
    if (bits > ring->domain->kept_bits)
        return too_large_for_now(ring->context);
    return context_afford(ring->context, (Cost){.bits = bits, .bytes = count * bits / 8});
}

Status coefficients_tick(Coefficients *ring, size_t operations) {
    ring->operations += operations;
    if (ring->operations < OPERATIONS_PER_REPORT)
        return STATUS_OK;
    ring->operations = 0;
    return context_progress(ring->context, "power series", 0, 0);
}

static size_t work_of(Value number) {
    return value_is_on_heap(number) && value_is_rational(number)
               ? 1 + mpz_size(mpq_numref(AS_MPQ(number))) / 8
               : 1;
}

static Status add_value(Coefficients *ring, Value *total, Operation operation, Value number) {
    if (number_is(number, 0))
        return STATUS_OK;
    TRY(coefficients_tick(ring, work_of(number)));
    if (operation == SUBTRACT || !number_is(*total, 0))
        return domain_accumulate(ring->context, ring->domain, operation, total, number);
    *total = value_retain(number);
    return STATUS_OK;
}

Status coefficients_add_product(Coefficients *ring, Value *total, Operation operation, Value a,
                                Value b) {
    if (number_is(a, 0) || number_is(b, 1))
        return add_value(ring, total, operation, a);
    if (number_is(b, -1))
        return add_value(ring, total, operation == ADD ? SUBTRACT : ADD, a);
    LOCAL_VALUE(product);
    TRY(domain_operate(ring->context, ring->domain, MULTIPLY, a, b, &product));
    return add_value(ring, total, operation, product);
}

Status blame_divisor(Coefficients *ring, Status status, uint64_t divisor) {
    if (status != STATUS_UNABLE)
        return status;
    LOCAL_MPZ(number);
    mpz_set_ui(number, divisor);
    return residue_not_unit(ring->context, ring->domain, number);
}

Status blame_indices(Coefficients *ring, Status status, size_t count) {
    uint64_t factorial = 1;
    for (size_t i = 2; i < count && status == STATUS_UNABLE; i++)
        factorial = word_mul(i, factorial, ring->word);
    return blame_divisor(ring, status, factorial);
}

void terms_clear(Terms *terms) {
    for (size_t i = 0; terms->values && i < terms->count; i++)
        value_release(terms->values[i]);
    memory_free(terms->values);
    memory_free(terms->words);
    *terms = (Terms){0};
}

void terms_replace(Terms *terms, Terms *source) {
    terms_clear(terms);
    *terms = *source;
    *source = (Terms){0};
}

Terms terms_slice(Terms terms, size_t first, size_t count) {
    if (first >= terms.count)
        return (Terms){0};
    return (Terms){word_min(count, terms.count - first), terms.words ? terms.words + first : NULL,
                   terms.values ? terms.values + first : NULL};
}

/* A sum that grows a term at a time moves only when this changes, some 16 times per doubling. */
static size_t capacity_for(size_t count) {
    const size_t grain = (size_t)1 << word_bit_length(count >> 5);
    return (count + grain - 1) / grain * grain;
}

static Status make_room(Coefficients *ring, Terms *terms, size_t count) {
    const size_t capacity = capacity_for(count);
    if (capacity == capacity_for(terms->count))
        return STATUS_OK;
    /* An operation holds two operands and a result. */
    if (count > 4096)
        TRY(context_afford(ring->context, (Cost){.bytes = (double)count * (ring->word ? 24 : 96)}));
    if (ring->word)
        terms->words = memory_resize(terms->words, capacity, sizeof *terms->words);
    else
        terms->values = memory_resize(terms->values, capacity, sizeof *terms->values);
    return STATUS_OK;
}

Status terms_reserve_words(Coefficients *ring, size_t count, Terms *out) {
    TRY(make_room(ring, out, count));
    out->count = count;
    return coefficients_tick(ring, count / 32);
}

Status terms_extend(Coefficients *ring, Terms *terms, size_t count) {
    if (count <= terms->count)
        return STATUS_OK;
    TRY(make_room(ring, terms, count));
    if (ring->word)
        memset(terms->words + terms->count, 0, (count - terms->count) * sizeof *terms->words);
    else
        for (size_t i = terms->count; i < count; i++)
            terms->values[i] = value_word(0);
    terms->count = count;
    return STATUS_OK;
}

Status terms_copy(Coefficients *ring, Terms a, Terms *out) {
    return terms_add(ring, out, 0, ADD, a);
}

Value terms_item(Terms terms, size_t index) {
    if (index >= terms.count)
        return value_word(0);
    return terms.words ? residue_from_word(terms.words[index]) : terms.values[index];
}

static bool is_nonzero(Terms terms, size_t index) {
    return terms.words ? terms.words[index] != 0 : !number_is(terms.values[index], 0);
}

size_t terms_stride(Terms a) {
    size_t stride = 0;
    for (size_t i = 1; i < a.count && stride != 1; i++)
        if (is_nonzero(a, i))
            stride = word_gcd(stride, i);
    return stride;
}

Status terms_restride(Coefficients *ring, Terms a, size_t from, size_t to, Terms *out) {
    const size_t count = (a.count + from - 1) / from;
    if (count > 0)
        TRY(terms_extend(ring, out, (count - 1) * to + 1));
    for (size_t i = 0; i < count; i++)
        if (ring->word)
            out->words[i * to] = a.words[i * from];
        else
            out->values[i * to] = value_retain(a.values[i * from]);
    return STATUS_OK;
}

size_t terms_nonzero_count(Terms terms) {
    size_t count = 0;
    for (size_t i = 0; i < terms.count; i++)
        count += is_nonzero(terms, i);
    return count;
}

double terms_longest(Terms terms) {
    double bits = 0;
    for (size_t i = 0; terms.values && i < terms.count; i++)
        if (value_is_rational(terms.values[i]))
            bits = fmax(bits, rational_size(terms.values[i]));
    return bits;
}

Status terms_add_number(Coefficients *ring, Terms *total, size_t index, Operation operation,
                        Value number) {
    uint64_t word = 0;
    if (ring->word)
        TRY(residue_to_word(ring->context, ring->domain, number, &word));
    return terms_add(ring, total, index, operation, (Terms){1, &word, &number});
}

Status terms_add(Coefficients *ring, Terms *total, size_t offset, Operation operation, Terms a) {
    if (a.count == 0)
        return STATUS_OK;
    TRY(terms_extend(ring, total, offset + a.count));
    if (!ring->word) {
        for (size_t i = 0; i < a.count; i++)
            TRY(add_value(ring, &total->values[offset + i], operation, a.values[i]));
        return STATUS_OK;
    }
    const WordModulus mod = *ring->word;
    uint64_t *const sum = total->words + offset;
    for (size_t i = 0; i < a.count; i++)
        sum[i] = operation == ADD ? word_add(sum[i], a.words[i], &mod)
                                  : word_sub(sum[i], a.words[i], &mod);
    return coefficients_tick(ring, a.count / 32);
}

Status terms_scale(Coefficients *ring, Terms *terms, Value factor) {
    if (number_is(factor, 1))
        return STATUS_OK;
    if (ring->word) {
        uint64_t word;
        TRY(residue_to_word(ring->context, ring->domain, factor, &word));
        for (size_t i = 0; i < terms->count; i++)
            terms->words[i] = word_mul(terms->words[i], word, ring->word);
        return STATUS_OK;
    }
    for (size_t i = 0; i < terms->count; i++) {
        TRY(coefficients_tick(ring, work_of(terms->values[i])));
        TRY(domain_accumulate(ring->context, ring->domain, MULTIPLY, &terms->values[i], factor));
    }
    return STATUS_OK;
}
