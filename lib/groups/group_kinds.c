/* Groups as families. A symmetric group needs no kind of its own. */
#include "exact/product.h"
#include "groups/action.h"
#include "groups/group.h"
#include "groups/permutation.h"

static void clear_generated(void *details) {
    PermutationGroup *group = details;
    memory_free(group->generators.images);
    chain_free(group->chain);
    action_free(group->action);
}

static const StabiliserChain *chain_of(FamilyShape shape) {
    return ((const PermutationGroup *)shape.details)->chain;
}

static Status generated_prepare(Context *context, FamilyShape shape, MemberCode *walk) {
    (void)walk;
    const StabiliserChain *chain;
    return group_chain(context, shape.details, &chain);
}

/* After the code, a walk keeps a ChainWalk. */
static size_t generated_walk_room(FamilyShape shape) {
    return shape.n + (chain_of(shape)->count + 1) * (shape.n / 2 + 2);
}

static ChainWalk walk_within(FamilyShape shape, const MemberCode *code) {
    size_t *numbers = code->digits + shape.n;
    return (ChainWalk){chain_of(shape), numbers, (uint32_t *)(numbers + chain_of(shape)->count)};
}

static void write_code(MemberCode *code, const uint32_t *element, size_t degree) {
    for (size_t i = 0; i < degree; i++)
        code->digits[i] = element[i];
    code->length = degree;
}

static bool generated_first(FamilyShape shape, MemberCode *code) {
    const ChainWalk walk = walk_within(shape, code);
    write_code(code, chain_multiply(&walk, 0), shape.n);
    return true;
}

static size_t generated_next(FamilyShape shape, MemberCode *code) {
    const ChainWalk walk = walk_within(shape, code);
    const uint32_t *element = chain_advance(&walk, 0);
    if (!element)
        return CODE_END;
    write_code(code, element, shape.n);
    return 0;
}

static Status generated_count(Context *context, FamilyShape shape, mpz_ptr count) {
    const StabiliserChain *chain;
    TRY(group_chain(context, shape.details, &chain));
    LOCAL_ARRAY(uint64_t, orbits, chain->count);
    for (size_t i = 0; i < chain->count; i++)
        orbits[i] = chain->levels[i].movers.count;
    return product_of_words(context, count, orbits, chain->count);
}

static bool find_movers(FamilyShape shape, const MemberCode *code, size_t *numbers) {
    LOCAL_ARRAY(uint32_t, inverse, shape.n);
    for (size_t i = 0; i < shape.n; i++)
        inverse[code->digits[i]] = (uint32_t)i;
    return chain_sift(chain_of(shape), 0, inverse, numbers);
}

static bool generated_admits(FamilyShape shape, const MemberCode *code) {
    return find_movers(shape, code, NULL);
}

static Status generated_rank(Context *context, FamilyShape shape, const MemberCode *code,
                             mpz_ptr rank) {
    const StabiliserChain *chain;
    TRY(group_chain(context, shape.details, &chain));
    LOCAL_ARRAY(size_t, numbers, chain->count);
    find_movers(shape, code, numbers);
    for (size_t i = 0; i < chain->count; i++) {
        mpz_mul_ui(rank, rank, chain->levels[i].movers.count);
        mpz_add_ui(rank, rank, numbers[i]);
    }
    return STATUS_OK;
}

static Status generated_unrank(Context *context, FamilyShape shape, mpz_ptr rank,
                               MemberCode *code) {
    const StabiliserChain *chain;
    TRY(group_chain(context, shape.details, &chain));
    LOCAL_ARRAY(size_t, numbers, chain->count);
    LOCAL_ARRAY(uint32_t, products, (chain->count + 1) * shape.n);
    for (size_t i = chain->count; i-- > 0;)
        numbers[i] = mpz_fdiv_q_ui(rank, rank, chain->levels[i].movers.count);
    write_code(code, chain_multiply(&(ChainWalk){chain, numbers, products}, 0), shape.n);
    return STATUS_OK;
}

const FamilyKind generated_group_kind = {.form = FORM_DISTINCT,
                                         .has_k = true,
                                         .longest = shape_n,
                                         .walk_room = generated_walk_room,
                                         .prepare = generated_prepare,
                                         .first = generated_first,
                                         .next = generated_next,
                                         .count = generated_count,
                                         .rank = generated_rank,
                                         .unrank = generated_unrank,
                                         .admits = generated_admits,
                                         .clear = clear_generated};

/* Member i of a cyclic or a dihedral group adds i to each point, and member n + i takes it from i. */
static size_t polygon_order(FamilyShape shape) {
    return shape.n << (((const PermutationGroup *)shape.details)->type == GROUP_DIHEDRAL);
}

static void polygon_member(size_t n, size_t index, MemberCode *code) {
    if (index < n) {
        code_fill(code, 0, n - index, index, 1);
        code_fill(code, n - index, n, 0, 1);
    } else {
        code_fill(code, 0, index - n + 1, index - n, SIZE_MAX);
        code_fill(code, index - n + 1, n, n - 1, SIZE_MAX);
    }
}

static size_t polygon_index(size_t n, const MemberCode *code) {
    return code->digits[0] + (n > 2 && code->digits[1] != (code->digits[0] + 1) % n ? n : 0);
}

static bool identity(FamilyShape shape, MemberCode *code) {
    code_fill(code, 0, shape.n, 0, 1);
    return true;
}

static size_t polygon_next(FamilyShape shape, MemberCode *code) {
    const size_t index = polygon_index(shape.n, code) + 1;
    if (index == polygon_order(shape))
        return CODE_END;
    polygon_member(shape.n, index, code);
    return 0;
}

static Status polygon_count(Context *context, FamilyShape shape, mpz_ptr count) {
    (void)context;
    mpz_set_ui(count, polygon_order(shape));
    return STATUS_OK;
}

static Status polygon_rank(Context *context, FamilyShape shape, const MemberCode *code,
                           mpz_ptr rank) {
    (void)context;
    mpz_set_ui(rank, polygon_index(shape.n, code));
    return STATUS_OK;
}

static Status polygon_unrank(Context *context, FamilyShape shape, mpz_ptr rank, MemberCode *code) {
    (void)context;
    polygon_member(shape.n, mpz_get_ui(rank), code);
    return STATUS_OK;
}

static bool polygon_admits(FamilyShape shape, const MemberCode *code) {
    const size_t index = polygon_index(shape.n, code);
    LOCAL_ARRAY(size_t, digits, shape.n);
    polygon_member(shape.n, index, &(MemberCode){digits, 0});
    return index < polygon_order(shape) &&
           memcmp(digits, code->digits, shape.n * sizeof *digits) == 0;
}

const FamilyKind polygon_group_kind = {.form = FORM_DISTINCT,
                                       .has_k = true,
                                       .longest = shape_n,
                                       .first = identity,
                                       .next = polygon_next,
                                       .count = polygon_count,
                                       .rank = polygon_rank,
                                       .unrank = polygon_unrank,
                                       .admits = polygon_admits};

/* In dictionary order, permutations 2i and 2i + 1 differ in their last two items, so one is even. */
static void swap_last_two(const MemberCode *code) {
    size_t *last = code->digits + code->length - 1;
    const size_t digit = last[0];
    last[0] = last[-1];
    last[-1] = digit;
}

static bool is_even(FamilyShape shape, const MemberCode *code) {
    LOCAL_ARRAY(bool, is_seen, shape.n);
    bool even = true;
    for (size_t start = 0; start < shape.n; start++)
        for (size_t point = code->digits[start]; !is_seen[start] && point != start;
             point = code->digits[point]) {
            is_seen[point] = true;
            even = !even;
        }
    return even;
}

/* The step to the next order is a swap and the reversal of the tail. */
static size_t alternating_next(FamilyShape shape, MemberCode *code) {
    const bool has_twin_next = code->digits[shape.n - 2] < code->digits[shape.n - 1];
    if (has_twin_next)
        swap_last_two(code);
    const size_t changed = digits_next_order(shape.n, code->digits);
    if (changed != CODE_END && (has_twin_next + 1 + (shape.n - 1 - changed) / 2) % 2)
        swap_last_two(code);
    return changed;
}

static Status alternating_rank(Context *context, FamilyShape shape, const MemberCode *code,
                               mpz_ptr rank) {
    TRY(permutations_kind.rank(context, shape, code, rank));
    mpz_fdiv_q_2exp(rank, rank, 1);
    return STATUS_OK;
}

static Status alternating_unrank(Context *context, FamilyShape shape, mpz_ptr rank,
                                 MemberCode *code) {
    mpz_mul_2exp(rank, rank, 1);
    TRY(permutations_kind.unrank(context, shape, rank, code));
    if (!is_even(shape, code))
        swap_last_two(code);
    return STATUS_OK;
}

const FamilyKind alternating_group_kind = {.form = FORM_DISTINCT,
                                           .has_k = true,
                                           .longest = shape_n,
                                           .first = identity,
                                           .next = alternating_next,
                                           .rank = alternating_rank,
                                           .unrank = alternating_unrank,
                                           .admits = is_even};
