/* Set partitions as growth strings: each item joins one of the blocks so far, or starts the next. */
#include "exact/triangles.h"
#include "families/kind.h"
#include "families/number_row.h"
#include "kernel/tuning.h"

#include <math.h>

/* After the n digits of the code, a walk keeps how many blocks there are before each item. */
static size_t walk_room(FamilyShape shape) {
    return 2 * shape.n;
}

static bool first(FamilyShape shape, MemberCode *code) {
    code_fill(code, shape.n, 2 * shape.n, 1, 0);
    code_fill(code, 0, shape.n, 0, 0);
    return true;
}

static size_t next(FamilyShape shape, MemberCode *code) {
    size_t *digits = code->digits, *blocks_before = digits + shape.n;
    for (size_t i = shape.n; i-- > 1;)
        if (digits[i] < blocks_before[i]) {
            const size_t blocks = blocks_before[i] + (++digits[i] == blocks_before[i]);
            for (size_t j = i + 1; j < shape.n; j++) {
                digits[j] = 0;
                blocks_before[j] = blocks;
            }
            return i;
        }
    return CODE_END;
}

static Status count(Context *context, FamilyShape shape, mpz_ptr out) {
    return big_bell(context, out, shape.n);
}

/* T(r, m) counts the ways to place r more items once there are m blocks. It is the Bell number
 * B(r + 1) for m = 1, and T(r, m + 1) = T(r + 1, m) - m T(r, m), so one column is enough. */
typedef struct {
    Context *context;
    mpz_t *ways; /* T(r, blocks) */
    size_t blocks, work;
} CompletionColumn;

static Status afford_column(Context *context, FamilyShape shape) {
    const double n = (double)shape.n, limbs = 1 + n * log2(n + 1) / 128;
    return context_afford(context,
                          (Cost){.bytes = 2 * n * (48 + 8 * limbs),
                                 .seconds = 0.6 * LIMB_PRODUCT_SECONDS * n * n * (20 + limbs)});
}

/* By Bell's triangle, each row of which overwrites the last in reverse. */
static Status start_column(CompletionColumn *column, size_t n) {
    LOCAL_NUMBER_ROW(row, n + 1);
    mpz_set_ui(row.at[0], 1);
    for (size_t r = 0; r < n; r++) {
        mpz_set(column->ways[r], row.at[0]);
        mpz_set(row.at[r + 1], row.at[0]);
        for (size_t i = r + 1; i-- > 0;) {
            mpz_add(row.at[i], row.at[i], row.at[i + 1]);
            TRY(rank_progress(column->context, row.at[i], &column->work));
        }
    }
    column->blocks = 1;
    return STATUS_OK;
}

/* Updates the entries below `rest`. */
static Status add_block(CompletionColumn *column, size_t rest) {
    for (size_t r = 0; r < rest; r++) {
        mpz_mul_ui(column->ways[r], column->ways[r], column->blocks);
        mpz_sub(column->ways[r], column->ways[r + 1], column->ways[r]);
        TRY(rank_progress(column->context, column->ways[r], &column->work));
    }
    column->blocks++;
    return STATUS_OK;
}

static Status rank(Context *context, FamilyShape shape, const MemberCode *code, mpz_ptr out) {
    TRY(afford_column(context, shape));
    LOCAL_NUMBER_ROW(ways, shape.n);
    CompletionColumn column = {.context = context, .ways = ways.at};
    TRY(start_column(&column, shape.n));
    for (size_t i = 1; i < shape.n; i++) {
        const size_t rest = shape.n - 1 - i;
        mpz_addmul_ui(out, ways.at[rest], code->digits[i]);
        if (code->digits[i] == column.blocks)
            TRY(add_block(&column, rest));
    }
    return STATUS_OK;
}

static Status unrank(Context *context, FamilyShape shape, mpz_ptr index, MemberCode *code) {
    TRY(afford_column(context, shape));
    LOCAL_NUMBER_ROW(ways, shape.n);
    LOCAL_MPZ(quotient);
    CompletionColumn column = {.context = context, .ways = ways.at};
    TRY(start_column(&column, shape.n));
    code_fill(code, 0, shape.n, 0, 0);
    for (size_t i = 1; i < shape.n; i++) {
        const size_t rest = shape.n - 1 - i;
        mpz_fdiv_q(quotient, index, ways.at[rest]);
        const bool starts_block = mpz_cmp_ui(quotient, column.blocks) >= 0;
        code->digits[i] = starts_block ? column.blocks : mpz_get_ui(quotient);
        mpz_submul_ui(index, ways.at[rest], code->digits[i]);
        if (starts_block)
            TRY(add_block(&column, rest));
    }
    return STATUS_OK;
}

const FamilyKind set_partitions_kind = {.form = FORM_BLOCKS,
                                        .longest = shape_n,
                                        .walk_room = walk_room,
                                        .first = first,
                                        .next = next,
                                        .count = count,
                                        .rank = rank,
                                        .unrank = unrank};
