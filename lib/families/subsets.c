/* Subsets of any size, subsets of size k, and multisets. */
#include "exact/factorial.h"
#include "families/kind.h"
#include "kernel/tuning.h"
#include "kernel/word.h"

#include <math.h>

static bool all_subsets_first(FamilyShape shape, MemberCode *code) {
    (void)shape;
    code->length = 0;
    return true;
}

static size_t all_subsets_next(FamilyShape shape, MemberCode *code) {
    const size_t following = code->length ? code->digits[code->length - 1] + 1 : 0;
    if (following < shape.n) {
        code->digits[code->length] = following;
        return code->length++;
    }
    if (code->length <= 1)
        return CODE_END;
    code->digits[--code->length - 1]++;
    return code->length - 1;
}

static Status all_subsets_count(Context *context, FamilyShape shape, mpz_ptr count) {
    TRY(context_afford(context, (Cost){.bits = (double)shape.n}));
    mpz_set_ui(count, 0);
    mpz_setbit(count, shape.n);
    return STATUS_OK;
}

/* Before a subset come its proper prefixes, and 2^(n-1-j) more for each position j that it skips. */
static Status all_subsets_rank(Context *context, FamilyShape shape, const MemberCode *code,
                               mpz_ptr rank) {
    TRY(context_afford(context, (Cost){.bits = (double)shape.n}));
    for (size_t i = 0, position = 0; i < code->length; i++, position++)
        for (; position < code->digits[i]; position++)
            mpz_setbit(rank, shape.n - 1 - position);
    mpz_add_ui(rank, rank, code->length);
    return STATUS_OK;
}

static Status all_subsets_unrank(Context *context, FamilyShape shape, mpz_ptr rank,
                                 MemberCode *code) {
    (void)context;
    for (size_t position = 0; mpz_sgn(rank) > 0; position++) {
        mpz_sub_ui(rank, rank, 1);
        for (; mpz_tstbit(rank, shape.n - 1 - position); position++)
            mpz_clrbit(rank, shape.n - 1 - position);
        code->digits[code->length++] = position;
    }
    return STATUS_OK;
}

const FamilyKind all_subsets_kind = {.form = FORM_RISING,
                                     .longest = shape_n,
                                     .first = all_subsets_first,
                                     .next = all_subsets_next,
                                     .count = all_subsets_count,
                                     .rank = all_subsets_rank,
                                     .unrank = all_subsets_unrank};

static bool subsets_first(FamilyShape shape, MemberCode *code) {
    code_fill(code, 0, shape_k_of_n(shape), 0, 1);
    return shape.k <= shape.n;
}

static size_t subsets_next(FamilyShape shape, MemberCode *code) {
    for (size_t i = shape.k; i-- > 0;)
        if (code->digits[i] < shape.n - shape.k + i) {
            code_fill(code, i, shape.k, code->digits[i] + 1, 1);
            return i;
        }
    return CODE_END;
}

static Status binomial(Context *context, mpz_ptr out, size_t top, size_t bottom) {
    if (bottom > top) {
        mpz_set_ui(out, 0);
        return STATUS_OK;
    }
    LOCAL_MPZ(n);
    mpz_set_ui(n, top);
    return big_binomial(context, out, n, bottom < top - bottom ? bottom : top - bottom);
}

static Status subsets_count(Context *context, FamilyShape shape, mpz_ptr count) {
    return binomial(context, count, shape.n, shape.k);
}

/* The number of subsets after one is the sum of binom(n - 1 - c_i, k - i) over its positions c_i. A
 * cursor moves from each term to the next: by single steps, or afresh over a long gap. */
typedef struct {
    Context *context;
    mpz_ptr value; /* binom(top, bottom) */
    size_t top, bottom;
    size_t work;
} BinomialCursor;

static Status cursor_start(BinomialCursor *cursor, FamilyShape shape) {
    cursor->top = shape.n;
    cursor->bottom = shape.k;
    TRY(binomial(cursor->context, cursor->value, shape.n, shape.k));
    const double k = (double)shape.k, steps = fmin((double)shape.n, 8 * k * k);
    return context_afford(cursor->context, (Cost){.seconds = 2 * LIMB_PRODUCT_SECONDS * steps *
                                                             (double)mpz_size(cursor->value)});
}

/* Lowers `top` by one, and multiplies by factor / top: top - bottom keeps `bottom` as it is. */
static Status cursor_step(BinomialCursor *cursor, size_t factor) {
    mpz_mul_ui(cursor->value, cursor->value, factor);
    mpz_divexact_ui(cursor->value, cursor->value, cursor->top--);
    return rank_progress(cursor->context, cursor->value, &cursor->work);
}

static Status cursor_move(BinomialCursor *cursor, size_t top) {
    if (top < cursor->bottom || top > cursor->top || cursor->top - top > cursor->bottom ||
        mpz_sgn(cursor->value) == 0) {
        cursor->top = top;
        TRY(context_stopping(cursor->context) ? context_progress(cursor->context, "ranking", 0, 0)
                                              : STATUS_OK);
        return binomial(cursor->context, cursor->value, top, cursor->bottom);
    }
    while (cursor->top > top)
        TRY(cursor_step(cursor, cursor->top - cursor->bottom));
    return STATUS_OK;
}

/* To binom(top - 1, bottom - 1), for the next position. */
static Status cursor_descend(BinomialCursor *cursor) {
    return cursor->top ? cursor_step(cursor, cursor->bottom--) : STATUS_OK;
}

/* A top whose binomial is near `bound`, since binom(t, k) is nearly (t - (k - 1)/2)^k / k!. */
static size_t cursor_guess(const BinomialCursor *cursor, mpz_srcptr bound, size_t least,
                           size_t most) {
    long wanted_exponent, exponent;
    const double ratio =
        mpz_get_d_2exp(&wanted_exponent, bound) / mpz_get_d_2exp(&exponent, cursor->value);
    const double k = (double)cursor->bottom;
    const double growth = expm1((log(ratio) + M_LN2 * (double)(wanted_exponent - exponent)) / k);
    const double shift = fmin(floor(((double)cursor->top - (k - 1) / 2) * growth), 0x1p64);
    const int128_t guess = (int128_t)cursor->top + (int128_t)shift;
    return guess < least ? least : guess > most ? most : (size_t)guess;
}

/* To the greatest top whose binomial is at most `bound`; that of the present top may be too. */
static Status cursor_fit(BinomialCursor *cursor, mpz_srcptr bound) {
    enum { GUESSES = 8 };
    for (size_t steps = cursor->bottom; steps > 0; steps--) {
        if (mpz_cmp(cursor->value, bound) <= 0)
            return STATUS_OK;
        TRY(cursor_step(cursor, cursor->top - cursor->bottom));
    }
    size_t fits = cursor->bottom - 1, too_high = cursor->top + 1;
    for (size_t round = 0; too_high - fits > 1; round++) {
        TRY(cursor_move(cursor, round < GUESSES
                                    ? cursor_guess(cursor, bound, fits + 1, too_high - 1)
                                    : fits + (too_high - fits) / 2));
        *(mpz_cmp(cursor->value, bound) <= 0 ? &fits : &too_high) = cursor->top;
    }
    return cursor_move(cursor, fits);
}

/* Adding i to the i-th position of a multiset makes it a subset of n + k - 1: `spread` is then 1. */
static Status rank_spread(Context *context, FamilyShape shape, const MemberCode *code,
                          size_t spread, mpz_ptr rank) {
    LOCAL_MPZ(term);
    BinomialCursor cursor = {.context = context, .value = term};
    TRY(cursor_start(&cursor, shape));
    mpz_sub_ui(rank, term, 1);
    for (size_t i = 0; i < shape.k; i++) {
        TRY(cursor_move(&cursor, shape.n - 1 - code->digits[i] - spread * i));
        mpz_sub(rank, rank, term);
        TRY(cursor_descend(&cursor));
    }
    return STATUS_OK;
}

static Status unrank_spread(Context *context, FamilyShape shape, mpz_ptr rank, size_t spread,
                            MemberCode *code) {
    LOCAL_MPZ(term);
    BinomialCursor cursor = {.context = context, .value = term};
    TRY(cursor_start(&cursor, shape));
    mpz_ptr after = rank;
    mpz_sub(after, term, rank);
    mpz_sub_ui(after, after, 1);
    for (; code->length < shape.k; code->length++) {
        TRY(cursor_fit(&cursor, after));
        code->digits[code->length] = shape.n - 1 - cursor.top - spread * code->length;
        mpz_sub(after, after, term);
        TRY(cursor_descend(&cursor));
    }
    return STATUS_OK;
}

static Status subsets_rank(Context *context, FamilyShape shape, const MemberCode *code,
                           mpz_ptr rank) {
    return rank_spread(context, shape, code, 0, rank);
}

static Status subsets_unrank(Context *context, FamilyShape shape, mpz_ptr rank, MemberCode *code) {
    return unrank_spread(context, shape, rank, 0, code);
}

const FamilyKind subsets_kind = {.form = FORM_RISING,
                                 .has_k = true,
                                 .longest = shape_k_of_n,
                                 .first = subsets_first,
                                 .next = subsets_next,
                                 .count = subsets_count,
                                 .rank = subsets_rank,
                                 .unrank = subsets_unrank};

static FamilyShape spread_shape(FamilyShape shape) {
    return (FamilyShape){shape.n ? shape.n + shape.k - 1 : 0, shape.k, NULL};
}

static bool multisets_first(FamilyShape shape, MemberCode *code) {
    code_fill(code, 0, shape.k, 0, 0);
    return shape.n > 0 || shape.k == 0;
}

static size_t multisets_next(FamilyShape shape, MemberCode *code) {
    for (size_t i = shape.k; i-- > 0;)
        if (code->digits[i] + 1 < shape.n) {
            code_fill(code, i, shape.k, code->digits[i] + 1, 0);
            return i;
        }
    return CODE_END;
}

static Status multisets_count(Context *context, FamilyShape shape, mpz_ptr count) {
    return subsets_count(context, spread_shape(shape), count);
}

static Status multisets_rank(Context *context, FamilyShape shape, const MemberCode *code,
                             mpz_ptr rank) {
    return rank_spread(context, spread_shape(shape), code, 1, rank);
}

static Status multisets_unrank(Context *context, FamilyShape shape, mpz_ptr rank,
                               MemberCode *code) {
    return unrank_spread(context, spread_shape(shape), rank, 1, code);
}

const FamilyKind multisets_kind = {.form = FORM_NOT_FALLING,
                                   .has_k = true,
                                   .longest = shape_k,
                                   .first = multisets_first,
                                   .next = multisets_next,
                                   .count = multisets_count,
                                   .rank = multisets_rank,
                                   .unrank = multisets_unrank};
