/* Tuples, products and permutations. A rank is a numeral: in base n for a tuple, in the sizes of the
 * factors for a product, and in the bases n, n - 1, ... for a permutation, each of whose digits counts
 * the unused positions below its own (Lehmer's code). */
#include "exact/divide.h"
#include "exact/factorial.h"
#include "exact/multiply.h"
#include "exact/product.h"
#include "families/choices.h"
#include "kernel/tuning.h"

#include <math.h>

enum { DIGITS_ONE_BY_ONE = 64 };

/* Digit i is in base n - i * fall, or else in the size of choice i. */
typedef struct {
    Context *context;
    size_t n, fall;
    const Choices *choices;
} Bases;

static size_t base_of(const Bases *bases, size_t i) {
    return bases->choices ? bases->choices->at[i].range.count : bases->n - i * bases->fall;
}

static Status bases_product(const Bases *bases, size_t start, size_t end, mpz_ptr product) {
    if (bases->choices) {
        LOCAL_ARRAY(uint64_t, sizes, end - start);
        for (size_t i = start; i < end; i++)
            sizes[i - start] = base_of(bases, i);
        return product_of_words(bases->context, product, sizes, end - start);
    }
    LOCAL_MPZ(first);
    mpz_set_ui(first, bases->n - start * bases->fall);
    return (bases->fall ? big_falling : big_pow)(bases->context, product, first, end - start);
}

static Status join_digits(const Bases *bases, const size_t *digits, size_t start, size_t end,
                          mpz_ptr number) {
    if (end - start <= DIGITS_ONE_BY_ONE) {
        mpz_set_ui(number, 0);
        for (size_t i = start; i < end; i++) {
            mpz_mul_ui(number, number, base_of(bases, i));
            mpz_add_ui(number, number, digits[i]);
        }
        return STATUS_OK;
    }
    const size_t middle = start + (end - start) / 2;
    LOCAL_MPZ(part);
    TRY(join_digits(bases, digits, start, middle, number));
    TRY(bases_product(bases, middle, end, part));
    big_mul(bases->context, number, number, part);
    TRY(join_digits(bases, digits, middle, end, part));
    mpz_add(number, number, part);
    return STATUS_OK;
}

/* Overwrites the number. */
static Status split_digits(const Bases *bases, mpz_ptr number, size_t start, size_t end,
                           size_t *digits) {
    if (end - start <= DIGITS_ONE_BY_ONE) {
        for (size_t i = end; i-- > start;)
            digits[i] = mpz_fdiv_q_ui(number, number, base_of(bases, i));
        return STATUS_OK;
    }
    const size_t middle = start + (end - start) / 2;
    LOCAL_MPZ(high);
    LOCAL_MPZ(low);
    LOCAL_MPZ(product);
    TRY(bases_product(bases, middle, end, product));
    big_divide(bases->context, high, low, number, product);
    TRY(split_digits(bases, high, start, middle, digits));
    return split_digits(bases, low, middle, end, digits);
}

static Status afford_numeral(Context *context, FamilyShape shape) {
    const double bits = (double)shape.k * log2((double)shape.n + 1);
    return context_afford(context,
                          (Cost){.bytes = bits + 32 * (double)shape.k,
                                 .seconds = 10 * GMP_CALL_SECONDS * (bits + (double)shape.k)});
}

static bool tuples_first(FamilyShape shape, MemberCode *code) {
    return multisets_kind.first(shape, code);
}

static size_t tuples_next(FamilyShape shape, MemberCode *code) {
    for (size_t i = shape.k; i-- > 0; code->digits[i] = 0)
        if (++code->digits[i] < shape.n)
            return i;
    return CODE_END;
}

static Status tuples_count(Context *context, FamilyShape shape, mpz_ptr count) {
    return bases_product(&(Bases){context, shape.n, 0, shape.details}, 0, shape.k, count);
}

static Status tuples_rank(Context *context, FamilyShape shape, const MemberCode *code,
                          mpz_ptr rank) {
    TRY(afford_numeral(context, shape));
    return join_digits(&(Bases){context, shape.n, 0, shape.details}, code->digits, 0, shape.k,
                       rank);
}

static Status tuples_unrank(Context *context, FamilyShape shape, mpz_ptr rank, MemberCode *code) {
    TRY(afford_numeral(context, shape));
    code->length = shape.k;
    return split_digits(&(Bases){context, shape.n, 0, shape.details}, rank, 0, shape.k,
                        code->digits);
}

const FamilyKind tuples_kind = {.form = FORM_ANY,
                                .has_k = true,
                                .longest = shape_k,
                                .first = tuples_first,
                                .next = tuples_next,
                                .count = tuples_count,
                                .rank = tuples_rank,
                                .unrank = tuples_unrank};

static bool cartesian_first(FamilyShape shape, MemberCode *code) {
    code_fill(code, 0, shape.k, 0, 0);
    return !shape_choices(shape)->is_empty;
}

static size_t cartesian_next(FamilyShape shape, MemberCode *code) {
    const Choice *choices = shape_choices(shape)->at;
    for (size_t i = shape.k; i-- > 0; code->digits[i] = 0)
        if (++code->digits[i] < choices[i].range.count)
            return i;
    return CODE_END;
}

static Status cartesian_count(Context *context, FamilyShape shape, mpz_ptr count) {
    mpz_set_ui(count, 0);
    return shape_choices(shape)->is_empty ? STATUS_OK : tuples_count(context, shape, count);
}

const FamilyKind cartesian_kind = {.form = FORM_CHOICES,
                                   .has_k = true,
                                   .longest = shape_k,
                                   .first = cartesian_first,
                                   .next = cartesian_next,
                                   .count = cartesian_count,
                                   .rank = tuples_rank,
                                   .unrank = tuples_unrank};

/* After the k digits of the code, a walk keeps the same positions in rising order. */
static size_t permutations_walk_room(FamilyShape shape) {
    return 2 * shape_k_of_n(shape);
}

static bool permutations_first(FamilyShape shape, MemberCode *code) {
    const size_t k = shape_k_of_n(shape);
    code_fill(code, k, 2 * k, 0, 1);
    code_fill(code, 0, k, 0, 1);
    return shape.k <= shape.n;
}

size_t digits_next_order(size_t n, size_t *digits) {
    size_t tail = n ? n - 1 : 0;
    while (tail > 0 && digits[tail - 1] >= digits[tail])
        tail--;
    if (tail == 0)
        return CODE_END;
    for (size_t i = tail, j = n - 1; i < j; i++, j--) {
        const size_t digit = digits[i];
        digits[i] = digits[j];
        digits[j] = digit;
    }
    const size_t old = digits[tail - 1];
    size_t place = tail;
    while (digits[place] <= old)
        place++;
    digits[tail - 1] = digits[place];
    digits[place] = old;
    return tail - 1;
}

/* Adds the least position from `least` on that is not among the `count` rising ones, and returns it.
 * Returns n, and adds nothing, if there is none. */
static size_t use_position(size_t *used, size_t count, size_t least, size_t n) {
    size_t place = 0;
    for (; place < count && used[place] <= least; place++)
        least += used[place] == least;
    if (least == n)
        return n;
    for (size_t i = count; i > place; i--)
        used[i] = used[i - 1];
    return used[place] = least;
}

static size_t permutations_next(FamilyShape shape, MemberCode *code) {
    size_t *digits = code->digits, *used = digits + shape.k;
    if (shape.k == shape.n)
        return digits_next_order(shape.n, digits);
    for (size_t i = shape.k; i-- > 0;) {
        for (size_t j = 0; j < i; j++)
            used[j] = used[j + (used[j] >= digits[i])];
        digits[i] = use_position(used, i, digits[i] + 1, shape.n);
        if (digits[i] == shape.n)
            continue;
        for (size_t j = i + 1; j < shape.k; j++)
            digits[j] = use_position(used, j, 0, shape.n);
        return i;
    }
    return CODE_END;
}

static Status permutations_count(Context *context, FamilyShape shape, mpz_ptr count) {
    mpz_set_ui(count, 0);
    return shape.k > shape.n
               ? STATUS_OK
               : bases_product(&(Bases){context, shape.n, 1, NULL}, 0, shape.k, count);
}

typedef struct {
    size_t position, index;
} PlacedIndex;

/* A merge sort by position. Encoding takes from digits[index] the number of earlier entries that are
 * smaller. Decoding starts from those digits as positions, and lifts each over the earlier entries
 * that it must skip. Neither needs room for all n positions. */
static void convert_lehmer(PlacedIndex *entries, PlacedIndex *spare, size_t count, bool decode,
                           size_t *digits) {
    if (count < 2)
        return;
    const size_t half = count / 2;
    convert_lehmer(entries, spare, half, decode, digits);
    convert_lehmer(entries + half, spare, count - half, decode, digits);
    memcpy(spare, entries, half * sizeof *spare);
    size_t below = 0, merged = 0;
    for (size_t right = half; right < count; right++) {
        PlacedIndex entry = entries[right];
        while (below < half && spare[below].position <= entry.position + (decode ? below : 0))
            entries[merged++] = spare[below++];
        entry.position += decode ? below : 0;
        digits[entry.index] = decode ? entry.position : digits[entry.index] - below;
        entries[merged++] = entry;
    }
    memcpy(entries + merged, spare + below, (half - below) * sizeof *spare);
}

static void convert_digits(size_t *digits, size_t count, bool decode) {
    LOCAL_ARRAY(PlacedIndex, entries, count + count / 2);
    for (size_t i = 0; i < count; i++)
        entries[i] = (PlacedIndex){digits[i], i};
    convert_lehmer(entries, entries + count, count, decode, digits);
}

static Status permutations_rank(Context *context, FamilyShape shape, const MemberCode *code,
                                mpz_ptr rank) {
    TRY(afford_numeral(context, shape));
    LOCAL_ARRAY(size_t, digits, shape.k);
    memcpy(digits, code->digits, shape.k * sizeof *digits);
    convert_digits(digits, shape.k, false);
    return join_digits(&(Bases){context, shape.n, 1, NULL}, digits, 0, shape.k, rank);
}

static Status permutations_unrank(Context *context, FamilyShape shape, mpz_ptr rank,
                                  MemberCode *code) {
    TRY(afford_numeral(context, shape));
    TRY(split_digits(&(Bases){context, shape.n, 1, NULL}, rank, 0, shape.k, code->digits));
    convert_digits(code->digits, shape.k, true);
    code->length = shape.k;
    return STATUS_OK;
}

const FamilyKind permutations_kind = {.form = FORM_DISTINCT,
                                      .has_k = true,
                                      .longest = shape_k_of_n,
                                      .walk_room = permutations_walk_room,
                                      .first = permutations_first,
                                      .next = permutations_next,
                                      .count = permutations_count,
                                      .rank = permutations_rank,
                                      .unrank = permutations_unrank};
