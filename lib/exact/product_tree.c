#include "exact/product_tree.h"

#include <math.h>

enum { MIN_PIECE_LIMBS = 1 << 12, MAX_PIECE_LIMBS = 1 << 17, WANTED_PIECES = 16 };

/* A product of operands this long keeps all threads busy, so one at a time saves memory. */
static const double SERIAL_FROM_LIMBS = 0x1.8p17;

typedef struct {
    const Pieces *pieces;
    size_t gap;
} MergeLevel;

static void merge_task(void *state, size_t index) {
    const MergeLevel *level = state;
    level->pieces->merge(level->pieces->state, 2 * index * level->gap,
                         (2 * index + 1) * level->gap);
}

Status pieces_merge(Context *context, Pieces pieces) {
    static const char task[] = "multiplying";
    if (pieces.count == 1) {
        pieces.build(pieces.state, 0);
        return STATUS_OK;
    }
    TRY(parallel_for_with_progress(context, task, pieces.count, pieces.build, pieces.state));
    for (MergeLevel level = {&pieces, 1}; level.gap < pieces.count; level.gap *= 2) {
        const size_t pairs = (pieces.count + level.gap - 1) / (2 * level.gap);
        if (pieces.limbs * (double)level.gap < SERIAL_FROM_LIMBS) {
            TRY(parallel_for_with_progress(context, task, pairs, merge_task, &level));
            continue;
        }
        for (size_t i = 0; i < pairs; i++) {
            TRY(context_progress(context, task, (double)i, (double)pairs));
            merge_task(&level, i);
        }
    }
    return STATUS_OK;
}

static double power_of_two_below(double x) {
    return (double)(UINT64_C(1) << word_bit_length((uint64_t)fmax(x - 1, 1) / 2));
}

size_t items_per_piece(uint64_t count, double limbs_per_item) {
    const double share = (double)count * limbs_per_item / WANTED_PIECES;
    const double limbs =
        power_of_two_below(fmin(fmax(share, MIN_PIECE_LIMBS), MAX_PIECE_LIMBS) + 1);
    return (size_t)fmax(1, limbs / limbs_per_item);
}

typedef struct {
    const Target *target;
    FactorSource factors;
    size_t per_piece;
    Natural *pieces;
} ProductTree;

static void absorb(const Target *target, Natural *left, Natural *right) {
    natural_replace(left, natural_product(target, *left, *right));
    natural_free(right);
}

/* The left part just fills a power of two, which makes every product under it a full transform. */
static Natural range_product(const ProductTree *tree, size_t first, size_t count) {
    const FactorSource *factors = &tree->factors;
    if (count == 1)
        return factors->factor(tree->target, factors->state, first);
    size_t split = (size_t)(power_of_two_below((double)count * factors->limbs) / factors->limbs);
    if (split < count / 2 || split >= count)
        split = count / 2;
    Natural left = range_product(tree, first, split);
    Natural right = range_product(tree, first + split, count - split);
    absorb(tree->target, &left, &right);
    return left;
}

static void build_piece(void *state, size_t index) {
    const ProductTree *tree = state;
    const size_t first = index * tree->per_piece, left = tree->factors.count - first;
    tree->pieces[index] =
        range_product(tree, first, left < tree->per_piece ? left : tree->per_piece);
}

static void merge_pieces(void *state, size_t left, size_t right) {
    const ProductTree *tree = state;
    absorb(tree->target, &tree->pieces[left], &tree->pieces[right]);
}

Status tree_product(const Target *target, Natural *out, FactorSource factors) {
    if (factors.count == 0) {
        natural_replace(out, natural_copy(natural_view(&(uint64_t){1}, 1)));
        return STATUS_OK;
    }
    const size_t per_piece = items_per_piece(factors.count, factors.limbs);
    const size_t count = (factors.count - 1) / per_piece + 1;
    LOCAL_ARRAY(Natural, pieces, count);
    ProductTree tree = {target, factors, per_piece, pieces};
    const Status status =
        pieces_merge(target->context, (Pieces){build_piece, merge_pieces, &tree, count,
                                               (double)per_piece * factors.limbs});
    natural_replace(out, pieces[0]);
    for (size_t i = 1; i < count; i++)
        natural_free(&pieces[i]);
    return status;
}
