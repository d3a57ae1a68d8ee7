#include "approx/asymptotics.h"
#include "builtin/counting.h"
#include "builtin/symbolic_call.h"
#include "domain/total.h"
#include "exact/count_sizes.h"
#include "exact/multiply.h"
#include "exact/shapes.h"
#include "modular/shapes.h"

#include <math.h>

/* Sets `less` to the smaller of k and n - k, which is negative outside the triangle. */
static void q_binomial_side(const Call *call, mpz_ptr less) {
    mpz_sub(less, ARGUMENT_MPZ(call, 0), ARGUMENT_MPZ(call, 1));
    if (mpz_cmp(less, ARGUMENT_MPZ(call, 1)) > 0)
        mpz_set(less, ARGUMENT_MPZ(call, 1));
}

static bool is_root_or_zero(Value q) {
    return q.tag == VALUE_WORD && q.word >= -1 && q.word <= 1;
}

/* Whether the kernels apply. */
static bool q_binomial_is_general(const Call *call, mpz_ptr less) {
    const Value q = value_plain(call->arguments[2]);
    q_binomial_side(call, less);
    return value_is_rational(q) && !is_root_or_zero(q) && mpz_sgn(less) > 0;
}

static double qbinom_bits(const Call *call) {
    const Value *words = call->arguments;
    if (words[0].tag == VALUE_WORD && words[1].tag == VALUE_WORD && words[2].tag == VALUE_WORD &&
        !is_root_or_zero(words[2]) && words[1].word > 0 && words[1].word < words[0].word)
        return 2 + (double)words[1].word * (double)(words[0].word - words[1].word) *
                       log2(fabs((double)words[2].word));
    LOCAL_MPZ(less);
    const bool is_general = q_binomial_is_general(call, less);
    if (mpz_sgn(less) <= 0)
        return 0;
    const double k = rough_value(less), rest = rough_difference(ARGUMENT_MPZ(call, 0), less);
    const Value q = value_plain(call->arguments[2]);
    if (!is_general)
        return !is_root_or_zero(q) ? INFINITY : q.word ? selection_bits(k, rest) : 0;
    const double top = big_log2(mpq_numref(AS_MPQ(q))), bottom = big_log2(mpq_denref(AS_MPQ(q)));
    return k * rest * (fmax(top, bottom) + bottom) + (bottom > 0 ? selection_bits(k, rest) : 2);
}

static Status qbinom_exact(const Call *call, Value *out) {
    LOCAL_MPZ(less);
    if (!q_binomial_is_general(call, less))
        return STATUS_UNABLE;
    int64_t n;
    TRY(call_word(call, 0, &n));
    LOCAL_MPQ(result);
    TRY(big_q_binomial(call->context, result, (uint64_t)n, mpz_get_ui(less),
                       AS_MPQ(value_plain(call->arguments[2]))));
    *out = value_take_mpq(result);
    return STATUS_OK;
}

static Status qbinom_from_table(const Call *call, Modulus *modulus, mpz_ptr residue) {
    const Value n = call->arguments[0], k = call->arguments[1], q = call->arguments[2];
    if (!modulus->is_word || n.tag != VALUE_WORD || k.tag != VALUE_WORD || q.tag != VALUE_WORD ||
        k.word < 0 || k.word > n.word || is_root_or_zero(q))
        return STATUS_UNABLE;
    uint64_t word;
    TRY(q_binomial_from_table(call->context, modulus, (uint64_t)n.word, (uint64_t)k.word,
                              word_from_signed(q.word, &modulus->word), &word));
    mpz_set_ui(residue, word);
    return STATUS_OK;
}

static Status qbinom_mod(const Call *call, Modulus *modulus, mpz_ptr residue) {
    const Status status = qbinom_from_table(call, modulus, residue);
    if (status != STATUS_UNABLE)
        return status;
    LOCAL_MPZ(less);
    LOCAL_MPZ(q);
    if (!q_binomial_is_general(call, less) ||
        !modulus_reduce_rational(modulus, q, AS_MPQ(value_plain(call->arguments[2]))))
        return STATUS_UNABLE;
    return q_binomial_mod(call->context, modulus, ARGUMENT_MPZ(call, 0), less, q, residue);
}

static Status qbinom_approx(const Call *call, Interval *out) {
    LOCAL_MPZ(less);
    if (!q_binomial_is_general(call, less))
        return STATUS_UNABLE;
    return interval_q_binomial(call->context, out, ARGUMENT_MPZ(call, 0), less,
                               AS_MPQ(value_plain(call->arguments[2])));
}

/* At -1 it is a binomial of the halves, unless n is even and k odd. */
static Status q_binomial_at_root(const Call *call, int64_t q, Value *out) {
    if (q == 1)
        return builtin_call(call->context, call->domain, "binom", call->arguments, 2, out);
    if (mpz_even_p(ARGUMENT_MPZ(call, 0)) && mpz_odd_p(ARGUMENT_MPZ(call, 1)))
        return give_word(out, 0);
    LOCAL_MPZ(half);
    Value halves[2];
    for (size_t i = 0; i < 2; i++) {
        mpz_fdiv_q_2exp(half, ARGUMENT_MPZ(call, i), 1);
        halves[i] = value_from_mpz(half);
    }
    const Status status = builtin_call(call->context, call->domain, "binom", halves, 2, out);
    value_release(halves[0]);
    value_release(halves[1]);
    return status;
}

/* (1 - q^(after + 1)) ... (1 - q^(after + count)) */
static Status q_product(const Call *call, Value q, Value after, uint64_t count, Value *out) {
    SCOPED(total_clear) Total product;
    total_start(&product, call->context, call->domain, TOTAL_PRODUCT);
    LOCAL_VALUE(power);
    TRY(domain_power(call->context, call->domain, q, after, &power));
    for (uint64_t i = 1; i <= count; i++) {
        LOCAL_VALUE(factor);
        TRY(domain_accumulate(call->context, call->domain, MULTIPLY, &power, q));
        TRY(domain_operate(call->context, call->domain, SUBTRACT, value_word(1), power, &factor));
        TRY(total_visit(&product, factor));
        if (i % 1024 == 0)
            TRY(context_progress(call->context, "factors", (double)i, (double)count));
    }
    return total_finish(&product, out);
}

static Status qbinom_any(const Call *call, Value *out) {
    LOCAL_MPZ(less);
    if (q_binomial_is_general(call, less) && domain_is_exact(call->domain))
        return STATUS_UNABLE;
    LOCAL_VALUE(q);
    TRY(number_in(call->context, call->arguments[2], call->domain, &q));
    if (mpz_sgn(less) <= 0 || (is_root_or_zero(q) && q.word == 0))
        return give_word(out, mpz_sgn(less) >= 0);
    if (is_root_or_zero(q))
        return q_binomial_at_root(call, q.word, out);
    TRY(context_afford(
        call->context,
        (Cost){.seconds = mpz_fits_slong_p(less) ? 2e-7 * mpz_get_d(less) : INFINITY}));
    const uint64_t count = mpz_get_ui(less);
    LOCAL_VALUE(rest);
    LOCAL_VALUE(top);
    LOCAL_VALUE(bottom);
    mpz_sub(less, ARGUMENT_MPZ(call, 0), less);
    rest = value_take_mpz(less);
    TRY(q_product(call, q, rest, count, &top));
    TRY(q_product(call, q, value_word(0), count, &bottom));
    const Status status = domain_operate(call->context, call->domain, DIVIDE, top, bottom, out);
    if (status != STATUS_UNDEFINED)
        return status;
    /* The domain has found the divisor to be exactly 0, so q was 1 or -1 in disguise. */
    value_clear(&q);
    TRY(value_exact(call->context, call->arguments[2], &q));
    return is_root_or_zero(value_plain(q)) ? q_binomial_at_root(call, value_plain(q).word, out)
                                           : status;
}

/** qbinom(n, k, q)
 * elsewhere: QBinomial gaussian_binomial
 * keywords: q-analogue, subspaces
 * topic: counting
 * summary: the Gaussian binomial coefficient
 * see: binom partitions coeff
 *
 * The product of (1 - q^(n - k + i))/(1 - q^i) for i = 1..k, which is a polynomial in q, and 0 unless
 * 0 <= k <= n. At q = 1 it is `binom(n, k)`. For a prime power q it counts the subspaces of dimension
 * k in GF(q)^n; OEIS A022166 has q = 2. q may be any number, or the variable of a series: the
 * coefficient of q^m counts the partitions of m that fit a box of k by n - k.
 *
 * It takes min(k, n - k) steps. Modulo a prime it takes no more than the order of q, and under
 * `approx` only as many as change the digits. Modulo a word, calls with one integer q share a table.
 *
 * > qbinom(4, 2, 2)
 * 35
 * > series(qbinom(4, 2, x), x, 5)
 * [1, 1, 2, 1, 1]
 */
const Builtin builtin_qbinom = {.signature = "nzX",
                                .symbolic = symbolic_qbinom,
                                .bits = qbinom_bits,
                                .exact = qbinom_exact,
                                .mod = qbinom_mod,
                                .approx = qbinom_approx,
                                .any = qbinom_any};
