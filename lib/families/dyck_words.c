/* Dyck words: n ones and n zeros, with never more zeros than ones so far. */
#include "families/kind.h"
#include "kernel/tuning.h"

static size_t longest(FamilyShape shape) {
    return 2 * shape.n;
}

/* The least ending: straight down, then up and down in turn. */
static void finish_word(MemberCode *code, size_t start, size_t height) {
    size_t i = start;
    for (; i < start + height; i++)
        code->digits[i] = 0;
    for (; i < code->length; i += 2) {
        code->digits[i] = 1;
        code->digits[i + 1] = 0;
    }
}

static bool first(FamilyShape shape, MemberCode *code) {
    code->length = 2 * shape.n;
    finish_word(code, 0, 0);
    return true;
}

/* The word ends in 0, a run of ones and a run of zeros. That 0 becomes a 1. */
static size_t next(FamilyShape shape, MemberCode *code) {
    (void)shape;
    size_t i = code->length, height = 0;
    for (; i > 0 && code->digits[i - 1] == 0; i--)
        height++;
    for (; i > 0 && code->digits[i - 1] == 1; i--)
        height--;
    if (i == 0)
        return CODE_END;
    code->digits[i - 1] = 1;
    finish_word(code, i, height + 2);
    return i - 1;
}

static bool admits(FamilyShape shape, const MemberCode *code) {
    size_t height = 0;
    for (size_t i = 0; i < code->length; i++) {
        if (code->digits[i] > 1 || (code->digits[i] == 0 && height == 0))
            return false;
        height = code->digits[i] ? height + 1 : height - 1;
    }
    return height == 0 && code->length == 2 * shape.n;
}

static Status count(Context *context, FamilyShape shape, mpz_ptr out) {
    TRY(subsets_kind.count(context, (FamilyShape){2 * shape.n, shape.n, NULL}, out));
    mpz_divexact_ui(out, out, shape.n + 1);
    return STATUS_OK;
}

/* With u ups and d downs to go, there are N = binom(u + d, u) (d - u + 1)/(d + 1) endings, of which
 * N (d - u)(d + 1) / ((d - u + 1)(u + d)) go down next. Either reads the digits and adds up the rank,
 * or uses up the rank and writes the digits. */
static Status follow_word(Context *context, FamilyShape shape, const size_t *given, size_t *written,
                          mpz_ptr rank) {
    const double n = (double)shape.n;
    TRY(context_afford(context, (Cost){.seconds = 0.3 * LIMB_PRODUCT_SECONDS * n * n}));
    LOCAL_MPZ(endings);
    LOCAL_MPZ(downward);
    TRY(count(context, shape, endings));
    for (size_t i = 0, ups = shape.n, downs = shape.n, work = 0; downs > 0; i++) {
        mpz_mul_ui(downward, endings, downs - ups);
        mpz_mul_ui(downward, downward, downs + 1);
        mpz_divexact_ui(downward, downward, downs - ups + 1);
        mpz_divexact_ui(downward, downward, ups + downs);
        const bool up = given ? given[i] : mpz_cmp(rank, downward) >= 0;
        if (written)
            written[i] = up;
        if (up) {
            (given ? mpz_add : mpz_sub)(rank, rank, downward);
            mpz_sub(endings, endings, downward);
            ups--;
        } else {
            mpz_swap(endings, downward);
            downs--;
        }
        TRY(rank_progress(context, endings, &work));
    }
    return STATUS_OK;
}

static Status rank(Context *context, FamilyShape shape, const MemberCode *code, mpz_ptr out) {
    return follow_word(context, shape, code->digits, NULL, out);
}

static Status unrank(Context *context, FamilyShape shape, mpz_ptr index, MemberCode *code) {
    code->length = 2 * shape.n;
    return follow_word(context, shape, NULL, code->digits, index);
}

const FamilyKind dyck_words_kind = {.form = FORM_NUMBERS,
                                    .longest = longest,
                                    .first = first,
                                    .next = next,
                                    .count = count,
                                    .rank = rank,
                                    .unrank = unrank,
                                    .admits = admits};
