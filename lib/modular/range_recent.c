#include "modular/range_recent.h"

enum { RECENT_RANGES = 16, MAX_KEPT_LIMBS = 64 };

typedef struct {
    ProductKind kind;
    mpz_t ends[2]; /* the first term, and the one after the last */
    mpz_t product;
} Recent;

typedef struct {
    size_t used, next;
    Recent ranges[RECENT_RANGES];
} Recents;

static void clear_recents(void *contents) {
    Recents *recents = contents;
    for (Recent *recent = recents->ranges; recent < recents->ranges + recents->used; recent++)
        mpz_clears(recent->ends[0], recent->ends[1], recent->product, NULL);
}

static const CacheType RECENTS = {sizeof(Recents), clear_recents};

static void remember(Context *context, Modulus *modulus, ProductKind kind, mpz_srcptr const ends[2],
                     mpz_srcptr product) {
    if (mpz_size(ends[1]) > mpz_size(modulus->m) + MAX_KEPT_LIMBS)
        return;
    Recents *recents = modulus_attachment(modulus, &RECENTS);
    Recent *recent = &recents->ranges[recents->next];
    if (recents->next == recents->used) {
        mpz_inits(recent->ends[0], recent->ends[1], recent->product, NULL);
        recents->used++;
        modulus_account(context, modulus, 3 * mpz_size(modulus->m) * sizeof(mp_limb_t));
    }
    recents->next = (recents->next + 1) % RECENT_RANGES;
    recent->kind = kind;
    mpz_set(recent->ends[0], ends[0]);
    mpz_set(recent->ends[1], ends[1]);
    mpz_set(recent->product, product);
}

static int64_t low_word_difference(mpz_srcptr a, mpz_srcptr b) {
    return (int64_t)(mpz_get_ui(a) - mpz_get_ui(b));
}

static const Recent *nearest_recent(Modulus *modulus, ProductKind kind, mpz_srcptr const ends[2],
                                    uint64_t reach) {
    const Recents *recents = modulus_attachment(modulus, &RECENTS);
    const Recent *nearest = NULL;
    for (const Recent *recent = recents->ranges; recent < recents->ranges + recents->used;
         recent++) {
        const uint64_t head = word_magnitude(low_word_difference(ends[0], recent->ends[0]));
        const uint64_t tail = word_magnitude(low_word_difference(ends[1], recent->ends[1]));
        if (recent->kind == kind && head < reach && tail < reach - head) {
            reach = head + tail;
            nearest = recent;
        }
    }
    LOCAL_MPZ(difference); /* only the low words have been compared so far */
    for (size_t i = 0; nearest && i < 2; i++) {
        mpz_sub(difference, ends[i], nearest->ends[i]);
        if (mpz_cmp_si(difference, low_word_difference(ends[i], nearest->ends[i])) != 0)
            return NULL;
    }
    return nearest;
}

/* Fails with STATUS_UNABLE if the terms that went cannot be divided out. */
static Status adjust(Context *context, Modulus *modulus, RangeKernel kernel, const Recent *recent,
                     mpz_srcptr const ends[2], mpz_ptr out) {
    /* The kernel may remember products of its own, so all that is needed is read first. */
    const int64_t moves[2] = {low_word_difference(ends[0], recent->ends[0]),
                              low_word_difference(ends[1], recent->ends[1])};
    mpz_set(out, recent->product);
    LOCAL_MPZ(first);
    LOCAL_MPZ(between);
    for (size_t i = 0; i < 2; i++) {
        if (moves[i] == 0)
            continue;
        const uint64_t count = word_magnitude(moves[i]);
        mpz_sub_ui(first, ends[i], moves[i] > 0 ? count : 0);
        TRY(kernel(context, modulus, (TermRange){first, WORD_AS_MPZ(count)}, between));
        if ((moves[i] > 0) == (i == 0) && !modulus_invert(modulus, between, between))
            return STATUS_UNABLE;
        modulus_mul(modulus, out, out, between);
    }
    return STATUS_OK;
}

Status product_near_recent(Context *context, Modulus *modulus, ProductKind kind, RangeKernel kernel,
                           TermRange range, uint64_t reach, mpz_ptr out) {
    LOCAL_MPZ(end);
    mpz_add(end, range.first, range.count);
    mpz_srcptr const ends[2] = {range.first, end};
    const Recent *recent = nearest_recent(modulus, kind, ends, reach);
    Status status = recent ? adjust(context, modulus, kernel, recent, ends, out) : STATUS_UNABLE;
    if (status == STATUS_UNABLE)
        status = kernel(context, modulus, range, out);
    if (status == STATUS_OK)
        remember(context, modulus, kind, ends, out);
    return status;
}
