#include "symbolic/linear.h"

#include "domain/deferred.h"
#include "domain/residue.h"
#include "kernel/tuning.h"
#include "symbolic/sparse.h"
#include "value/bundle.h"

/* Between these sizes, a system that is more than a chain is solved as a dense one. */
enum { DENSE_FROM_UNKNOWNS = 12, DENSE_BELOW_UNKNOWNS = 2000, TERMS_OF_CHAIN = 4 };

/* The "power" of a term is 1 + the index of its unknown, and 0 for the constant. */
typedef struct {
    Object object;
    uint64_t family;
    Sparse terms;
} LinearForm;

static const ObjectType form_type;

static Value form_finish(uint64_t family, Sparse *terms) {
    if (terms->count == 0 || terms->powers[0] == 0)
        return terms->count == 0 ? value_word(0) : value_retain(terms->coefficients[0]);
    LinearForm *self = object_new(&form_type, sizeof *self);
    self->family = family;
    self->terms = *terms;
    terms->capacity = 0;
    return value_object(VALUE_OBJECT, self);
}

Value unknown_new(uint64_t family, size_t index) {
    LOCAL_SPARSE(terms, 1);
    sparse_push(&terms, &(uint64_t){index + 1}, value_word(1));
    return form_finish(family, &terms);
}

static Status not_linear(Context *context) {
    return FAIL_WITH_HINT(context, STATUS_UNDEFINED,
                          "calls that depend on each other can only be added and scaled",
                          "solve: these equations are not linear");
}

static Status scale(Context *context, Domain *domain, Sparse terms, Operation operation,
                    Value factor, Sparse *out) {
    TRY(sparse_reserve(context, out, terms.count));
    for (size_t i = 0; i < terms.count; i++) {
        Value coefficient;
        TRY(domain_operate(context, domain, operation, terms.coefficients[i], factor,
                           &coefficient));
        sparse_push(out, &terms.powers[i], coefficient);
    }
    return STATUS_OK;
}

static Status operate(Context *context, Domain *domain, Operation operation, Value left,
                      Value right, Value *out) {
    const LinearForm *a = value_as(left, &form_type), *b = value_as(right, &form_type);
    const LinearForm *form = a ? a : b;
    Value other = value_plain(a ? right : left);
    if (!form || (!(a && b) && !value_is_scalar(other)))
        return STATUS_UNABLE;
    if ((b && operation == DIVIDE) || (a && b && (operation == MULTIPLY || a->family != b->family)))
        return not_linear(context);
    LOCAL_SPARSE(result, 1);
    const Sparse constant = {1, !number_is(other, 0), 0, &(uint64_t){0}, &other};
    TRY(operation >= MULTIPLY ? scale(context, domain, form->terms, operation, other, &result)
                              : sparse_add(context, domain, operation, a ? &a->terms : &constant,
                                           b ? &b->terms : &constant, &result));
    *out = form_finish(form->family, &result);
    return STATUS_OK;
}

static Status power(Context *context, Domain *domain, Value base, Value exponent, Value *out) {
    (void)domain;
    if (!number_is(exponent, 1))
        return not_linear(context);
    *out = value_retain(base);
    return STATUS_OK;
}

static void clear(Object *self, Reaper *reaper) {
    (void)reaper;
    sparse_clear(&((LinearForm *)self)->terms);
}

static const ObjectType form_type = {
    .noun = "an unknown of solve", .clear = clear, .operate = operate, .power = power};

/* A real coefficient makes the arithmetic wait, with the unknowns among its operands. */
static const Deferred *waiting_arithmetic(Value value) {
    const Deferred *operation = deferred_of_type(value, &deferred_operation_type);
    return operation && operation->is_algebraic ? operation : NULL;
}

static bool has_unknown(Value value) {
    const Deferred *operation = waiting_arithmetic(value = deferred_shortcut(value));
    return operation ? has_unknown(operation->operands[1]) || has_unknown(operation->operands[0])
                     : value_as(value, &form_type) != NULL;
}

static Status times(Context *context, Value a, Operation operation, Value b, Value *out) {
    Domain eager = domain_eager(context);
    *out = value_retain(a);
    return accumulate_or_wait(context, &eager, operation, out, b, (Span){0});
}

static Status push_term(Context *context, Value row, int64_t index, Value factor,
                        Value coefficient) {
    LOCAL_VALUE(product);
    TRY(times(context, coefficient, MULTIPLY, factor, &product));
    list_push(row, value_word(index));
    list_push(row, value_take(&product));
    return STATUS_OK;
}

static Status collect(Context *context, uint64_t family, Value value, Value factor, Value row) {
    value = deferred_shortcut(value);
    if (!has_unknown(value)) {
        if (value.tag != VALUE_DEFERRED && !value_is_scalar(value_plain(value)))
            return FAIL(context, STATUS_UNDEFINED,
                        "solve: a call that needs its own value must give a number, not %s",
                        value_noun(value));
        return push_term(context, row, -1, factor, value);
    }
    const LinearForm *form = value_as(value, &form_type);
    if (form) {
        for (size_t i = 0; i < form->terms.count && form->family == family; i++)
            TRY(push_term(context, row, (int64_t)form->terms.powers[i] - 1, factor,
                          form->terms.coefficients[i]));
        return form->family == family ? STATUS_OK : not_linear(context);
    }
    const Deferred *waiting = waiting_arithmetic(value);
    const Operation operation = (Operation)waiting->detail;
    const Value left = waiting->operands[0], right = waiting->operands[1];
    if (waiting->height > MAX_NESTING / 10)
        return FAIL(context, STATUS_REFUSED, "solve: an equation has too many real terms");
    LOCAL_VALUE(inner);
    if (operation <= SUBTRACT) {
        TRY(collect(context, family, left, factor, row));
        TRY(times(context, factor, MULTIPLY, value_word(operation == ADD ? 1 : -1), &inner));
        return collect(context, family, right, inner, row);
    }
    const bool is_right = has_unknown(right);
    if (is_right && (operation == DIVIDE || has_unknown(left)))
        return not_linear(context);
    TRY(times(context, factor, operation, is_right ? left : right, &inner));
    return collect(context, family, is_right ? right : left, inner, row);
}

Status linear_row(Context *context, uint64_t family, Value value, Value *out) {
    LOCAL_VALUE(row);
    row = list_new(4);
    TRY(collect(context, family, value, value_word(1), row));
    *out = value_take(&row);
    return STATUS_OK;
}

/* Unknown i equals row i. */
typedef struct {
    Sparse *rows;
    size_t count;
} LinearSystem;

static void system_clear(LinearSystem *system) {
    for (size_t i = 0; i < system->count; i++)
        sparse_clear(&system->rows[i]);
    memory_free(system->rows);
}

static void sparse_replace(Sparse *terms, Sparse *source) {
    sparse_clear(terms);
    *terms = *source;
    source->capacity = 0;
}

static Status read_row(Context *context, Domain *domain, const List *row, int64_t first,
                       Sparse *out) {
    out->width = 1;
    for (size_t i = 0; i < row->count; i += 2) {
        const int64_t index = list_at(row, i).word;
        uint64_t place = index < 0 ? 0 : (uint64_t)(index - first) + 1;
        LOCAL_VALUE(coefficient);
        LOCAL_SPARSE(sum, 1);
        TRY(scalar_in(context, list_at(row, i + 1), domain, &coefficient));
        if (out->count == 0 || place < out->powers[out->count - 1]) {
            sparse_push(out, &place, value_take(&coefficient));
        } else if (!number_is(coefficient, 0)) {
            TRY(sparse_add(context, domain, ADD, out, &(Sparse){1, 1, 0, &place, &coefficient},
                           &sum));
            sparse_replace(out, &sum);
        }
    }
    return STATUS_OK;
}

static Status solve_densely(Context *context, Domain *domain, const LinearSystem *system,
                            Value *out) {
    const size_t n = system->count;
    LOCAL_VALUE(rows);
    LOCAL_VALUE(constants);
    TRY(matrix_identity(context, n, &rows));
    constants = list_new(n);
    for (size_t i = 0; i < n; i++) {
        const Sparse *terms = &system->rows[i];
        LOCAL_VALUE(row);
        row = list_take(rows, i);
        list_push(constants, value_word(0));
        for (size_t k = 0; k < terms->count; k++) {
            const size_t j = terms->powers[k];
            Value entry;
            TRY(domain_operate(context, domain, j > 0 ? SUBTRACT : ADD, value_word(j == i + 1),
                               terms->coefficients[k], &entry));
            list_set(j > 0 ? row : constants, j > 0 ? j - 1 : i, entry);
        }
        list_set(rows, i, value_take(&row));
    }
    LOCAL_MATRIX(a);
    LOCAL_MATRIX(b);
    LOCAL_VALUE(solution);
    TRY(matrix_read(context, domain, rows, &a));
    TRY(matrix_read_vector(context, domain, constants, true, &b));
    const Status status = matrix_solve(context, (Scalars){domain, false}, &a, &b, &solution);
    if (status == STATUS_UNDEFINED)
        return FAIL_WITH_HINT(context, status, "is a base case missing, or out of reach?",
                              "solve: the equations are singular: they have no unique solution");
    TRY(status);
    *out = matrix_flattened(solution);
    return STATUS_OK;
}

/* Leaves row i with earlier unknowns only, if the later rows are so. STATUS_UNABLE if its own drops
 * out, which leaves the system as good as it was. */
static Status eliminate_row(Context *context, Domain *domain, const LinearSystem *system,
                            size_t i) {
    Sparse *row = &system->rows[i];
    while (row->count > 0 && row->powers[0] > i) {
        const Sparse rest = sparse_slice(row, 1, row->count - 1);
        LOCAL_SPARSE(part, 1);
        LOCAL_SPARSE(result, 1);
        TRY(context_progress(context, "unknowns", (double)(system->count - i),
                             (double)system->count));
        if (row->powers[0] > i + 1) {
            TRY(scale(context, domain, system->rows[row->powers[0] - 1], MULTIPLY,
                      row->coefficients[0], &part));
            TRY(sparse_add(context, domain, ADD, &rest, &part, &result));
        } else {
            LOCAL_VALUE(pivot);
            TRY(domain_operate(context, domain, SUBTRACT, value_word(1), row->coefficients[0],
                               &pivot));
            if (number_is(pivot, 0))
                return STATUS_UNABLE;
            TRY(symbolic_require_nonzero(context, domain, pivot));
            TRY(scale(context, domain, rest, DIVIDE, pivot, &result));
        }
        sparse_replace(row, &result);
    }
    return STATUS_OK;
}

/* In the reverse of the order in which they were met, which keeps a chain or a band as it is. */
static Status solve_sparsely(Context *context, Domain *domain, const LinearSystem *system,
                             Value *out) {
    for (size_t i = system->count; i-- > 0;)
        TRY(eliminate_row(context, domain, system, i));
    LOCAL_VALUE(values);
    values = list_new(system->count);
    for (size_t i = 0; i < system->count; i++) {
        const Sparse *row = &system->rows[i];
        LOCAL_VALUE(sum);
        sum = value_word(0);
        TRY(context_progress(context, "unknowns", (double)i, (double)system->count));
        for (size_t k = 0; k < row->count; k++) {
            LOCAL_VALUE(term);
            TRY(domain_operate(context, domain, MULTIPLY, row->coefficients[k],
                               row->powers[k] ? list_at(value_list(values), row->powers[k] - 1)
                                              : value_word(1),
                               &term));
            TRY(domain_accumulate(context, domain, ADD, &sum, term));
        }
        list_push(values, value_take(&sum));
    }
    *out = value_take(&values);
    return STATUS_OK;
}

static Status compute_solution(Context *context, Deferred *self, Domain *domain, Value *out) {
    const List *rows = value_list(self->operands[0]);
    const double size = (double)rows->count;
    if (domain->key.kind == DOMAIN_EAGER)
        TRY(domain_afford(context, domain, (Cost){.seconds = 4 * size * size * VALUE_SECONDS}));
    SCOPED(system_clear)
    LinearSystem system = {memory_zeroed(rows->count, sizeof(Sparse)), rows->count};
    size_t terms = 0;
    for (size_t i = 0; i < rows->count; terms += system.rows[i++].count)
        TRY(read_row(context, domain, value_list(list_at(rows, i)), self->detail, &system.rows[i]));
    const bool is_dense = rows->count >= DENSE_FROM_UNKNOWNS &&
                          rows->count < DENSE_BELOW_UNKNOWNS &&
                          terms > TERMS_OF_CHAIN * rows->count &&
                          (domain_is_exact(domain) || domain_has_word_modulus(domain));
    NOTE_METHOD(context, "linear equations in %zu unknowns", rows->count);
    const Status status = is_dense ? STATUS_UNABLE : solve_sparsely(context, domain, &system, out);
    return status == STATUS_UNABLE ? solve_densely(context, domain, &system, out) : status;
}

Value deferred_solution(Value rows, size_t first) {
    static const DeferredType type = {DEFERRED_OBJECT, compute_solution, false};
    return deferred_new(&type, NULL, (int64_t)first, &rows, 1, STATUS_OK);
}
