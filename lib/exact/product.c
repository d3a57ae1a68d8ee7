#include "exact/product.h"

#include "exact/multiply.h"
#include "exact/power_product.h"
#include "exact/product_tree.h"
#include "exact/radix.h"

#include <math.h>

/* So few factors need no tree. */
enum { PLAIN_LOOP_WORDS = 64 };

static Status set_zero(mpz_ptr out) {
    mpz_set_ui(out, 0);
    return STATUS_OK;
}

Status product_of_words(Context *context, mpz_ptr out, const uint64_t *words, size_t count) {
    if (count <= PLAIN_LOOP_WORDS) {
        mpz_set_ui(out, 1);
        for (size_t i = 0; i < count; i++)
            mpz_mul_ui(out, out, words[i]);
        return STATUS_OK;
    }
    const Target *target = NUMBER_TARGET(context, out);
    double bits = 0;
    for (size_t i = 0; i < count; i++) {
        if (words[i] == 0)
            return set_zero(out);
        bits += word_bit_length(words[i] - 1);
    }
    TRY(target_afford(target, bits, tree_depth(bits)));
    LOCAL_POWERS(powers, target);
    for (size_t i = 0; i < count; i++)
        powers_add(&powers, words[i], 1);
    return powers_finish(target, &powers, false);
}

Status product_of_powers(Context *context, mpz_ptr out, const WordPower *powers, size_t count) {
    const Target *target = NUMBER_TARGET(context, out);
    double bits = 0, base_bits = 0;
    for (size_t i = 0; i < count; i++) {
        if (powers[i].exponent == 0)
            continue;
        if (powers[i].base == 0)
            return set_zero(out);
        const double size = log2((double)powers[i].base);
        bits += size * (double)powers[i].exponent;
        base_bits += size;
    }
    TRY(target_afford(target, bits, 3 + tree_depth(base_bits) * base_bits / (bits + 1)));
    LOCAL_POWERS(gathered, target);
    for (size_t i = 0; i < count; i++) {
        if (powers[i].exponent > 0)
            powers_add(&gathered, powers[i].base, powers[i].exponent);
    }
    return powers_finish(target, &gathered, false);
}

static Status finish_tree(const Target *target, FactorSource factors, double bits, bool negative) {
    TRY(target_afford(target, bits, fmin(tree_depth(bits), log2((double)factors.count + 1))));
    LOCAL_NATURAL(result);
    TRY(tree_product(target, &result, factors));
    target_finish(target, result, negative, 0);
    return STATUS_OK;
}

static Natural listed_factor(const Target *target, const void *factors, size_t index) {
    return natural_from_binary(target, natural_view_mpz((mpz_srcptr)factors + index));
}

Status product_of_numbers(Context *context, mpz_ptr out, mpz_srcptr factors, size_t count) {
    double bits = 0;
    bool negative = false;
    for (size_t i = 0; i < count; i++) {
        if (mpz_sgn(factors + i) == 0)
            return set_zero(out);
        negative ^= mpz_sgn(factors + i) < 0;
        bits += big_log2(factors + i);
    }
    const double limbs = (bits + 1) / 64 / ((double)count + 0x1p-9);
    return finish_tree(NUMBER_TARGET(context, out),
                       (FactorSource){listed_factor, factors, count, fmax(limbs, 0.1)}, bits,
                       negative);
}

typedef struct {
    mpz_srcptr first, step;
    uint64_t count, per_leaf;
} Progression;

static void progression_term(mpz_ptr out, const Progression *progression, uint64_t index) {
    mpz_set(out, progression->first);
    mpz_addmul_ui(out, progression->step, index);
}

static Natural progression_leaf(const Target *target, const void *state, size_t index) {
    const Progression *progression = state;
    const uint64_t start = index * progression->per_leaf;
    LOCAL_MPZ(term);
    LOCAL_MPZ(product);
    progression_term(term, progression, start);
    mpz_set(product, term);
    for (uint64_t i = 1; i < progression->per_leaf && start + i < progression->count; i++) {
        mpz_add(term, term, progression->step);
        mpz_mul(product, product, term);
    }
    return natural_from_binary(target, natural_view_mpz(product));
}

/* How many terms lie on the side of zero where the progression starts, and whether one is zero. */
static uint64_t terms_before_zero(const Progression *progression, bool *has_zero) {
    *has_zero = mpz_sgn(progression->first) == 0;
    if (mpz_sgn(progression->first) * mpz_sgn(progression->step) >= 0)
        return progression->count;
    LOCAL_MPZ(steps);
    LOCAL_MPZ(rest);
    mpz_tdiv_qr(steps, rest, progression->first, progression->step);
    if (mpz_cmpabs_ui(steps, progression->count) >= 0)
        return progression->count;
    *has_zero = mpz_sgn(rest) == 0;
    return mpz_get_ui(steps) + 1;
}

Status product_of_progression(Context *context, mpz_ptr out, mpz_srcptr first, mpz_srcptr step,
                              uint64_t count) {
    if (count == 0) {
        mpz_set_ui(out, 1);
        return STATUS_OK;
    }
    if (mpz_sgn(step) == 0)
        return big_pow(context, out, first, count);
    Progression progression = {first, step, count, 1};
    bool has_zero;
    const uint64_t before = terms_before_zero(&progression, &has_zero);
    if (has_zero)
        return set_zero(out);
    LOCAL_MPZ(last);
    progression_term(last, &progression, count - 1);
    const double term_bits = fmax(1, fmax(big_log2(first), big_log2(last)));
    progression.per_leaf = (uint64_t)fmax(1, 1024 / term_bits);
    const FactorSource factors = {progression_leaf, &progression,
                                  (count - 1) / progression.per_leaf + 1,
                                  term_bits * (double)progression.per_leaf / 64};
    return finish_tree(NUMBER_TARGET(context, out), factors, term_bits * (double)count,
                       (mpz_sgn(first) < 0 ? before : count - before) % 2);
}
