/* Exact terms on their way to FLINT and back. */
#include "symbolic/sparse.h"

#include "kernel/tuning.h"

#include <math.h>

Primitive primitive_of(const Sparse *exact) {
    Primitive self = {
        {exact->count, exact->width, exact->powers, memory_array(exact->count, sizeof(mpz_t))},
        {{{0}, {0}}}};
    mpq_init(self.content);
    mpz_ptr shared = mpq_numref(self.content), denominator = mpq_denref(self.content);
    for (size_t i = 0; i < exact->count; i++) {
        mpq_srcptr term = AS_MPQ(value_plain(exact->coefficients[i]));
        if (mpz_cmp_ui(shared, 1) != 0)
            mpz_gcd(shared, shared, mpq_numref(term));
        if (!mpz_divisible_p(denominator, mpq_denref(term)))
            mpz_lcm(denominator, denominator, mpq_denref(term));
    }
    if (exact->count > 0 && value_sign(value_plain(exact->coefficients[0])) < 0)
        mpz_neg(shared, shared);
    for (size_t i = 0; i < exact->count; i++) {
        mpq_srcptr term = AS_MPQ(value_plain(exact->coefficients[i]));
        mpz_ptr integer = self.terms.coefficients[i];
        mpz_init(integer);
        mpz_divexact(integer, denominator, mpq_denref(term));
        mpz_mul(integer, integer, mpq_numref(term));
        mpz_divexact(integer, integer, shared);
    }
    return self;
}

void primitive_clear(Primitive *self) {
    for (size_t i = 0; i < self->terms.count; i++)
        mpz_clear(self->terms.coefficients[i]);
    memory_free(self->terms.coefficients);
    mpq_clear(self->content);
}

static void start_item(void *state, size_t count, uint64_t multiplicity) {
    (void)count;
    Harvest *self = state;
    self->items = memory_reserve(self->items, &self->capacity, self->count + 1, sizeof(Sparse));
    self->items[self->count++] = (Sparse){.width = self->width};
    list_push(self->multiplicities, value_unsigned(multiplicity));
}

static void add_term(void *state, const uint64_t *powers, mpz_ptr coefficient) {
    Harvest *self = state;
    sparse_push(&self->items[self->count - 1], powers, value_take_mpz(coefficient));
}

void harvest_start(Harvest *self, size_t width) {
    *self = (Harvest){
        .sink = {self, start_item, add_term}, .width = width, .multiplicities = list_new(3)};
}

void harvest_clear(Harvest *self) {
    for (size_t i = 0; i < self->count; i++)
        sparse_clear(&self->items[i]);
    memory_free(self->items);
    value_release(self->multiplicities);
}

void sparse_scale(Sparse *terms, mpq_srcptr factor) {
    for (size_t i = 0; i < terms->count && mpq_cmp_ui(factor, 1, 1) != 0; i++) {
        LOCAL_MPQ(product);
        mpq_mul(product, AS_MPQ(value_plain(terms->coefficients[i])), factor);
        value_replace(&terms->coefficients[i], value_take_mpq(product));
    }
}

Status need_flint(Context *context, const char *job, const FlintModule **flint) {
    *flint = flint_module(context);
    if (*flint)
        return STATUS_OK;
    module_refuse(context, "flint", job);
    return STATUS_REFUSED;
}

/* FLINT has sparse methods across symbols, but works densely in one. */
Status afford_dense(Context *context, const Sparse *a, const Sparse *b) {
    double longest = 0;
    for (size_t j = 0; j < a->width; j++)
        longest = fmax(longest, (double)word_max(sparse_degree(a, j), sparse_degree(b, j)));
    const double terms = longest + (double)(a->count + b->count);
    const double limbs = 1 + fmax(sparse_bits(a), sparse_bits(b)) / 64;
    const Status status = context_afford(
        context, (Cost){.bytes = 64 * terms + 32 * limbs * (double)(a->count + b->count),
                        .seconds = terms * limbs * pow(log2(terms), 2) * GMP_CALL_SECONDS});
    if (status != STATUS_TOO_LARGE)
        return status;
    return FAIL_WITH_HINT(context, STATUS_REFUSED, "--max-memory sets the limit",
                          "a degree of %.3g is too high for the memory limit", longest);
}
