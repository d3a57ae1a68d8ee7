/* The ways to write n as a sum of positive integers: compositions, and partitions, whose parts descend. */
#include "exact/partitions.h"
#include "families/kind.h"
#include "families/number_row.h"
#include "kernel/tuning.h"

#include <math.h>

static bool all_ones(FamilyShape shape, MemberCode *code) {
    code_fill(code, 0, shape.n, 1, 0);
    return true;
}

static bool compositions_admit(FamilyShape shape, const MemberCode *code) {
    size_t rest = shape.n;
    for (size_t i = 0; i < code->length; rest -= code->digits[i++])
        if (code->digits[i] == 0 || code->digits[i] > rest)
            return false;
    return rest == 0;
}

static size_t compositions_next(FamilyShape shape, MemberCode *code) {
    (void)shape;
    if (code->length < 2)
        return CODE_END;
    const size_t grown = code->length - 2;
    code->digits[grown]++;
    code_fill(code, grown + 1, grown + code->digits[grown + 1], 1, 0);
    return grown;
}

static Status compositions_count(Context *context, FamilyShape shape, mpz_ptr count) {
    return all_subsets_kind.count(context, (FamilyShape){shape.n ? shape.n - 1 : 0, 0}, count);
}

/* The rank has a bit for each gap between n ones, from the left, which is 0 where a part ends. */
static Status compositions_rank(Context *context, FamilyShape shape, const MemberCode *code,
                                mpz_ptr rank) {
    TRY(compositions_count(context, shape, rank));
    mpz_sub_ui(rank, rank, 1);
    for (size_t i = 0, rest = shape.n; i + 1 < code->length; i++) {
        rest -= code->digits[i];
        mpz_clrbit(rank, rest - 1);
    }
    return STATUS_OK;
}

static Status compositions_unrank(Context *context, FamilyShape shape, mpz_ptr rank,
                                  MemberCode *code) {
    (void)context;
    for (size_t rest = shape.n, part = 1; rest-- > 0; part++)
        if (rest == 0 || !mpz_tstbit(rank, rest - 1)) {
            code->digits[code->length++] = part;
            part = 0;
        }
    return STATUS_OK;
}

const FamilyKind compositions_kind = {.form = FORM_NUMBERS,
                                      .longest = shape_n,
                                      .first = all_ones,
                                      .next = compositions_next,
                                      .count = compositions_count,
                                      .rank = compositions_rank,
                                      .unrank = compositions_unrank,
                                      .admits = compositions_admit};

static bool partitions_admit(FamilyShape shape, const MemberCode *code) {
    for (size_t i = 1; i < code->length; i++)
        if (code->digits[i] > code->digits[i - 1])
            return false;
    return compositions_admit(shape, code);
}

/* Raises the last part that can be raised and has parts after it, and breaks those into ones. */
static size_t partitions_next(FamilyShape shape, MemberCode *code) {
    (void)shape;
    if (code->length < 2)
        return CODE_END;
    size_t *digits = code->digits, grown = code->length - 2;
    const size_t part = digits[grown];
    while (grown > 0 && digits[grown - 1] == part)
        grown--;
    const size_t rest = (code->length - 2 - grown) * part + digits[code->length - 1];
    digits[grown]++;
    if (part == 1)
        code->length--;
    else
        code_fill(code, grown + 1, grown + rest, 1, 0);
    return grown;
}

static Status partitions_count(Context *context, FamilyShape shape, mpz_ptr count) {
    return big_partitions(context, count, shape.n);
}

/* Entry m of the row counts the partitions of m into parts up to `largest`. One row is enough: it is
 * raised as far as the first part, and lowered again for the later ones. */
typedef struct {
    Context *context;
    mpz_t *counts;
    size_t largest, work;
} BoundedSums;

static Status allow_larger(BoundedSums *row, size_t n) {
    const size_t part = ++row->largest;
    for (size_t m = part; m <= n; m++) {
        mpz_add(row->counts[m], row->counts[m], row->counts[m - part]);
        TRY(rank_progress(row->context, row->counts[m], &row->work));
    }
    return STATUS_OK;
}

static Status forbid_largest(BoundedSums *row, size_t n) {
    const size_t part = row->largest--;
    for (size_t m = n; m >= part; m--) {
        mpz_sub(row->counts[m], row->counts[m], row->counts[m - part]);
        TRY(rank_progress(row->context, row->counts[m], &row->work));
    }
    return STATUS_OK;
}

/* p(n) has about 3.7 sqrt(n) bits. */
static Status afford_row(Context *context, size_t n, double largest) {
    const double limbs = 1 + sqrt((double)n) / 17;
    return context_afford(
        context, (Cost){.bytes = (double)n * (48 + 8 * limbs),
                        .seconds = 2.5 * LIMB_SUM_SECONDS * (double)n * largest * (10 + limbs)});
}

/* Before a partition come, for each part, those that agree so far and go on with smaller parts. */
static Status partitions_rank(Context *context, FamilyShape shape, const MemberCode *code,
                              mpz_ptr rank) {
    if (shape.n == 0)
        return STATUS_OK;
    TRY(afford_row(context, shape.n, (double)code->digits[0]));
    LOCAL_NUMBER_ROW(counts, shape.n + 1);
    mpz_set_ui(counts.at[0], 1);
    BoundedSums row = {.context = context, .counts = counts.at};
    while (row.largest + 1 < code->digits[0])
        TRY(allow_larger(&row, shape.n));
    for (size_t i = 0, rest = shape.n; i < code->length; rest -= code->digits[i++]) {
        while (row.largest >= code->digits[i])
            TRY(forbid_largest(&row, rest));
        mpz_add(rank, rank, counts.at[rest]);
    }
    return STATUS_OK;
}

static Status partitions_unrank(Context *context, FamilyShape shape, mpz_ptr rank,
                                MemberCode *code) {
    /* The first part of a typical partition is 0.4 sqrt(n) log n. */
    const double n = (double)shape.n;
    TRY(afford_row(context, shape.n,
                   fmin(0.5 * sqrt(n) * log1p(n), (double)mpz_sizeinbase(rank, 2))));
    LOCAL_NUMBER_ROW(counts, shape.n + 1);
    mpz_set_ui(counts.at[0], 1);
    BoundedSums row = {.context = context, .counts = counts.at};
    while (mpz_cmp(counts.at[shape.n], rank) <= 0)
        TRY(allow_larger(&row, shape.n));
    for (size_t rest = shape.n; rest > 0; rest -= row.largest + 1) {
        while (mpz_cmp(counts.at[rest], rank) > 0)
            TRY(forbid_largest(&row, rest));
        mpz_sub(rank, rank, counts.at[rest]);
        code->digits[code->length++] = row.largest + 1;
    }
    return STATUS_OK;
}

const FamilyKind partitions_kind = {.form = FORM_NUMBERS,
                                    .longest = shape_n,
                                    .first = all_ones,
                                    .next = partitions_next,
                                    .count = partitions_count,
                                    .rank = partitions_rank,
                                    .unrank = partitions_unrank,
                                    .admits = partitions_admit};
