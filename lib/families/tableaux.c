/* Standard Young tableaux. The code is the entries, less 1, row by row. */
#include "exact/shapes.h"
#include "families/tableau_rank.h"
#include "kernel/tuning.h"
#include "kernel/word.h"

#include <math.h>

/* After the code, a walk keeps two facts for each cell: the index of the cell above, and how many cells
 * lie below and to the left. Only those can take a later entry that is smaller than its own. */
static size_t walk_room(FamilyShape shape) {
    return 3 * shape.n;
}

static bool first(FamilyShape shape, MemberCode *code) {
    const size_t *lengths = shape.details;
    size_t *above = code->digits + shape.n, *room = above + shape.n;
    for (size_t row = 0, cell = 0; row < shape.k; row++)
        for (size_t column = 0; column < lengths[row]; column++, cell++)
            above[cell] = row ? cell - lengths[row - 1] : SIZE_MAX;
    for (size_t row = shape.k, end = shape.n; row-- > 1; end -= lengths[row]) {
        const size_t start = end - lengths[row], upper = start - lengths[row - 1];
        for (size_t column = 0; column < lengths[row - 1]; column++)
            room[upper + column] =
                column < lengths[row] ? room[start + column] + column : shape.n - start;
    }
    code_fill(code, 0, shape.n, 0, 1);
    return true;
}

/* The entries after the cell in hand are kept in rising order. The last row is so already. */
static size_t next(FamilyShape shape, MemberCode *code) {
    const size_t n = shape.n, last_row = n ? n - ((const size_t *)shape.details)[shape.k - 1] : 0;
    size_t *digits = code->digits;
    const size_t *above = digits + n, *room = above + n;
    for (size_t cell = last_row; cell-- > 0;) {
        const size_t entry = digits[cell];
        size_t place = cell + 1;
        while (place < n && digits[place] < entry)
            place++;
        if (place == n || place - cell > room[cell]) {
            for (size_t i = cell + 1; i < place; i++)
                digits[i - 1] = digits[i];
            digits[place - 1] = entry;
            continue;
        }
        digits[cell] = digits[place];
        digits[place] = entry;
        /* Each cell takes the least entry that it may. Only the first of a row has no room. */
        for (size_t i = cell + 1; i < last_row; i++) {
            const size_t bound =
                word_max(room[i] ? digits[i - 1] : 0, above[i] < n ? digits[above[i]] : 0);
            size_t least = digits[i];
            for (place = i + 1; least < bound; place++) {
                const size_t larger = digits[place];
                digits[place] = least;
                least = larger;
            }
            digits[i] = least;
        }
        return cell;
    }
    return CODE_END;
}

static bool admits(FamilyShape shape, const MemberCode *code) {
    const size_t *lengths = shape.details, *digits = code->digits;
    LOCAL_ARRAY(bool, is_used, shape.n);
    for (size_t row = 0, cell = 0; row < shape.k; row++)
        for (size_t column = 0; column < lengths[row]; column++, cell++) {
            const size_t entry = digits[cell];
            if (entry >= shape.n || is_used[entry] || (column && digits[cell - 1] > entry) ||
                (row && digits[cell - lengths[row - 1]] > entry))
                return false;
            is_used[entry] = true;
        }
    return true;
}

static Status count(Context *context, FamilyShape shape, mpz_ptr out) {
    LOCAL_ARRAY(uint64_t, rows, shape.k + 1);
    for (size_t row = 0; row < shape.k; row++)
        rows[row] = ((const size_t *)shape.details)[row];
    SCOPED(scoped_memory_free) WordPower *powers = NULL;
    size_t power_count;
    TRY(tableaux_factors(context, rows, shape.k, &powers, &power_count));
    return product_of_powers(context, out, powers, power_count);
}

/* Of `ways` tableaux with n cells, those with the last entry at the end of this row. With l(i) the hook
 * of the first cell of row i, that is l/n times the product of (l - 1 - l(i)) / (l - l(i)). */
static void corner_share(mpz_ptr share, mpz_srcptr ways, const size_t *lengths, size_t rows,
                         size_t n, size_t corner) {
    LOCAL_MPZ(above);
    LOCAL_MPZ(below);
    mpz_set_ui(above, lengths[corner] + rows - 1 - corner);
    mpz_set_ui(below, n);
    for (size_t row = 0; row < rows; row++)
        if (row != corner) {
            const long gap = (long)(lengths[corner] + row) - (long)(lengths[row] + corner);
            mpz_mul_si(above, above, gap - 1);
            mpz_mul_si(below, below, gap);
        }
    mpz_mul(share, ways, above);
    mpz_divexact(share, share, below);
}

/* In the order of the rows of the last entry, the one before, and so on. */
static Status draw(Context *context, FamilyShape shape, mpz_ptr rank, MemberCode *code) {
    LOCAL_MPZ(ways);
    LOCAL_MPZ(share);
    TRY(count(context, shape, ways));
    const double cells = (double)shape.n, height = (double)shape.k;
    TRY(context_afford(context, (Cost){.seconds = LIMB_PRODUCT_SECONDS * cells *
                                                  fmin(height, sqrt(cells)) * (4 + height / 10) *
                                                  ((double)mpz_size(ways) + height) / 4}));
    LOCAL_ARRAY(size_t, lengths, shape.k + 1);
    memcpy(lengths, shape.details, shape.k * sizeof *lengths);
    code->length = shape.n;
    for (size_t n = shape.n, rows = shape.k; n > 0; n--) {
        size_t row = 0, start = 0;
        for (;; start += ((const size_t *)shape.details)[row++]) {
            if (lengths[row] == lengths[row + 1])
                continue;
            corner_share(share, ways, lengths, rows, n, row);
            if (mpz_cmp(rank, share) < 0)
                break;
            mpz_sub(rank, rank, share);
        }
        mpz_swap(ways, share);
        code->digits[start + --lengths[row]] = n - 1;
        rows -= lengths[row] == 0;
        if (n % 64 == 0)
            TRY(context_progress(context, "cells", (double)(shape.n - n), cells));
    }
    return STATUS_OK;
}

static Status rank(Context *context, FamilyShape shape, const MemberCode *code, mpz_ptr out) {
    return tableau_follow(context, shape, code->digits, NULL, out);
}

static Status unrank(Context *context, FamilyShape shape, mpz_ptr index, MemberCode *code) {
    code->length = shape.n;
    return tableau_follow(context, shape, NULL, code->digits, index);
}

const FamilyKind tableaux_kind = {.form = FORM_ROWS,
                                  .has_k = true,
                                  .longest = shape_n,
                                  .walk_room = walk_room,
                                  .first = first,
                                  .next = next,
                                  .rank = rank,
                                  .unrank = unrank,
                                  .draw = draw,
                                  .admits = admits};
