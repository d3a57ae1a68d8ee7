/* Each prime of a gives a term of b, and each choice of their signs a polynomial. In Gray code one sign
 * changes at a time, and the roots modulo every prime move by a fixed step. */
#include "primes/quadratic_sieve.h"

#include "base/scoped.h"
#include "kernel/word.h"

enum { LANES = 4, MOST_PLACES = 400, FLAG = 0x80 };

typedef int32_t RootLanes __attribute__((vector_size(4 * LANES), aligned(4), may_alias));

typedef struct {
    const FactorBase *base;
    PolynomialFamily *family;
    mpz_t a, b, u, value, terms[MOST_LEADING_PRIMES];
    size_t stride;       /* of these arrays: whole lanes */
    int32_t *primes;     /* the start of the memory */
    int32_t *low, *high; /* the two roots, as places in the interval */
    int32_t *steps;      /* for each term of b, twice that over a */
    uint8_t *logs;       /* 0 at the primes of a, which have no such roots */
    uint8_t *cells;      /* with one more, for what falls outside */
} FamilySieve;

void smooths_clear(Smooths *smooths) {
    for (size_t i = 0; i < smooths->count; i++) {
        mpz_clear(smooths->items[i].u);
        memory_free(smooths->items[i].places);
    }
    memory_free(smooths->items);
    *smooths = (Smooths){0};
}

static void find_terms(FamilySieve *sieve) {
    const PolynomialFamily *family = sieve->family;
    mpz_set_ui(sieve->a, 1);
    for (size_t j = 0; j < family->count; j++)
        mpz_mul_ui(sieve->a, sieve->a, sieve->base->primes[family->places[j]]);
    for (size_t j = 0; j < family->count; j++) {
        const uint64_t q = sieve->base->primes[family->places[j]];
        uint64_t inverse = 0;
        mpz_divexact_ui(sieve->terms[j], sieve->a, q);
        word_invert(mpz_fdiv_ui(sieve->terms[j], q), q, &inverse);
        const uint64_t root = sieve->base->roots[family->places[j]] * inverse % q;
        mpz_mul_ui(sieve->terms[j], sieve->terms[j], word_min(root, q - root));
        mpz_add(sieve->b, sieve->b, sieve->terms[j]);
    }
}

static void find_roots(FamilySieve *sieve) {
    const FactorBase *base = sieve->base;
    for (size_t i = 2; i < base->count; i++) {
        const uint64_t p = base->primes[i];
        uint64_t inverse = 0, b = 0;
        sieve->primes[i] = (int32_t)p;
        if (!word_invert(mpz_fdiv_ui(sieve->a, p), p, &inverse))
            continue;
        sieve->logs[i] = base->logs[i];
        for (size_t j = 0; j < sieve->family->count; j++) {
            const uint64_t term = mpz_fdiv_ui(sieve->terms[j], p);
            sieve->steps[j * sieve->stride + i] = (int32_t)(2 * term * inverse % p);
            b += p - term;
        }
        sieve->low[i] = (int32_t)(((b + p - base->roots[i]) * inverse + base->half_width) % p);
        sieve->high[i] = (int32_t)(((b + base->roots[i]) * inverse + base->half_width) % p);
    }
}

static void flip_term(FamilySieve *sieve, size_t term, bool to_negative) {
    (to_negative ? mpz_submul_ui : mpz_addmul_ui)(sieve->b, sieve->terms[term], 2);
    const int32_t *steps = sieve->steps + term * sieve->stride;
    for (size_t i = 0; i < sieve->stride; i += LANES) {
        const RootLanes p = *(const RootLanes *)(sieve->primes + i);
        const RootLanes step = *(const RootLanes *)(steps + i);
        const RootLanes back = step + ((p - 2 * step) & -(int32_t)to_negative);
        RootLanes *low = (RootLanes *)(sieve->low + i), *high = (RootLanes *)(sieve->high + i);
        const RootLanes first = *low - back, second = *high - back;
        *low = first + ((first < 0) & p);
        *high = second + ((second < 0) & p);
    }
}

static void add_logs(const FamilySieve *sieve) {
    const size_t width = 2 * (size_t)sieve->base->half_width, count = sieve->base->count;
    const int32_t *primes = sieve->primes, *low = sieve->low, *high = sieve->high;
    const uint8_t *logs = sieve->logs;
    uint8_t *cells = sieve->cells;
    memset(cells, FLAG - (int)sieve->base->threshold, width);
    /* So many strides of p lie within the interval from any root; one more may. */
    for (size_t i = sieve->base->first_sieved, strides = width; i < count; i++) {
        const size_t p = (size_t)primes[i];
        const uint8_t log = logs[i];
        if (strides * p > width)
            strides = (uint32_t)width / (uint32_t)p;
        size_t first = (size_t)low[i], second = (size_t)high[i];
        for (size_t left = strides; left > 0; left--, first += p, second += p) {
            cells[first] += log;
            cells[second] += log;
        }
        cells[word_min(first, width + i % 32)] += log;
        cells[word_min(second, width + 32 + i % 32)] += log;
    }
}

static uint32_t divide_out(FamilySieve *sieve, uint32_t place, uint32_t *places, uint32_t count) {
    const uint32_t p = sieve->base->primes[place];
    for (; mpz_divisible_ui_p(sieve->value, p); places[count++] = place)
        mpz_divexact_ui(sieve->value, sieve->value, p);
    return count;
}

/* It is a root modulo p if its distance from that is p times a rounded quotient. Floats are exact
 * there, and what else they let through fails the division. */
static uint32_t divide_by_base(FamilySieve *sieve, int32_t cell, uint32_t *places, uint32_t count) {
    typedef float Lanes __attribute__((vector_size(4 * LANES)));
    for (uint32_t i = 0; i < sieve->stride; i += LANES) {
        const Lanes p = __builtin_convertvector(*(const RootLanes *)(sieve->primes + i), Lanes);
        const RootLanes quotient = __builtin_convertvector((float)cell / p, RootLanes);
        const RootLanes rest =
            cell - __builtin_convertvector(__builtin_convertvector(quotient, Lanes) * p, RootLanes);
        const RootLanes hits = (rest == *(const RootLanes *)(sieve->low + i)) |
                               (rest == *(const RootLanes *)(sieve->high + i));
        uint64_t halves[2];
        memcpy(halves, &hits, sizeof halves);
        for (uint32_t j = 0; (halves[0] | halves[1]) && j < LANES; j++)
            if (hits[j] && i + j >= 2 && i + j < sieve->base->count)
                count = divide_out(sieve, i + j, places, count);
    }
    return count;
}

static void try_cell(FamilySieve *sieve, int32_t cell) {
    const FactorBase *base = sieve->base;
    PolynomialFamily *family = sieve->family;
    uint32_t places[MOST_PLACES], count = 0;
    mpz_mul_si(sieve->u, sieve->a, cell - (int32_t)base->half_width);
    mpz_add(sieve->u, sieve->u, sieve->b);
    mpz_mul(sieve->value, sieve->u, sieve->u);
    mpz_sub(sieve->value, sieve->value, base->kn);
    if (mpz_sgn(sieve->value) == 0)
        return;
    if (mpz_sgn(sieve->value) < 0)
        places[count++] = 0;
    mpz_abs(sieve->value, sieve->value);
    count = divide_out(sieve, 1, places, count);
    for (size_t j = 0; j < family->count; j++)
        count = divide_out(sieve, family->places[j], places, count);
    count = divide_by_base(sieve, cell, places, count);
    if (mpz_cmp_ui(sieve->value, base->large_limit) > 0)
        return;
    Smooths *found = &family->found;
    found->items = memory_reserve(found->items, &found->capacity, found->count + 1, sizeof(Smooth));
    Smooth *smooth = &found->items[found->count++];
    *smooth = (Smooth){.large = mpz_get_ui(sieve->value), .count = count};
    smooth->places = memcpy(memory_array(count, sizeof *places), places, count * sizeof *places);
    mpz_init(smooth->u);
    mpz_abs(smooth->u, sieve->u);
}

static void try_flagged(FamilySieve *sieve) {
    const int32_t width = 2 * (int32_t)sieve->base->half_width;
    for (int32_t start = 0; start < width; start += 32) {
        uint64_t words[4];
        memcpy(words, sieve->cells + start, sizeof words);
        if (!((words[0] | words[1] | words[2] | words[3]) & UINT64_MAX / 255 * FLAG))
            continue;
        for (int32_t cell = start; cell < start + 32; cell++)
            if (sieve->cells[cell] & FLAG)
                try_cell(sieve, cell);
    }
}

void sieve_family(const Context *context, const FactorBase *base, PolynomialFamily *family) {
    const size_t stride = (base->count + LANES - 1) / LANES * LANES;
    LOCAL_ARRAY(int32_t, memory, (3 + family->count) * stride);
    LOCAL_ARRAY(uint8_t, bytes, 2 * base->half_width + 64 + stride);
    FamilySieve sieve = {.base = base,
                         .family = family,
                         .stride = stride,
                         .primes = memory,
                         .low = memory + stride,
                         .high = memory + 2 * stride,
                         .steps = memory + 3 * stride,
                         .logs = bytes + 2 * base->half_width + 64,
                         .cells = bytes};
    for (size_t i = 0; i < stride; i++)
        sieve.primes[i] = 1;
    mpz_inits(sieve.a, sieve.b, sieve.u, sieve.value, NULL);
    for (size_t j = 0; j < family->count; j++)
        mpz_init(sieve.terms[j]);
    find_terms(&sieve);
    find_roots(&sieve);
    /* The last sign stays, since -b gives the same values. */
    for (uint32_t index = 0; index < ((uint32_t)1 << family->count) / 2; index++) {
        if (index % 32 == 31 && context_stopping(context))
            break;
        if (index > 0) {
            const int term = __builtin_ctz(index);
            flip_term(&sieve, (size_t)term, (index ^ index >> 1) >> term & 1);
        }
        add_logs(&sieve);
        try_flagged(&sieve);
    }
    for (size_t j = 0; j < family->count; j++)
        mpz_clear(sieve.terms[j]);
    mpz_clears(sieve.a, sieve.b, sieve.u, sieve.value, NULL);
}
