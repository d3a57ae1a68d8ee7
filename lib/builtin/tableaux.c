/* Young diagrams and their tableaux. */
#include "builtin/counting.h"
#include "builtin/structures.h"
#include "exact/state_counts.h"
#include "value/order.h"

/* The lengths of the rows of a shape, without the zeros at its end. */
typedef struct {
    size_t *lengths;
    size_t rows, cells;
} Diagram;

static void diagram_clear(Diagram *diagram) {
    memory_free(diagram->lengths);
}

#define LOCAL_DIAGRAM(name)                                                                        \
    SCOPED(diagram_clear) Diagram name = {0} /* NOLINT(bugprone-macro-parentheses) */

static Status read_diagram(const Call *call, Value shape, Diagram *out) {
    const List *list = value_list(shape);
    TRY(read_sizes(call, shape, "row lengths", &out->lengths, &out->cells));
    for (size_t i = 0; i < list->count; i++) {
        if (i > 0 && out->lengths[i] > out->lengths[i - 1])
            return CALL_FAIL(call, STATUS_UNDEFINED,
                             "no row may be longer than the one before, but %zu follows %zu",
                             out->lengths[i], out->lengths[i - 1]);
        out->rows += out->lengths[i] > 0;
    }
    return STATUS_OK;
}

static Status tableaux_size(Context *context, const Family *family, Domain *domain, Value *out) {
    const size_t *lengths = family->shape.details;
    LOCAL_ARRAY(Value, rows, family->shape.k);
    for (size_t i = 0; i < family->shape.k; i++)
        rows[i] = value_word((int64_t)lengths[i]);
    return builtin_call(context, domain, "tableaux", rows, family->shape.k, out);
}

static Status youngtableaux_exact(const Call *call, Value *out) {
    LOCAL_DIAGRAM(shape);
    TRY(read_diagram(call, call->arguments[0], &shape));
    const Value family =
        family_of_shape(&tableaux_kind, (FamilyShape){shape.cells, shape.rows, shape.lengths});
    shape.lengths = NULL;
    ((Family *)family.object)->range.first = 1;
    return give_family(call, family, tableaux_size, out);
}

/** youngtableaux(shape)
 * topic: families
 * summary: the standard Young tableaux of a shape
 * see: tableaux kostka rsk conjugate
 *
 * A family, like `subsets`. The shape is a list of row lengths that do not rise. A member is a list of
 * rows, which hold 1 to n, rising along each row and down each column. The members come in
 * lexicographic order.
 *
 * `len` is `tableaux(shape)`, and `sample` also goes by hook lengths, so both take thousands of cells.
 * Indexing and ranking go through every shape that fits inside this one, which reaches 12 by 12.
 *
 * > youngtableaux([2, 2])
 * [[[1, 2], [3, 4]], [[1, 3], [2, 4]]]
 * > len(youngtableaux([3, 2, 1]))
 * 16
 */
const Builtin builtin_youngtableaux = {.signature = "l", .exact = youngtableaux_exact};

static Status conjugate_exact(const Call *call, Value *out) {
    LOCAL_DIAGRAM(shape);
    TRY(read_diagram(call, call->arguments[0], &shape));
    const size_t columns = shape.rows ? shape.lengths[0] : 0;
    TRY(list_afford(call->context, (double)columns));
    *out = list_new(columns);
    for (size_t column = 0, height = shape.rows; column < columns; column++) {
        while (shape.lengths[height - 1] <= column)
            height--;
        list_push(*out, value_word((int64_t)height));
    }
    return STATUS_OK;
}

/** conjugate(shape)
 * topic: families
 * summary: the partition whose diagram has the rows of another as its columns
 * see: intpartitions youngtableaux
 *
 * The parts must not rise, and zeros at the end are ignored. Item j of the result is the number of
 * parts above j.
 *
 * > conjugate([4, 2, 1])
 * [3, 2, 1, 1]
 */
const Builtin builtin_conjugate = {.signature = "l", .exact = conjugate_exact};

/* The copies of one entry are added a row at a time, from the bottom, so that each row still sees the
 * row above as it was. A state is the lengths of the rows. */
typedef struct {
    const Diagram *shape;
    size_t row, height; /* later rows are still empty */
    size_t cells;       /* once the entry is in */
} StripStep;

static void extend_row(StateCounts *counts, const uint64_t *key, const void *state) {
    const StripStep *step = state;
    const size_t row = step->row, length = state_field(counts, key, row);
    size_t left = step->cells, room_above = 0, most = 0;
    for (size_t i = 0; i < step->height; i++) {
        const size_t widest =
            word_min(step->shape->lengths[i], i ? state_field(counts, key, i - 1) : SIZE_MAX);
        left -= state_field(counts, key, i);
        room_above += i < row ? widest - state_field(counts, key, i) : 0;
        most = i == row ? widest - length : most;
    }
    for (size_t added = left - word_min(left, room_above); added <= word_min(left, most); added++) {
        state_set(counts, state_draft(counts), row, length + added);
        if (!state_pass(counts, NULL))
            return;
    }
}

static Status kostka_any(const Call *call, Value *out) {
    LOCAL_DIAGRAM(shape);
    SCOPED(scoped_memory_free) size_t *content = NULL;
    size_t cells;
    const size_t entries = value_list(call->arguments[1])->count;
    TRY(read_diagram(call, call->arguments[0], &shape));
    TRY(read_sizes(call, call->arguments[1], "counts", &content, &cells));
    if (cells != shape.cells || cells == 0)
        return give_word(out, cells == shape.cells);
    /* The order of the content does not matter. The largest counts go where the strip is forced. */
    TRY(words_sort(call->context, (int64_t *)content, entries));
    Modulus *modulus = call_word_modulus(call);
    LOCAL_STATE_COUNTS(counts, call->context, modulus, shape.rows, shape.lengths[0]);
    StripStep step = {.shape = &shape};
    for (size_t i = 0; i < entries; i++) {
        step.cells += content[i == 0 ? entries - 1 : i - 1];
        step.height = word_min(shape.rows, i + 1);
        for (step.row = step.height; step.row-- > 0 && counts.now.count;)
            TRY(state_counts_step(&counts, extend_row, &step, 0));
    }
    LOCAL_MPZ(total);
    state_counts_total(&counts, total);
    *out = call_take_count(call, total);
    return STATUS_OK;
}

/** kostka(shape, content)
 * keywords: Schur functions
 * topic: families
 * summary: the number of semistandard tableaux of a shape with a given content
 * see: youngtableaux tableaux
 *
 * The fillings with `content[0]` ones, `content[1]` twos and so on, that never fall along a row and rise
 * down each column. The content may be in any order and may have zeros. If it does not add up to the
 * number of cells, there are none.
 *
 * The tableaux are counted by the shape that the entries so far fill, so the time goes with the number of
 * shapes that fit inside this one.
 *
 * > kostka([3, 2, 1], [2, 2, 1, 1])
 * 4
 */
const Builtin builtin_kostka = {.signature = "ll", .any = kostka_any};
