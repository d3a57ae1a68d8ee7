#include "domain/powers.h"

#include "domain/total.h"
#include "primes/factor.h"

#include <stdlib.h>

Value exponent_add_product(Value total, Value left, Value right) {
    int64_t word;
    if (total.tag == VALUE_WORD && left.tag == VALUE_WORD && right.tag == VALUE_WORD &&
        !__builtin_mul_overflow(left.word, right.word, &word) &&
        !__builtin_add_overflow(total.word, word, &word))
        return value_word(word);
    LOCAL_MPZ(result);
    mpz_mul(result, AS_MPZ(left), AS_MPZ(right));
    mpz_add(result, result, AS_MPZ(total));
    value_release(total);
    return value_take_mpz(result);
}

static void release_power(Power power) {
    value_release(power.base);
    value_release(power.exponent);
}

void powers_clear(Powers *powers) {
    for (size_t i = 0; i < powers->count; i++)
        release_power(powers->items[i]);
    memory_free(powers->items);
    *powers = (Powers){0};
}

void powers_push(Powers *powers, Value base, Value exponent) {
    powers->items =
        memory_reserve(powers->items, &powers->capacity, powers->count + 1, sizeof(Power));
    powers->items[powers->count++] = (Power){base, exponent};
}

Status powers_push_factors(Context *context, Powers *powers, Value integer, Value exponent) {
    if (integer.tag == VALUE_WORD) {
        WordFactors factors;
        word_factor_shared(context, (uint64_t)integer.word, &factors);
        for (size_t i = 0; i < factors.count; i++)
            powers_push(powers, value_unsigned(factors.primes[i]),
                        exponent_product(exponent, value_word(factors.exponents[i])));
        return STATUS_OK;
    }
    LOCAL_FACTORS(factors);
    TRY(big_factor(context, AS_MPZ(integer), FACTOR_FULLY, &factors));
    for (size_t i = 0; i < factors.count; i++)
        powers_push(powers, value_take_mpz(factors.items[i].prime),
                    exponent_product(exponent, value_word((int64_t)factors.items[i].exponent)));
    return STATUS_OK;
}

static int compare_bases(const void *left, const void *right) {
    const Value a = ((const Power *)left)->base, b = ((const Power *)right)->base;
    if (a.tag == VALUE_WORD && b.tag == VALUE_WORD)
        return (a.word > b.word) - (a.word < b.word);
    return value_compare_rationals(a, b);
}

static bool is_one(Power power) {
    return (power.base.tag == VALUE_WORD && power.base.word <= 1) ||
           value_sign(power.exponent) == 0;
}

void powers_normalise(Powers *powers) {
    Power *items = powers->items;
    if (powers->count > 1)
        qsort(items, powers->count, sizeof *items, compare_bases);
    size_t kept = 0;
    for (size_t i = 0; i < powers->count;) {
        Power joined = items[i++];
        for (; i < powers->count && compare_bases(&joined, &items[i]) == 0; i++) {
            joined.exponent =
                exponent_add_product(joined.exponent, items[i].exponent, value_word(1));
            release_power(items[i]);
        }
        if (is_one(joined))
            release_power(joined);
        else
            items[kept++] = joined;
    }
    powers->count = kept;
}

Status powers_build(Context *context, const Powers *powers, Value *out) {
    Domain exact = domain_exact();
    SCOPED(total_clear) Total total;
    total_start(&total, context, &exact, TOTAL_PRODUCT);
    for (size_t i = 0; i < powers->count; i++) {
        LOCAL_VALUE(power);
        TRY(domain_power(context, &exact, powers->items[i].base, powers->items[i].exponent,
                         &power));
        TRY(total_visit(&total, power));
        if (i % 4096 == 4095)
            TRY(context_progress(context, "multiplying", (double)i, (double)powers->count));
    }
    return total_finish(&total, out);
}
