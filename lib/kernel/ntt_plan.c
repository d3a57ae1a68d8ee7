/* Chooses the length and the primes of a transform, and finds their roots of unity. */
#include "kernel/ntt_internal.h"
#include "kernel/tuning.h"

#include <math.h>

/* The largest primes below 2^49 that are 1 modulo 2^34. */
const uint64_t ntt_fixed_primes[NTT_MAX_PRIMES] = {
    (UINT64_C(32767) << 34) + 1, (UINT64_C(32739) << 34) + 1, (UINT64_C(32737) << 34) + 1,
    (UINT64_C(32724) << 34) + 1};

enum { KEPT_MODULI = 4, ROOT_ATTEMPTS = 100 };

/* The fixed primes never change once `ready`. The rest is used under the context's lock. */
typedef struct {
    atomic_bool ready;
    NttPrime fixed[NTT_MAX_PRIMES];
    uint64_t crt_inverses[NTT_MAX_PRIMES];
    NttPrime moduli[KEPT_MODULI]; /* of order 0 if no root was found */
    size_t next_modulus;
} NttTables;

static const CacheType portable_tables = {sizeof(NttTables), NULL};
static const CacheType vector_tables = {sizeof(NttTables), NULL};

static const NttKernels *kernels_for(const Context *context) {
#ifdef HAVE_AVX2_CODE
    if (context->avx2)
        return &ntt_avx2_kernels;
#endif
    (void)context;
    return &ntt_portable_kernels;
}

static NttTables *tables_of(const NttPlan *plan) {
    return context_cache(plan->context, plan->kernels == &ntt_portable_kernels ? &portable_tables
                                                                               : &vector_tables);
}

uint64_t ntt_root(const NttPrime *prime, const NttRoots *roots, size_t node) {
    if (node == 0)
        return 1;
    uint64_t root = roots->of_bit[__builtin_ctzl(node)];
    while (node &= node - 1)
        root = word_mul(root, roots->of_bit[__builtin_ctzl(node)], &prime->mod);
    return root;
}

static void fill_roots(const NttKernels *kernels, NttPrime *prime, NttRoots *roots, uint64_t root) {
    for (unsigned bit = prime->order - 1; bit-- > 0; root = word_mul(root, root, &prime->mod))
        roots->of_bit[bit] = root;
    const NttCell one = kernels->first_root(prime);
    for (size_t node = 0; node < 4; node++) {
        NttCell group[4] = {one, one, one, one};
        kernels->scale(prime, group, group, ntt_root(prime, roots, node), 4);
        roots->table[node] = group[0];
    }
    for (unsigned bit = 2; 1 << bit < NTT_LEAF / 8; bit++)
        kernels->scale(prime, roots->table + (1 << bit), roots->table, roots->of_bit[bit],
                       (size_t)1 << bit);
}

/* A transform needs only a root with root^(2^(order-1)) = -1, so m is not tested for primality. */
static void prime_init(const NttKernels *kernels, NttPrime *prime, uint64_t m) {
    *prime = (NttPrime){
        .mod = word_modulus(m), .montgomery = montgomery(m), .reciprocal = 1 / (double)m};
    const unsigned order = (unsigned)word_min((size_t)__builtin_ctzll(m - 1), NTT_MAX_ORDER);
    uint64_t base = 1, sign = 1;
    while (sign == 1 && ++base < word_min(m, ROOT_ATTEMPTS))
        sign = word_pow(base, (m - 1) / 2, &prime->mod);
    if (sign != m - 1)
        return;
    const uint64_t root = word_pow(base, (m - 1) >> order, &prime->mod);
    prime->order = order;
    fill_roots(kernels, prime, &prime->forward, root);
    fill_roots(kernels, prime, &prime->inverse,
               word_pow(root, (UINT64_C(1) << order) - 1, &prime->mod));
}

static const NttPrime *fixed_primes(const NttPlan *plan) {
    NttTables *tables = tables_of(plan);
    if (tables->ready)
        return tables->fixed;
    pthread_mutex_lock(&plan->context->cache_lock);
    for (size_t i = 0; i < NTT_MAX_PRIMES && !tables->ready; i++) {
        NttPrime *prime = &tables->fixed[i];
        prime_init(plan->kernels, prime, ntt_fixed_primes[i]);
        uint64_t earlier = 1;
        for (size_t j = 0; j < i; j++)
            earlier = word_mul(ntt_fixed_primes[j], earlier, &prime->mod);
        word_invert(earlier, prime->mod.m, &tables->crt_inverses[i]);
    }
    tables->ready = true;
    pthread_mutex_unlock(&plan->context->cache_lock);
    return tables->fixed;
}

uint64_t ntt_crt_inverse(const NttPlan *plan, size_t index) {
    return index == 0 ? 1 : tables_of(plan)->crt_inverses[index];
}

/* Whether m might have roots of unity for a transform of this length. */
static bool may_be_own_prime(uint64_t m, size_t length) {
    return m > 1 && m >> NTT_PRIME_BITS == 0 && length <= (size_t)4 << NTT_MAX_ORDER &&
           (size_t)4 << __builtin_ctzll(m - 1) >= length;
}

/* The plan takes a copy, as the cache may soon drop this modulus. */
static bool use_own_prime(NttPlan *plan) {
    const uint64_t m = plan->mod.m;
    if (!may_be_own_prime(m, plan->length))
        return false;
    NttTables *tables = tables_of(plan);
    pthread_mutex_lock(&plan->context->cache_lock);
    size_t slot = 0;
    while (slot < KEPT_MODULI && tables->moduli[slot].mod.m != m)
        slot++;
    if (slot == KEPT_MODULI) {
        slot = tables->next_modulus++ % KEPT_MODULI;
        prime_init(plan->kernels, &tables->moduli[slot], m);
    }
    plan->own = tables->moduli[slot];
    pthread_mutex_unlock(&plan->context->cache_lock);
    return plan->own.order > 0;
}

/* Their product must pass terms * largest^2. The margin covers the rounding of the doubles. */
static size_t primes_needed(double terms, uint64_t largest) {
    const double bound = terms * (double)largest * (double)largest * (1 + 0x1p-40);
    size_t count = 1;
    for (double product = (double)ntt_fixed_primes[0]; count < NTT_MAX_PRIMES && product <= bound;)
        product *= (double)ntt_fixed_primes[count++];
    return count;
}

/* Loading, multiplying and joining are worth some levels, and each further segment costs a pass. */
double ntt_steps(size_t length) {
    enum { FIXED_LEVELS = 4, SEGMENT_STEPS = 300 };
    const double segments = __builtin_popcountl(length);
    return (double)length * (word_bit_length(length) + FIXED_LEVELS + 1.2 * (segments - 1)) +
           SEGMENT_STEPS * segments;
}

/* Rounds up to each power of two in turn, down to a 32nd of the whole. */
size_t ntt_length(size_t min_length, size_t max_segments) {
    if (min_length <= NTT_MIN_LENGTH)
        return NTT_MIN_LENGTH;
    const size_t whole = (size_t)1 << word_bit_length(min_length - 1);
    size_t best = whole;
    for (size_t unit = whole / 4; unit >= whole / 32 && unit >= NTT_MIN_LENGTH; unit /= 2) {
        const size_t length = (min_length + unit - 1) & -unit;
        if (length < best && (size_t)__builtin_popcountl(length) <= max_segments &&
            ntt_steps(length) < ntt_steps(best))
            best = length;
    }
    return best;
}

void ntt_plan_init(NttPlan *plan, Context *context, NttTarget target, size_t length, size_t terms) {
    plan->length = length;
    plan->context = context;
    plan->kernels = kernels_for(context);
    plan->mod = target.mod ? *target.mod : (WordModulus){0};
    plan->segment_count = 0;
    for (size_t rest = length; rest > 0; rest -= plan->segments[plan->segment_count++])
        plan->segments[plan->segment_count] = (size_t)1 << (word_bit_length(rest) - 1);
    if (use_own_prime(plan)) {
        plan->primes = NULL;
        plan->prime_count = 1;
        return;
    }
    plan->primes = fixed_primes(plan);
    if (target.mod)
        plan->prime_count = primes_needed((double)terms, target.mod->m - 1);
    else
        plan->prime_count = primes_needed((double)(terms ? terms : 1),
                                          target.radix == RADIX_BINARY ? UINT64_MAX : DECIMAL_BASE);
}

static NttPlan make_plan(Context *context, NttTarget target, size_t length, size_t terms) {
    NttPlan plan;
    ntt_plan_init(&plan, context, target, length, terms);
    return plan;
}

NttPlan ntt_plan_cyclic(Context *context, size_t min_length, size_t terms, const WordModulus *mod) {
    return make_plan(context, (NttTarget){.mod = mod}, ntt_length(min_length, 1), terms);
}

NttPlan ntt_plan(Context *context, size_t min_length, size_t terms, const WordModulus *mod) {
    return make_plan(context, (NttTarget){.mod = mod}, ntt_length(min_length, NTT_MAX_SEGMENTS),
                     terms);
}

NttPlan ntt_limb_plan(Context *context, Radix radix, size_t min_length, size_t terms) {
    return make_plan(context, (NttTarget){.radix = radix}, ntt_length(min_length, NTT_MAX_SEGMENTS),
                     terms);
}

size_t ntt_likely_primes(double length, uint64_t m) {
    const bool own = length >= 0 && length < 0x1p40 && may_be_own_prime(m, (size_t)length);
    return own ? 1 : primes_needed(length / 2, m - 1);
}

Cost convolve_cost(const Context *context, double length, uint64_t m) {
    const double primes = (double)ntt_likely_primes(length, m);
    const double steps = 3 * primes * length * (log2(length + 1) + 8);
    return (Cost){.bytes = 9 * length * (primes + 1),
                  .seconds = steps * crossovers(context)->ntt_step_seconds};
}
