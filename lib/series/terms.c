#include "series/terms.h"

#include "domain/padic_domain.h"
#include "domain/residue.h"
#include "kernel/tuning.h"

static mpz_srcptr residue_modulus(Context *context, Domain *domain) {
    return domain_modulus(context, domain)->m;
}

static mpz_srcptr padic_modulus(Context *context, Domain *domain) {
    (void)context;
    return ((const PadicDomain *)domain)->power->m;
}

static Value padic_take_residue(const Domain *domain, mpz_ptr residue) {
    const Value number = padic_value_new();
    padic_from_residue(((const PadicDomain *)domain)->power, value_padic(number), residue);
    return number;
}

const NumberKind *number_kind(const Domain *domain) {
    static const NumberKind kinds[] = {
        [DOMAIN_EXACT] = {VALUE_SECONDS, .packs = true},
        [DOMAIN_EAGER] = {VALUE_SECONDS, .packs = true},
        [DOMAIN_RESIDUE] = {VALUE_SECONDS, .packs = true, .avoids_division = true,
                            .modulus = residue_modulus, .take_residue = residue_take_mpz},
        [DOMAIN_PADIC] = {7.5 * VALUE_SECONDS, .modulus = padic_modulus,
                          .take_residue = padic_take_residue},
        [DOMAIN_BOUNDS] = {7.5 * VALUE_SECONDS, .most_operations = 1e5, .avoids_division = true},
        [DOMAIN_INTERVAL] = {7.5 * VALUE_SECONDS, .encloses = true},
        /* A series remembers every operation that made it. */
        [DOMAIN_SERIES] = {7.5 * VALUE_SECONDS, .bytes = 400, .is_nested = true},
        [DOMAIN_SURD] = {15 * VALUE_SECONDS, .most_operations = 1e5},
        [DOMAIN_FACTORED] = {.seconds = 7.5 * VALUE_SECONDS},
    };
    assert(domain->key.kind < sizeof kinds / sizeof *kinds);
    return &kinds[domain->key.kind];
}

Status terms_extend(Coefficients *numbers, Poly *terms, size_t count) {
    if (count <= terms->count)
        return STATUS_OK;
    /* An operation holds two operands and a result. */
    if (count >> 12 != terms->count >> 12)
        TRY(context_afford(numbers->ring.context,
                           (Cost){.bytes = (double)count * (numbers->ring.word ? 24 : 96)}));
    const size_t added = count - terms->count;
    poly_grow(&numbers->ring, terms, count);
    return coefficients_tick(numbers, added / 32);
}

Value terms_item(Poly terms, size_t index) {
    if (index >= terms.count)
        return value_word(0);
    const void *term = poly_at(terms, index);
    return terms.ring->word ? residue_from_word(*(const uint64_t *)term) : *(const Value *)term;
}

Status terms_add_number(Coefficients *numbers, Poly *total, size_t index, Operation operation,
                        Value number) {
    const Ring *ring = &numbers->ring;
    if (!ring->word)
        return terms_add(numbers, total, index, operation, (Poly){ring, &number, 1});
    uint64_t word = 0;
    TRY(residue_to_word(ring->context, numbers->domain, number, &word));
    TRY(terms_extend(numbers, total, index + 1));
    uint64_t *term = poly_at(*total, index);
    *term = (operation == ADD ? word_add : word_sub)(*term, word, ring->word);
    return STATUS_OK;
}

Status terms_add(Coefficients *numbers, Poly *total, size_t offset, Operation operation, Poly a) {
    assert(operation == ADD || operation == SUBTRACT);
    if (a.count == 0)
        return STATUS_OK;
    TRY(terms_extend(numbers, total, offset + a.count));
    TRY((operation == ADD ? poly_add : poly_subtract)(poly_tail(*total, offset), a));
    return coefficients_tick(numbers, a.count / 32);
}

Status terms_add_spread(Coefficients *numbers, Poly *total, size_t offset, size_t stride,
                        Operation operation, Poly a) {
    if (stride == 1 || a.count <= 1)
        return terms_add(numbers, total, offset, operation, a);
    TRY(terms_extend(numbers, total, offset + (a.count - 1) * stride + 1));
    for (size_t i = 0; i < a.count; i++)
        TRY(a.ring->type->add(poly_slice(*total, offset + i * stride, 1), poly_slice(a, i, 1),
                              operation == SUBTRACT));
    return coefficients_tick(numbers, a.count / 8);
}

Status terms_mul(Coefficients *numbers, Poly a, Poly b, size_t count, Poly *out) {
    assert(out->count == 0);
    if (a.count == 0 || b.count == 0)
        return STATUS_OK;
    count = word_min(count, a.count + b.count - 1);
    /* Values ask for themselves, when they know how many are zero. */
    if (numbers->ring.word && word_min(count, word_min(a.count, b.count)) > 4096)
        TRY(poly_afford(&numbers->ring, (double)count, 0.2));
    TRY(terms_extend(numbers, out, count));
    return poly_mul(*out, a, b);
}

Status terms_quotient_term(Coefficients *numbers, Poly a, Poly b, mpz_srcptr n, Value *out) {
    NOTE_METHOD(numbers->ring.context, "Bostan-Mori halving, with a denominator of degree %zu",
                b.count - 1);
    LOCAL_POLY(term, &numbers->ring, 1);
    TRY(poly_quotient_term(term, n, a, b));
    *out = value_retain(terms_item(term, 0));
    return STATUS_OK;
}
