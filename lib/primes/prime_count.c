/* The sieve of Eratosthenes is followed only in its counts of survivors up to each quotient x / d.
 * A survivor is an odd number above 1 that is prime, or has no factor among the primes used so far.
 * Sieving by p takes from the count at v the count at v / p, less the odd primes below p. */
#include "primes/prime_count.h"

#include "kernel/word.h"
#include "modules/primecount.h"

#include <math.h>

typedef struct {
    uint64_t x, root;
    uint32_t *small;  /* the survivors up to an odd v <= root, at v / 2 */
    uint32_t *rough;  /* 1, and the d <= root with no factor among the primes used */
    uint64_t *large;  /* the survivors up to x / d, for each of those */
    uint8_t *crossed; /* for an odd v, at v / 2 */
    size_t rough_count;
    uint32_t primes_used;
} Counts;

/* A double divides faster, and rounds down to the right integer while the dividend is below 2^53. */
static inline uint64_t quotient(uint64_t x, uint64_t d) {
    return x >> 53 ? x / d : (uint64_t)(int64_t)((double)(int64_t)x / (double)(int64_t)d);
}

static inline uint64_t small_count(const Counts *counts, uint64_t v) {
    return counts->small[(v - 1) / 2];
}

static void sieve_large(Counts *counts, uint64_t p) {
    const uint64_t reduced = counts->x / p, below = counts->primes_used;
    size_t kept = 0;
    for (size_t i = 0; i < counts->rough_count; i++) {
        const uint32_t d = counts->rough[i];
        if (counts->crossed[d / 2])
            continue;
        /* The rank of d p among the survivors gives its place, which is not yet overwritten. */
        const uint64_t inner = d * p <= counts->root
                                   ? counts->large[small_count(counts, d * p) - below]
                                   : small_count(counts, quotient(reduced, d));
        counts->large[kept] = counts->large[i] - (inner - below);
        counts->rough[kept++] = d;
    }
    counts->rough_count = kept;
}

static void sieve_small(Counts *counts, uint64_t p) {
    size_t end = (counts->root + 1) / 2;
    for (uint64_t cofactor = (counts->root / p - 1) | 1; cofactor >= p; cofactor -= 2) {
        const uint32_t lost = counts->small[cofactor / 2] - counts->primes_used;
        const size_t start = cofactor * p / 2;
        for (size_t i = start; i < end; i++)
            counts->small[i] -= lost;
        end = start;
    }
}

/* Once the primes up to x^(1/4) are used, the rough numbers are 1 and the larger primes, and the
 * small counts are final. Gives the survivors whose least factor is q = rough[index]: q times a
 * survivor from q on, other than a product of two primes of which one is below q. */
static uint64_t composites_from(const Counts *counts, size_t index) {
    const uint64_t reduced = counts->x / counts->rough[index];
    uint64_t composites = counts->large[index] - (counts->primes_used + index - 1);
    for (size_t i = 1; i < index; i++) {
        const uint64_t limit = quotient(reduced, counts->rough[i]);
        if (limit < counts->rough[i])
            break;
        composites -= small_count(counts, limit) - (counts->primes_used + i - 1);
    }
    return composites;
}

static double quotient_seconds(uint64_t x) {
    return 2.5e-9 * pow((double)x, 0.75) / log((double)x + 2);
}

Status prime_count_by_quotients(Context *context, uint64_t x, uint64_t *count) {
    if (x < 3) {
        *count = x == 2;
        return STATUS_OK;
    }
    const uint64_t root = word_isqrt(x), size = (root + 1) / 2;
    TRY(context_afford(context,
                       (Cost){.bytes = 17 * (double)size, .seconds = quotient_seconds(x)}));
    NOTE_METHOD(context, "counting the survivors of a sieve at each quotient");
    LOCAL_ARRAY(uint32_t, small, size);
    LOCAL_ARRAY(uint32_t, rough, size);
    LOCAL_ARRAY(uint64_t, large, size);
    LOCAL_ARRAY(uint8_t, crossed, size);
    Counts counts = {x, root, small, rough, large, crossed, size, 0};
    for (uint32_t i = 0; i < size; i++) {
        small[i] = i;
        rough[i] = 2 * i + 1;
        large[i] = (quotient(x, rough[i]) - 1) / 2;
    }
    const bool is_long = size > 1 << 18;
    for (uint64_t p = 3; p * p <= root; p += 2) {
        if (crossed[p / 2])
            continue;
        for (size_t i = p / 2; i < size; i += p)
            crossed[i] = true;
        sieve_large(&counts, p);
        sieve_small(&counts, p);
        counts.primes_used++;
        if (is_long)
            TRY(context_progress(context, "counting primes", (double)p, sqrt((double)root)));
    }
    *count = 1 + large[0];
    for (size_t i = 1; i < counts.rough_count; i++) {
        *count -= composites_from(&counts, i);
        if (is_long && i % 4096 == 0)
            TRY(context_progress(context, "counting primes", 0, 0));
    }
    return STATUS_OK;
}

static double library_seconds(uint64_t x) {
    return 1.5e-10 * pow((double)x, 2.0 / 3);
}

double prime_count_seconds(uint64_t x) {
    return x > 1000000000000 && primecount_module() ? library_seconds(x) : quotient_seconds(x);
}

Status prime_count(Context *context, uint64_t x, uint64_t *count) {
    /* It takes milliseconds to load. */
    const PrimecountModule *library = x > 50000000000 ? primecount_module() : NULL;
    if (library) {
        const double seconds = library_seconds(x);
        TRY(context_afford(context, (Cost){.bytes = 200 * cbrt((double)x), .seconds = seconds}));
        /* It cannot be stopped once it has begun. */
        if (context->deadline > 0 &&
            context_clock() + seconds / (4 * context->threads) > context->deadline)
            return FAIL_WITH_HINT(context, STATUS_REFUSED, "give a longer --timeout to wait for it",
                                  "counting these primes would take about %.2g seconds", seconds);
        NOTE_METHOD(context, "Gourdon's method, by primecount");
        if (library->count(x, seconds < 0.05 ? 1 : context->threads, count))
            return STATUS_OK;
    }
    return prime_count_by_quotients(context, x, count);
}
