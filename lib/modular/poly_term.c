/* One far coefficient of a quotient, by the method of Bostan and Mori. The denominator of
 * a(x) b(-x) / (b(x) b(-x)) is even, so only the terms of the numerator with the parity of n count,
 * and n is halved. */
#include "kernel/ntt.h"
#include "modular/poly.h"

enum { TRANSFORMS_FROM = 32 };

typedef struct {
    uint64_t *terms;
    size_t count;
} Poly;

/* The terms of a(x) b(-x) of one parity. */
static void halve_directly(Poly *out, Poly a, Poly b, bool odd, const WordModulus *mod) {
    for (size_t i = 0; i < out->count; i++) {
        const size_t power = 2 * i + odd;
        uint64_t sums[2] = {0, 0};
        for (size_t j = power < a.count ? 0 : power - a.count + 1; j < b.count && j <= power; j++)
            sums[j % 2] = word_add(sums[j % 2], word_mul(a.terms[power - j], b.terms[j], mod), mod);
        out->terms[i] = word_sub(sums[0], sums[1], mod);
    }
}

typedef enum { AS_IT_IS, NEGATED, NEGATED_AND_SHIFTED } Twist;

static void transform_part(const NttPlan *plan, Spectrum *out, Poly a, bool odd, Twist twist,
                           uint64_t *scratch) {
    size_t count = 0;
    if (twist == NEGATED_AND_SHIFTED)
        scratch[count++] = 0;
    for (size_t i = odd; i < a.count; i += 2)
        scratch[count++] = twist == AS_IT_IS ? a.terms[i] : word_neg(a.terms[i], &plan->mod);
    ntt_forward(plan, out, scratch, count);
}

/* With b = e(x^2) + x o(x^2) and a = f(x^2) + x p(x^2), the new denominator is e e - x o o, and the
 * new numerator f e - x p o or p e - f o: seven transforms of half the length. */
static void halve_by_transforms(Context *context, Poly *new_a, Poly *new_b, Poly a, Poly b,
                                bool odd, const WordModulus *mod) {
    const size_t length = ((a.count > b.count ? a.count : b.count) + b.count) / 2;
    const NttPlan plan = ntt_plan(context, length, b.count + 1, mod);
    LOCAL_ARRAY(uint64_t, scratch, length + 1);
    LOCAL_SPECTRUM(e, &plan);
    LOCAL_SPECTRUM(o, &plan);
    LOCAL_SPECTRUM(twisted_o, &plan);
    LOCAL_SPECTRUM(sum, &plan);
    LOCAL_SPECTRUM(other, &plan);
    transform_part(&plan, e, b, false, AS_IT_IS, scratch);
    transform_part(&plan, o, b, true, AS_IT_IS, scratch);
    transform_part(&plan, twisted_o, b, true, NEGATED_AND_SHIFTED, scratch);
    ntt_multiply(&plan, sum, e, e);
    ntt_multiply_add(&plan, sum, o, twisted_o);
    ntt_inverse(&plan, new_b->terms, 0, new_b->count, sum);

    transform_part(&plan, sum, a, odd, AS_IT_IS, scratch);
    transform_part(&plan, other, a, !odd, odd ? NEGATED : AS_IT_IS, scratch);
    ntt_multiply(&plan, sum, sum, e);
    ntt_multiply_add(&plan, sum, other, odd ? o : twisted_o);
    ntt_inverse(&plan, new_a->terms, 0, new_a->count, sum);
}

/* Terms past x^(n >> shift) no longer matter. */
static size_t useful_terms(size_t count, mpz_srcptr n, size_t shift) {
    if (mpz_size(n) > 1)
        return count;
    const uint64_t last = shift < 64 ? mpz_get_ui(n) >> shift : 0;
    return last < count ? last + 1 : count;
}

Status poly_quotient_term(Context *context, uint64_t *term, mpz_srcptr n, const uint64_t *a,
                          size_t a_count, const uint64_t *b, size_t b_count,
                          const WordModulus *mod) {
    uint64_t unit = 1;
    if (b_count == 0 || (b[0] != 1 && !word_invert(b[0], mod->m, &unit)))
        return STATUS_UNABLE;
    a_count = useful_terms(a_count, n, 0);
    b_count = useful_terms(b_count, n, 0);
    const size_t room = a_count > b_count ? a_count : b_count, bits = mpz_sizeinbase(n, 2);
    TRY(poly_afford(context, (double)room, 1.2 * (double)bits, mod));
    LOCAL_ARRAY(uint64_t, block, 4 * room);
    Poly top = {block, a_count}, bottom = {block + room, b_count};
    Poly new_top = {block + 2 * room, 0}, new_bottom = {block + 3 * room, 0};
    for (size_t i = 0; i < a_count; i++)
        top.terms[i] = word_mul(a[i], unit, mod);
    for (size_t i = 0; i < b_count; i++)
        bottom.terms[i] = word_mul(b[i], unit, mod);
    for (size_t bit = 0; bit < bits && top.count > 0; bit++) {
        if (room >= 4096 || bit % 256 == 255)
            TRY(context_progress(context, "linear recurrence", (double)bit, (double)bits));
        const bool odd = mpz_tstbit(n, bit);
        new_top.count = useful_terms((top.count + bottom.count - odd) / 2, n, bit + 1);
        new_bottom.count = useful_terms(bottom.count, n, bit + 1);
        if (bottom.count < TRANSFORMS_FROM) {
            halve_directly(&new_top, top, bottom, odd, mod);
            halve_directly(&new_bottom, bottom, bottom, false, mod);
        } else {
            halve_by_transforms(context, &new_top, &new_bottom, top, bottom, odd, mod);
        }
        const Poly old_top = top, old_bottom = bottom;
        top = new_top, bottom = new_bottom;
        new_top = old_top, new_bottom = old_bottom;
    }
    *term = top.count > 0 ? top.terms[0] : 0;
    return STATUS_OK;
}
