/* Young diagrams and their tableaux. */
#include "builtin/family_maker.h"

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
 * see: tableaux conjugate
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
