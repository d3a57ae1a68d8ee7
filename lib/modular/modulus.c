#include "modular/modulus.h"

#include "kernel/tuning.h"
#include "primes/factor.h"
#include "primes/primality.h"

#include <math.h>

enum { CACHED_MODULI = 48, CACHED_BYTES = 64 << 20, HEAVY_BYTES = 1 << 12 };
/* What splitting may take: a typical time for a word, or so many products for a longer modulus. */
static const double WORD_SPLIT_SECONDS = 15000 * WORD_PRODUCT_SECONDS, SPLIT_PRODUCTS = 3e6;

typedef struct Attachment {
    const CacheType *type;
    void *contents;
    struct Attachment *next;
} Attachment;

/* The most recently used comes first. Each holds a reference. */
typedef struct {
    size_t count;
    struct {
        uint64_t low_word;
        Modulus *modulus;
    } entries[CACHED_MODULI];
} ModulusCache;

static void clear_cache(void *contents) {
    const ModulusCache *cache = contents;
    for (size_t i = 0; i < cache->count; i++)
        modulus_release(cache->entries[i].modulus);
}

static const CacheType MODULUS_CACHE = {sizeof(ModulusCache), clear_cache};

static bool owns_parts(const Modulus *modulus) {
    return modulus->parts != &modulus->self;
}

void modulus_release(Modulus *modulus) {
    if (!modulus || --modulus->references > 0)
        return;
    if (owns_parts(modulus)) {
        for (size_t i = 0; i < modulus->part_count; i++)
            modulus_release(modulus->parts[i]);
        memory_free(modulus->parts);
    }
    for (Attachment *attachment = modulus->attachments, *next; attachment; attachment = next) {
        next = attachment->next;
        if (attachment->type->clear)
            attachment->type->clear(attachment->contents);
        memory_free(attachment->contents);
        memory_free(attachment);
    }
    mpz_clear(modulus->m);
    mpz_clear(modulus->prime);
    memory_free(modulus);
}

static size_t bytes_held(const Modulus *modulus) {
    size_t bytes = modulus->bytes;
    for (size_t i = 0; owns_parts(modulus) && i < modulus->part_count; i++)
        bytes += modulus->parts[i]->bytes;
    return bytes;
}

/* Lets idle moduli go, the oldest first. One in use stays, as dropping it would free nothing. */
static void trim(ModulusCache *cache) {
    size_t bytes = 0, kept = 0;
    for (size_t i = 0; i < cache->count; i++) {
        Modulus *modulus = cache->entries[i].modulus;
        const size_t held = bytes_held(modulus);
        if (bytes + held > CACHED_BYTES && held >= HEAVY_BYTES && modulus->references == 1) {
            modulus_release(modulus);
        } else {
            bytes += held;
            cache->entries[kept++] = cache->entries[i];
        }
    }
    cache->count = kept;
}

void modulus_account(Context *context, Modulus *modulus, size_t bytes) {
    modulus->bytes += bytes;
    if (modulus->bytes >= HEAVY_BYTES)
        trim(context_cache(context, &MODULUS_CACHE));
}

static Modulus *bring_to_front(ModulusCache *cache, size_t index, Modulus *modulus) {
    if (index > 0)
        memmove(cache->entries + 1, cache->entries, index * sizeof cache->entries[0]);
    cache->entries[0].low_word = mpz_getlimbn(modulus->m, 0);
    cache->entries[0].modulus = modulus;
    return modulus_retain(modulus);
}

static Modulus *insert(Context *context, ModulusCache *cache, mpz_srcptr m) {
    Modulus *modulus = memory_zeroed(1, sizeof *modulus);
    mpz_init_set(modulus->m, m);
    mpz_init(modulus->prime);
    modulus->is_word = mpz_size(m) == 1;
    if (modulus->is_word)
        modulus->word = word_modulus(mpz_get_ui(m));
    modulus->self = modulus;
    modulus->references = 1;
    if (cache->count == CACHED_MODULI)
        modulus_release(cache->entries[--cache->count].modulus);
    bring_to_front(cache, cache->count++, modulus);
    modulus_account(context, modulus, mpz_size(m) * sizeof(mp_limb_t));
    return modulus;
}

Modulus *modulus_acquire(Context *context, mpz_srcptr m) {
    ModulusCache *cache = context_cache(context, &MODULUS_CACHE);
    const uint64_t low_word = mpz_getlimbn(m, 0);
    for (size_t i = 0; i < cache->count; i++) {
        Modulus *modulus = cache->entries[i].modulus;
        if (cache->entries[i].low_word == low_word &&
            (modulus->is_word ? mpz_size(m) == 1 : mpz_cmp(modulus->m, m) == 0))
            return bring_to_front(cache, i, modulus);
    }
    return insert(context, cache, m);
}

Modulus *modulus_acquire_word(Context *context, uint64_t m) {
    mp_limb_t limb = m;
    const mpz_t view = MPZ_ROINIT_N(&limb, 1);
    return modulus_acquire(context, view);
}

static void become_own_part(Modulus *modulus) {
    modulus->parts = &modulus->self;
    modulus->part_count = 1;
    modulus->is_split = modulus->is_tested = true;
}

static void set_prime_power(Modulus *modulus, mpz_srcptr prime, uint64_t exponent) {
    if (modulus->exponent)
        return;
    mpz_set(modulus->prime, prime);
    modulus->exponent = exponent;
    modulus->word_prime = mpz_size(prime) == 1 ? mpz_get_ui(prime) : 0;
    become_own_part(modulus);
}

static Modulus *acquire_built_power(Context *context, mpz_srcptr prime, uint64_t exponent) {
    if (mpz_size(prime) == 1 && exponent <= 64 / mpz_sizeinbase(prime, 2)) {
        uint64_t m = 1;
        for (uint64_t i = 0; i < exponent; i++)
            m *= mpz_get_ui(prime);
        return modulus_acquire_word(context, m);
    }
    LOCAL_MPZ(m);
    mpz_pow_ui(m, prime, exponent);
    return modulus_acquire(context, m);
}

Modulus *modulus_acquire_power(Context *context, mpz_srcptr prime, uint64_t exponent) {
    Modulus *modulus = acquire_built_power(context, prime, exponent);
    set_prime_power(modulus, prime, exponent);
    return modulus;
}

bool modulus_is_prime(Modulus *modulus) {
    if (!modulus->is_tested && big_is_prime(modulus->m))
        set_prime_power(modulus, modulus->m, 1);
    modulus->is_tested = true;
    return modulus->exponent == 1;
}

static void adopt_parts(Context *context, Modulus *modulus, const Factors *factors) {
    LOCAL_MPZ(rest);
    mpz_set(rest, modulus->m);
    modulus->parts = memory_array(factors->count + 1, sizeof *modulus->parts);
    for (size_t i = 0; i < factors->count; i++) {
        const PrimePower *factor = &factors->items[i];
        Modulus *part = modulus_acquire_power(context, factor->prime, factor->exponent);
        mpz_divexact(rest, rest, part->m);
        modulus->parts[modulus->part_count++] = part;
    }
    if (mpz_cmp_ui(rest, 1) != 0) {
        Modulus *part = modulus_acquire(context, rest);
        if (!part->is_split)
            become_own_part(part);
        modulus->parts[modulus->part_count++] = part;
    }
    modulus->is_split = modulus->is_tested = true;
}

Status modulus_split(Context *context, Modulus *modulus) {
    if (modulus->is_split || (modulus->is_word && modulus_is_prime(modulus)))
        return STATUS_OK;
    LOCAL_FACTORS(factors);
    const Status status = big_factor(context, modulus->m, FACTOR_MODULUS, &factors);
    if (status >= STATUS_STOPPED)
        return status;
    if (status == STATUS_OK && factors.count == 1)
        set_prime_power(modulus, factors.items[0].prime, factors.items[0].exponent);
    else if (status != STATUS_OK && factors.count == 0)
        become_own_part(modulus);
    else
        adopt_parts(context, modulus, &factors);
    return STATUS_OK;
}

double modulus_split_seconds(const Modulus *modulus) {
    if (modulus->is_split)
        return 0;
    return modulus->is_word ? WORD_SPLIT_SECONDS : SPLIT_PRODUCTS * modulus_mul_seconds(modulus);
}

Status modulus_split_if_worthwhile(Context *context, Modulus *modulus, double seconds_without) {
    if (modulus->is_split)
        return STATUS_OK;
    const double product = modulus_mul_seconds(modulus);
    const double split = modulus_split_seconds(modulus);
    const double test = 4 * (double)mpz_sizeinbase(modulus->m, 2) * product;
    if (rent_buys(context, &modulus->split_rent, seconds_without, (Price){.seconds = split}))
        return modulus_split(context, modulus);
    if (!modulus->is_tested &&
        rent_buys(context, &modulus->test_rent, seconds_without, (Price){.seconds = test}))
        modulus_is_prime(modulus);
    return STATUS_OK;
}

Status modulus_factor(Context *context, Modulus *modulus) {
    TRY(modulus_split(context, modulus));
    const Modulus *last = modulus->part_count ? modulus->parts[modulus->part_count - 1] : NULL;
    if (!last || last->exponent)
        return STATUS_OK;
    return FAIL(context, STATUS_REFUSED,
                "this needs the prime factors of the modulus, and a part of about %zu digits has "
                "none within reach",
                mpz_sizeinbase(last->m, 10));
}

void *modulus_attachment(Modulus *modulus, const CacheType *type) {
    for (Attachment *attachment = modulus->attachments; attachment; attachment = attachment->next) {
        if (attachment->type == type)
            return attachment->contents;
    }
    Attachment *attachment = memory_array(1, sizeof *attachment);
    *attachment = (Attachment){type, memory_zeroed(1, type->size), modulus->attachments};
    modulus->attachments = attachment;
    return attachment->contents;
}

void modulus_mul(const Modulus *modulus, mpz_ptr out, mpz_srcptr a, mpz_srcptr b) {
    if (modulus->is_word) {
        mpz_set_ui(out, word_mul(modulus_word_residue(modulus, a), modulus_word_residue(modulus, b),
                                 &modulus->word));
        return;
    }
    mpz_mul(out, a, b);
    if (modulus->word_prime == 2)
        mpz_fdiv_r_2exp(out, out, modulus->exponent);
    else
        mpz_mod(out, out, modulus->m);
}

bool modulus_invert(const Modulus *modulus, mpz_ptr out, mpz_srcptr a) {
    if (!modulus->is_word)
        return mpz_invert(out, a, modulus->m);
    uint64_t inverse;
    const bool is_unit = word_invert(modulus_word_residue(modulus, a), modulus->word.m, &inverse);
    mpz_set_ui(out, inverse);
    return is_unit;
}

bool modulus_reduce_rational(const Modulus *modulus, mpz_ptr out, mpq_srcptr x) {
    if (mpz_cmp_ui(mpq_denref(x), 1) == 0) {
        mpz_mod(out, mpq_numref(x), modulus->m);
        return true;
    }
    if (!modulus_invert(modulus, out, mpq_denref(x)))
        return false;
    modulus_mul(modulus, out, out, mpq_numref(x));
    return true;
}

double modulus_mul_seconds(const Modulus *modulus) {
    if (modulus->is_word)
        return 2.5 * WORD_PRODUCT_SECONDS;
    const double size = (double)mpz_size(modulus->m);
    /* Schoolbook, Toom and transform sizes. */
    return GMP_CALL_SECONDS +
           2 * LIMB_PRODUCT_SECONDS * size * fmin(size + 4, fmin(7 * sqrt(size), 50 * log2(size)));
}
