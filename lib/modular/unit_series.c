#include "modular/unit_series.h"

#include "kernel/tuning.h"

#include <math.h>

void unit_series_clear(UnitSeries *series) {
    for (size_t i = 0; i < series->count; i++)
        mpz_clear(series->coefficients[i]);
    memory_free(series->coefficients);
    modulus_release(series->logarithms);
    *series = (UnitSeries){0};
}

static uint64_t block_exponent(const Modulus *power) {
    return power->word_prime == 2 ? 2 : 1;
}

void unit_series_block(const Modulus *power, mpz_ptr block) {
    mpz_pow_ui(block, power->prime, block_exponent(power));
}

/* The least t from which y^t / t vanishes modulo p^digits, when p^valuation divides y. */
static uint64_t logarithm_terms(const Modulus *power, uint64_t valuation, uint64_t digits) {
    for (uint64_t t = (digits + valuation - 1) / valuation;; t++) {
        uint64_t lost = 0;
        for (uint64_t rest = t; power->word_prime && rest >= power->word_prime; lost++)
            rest /= power->word_prime;
        if (t * valuation >= digits + lost)
            return t;
    }
}

size_t unit_series_length(const Modulus *power) {
    return logarithm_terms(power, block_exponent(power), power->exponent);
}

/* log x = log(x^(p^s)) / p^s. Each such power costs log2(p) products and shortens the series. */
static uint64_t logarithm_lift(const Modulus *power) {
    return word_isqrt(power->exponent / mpz_sizeinbase(power->prime, 2));
}

Cost unit_series_fit_cost(const Modulus *power, size_t count) {
    const double bits = (double)mpz_sizeinbase(power->m, 2), terms = (double)count;
    const double logarithm =
        (3 * sqrt(bits) + 10) * (modulus_mul_seconds(power) + 2 * GMP_CALL_SECONDS);
    return (Cost){.bytes = terms * (bits / 8 + 48),
                  .seconds = terms * (logarithm + terms * (2.5 * WORD_PRODUCT_SECONDS +
                                                           0.0125 * LIMB_SUM_SECONDS * bits)) +
                             100 * GMP_CALL_SECONDS};
}

double unit_series_sum_seconds(const Modulus *power, size_t count) {
    const double size = (double)mpz_size(power->m);
    return 10 * GMP_CALL_SECONDS +
           (double)count * (power->is_word
                                ? 2.5 * WORD_PRODUCT_SECONDS
                                : 2 * GMP_CALL_SECONDS + 6 * LIMB_PRODUCT_SECONDS * size);
}

/* To spare divisions, each logarithm is found times p^lift (terms-1)!, which cancels in a ratio. */
typedef struct {
    uint64_t terms;
    mpz_t lift, modulus;
    mpz_t shared; /* the power of p that divides every scaled logarithm, and no more for 1 + B */
} Logarithm;

static void logarithm_clear(Logarithm *logarithm) {
    mpz_clears(logarithm->lift, logarithm->modulus, logarithm->shared, NULL);
}

static void logarithm_init(Logarithm *logarithm, const Modulus *power) {
    const uint64_t lift = logarithm_lift(power), valuation = lift + block_exponent(power);
    mpz_inits(logarithm->lift, logarithm->modulus, logarithm->shared, NULL);
    logarithm->terms = logarithm_terms(power, valuation, power->exponent + lift);
    mpz_fac_ui(logarithm->lift, logarithm->terms - 1);
    const uint64_t guard = mpz_remove(logarithm->lift, logarithm->lift, power->prime);
    mpz_pow_ui(logarithm->lift, power->prime, lift);
    mpz_pow_ui(logarithm->modulus, power->prime, power->exponent + lift + guard);
    mpz_pow_ui(logarithm->shared, power->prime, valuation + guard);
}

/* Horner's rule for y - y^2/2 + y^3/3 - ..., with the denominators multiplied out. */
static void scaled_logarithm(const Logarithm *logarithm, mpz_ptr x) {
    LOCAL_MPZ(y);
    LOCAL_MPZ(scale);
    mpz_powm(y, x, logarithm->lift, logarithm->modulus);
    mpz_sub_ui(y, y, 1);
    mpz_set_ui(x, 0);
    mpz_set_ui(scale, 1);
    for (uint64_t t = logarithm->terms - 1; t > 0; t--) {
        mpz_mul_ui(x, x, t);
        mpz_sub(x, scale, x);
        mpz_mul(x, x, y);
        mpz_mod(x, x, logarithm->modulus);
        mpz_mul_ui(scale, scale, t);
    }
    mpz_divexact(x, x, logarithm->shared);
}

static Status sample_logarithms(Context *context, Modulus *power, UnitSeries *series, bool mirrored,
                                UnitSampler sample, void *state) {
    SCOPED(logarithm_clear) Logarithm logarithm;
    logarithm_init(&logarithm, power);
    LOCAL_MPZ(base);
    unit_series_block(power, base);
    mpz_add_ui(base, base, 1);
    scaled_logarithm(&logarithm, base);
    modulus_invert(series->logarithms, base, base);
    const size_t first = mirrored ? series->count / 2 : 0;
    for (size_t j = 0; first + j < series->count; j++) {
        mpz_ptr value = series->coefficients[first + j];
        TRY(sample(context, power, state, j, value));
        scaled_logarithm(&logarithm, value);
        modulus_mul(series->logarithms, value, value, base);
        if (mirrored)
            mpz_set(series->coefficients[first - 1 - j], value);
        if (mpz_size(power->m) > 16)
            TRY(context_progress(context, "p-adic logarithms", (double)j,
                                 (double)(series->count - first)));
    }
    return STATUS_OK;
}

/* The sum is that of the k-th differences times binom(q, k+1). The power of p in (k+1)! divides the
 * k-th difference, so the division is exact and costs no precision. */
static Status take_differences(Context *context, const Modulus *power, UnitSeries *series) {
    mpz_t *values = series->coefficients;
    const Modulus *logarithms = series->logarithms;
    LOCAL_MPZ(shared);
    LOCAL_MPZ(inverse);
    LOCAL_MPZ(factor);
    mpz_set_ui(shared, 1);
    mpz_set_ui(inverse, 1);
    for (size_t k = 0; k < series->count; k++) {
        for (size_t j = series->count - 1; j > k; j--)
            mpz_sub(values[j], values[j], values[j - 1]);
        for (mpz_set_ui(factor, k + 1); mpz_divisible_p(factor, power->prime);) {
            mpz_divexact(factor, factor, power->prime);
            mpz_mul(shared, shared, power->prime);
        }
        modulus_invert(logarithms, factor, factor);
        modulus_mul(logarithms, inverse, inverse, factor);
        mpz_mod(values[k], values[k], logarithms->m);
        mpz_tdiv_q(values[k], values[k], shared);
        modulus_mul(logarithms, values[k], values[k], inverse);
        if (series->count > 1000)
            TRY(context_progress(context, "finite differences", (double)k, (double)series->count));
    }
    return STATUS_OK;
}

Status unit_series_fit(Context *context, Modulus *power, UnitSeries *series, size_t count,
                       bool mirrored, UnitSampler sample, void *state) {
    SCOPED(unit_series_clear) UnitSeries fitted = {count, memory_array(count, sizeof(mpz_t)), NULL};
    for (size_t i = 0; i < count; i++)
        mpz_init(fitted.coefficients[i]);
    fitted.logarithms =
        modulus_acquire_power(context, power->prime, power->exponent - block_exponent(power));
    TRY(sample_logarithms(context, power, &fitted, mirrored, sample, state));
    TRY(take_differences(context, power, &fitted));
    *series = fitted;
    fitted = (UnitSeries){0};
    return STATUS_OK;
}

void unit_series_sum(const UnitSeries *series, mpz_ptr sum, mpz_srcptr q) {
    const Modulus *modulus = series->logarithms;
    const size_t count = mpz_cmp_ui(q, series->count) < 0 ? mpz_get_ui(q) : series->count;
    LOCAL_MPZ(factor);
    if (modulus->is_word) {
        const WordModulus *mod = &modulus->word;
        uint64_t total = 0, term = word_sub(modulus_word_residue(modulus, q), count % mod->m, mod);
        for (size_t k = count; k-- > 0;) {
            term = word_add(term, 1, mod);
            total = word_mul(word_add(total, mpz_get_ui(series->coefficients[k]), mod), term, mod);
        }
        mpz_set_ui(sum, total);
        return;
    }
    mpz_set_ui(sum, 0);
    mpz_sub_ui(factor, q, count);
    for (size_t k = count; k-- > 0;) {
        mpz_add_ui(factor, factor, 1);
        mpz_add(sum, sum, series->coefficients[k]);
        modulus_mul(modulus, sum, sum, factor);
    }
}

void unit_series_exp(const UnitSeries *series, const Modulus *power, mpz_ptr unit,
                     mpz_srcptr logarithm) {
    LOCAL_MPZ(exponent);
    mpz_mod(exponent, logarithm, series->logarithms->m);
    unit_series_block(power, unit);
    mpz_add_ui(unit, unit, 1);
    mpz_powm(unit, unit, exponent, power->m);
}
