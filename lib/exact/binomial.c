/* Falling factorials and binomial coefficients. When k is a fair part of n they come from the primes
 * up to n. Otherwise they are the product of the window n - k + 1, ..., n, from whose terms k! has
 * been cancelled beforehand, so that there is no long division. */
#include "exact/legendre.h"
#include "exact/multiply.h"
#include "exact/power_product.h"
#include "exact/product_tree.h"
#include "exact/radix.h"
#include "kernel/tuning.h"
#include "primes/sieve.h"

#include <math.h>

enum {
    PLAIN_LOOP_BITS = 1 << 12, /* of the product of the window */
    TERMS_PER_POLL = 1 << 18,
};

/* Here 0 <= k <= n. */
typedef struct {
    const Target *target;
    mpz_srcptr n;
    uint64_t k;
    bool divided; /* by k! */
    bool negative;
} FallingProduct;

/* Term i is n - i, in `width` binary limbs. */
typedef struct {
    uint64_t *limbs;
    size_t width;
    uint64_t count, per_leaf;
} TermWindow;

static void fill_window(const TermWindow *window, mpz_srcptr n) {
    const size_t width = window->width;
    memcpy(window->limbs, mpz_limbs_read(n), width * sizeof *window->limbs);
    for (uint64_t i = 1; i < window->count; i++) {
        uint64_t *term = window->limbs + i * width;
        if (width == 1)
            *term = term[-1] - 1;
        else
            mpn_sub_1((mp_ptr)term, (mp_srcptr)term - width, (mp_size_t)width, 1);
    }
}

/* For each power q of p, k! has floor(k / q) multiples of q and the window at least as many. So p
 * can be taken from that many of them, and no term gives more than it has. */
static void cancel_prime(const TermWindow *window, mpz_srcptr n, uint64_t p) {
    const size_t width = window->width;
    uint64_t inverse = p; /* modulo 2^64, for odd p: each step doubles the bits that are right */
    for (int step = 0; step < 5; step++)
        inverse *= 2 - p * inverse;
    for (uint64_t q = p, multiples = window->count / p; multiples > 0; q *= p, multiples /= p) {
        uint64_t *first = window->limbs + mpz_fdiv_ui(n, q) * width;
        for (uint64_t i = 0; i < multiples; i++) {
            uint64_t *term = first + i * q * width;
            if (width > 1)
                mpn_divexact_1((mp_ptr)term, (mp_srcptr)term, (mp_size_t)width, p);
            else
                *term = p == 2 ? *term / 2 : *term * inverse;
        }
    }
}

static Status cancel_factorial(Context *context, const TermWindow *window, mpz_srcptr n) {
    LOCAL_SIEVE(sieve, 2, window->count);
    uint64_t work = 0;
    for (uint64_t p; (p = sieve_next(&sieve));) {
        cancel_prime(window, n, p);
        work += (window->count / p + 8) * window->width;
        if (work >= TERMS_PER_POLL) {
            work = 0;
            TRY(context_progress(context, "cancelling", (double)p, (double)window->count));
        }
    }
    return STATUS_OK;
}

static Status multiply_words(const FallingProduct *job, const TermWindow *window) {
    LOCAL_POWERS(powers, job->target);
    for (uint64_t i = 0; i < window->count; i++) {
        powers_add(&powers, window->limbs[i], 1);
        if ((i + 1) % TERMS_PER_POLL == 0)
            TRY(context_progress(job->target->context, "multiplying", (double)i, (double)job->k));
    }
    return powers_finish(job->target, &powers, job->negative);
}

static Natural window_leaf(const Target *target, const void *state, size_t index) {
    const TermWindow *window = state;
    const uint64_t first = index * window->per_leaf;
    LOCAL_MPZ(product);
    mpz_set_ui(product, 1);
    for (uint64_t i = first; i < first + window->per_leaf && i < window->count; i++) {
        mpz_t term;
        mpz_roinit_n(term, (mp_srcptr)window->limbs + i * window->width, (mp_size_t)window->width);
        mpz_mul(product, product, term);
    }
    return natural_from_binary(target, natural_view_mpz(product));
}

static Status multiply_numbers(const FallingProduct *job, TermWindow window) {
    const double limbs = big_log2(job->n) / (job->target->radix == RADIX_BINARY ? 64 : 63.1);
    window.per_leaf = (uint64_t)fmax(1, 16 / limbs);
    LOCAL_NATURAL(result);
    TRY(tree_product(job->target, &result,
                     (FactorSource){window_leaf, &window, (window.count - 1) / window.per_leaf + 1,
                                    limbs * (double)window.per_leaf}));
    target_finish(job->target, result, job->negative, 0);
    return STATUS_OK;
}

static Status by_window(const FallingProduct *job) {
    Context *context = job->target->context;
    const double k = (double)job->k;
    const double bits = k * big_log2(job->n) - (job->divided ? log2_factorial(k) : 0);
    TRY(target_afford(job->target, bits, tree_depth(bits)));
    TermWindow window = {.width = mpz_size(job->n), .count = job->k};
    TRY(context_afford(context, (Cost){.bytes = bits + 8 * k * (double)window.width}));
    SCOPED(scoped_memory_free)
    uint64_t *limbs = window.limbs = memory_array(job->k, window.width * sizeof *limbs);
    fill_window(&window, job->n);
    if (job->divided)
        TRY(cancel_factorial(context, &window, job->n));
    return mpz_cmp_ui(job->n, DECIMAL_BASE) < 0 ? multiply_words(job, &window)
                                                : multiply_numbers(job, window);
}

static Status by_gmp(const FallingProduct *job) {
    const Target *target = job->target;
    if (job->k >= BINOMIAL_QUADRATIC_BELOW) /* then n < 16k, or the window is short */
        TRY(target_afford(target, (double)job->k, 40));
    LOCAL_MPZ(spare);
    mpz_ptr result = target->number && target->number != job->n ? target->number : spare;
    if (job->divided && mpz_fits_ulong_p(job->n)) {
        mpz_bin_uiui(result, mpz_get_ui(job->n), job->k);
    } else if (job->divided) {
        mpz_bin_ui(result, job->n, job->k);
    } else {
        LOCAL_MPZ(term);
        mpz_set_ui(result, 1);
        for (uint64_t i = 0; i < job->k; i++) {
            mpz_sub_ui(term, job->n, i);
            mpz_mul(result, result, term);
        }
    }
    if (job->negative)
        mpz_neg(result, result);
    return target_finish_mpz(target, result);
}

/* mpz_bin_uiui uses prime powers for k above n / 16, and below that a quadratic method. */
static bool gmp_is_faster(const FallingProduct *job) {
    const double k = (double)job->k, window_bits = k * (double)mpz_sizeinbase(job->n, 2);
    if (!job->divided)
        return window_bits < PLAIN_LOOP_BITS;
    if (!mpz_fits_ulong_p(job->n))
        return window_bits < 0x1p21 &&
               target_prefers_gmp(job->target, window_bits,
                                  crossovers(job->target->context)->window_bits);
    return job->k < BINOMIAL_QUADRATIC_BELOW ||
           (mpz_get_ui(job->n) / 16 < job->k &&
            target_prefers_gmp(job->target, 4 * k,
                               crossovers(job->target->context)->binomial_bits));
}

static Status run(const FallingProduct *job) {
    const bool is_word = mpz_fits_ulong_p(job->n);
    const uint64_t n = mpz_get_ui(job->n), k = job->k;
    if (k < 2 || gmp_is_faster(job))
        return by_gmp(job);
    const bool by_primes =
        is_word && n / k < (job->divided ? BINOMIAL_SIEVE_RATIO : FALLING_SIEVE_RATIO);
    NOTE_METHOD(job->target->context, "%s%s",
                by_primes ? "product of prime powers" : "product tree of the factors",
                job->target->radix == RADIX_BINARY ? "" : ", built in decimal");
    if (!by_primes)
        return by_window(job);
    const FactorialPower terms[] = {{n, 1}, {n - k, -1}, {k, -(int64_t)job->divided}};
    return factorial_ratio(job->target, terms, 3, job->negative);
}

static Status falling(const Target *target, mpz_srcptr n, uint64_t k, bool divided) {
    FallingProduct job = {target, n, k, divided, false};
    LOCAL_MPZ(top);
    if (mpz_sgn(n) < 0 && k > 0) {
        /* The same factors with their signs changed, from the other end. */
        mpz_ui_sub(top, k - 1, n);
        job.n = top;
        job.negative = k % 2;
    } else if (k == 0) {
        job.n = top;
    } else if (mpz_cmp_ui(n, k) < 0) {
        return target_finish_mpz(target, top);
    }
    if (divided && mpz_size(job.n) <= 2) {
        const uint128_t rest = ((uint128_t)mpz_getlimbn(job.n, 1) << 64 | mpz_get_ui(job.n)) - k;
        job.k = rest < k ? (uint64_t)rest : k;
    }
    return run(&job);
}

Status big_falling(Context *context, mpz_ptr out, mpz_srcptr n, uint64_t k) {
    return falling(NUMBER_TARGET(context, out), n, k, false);
}

Status falling_decimal(Context *context, Text *text, mpz_srcptr n, uint64_t k) {
    return falling(TEXT_TARGET(context, text), n, k, false);
}

Status big_binomial(Context *context, mpz_ptr out, mpz_srcptr n, uint64_t k) {
    return falling(NUMBER_TARGET(context, out), n, k, true);
}

Status binomial_decimal(Context *context, Text *text, mpz_srcptr n, uint64_t k) {
    return falling(TEXT_TARGET(context, text), n, k, true);
}
