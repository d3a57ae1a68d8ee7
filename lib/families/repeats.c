/* The distinct orders and selections of items that repeat. A digit is the number of a distinct item. */
#include "exact/factorial.h"
#include "exact/product.h"
#include "families/choices.h"
#include "kernel/tuning.h"
#include "kernel/word.h"

static size_t copies_of(FamilyShape shape, size_t item) {
    return (size_t)shape_choices(shape)->at[item].range.first;
}

static size_t all_copies(FamilyShape shape) {
    size_t total = 0;
    for (size_t item = 0; item < shape.n; item++)
        total += copies_of(shape, item);
    return total;
}

/* Fills the code up to k digits with the least items from `item` on. */
static void fill_from(FamilyShape shape, MemberCode *code, size_t start, size_t item) {
    for (code->length = start; code->length < shape.k; item++)
        code_fill(code, code->length, word_min(shape.k, code->length + copies_of(shape, item)),
                  item, 0);
}

static bool least_items(FamilyShape shape, MemberCode *code) {
    if (!shape_choices(shape)->is_empty)
        fill_from(shape, code, 0, 0);
    return !shape_choices(shape)->is_empty;
}

static bool has_copies_enough(FamilyShape shape, const MemberCode *code) {
    LOCAL_ARRAY(size_t, used, shape.n);
    for (size_t i = 0; i < code->length; i++)
        if (++used[code->digits[i]] > copies_of(shape, code->digits[i]))
            return false;
    return true;
}

/* For so many steps on a number of so many bits. */
static Status afford_steps(Context *context, size_t steps, mpz_srcptr number) {
    const double limbs = (double)mpz_size(number);
    return context_afford(context,
                          (Cost){.seconds = 4 * LIMB_PRODUCT_SECONDS * (double)steps * limbs});
}

static size_t anagrams_next(FamilyShape shape, MemberCode *code) {
    return digits_next_order(shape.k, code->digits);
}

static Status anagrams_count(Context *context, FamilyShape shape, mpz_ptr count) {
    LOCAL_ARRAY(FactorialPower, terms, shape.n + 1);
    for (size_t item = 0; item < shape.n; item++)
        terms[item] = (FactorialPower){copies_of(shape, item), -1};
    terms[shape.n] = (FactorialPower){shape.k, 1};
    return big_factorial_ratio(context, count, terms, shape.n + 1);
}

/* Each of the r copies that are left comes next in 1/r of the orders that are left. Either reads the
 * digits and adds up the rank, or uses up the rank and writes the digits. */
static Status follow_anagram(Context *context, FamilyShape shape, const size_t *given,
                             size_t *written, mpz_ptr rank) {
    LOCAL_MPZ(orders);
    LOCAL_MPZ(share);
    TRY(anagrams_count(context, shape, orders));
    TRY(afford_steps(context, shape.k, orders));
    LOCAL_ARRAY(size_t, used, shape.n);
    for (size_t i = 0, work = 0; i < shape.k; i++) {
        const size_t left = shape.k - i;
        if (!given) {
            mpz_mul_ui(share, rank, left);
            mpz_fdiv_q(share, share, orders);
        }
        const size_t copy = given ? SIZE_MAX : mpz_get_ui(share),
                     last = given ? given[i] : SIZE_MAX;
        size_t item = 0, below = 0;
        for (; item < last && below + copies_of(shape, item) - used[item] <= copy; item++)
            below += copies_of(shape, item) - used[item];
        if (written)
            written[i] = item;
        mpz_mul_ui(share, orders, below);
        mpz_divexact_ui(share, share, left);
        (given ? mpz_add : mpz_sub)(rank, rank, share);
        mpz_mul_ui(orders, orders, copies_of(shape, item) - used[item]++);
        mpz_divexact_ui(orders, orders, left);
        TRY(rank_progress(context, orders, &work));
    }
    return STATUS_OK;
}

static Status anagrams_rank(Context *context, FamilyShape shape, const MemberCode *code,
                            mpz_ptr rank) {
    return follow_anagram(context, shape, code->digits, NULL, rank);
}

static Status anagrams_unrank(Context *context, FamilyShape shape, mpz_ptr rank, MemberCode *code) {
    code->length = shape.k;
    return follow_anagram(context, shape, NULL, code->digits, rank);
}

const FamilyKind anagrams_kind = {.form = FORM_ANY,
                                  .has_k = true,
                                  .longest = shape_k,
                                  .first = least_items,
                                  .next = anagrams_next,
                                  .count = anagrams_count,
                                  .rank = anagrams_rank,
                                  .unrank = anagrams_unrank,
                                  .admits = has_copies_enough};

static size_t selection_longest(FamilyShape shape) {
    return shape_choices(shape)->is_empty ? 0 : shape.k;
}

static size_t selection_next(FamilyShape shape, MemberCode *code) {
    for (size_t i = shape.k; i-- > 0;)
        if (shape_choices(shape)->at[code->digits[i]].later >= shape.k - i) {
            fill_from(shape, code, i, code->digits[i] + 1);
            return i;
        }
    return CODE_END;
}

/* A selection is a bounded sum of the copies taken. More of an earlier item comes first, so the
 * position in each choice is the number of copies left. */
static FamilyShape sum_shape(FamilyShape shape) {
    return (FamilyShape){0, shape.n, shape.details};
}

static Status selection_rank(Context *context, FamilyShape shape, const MemberCode *code,
                             mpz_ptr rank) {
    LOCAL_ARRAY(size_t, left, shape.n);
    for (size_t item = 0; item < shape.n; item++)
        left[item] = copies_of(shape, item);
    for (size_t i = 0; i < code->length; i++)
        left[code->digits[i]]--;
    return bounded_sums_kind.rank(context, sum_shape(shape), &(MemberCode){left, shape.n}, rank);
}

static Status selection_unrank(Context *context, FamilyShape shape, mpz_ptr rank,
                               MemberCode *code) {
    LOCAL_ARRAY(size_t, left, shape.n);
    TRY(bounded_sums_kind.unrank(context, sum_shape(shape), rank, &(MemberCode){left, 0}));
    for (size_t item = 0; item < shape.n; item++)
        code_fill(code, code->length, code->length + copies_of(shape, item) - left[item], item, 0);
    return STATUS_OK;
}

const FamilyKind submultisets_kind = {.form = FORM_NOT_FALLING,
                                      .has_k = true,
                                      .longest = selection_longest,
                                      .first = least_items,
                                      .next = selection_next,
                                      .rank = selection_rank,
                                      .unrank = selection_unrank,
                                      .admits = has_copies_enough};

static bool all_first(FamilyShape shape, MemberCode *code) {
    (void)shape;
    code->length = 0;
    return true;
}

/* A selection comes just before those that extend it. */
static size_t all_next(FamilyShape shape, MemberCode *code) {
    size_t *digits = code->digits, item = 0;
    if (code->length) {
        item = digits[code->length - 1];
        const size_t copies = copies_of(shape, item);
        item += code->length >= copies && digits[code->length - copies] == item;
    }
    if (item < shape.n) {
        digits[code->length] = item;
        return code->length++;
    }
    code->length -= shape.n ? copies_of(shape, shape.n - 1) : 0;
    if (code->length == 0)
        return CODE_END;
    digits[code->length - 1]++;
    return code->length - 1;
}

static Status all_count(Context *context, FamilyShape shape, mpz_ptr count) {
    LOCAL_ARRAY(uint64_t, options, shape.n);
    for (size_t item = 0; item < shape.n; item++)
        options[item] = copies_of(shape, item) + 1;
    return product_of_words(context, count, options, shape.n);
}

/* With c copies of an item left, and t selections of the later items, c t members go on with it. */
static Status follow_selection(Context *context, FamilyShape shape, const MemberCode *given,
                               MemberCode *written, mpz_ptr rank) {
    LOCAL_MPZ(later);
    LOCAL_MPZ(share);
    TRY(all_count(context, shape, later));
    TRY(afford_steps(context, all_copies(shape), later));
    void (*const apply)(mpz_ptr, mpz_srcptr, mpz_srcptr) = given ? mpz_add : mpz_sub;
    for (size_t i = 0, items = 0, left = 0, work = 0; given ? i < given->length : mpz_sgn(rank) > 0;
         i++, left--) {
        apply(rank, rank, AS_MPZ(value_word(1)));
        for (;;) {
            TRY(rank_progress(context, later, &work));
            mpz_mul_ui(share, later, left);
            if (given ? given->digits[i] < items : mpz_cmp(rank, share) < 0)
                break;
            apply(rank, rank, share);
            left = copies_of(shape, items++);
            mpz_divexact_ui(later, later, left + 1);
        }
        if (written)
            written->digits[written->length++] = items - 1;
    }
    return STATUS_OK;
}

static Status all_rank(Context *context, FamilyShape shape, const MemberCode *code, mpz_ptr rank) {
    return follow_selection(context, shape, code, NULL, rank);
}

static Status all_unrank(Context *context, FamilyShape shape, mpz_ptr rank, MemberCode *code) {
    return follow_selection(context, shape, NULL, code, rank);
}

const FamilyKind all_submultisets_kind = {.form = FORM_NOT_FALLING,
                                          .longest = all_copies,
                                          .first = all_first,
                                          .next = all_next,
                                          .count = all_count,
                                          .rank = all_rank,
                                          .unrank = all_unrank,
                                          .admits = has_copies_enough};
