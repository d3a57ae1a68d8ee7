/* Roots modulo a prime, after Cantor and Zassenhaus: gcd(a, x^p - x) has just the roots of a, and
 * (x + c)^((p - 1)/2) - 1 vanishes at about half of them. Polynomials are short arrays of words. */
#include "modular/holonomic.h"

enum { SEARCHED_PRIMES = 512 };

typedef struct {
    uint64_t *at;
    size_t count;
} ShortPoly;

static void trim(ShortPoly *a) {
    while (a->count > 0 && a->at[a->count - 1] == 0)
        a->count--;
}

/* Leaves the remainder in a, and the quotient after the first b.count - 1 of its words. */
static void divide(ShortPoly *a, ShortPoly b, const WordModulus *p) {
    const size_t degree = b.count - 1;
    uint64_t inverse = 1;
    word_invert(b.at[degree], p->m, &inverse);
    for (; a->count > degree; a->count--) {
        uint64_t *top = a->at + a->count - 1, *low = top - degree;
        *top = word_mul(*top, inverse, p);
        for (size_t i = 0; i < degree; i++)
            low[i] = word_sub(low[i], word_mul(*top, b.at[i], p), p);
    }
    trim(a);
}

static ShortPoly copy(Pool *pool, ShortPoly a, size_t room) {
    return (ShortPoly){memcpy(POOL_ARRAY(pool, uint64_t, room), a.at, a.count * sizeof *a.at),
                       a.count};
}

/* gcd(a, (x + c)^exponent - x^less), for a degree of at least 2. */
static ShortPoly shared_with_power(Pool *pool, ShortPoly a, uint64_t c, uint64_t exponent,
                                   size_t less, const WordModulus *p) {
    const size_t room = 2 * a.count;
    ShortPoly power = copy(pool, (ShortPoly){&(uint64_t){1}, 1}, room), next = copy(pool, a, room);
    for (unsigned bit = word_bit_length(exponent); bit-- > 0;) {
        memset(next.at, 0, room * sizeof *next.at);
        next.count = 2 * power.count;
        for (size_t i = 0; i < power.count; i++)
            for (size_t k = 0; k < power.count; k++)
                next.at[i + k] = word_add(next.at[i + k], word_mul(power.at[i], power.at[k], p), p);
        for (size_t i = next.count; exponent >> bit & 1 && i-- > 0;)
            next.at[i] = word_add(word_mul(next.at[i], c, p), i ? next.at[i - 1] : 0, p);
        divide(&next, a, p);
        power.count = next.count;
        memcpy(power.at, next.at, (a.count - 1) * sizeof *next.at);
    }
    power.at[less] = word_sub(power.at[less], 1, p);
    power.count = a.count - 1;
    trim(&power);
    for (a = copy(pool, a, room); power.count > 0; power = next) {
        divide(&a, power, p);
        next = a;
        a = power;
    }
    return a;
}

/* For a product of distinct linear factors. */
static size_t separate(Pool *pool, ShortPoly a, uint64_t c, const WordModulus *p, uint64_t *roots) {
    if (a.count == 2) {
        word_invert(a.at[1], p->m, roots);
        *roots = word_neg(word_mul(*roots, a.at[0], p), p);
    }
    if (a.count <= 2)
        return a.count - 1;
    const ShortPoly part = shared_with_power(pool, a, c % p->m, p->m / 2, 0, p);
    const ShortPoly rest = {a.at + part.count - 1, a.count - part.count + 1};
    divide(&a, part, p);
    const size_t found = separate(pool, part, c + 1, p, roots);
    return found + separate(pool, rest, c + 1, p, roots + found);
}

size_t int_poly_roots_mod(IntPoly a, uint64_t prime, uint64_t *roots) {
    const WordModulus p = word_modulus(prime);
    LOCAL_POOL(pool);
    ShortPoly reduced = {POOL_ARRAY(pool, uint64_t, a.count), a.count};
    for (size_t i = 0; i < a.count; i++)
        reduced.at[i] = mpz_fdiv_ui(a.at + i, prime);
    trim(&reduced);
    if (reduced.count == 0)
        return SIZE_MAX;
    if (reduced.count <= 2)
        return separate(pool, reduced, 0, &p, roots);
    if (prime > SEARCHED_PRIMES)
        return separate(pool, shared_with_power(pool, reduced, 0, prime, 1, &p), 0, &p, roots);
    size_t count = 0;
    for (uint64_t x = 0; x < prime; x++) {
        uint64_t value = 0;
        for (size_t i = reduced.count; i-- > 0;)
            value = (value * x + reduced.at[i]) % prime;
        if (value == 0)
            roots[count++] = x;
    }
    return count;
}
