#include "unit/program_tree.h"

enum { MOST_VALUES = 100000, MOST_BITS = 3000 };

/* A number or a list, which never changes. A set and a heap are ascending lists, and a map is one of
 * pairs. Truth is 0 or 1. */
typedef struct Plain Plain;
struct Plain {
    Plain *older;
    mpq_t number;
    size_t count;
    const Plain *items[];
};

typedef struct {
    const Plain *of[128];
} Variables;

typedef struct {
    const ProgramNode *function;
    Plain *newest;
    size_t made;
    int status;
    Op jump; /* OP_SEQUENCE if there is none */
    const Plain *returned;
} Interpreter;

static Plain *make(Interpreter *self, size_t count) {
    Plain *plain = memory_zeroed(1, sizeof *plain + count * sizeof(Plain *));
    plain->older = self->newest;
    plain->count = count;
    mpq_init(plain->number);
    if (++self->made > MOST_VALUES && self->status == STATUS_OK)
        self->status = STATUS_REFUSED;
    return self->newest = plain;
}

static const Plain *integer(Interpreter *self, long number) {
    Plain *plain = make(self, 0);
    mpq_set_si(plain->number, number, 1);
    return plain;
}

static long word(const Plain *plain) {
    return mpz_get_si(mpq_numref(plain->number));
}

static const Plain *fail(Interpreter *self, int status) {
    self->status = self->status == STATUS_OK ? status : self->status;
    return integer(self, 1);
}

static const Plain *operate(Interpreter *self, void (*operation)(mpq_ptr, mpq_srcptr, mpq_srcptr),
                            const Plain *a, const Plain *b) {
    if (operation == mpq_div && mpq_sgn(b->number) == 0)
        return fail(self, STATUS_UNDEFINED);
    Plain *result = make(self, 0);
    operation(result->number, a->number, b->number);
    const size_t bits = mpz_sizeinbase(mpq_numref(result->number), 2) +
                        mpz_sizeinbase(mpq_denref(result->number), 2);
    return bits > MOST_BITS ? fail(self, STATUS_REFUSED) : result;
}

static const Plain *multiply_add(Interpreter *self, const Plain *a, const Plain *b,
                                 const Plain *c) {
    return operate(self, mpq_add, operate(self, mpq_mul, a, b), c);
}

static const Plain *quotient(Interpreter *self, const Plain *a, const Plain *b) {
    const Plain *ratio = operate(self, mpq_div, a, b);
    Plain *result = make(self, 0);
    mpz_fdiv_q(mpq_numref(result->number), mpq_numref(ratio->number), mpq_denref(ratio->number));
    return result;
}

static const Plain *remainder_of(Interpreter *self, const Plain *a, const Plain *b) {
    return operate(self, mpq_sub, a, operate(self, mpq_mul, b, quotient(self, a, b)));
}

static size_t wrap(const Plain *index, size_t count) {
    return mpz_fdiv_ui(mpq_numref(index->number), count);
}

static bool equal(const Plain *a, const Plain *b) {
    bool same = a->count == b->count && mpq_equal(a->number, b->number);
    for (size_t i = 0; same && i < a->count; i++)
        same = equal(a->items[i], b->items[i]);
    return same;
}

/* A copy, with `dropped` items left out at the place, and any item put in there. */
static const Plain *splice(Interpreter *self, const Plain *list, size_t place, size_t dropped,
                           const Plain *item) {
    Plain *copy = make(self, list->count - dropped + (item != NULL));
    size_t count = 0;
    for (size_t i = 0; i <= list->count; i++) {
        if (i == place && item)
            copy->items[count++] = item;
        if (i < list->count && (i < place || i >= place + dropped))
            copy->items[count++] = list->items[i];
    }
    return copy;
}

static const Plain *append(Interpreter *self, const Plain *list, const Plain *item) {
    return splice(self, list, list->count, 0, item);
}

static const Plain *pair(Interpreter *self, const Plain *a, const Plain *b) {
    return append(self, append(self, make(self, 0), a), b);
}

static const Plain *change_item(Interpreter *self, const Plain *list, size_t place,
                                const Plain *item, bool adds) {
    return splice(self, list, place, 1,
                  adds ? operate(self, mpq_add, list->items[place], item) : item);
}

static const Plain *key_of(const Plain *item) {
    return item->count > 0 ? item->items[0] : item;
}

/* Where the key is or would go in a set, a heap or a map. */
static size_t place_of(const Plain *table, const Plain *key, bool *is_there) {
    size_t place = 0;
    while (place < table->count && mpq_cmp(key_of(table->items[place])->number, key->number) < 0)
        place++;
    *is_there = place < table->count && equal(key_of(table->items[place]), key);
    return place;
}

static const Plain *digest(Interpreter *self, const Plain *list, long step) {
    const Plain *total = integer(self, 0);
    for (size_t i = 0; i < list->count; i++) {
        const Plain *item = list->items[i];
        total = multiply_add(self, integer(self, 1 + step * (long)i),
                             item->count > 0 ? digest(self, item, step) : item, total);
    }
    return total;
}

static void start(Interpreter *self, Variables *variables) {
    const Plain *row = pair(self, integer(self, 0), integer(self, 1));
    variables->of['j'] = integer(self, 3);
    variables->of['y'] = integer(self, 7);
    variables->of['z'] = integer(self, 1);
    variables->of['B'] = variables->of['A'];
    variables->of['T'] = variables->of['U'] = append(self, pair(self, row, row), row);
    variables->of['M'] = variables->of['S'] = variables->of['H'] = make(self, 0);
}

static void run(Interpreter *self, const ProgramNode *node, Variables *variables);
static const Plain *evaluate(Interpreter *self, const ProgramNode *node, Variables *variables);

/* Runs the statements, and adds up the expressions that follow them. */
static const Plain *run_block(Interpreter *self, const ProgramNode *node, Variables variables) {
    const Plain *total = NULL;
    for (size_t i = 0; i < node->count && self->jump == OP_SEQUENCE; i++) {
        if (node->parts[i]->op >= OP_SEQUENCE) {
            run(self, node->parts[i], &variables);
        } else {
            const Plain *term = evaluate(self, node->parts[i], &variables);
            total = total ? operate(self, mpq_add, total, term) : term;
        }
    }
    total = self->jump == OP_RETURN ? self->returned : total;
    self->jump = OP_SEQUENCE;
    return total;
}

static const Plain *call(Interpreter *self, const ProgramNode *body, const Plain *const *given) {
    Variables own = {.of = {['i'] = given[0], ['x'] = given[1], ['A'] = given[2]}};
    start(self, &own);
    return run_block(self, body, own);
}

static const Plain *apply_to_lists(Interpreter *self, Op op, const Plain *const *x, size_t count) {
    const Plain *result = make(self, 0);
    bool is_there = false;
    switch (op) {
    case OP_MEMBER:
        for (size_t i = 0; i < x[1]->count; i++)
            is_there |= equal(x[1]->items[i], x[0]);
        return integer(self, is_there);
    case OP_HAS_KEY:
        place_of(x[1], x[0], &is_there);
        return integer(self, is_there);
    case OP_GET: {
        const size_t place = place_of(x[0], x[1], &is_there);
        return is_there ? x[0]->items[place]->items[1] : x[2];
    }
    case OP_LENGTH:
        return integer(self, (long)x[0]->count);
    case OP_BARE_ITEM:
        if (mpq_cmp_si(x[1]->number, (long)x[0]->count, 1) >= 0 ||
            mpq_cmp_si(x[1]->number, -(long)x[0]->count, 1) < 0)
            return fail(self, STATUS_UNDEFINED);
        return x[0]->items[wrap(x[1], x[0]->count)];
    case OP_ITEM:
        return x[0]->items[wrap(x[1], x[0]->count)];
    case OP_CELL:
        result = x[0]->items[wrap(x[1], 3)];
        return result->items[result->count - 1];
    case OP_SUM:
    case OP_DIGEST:
        return digest(self, x[0], op == OP_DIGEST);
    case OP_MAP_DIGEST:
        for (size_t i = 0; i < x[0]->count; i++)
            result = multiply_add(self, integer(self, word(key_of(x[0]->items[i])) + 100),
                                  x[0]->items[i]->items[1], result);
        return result;
    case OP_FOLD:
        result = x[1];
        for (size_t i = 0; i < x[2]->count; i++)
            result = multiply_add(self, result, x[0], x[2]->items[i]);
        return result;
    case OP_LIST:
    case OP_FILLED:
        for (size_t i = 0; i < (op == OP_LIST ? count : (size_t)word(x[0])); i++)
            result = append(self, result, x[op == OP_LIST ? i : 1]);
        return result;
    case OP_REVERSE:
        for (size_t i = 0; i < x[0]->count; i++)
            result = splice(self, result, 0, 0, x[0]->items[i]);
        return result;
    case OP_TAIL:
        return splice(self, x[0], 0, x[0]->count / 2, NULL);
    default:
        cr_assert_eq(op, OP_BUMP);
        return change_item(self, x[0], wrap(x[1], x[0]->count), x[2], true);
    }
}

static const Plain *apply(Interpreter *self, Op op, const Plain *const *x, size_t count) {
    Plain *fresh = make(self, 0);
    switch (op) {
    case OP_SAME:
        return x[0];
    case OP_ADD:
        return operate(self, mpq_add, x[0], x[1]);
    case OP_SUBTRACT:
        return operate(self, mpq_sub, x[0], x[1]);
    case OP_MULTIPLY:
        return operate(self, mpq_mul, x[0], x[count - 1]);
    case OP_DIVIDE:
        return operate(self, mpq_div, x[0], x[1]);
    case OP_DIVIDE_SAFELY:
        return operate(self, mpq_div, x[0],
                       operate(self, mpq_add, apply(self, OP_ABS, x + 1, 1), integer(self, 1)));
    case OP_QUOTIENT:
        return quotient(self, x[0], x[1]);
    case OP_REMAINDER:
        return remainder_of(self, x[0], x[1]);
    case OP_FLOOR_REMAINDER:
        return remainder_of(self, quotient(self, x[0], integer(self, 1)), x[1]);
    case OP_XOR:
    case OP_AND_BITS:
        (op == OP_XOR ? mpz_xor : mpz_and)(mpq_numref(fresh->number), mpq_numref(x[0]->number),
                                           mpq_numref(x[1]->number));
        return fresh;
    case OP_MAX:
        return x[mpq_cmp(x[0]->number, x[1]->number) < 0];
    case OP_ABS:
        mpq_abs(fresh->number, x[0]->number);
        return fresh;
    case OP_LESS:
        return integer(self, mpq_cmp(x[0]->number, x[1]->number) < 0);
    case OP_EQUAL:
        return integer(self, equal(x[0], x[1]));
    case OP_NOT:
        return integer(self, !word(x[0]));
    case OP_SPIN: {
        const Plain *result = x[1];
        for (long n = (long)wrap(x[0], 5); n > 0; n--)
            result = multiply_add(self, integer(self, 3), result, integer(self, n));
        return result;
    }
    case OP_CALL:
        return call(self, self->function, x);
    default:
        return apply_to_lists(self, op, x, count);
    }
}

/* The items that a loop takes. A range ends at its part modulo `bound`, unless that is 0. */
static const Plain *source_of(Interpreter *self, const Plain *part, size_t bound, bool is_range) {
    if (!is_range)
        return part;
    Plain *range = make(self, 1 + (bound ? wrap(part, bound) : (size_t)word(part)));
    for (size_t i = 0; i < range->count; i++)
        range->items[i] = integer(self, (long)i);
    return range;
}

static const Plain *collect(Interpreter *self, const ProgramNode *node, Variables variables) {
    const Plain *source =
        source_of(self, evaluate(self, node->parts[1], &variables), 4, node->op != OP_COLLECT);
    const Plain *list = make(self, 0);
    for (size_t i = 0; i < source->count; i++) {
        variables.of[node->parts[0]->number] = source->items[i];
        list = append(self, list, evaluate(self, node->parts[2], &variables));
    }
    const Plain *greatest = list->count > 0 ? list->items[0] : list;
    for (size_t i = 1; i < list->count; i++)
        greatest = apply(self, OP_MAX, (const Plain *[]){greatest, list->items[i]}, 2);
    return node->op == OP_TOTAL ? digest(self, list, 0) : node->op == OP_GREATEST ? greatest : list;
}

/* Once the status is a failure, values are no longer of their sorts, and are not looked into. */
static const Plain *evaluate(Interpreter *self, const ProgramNode *node, Variables *variables) {
    ProgramNode *const *parts = node->parts;
    if (self->status != STATUS_OK)
        return self->newest;
    switch (node->op) {
    case OP_LITERAL:
        return integer(self, (long)node->number);
    case OP_VARIABLE:
        return variables->of[node->number];
    case OP_CHOOSE:
        return evaluate(self, parts[word(evaluate(self, parts[0], variables)) ? 1 : 2], variables);
    case OP_AND:
    case OP_OR: {
        const Plain *left = evaluate(self, parts[0], variables);
        return word(left) == (node->op == OP_OR) ? left : evaluate(self, parts[1], variables);
    }
    case OP_BLOCK:
        return run_block(self, node, *variables);
    case OP_TOTAL:
    case OP_GREATEST:
    case OP_COLLECT:
        return collect(self, node, *variables);
    default: {
        const Plain *x[MOST_PARTS] = {0};
        for (size_t i = 0; i < node->count; i++)
            x[i] = evaluate(self, parts[i], variables);
        return self->status == STATUS_OK ? apply(self, node->op, x, node->count) : self->newest;
    }
    }
}

/* Whether the loop goes on. */
static bool run_turn(Interpreter *self, const ProgramNode *body, Variables *variables) {
    run(self, body, variables);
    const Op jump = self->jump;
    self->jump = jump == OP_RETURN ? jump : OP_SEQUENCE;
    return jump != OP_BREAK && jump != OP_RETURN && self->status == STATUS_OK;
}

static void run_for(Interpreter *self, const ProgramNode *node, Variables *variables) {
    ProgramNode *const *parts = node->parts;
    const size_t names = node->op == OP_FOR_ENTRIES ? 2 : 1;
    const Plain *source =
        source_of(self, evaluate(self, parts[names], variables),
                  parts[names]->op == OP_LITERAL ? 0 : 5, node->op == OP_FOR_RANGE);
    for (size_t i = 0; i < source->count && self->status == STATUS_OK; i++) {
        for (size_t j = 0; j < names; j++)
            variables->of[parts[j]->number] =
                names == 2 ? source->items[i]->items[j] : source->items[i];
        const bool passes =
            node->count < names + 3 || word(evaluate(self, parts[names + 2], variables));
        if (passes && !run_turn(self, parts[names + 1], variables))
            break;
    }
}

static void change_table(Interpreter *self, Op op, const Plain *const *x, const Plain ***named) {
    const bool removes = op == OP_REMOVE;
    const Plain *table = x[removes], *key = x[!removes];
    if (op == OP_MAP_PUT || op == OP_MAP_ADD)
        key = integer(self, (long)wrap(key, 7));
    bool is_there;
    const size_t place = place_of(table, key, &is_there);
    const Plain *item = removes ? NULL : key;
    if (op == OP_MAP_PUT || op == OP_MAP_ADD)
        item = pair(self, key,
                    op == OP_MAP_ADD && is_there
                        ? operate(self, mpq_add, table->items[place]->items[1], x[2])
                        : x[2]);
    *named[removes] = splice(self, table, place, is_there && op != OP_HEAP_PUSH, item);
}

/* `x` has the values of the parts, and `named` the places of those that are variables. */
static void change(Interpreter *self, Op op, const Plain *const *x, const Plain ***named) {
    switch (op) {
    case OP_STORE:
        *named[0] = x[1];
        return;
    case OP_INCREASE:
    case OP_SCALE:
        *named[0] = operate(self, op == OP_SCALE ? mpq_mul : mpq_add, x[0], x[1]);
        return;
    case OP_SWAP:
        *named[0] = x[2];
        *named[1] = x[3];
        return;
    case OP_SWAP_ITEMS:
        *named[0] = splice(self, splice(self, x[0], 0, 1, x[0]->items[x[0]->count - 1]),
                           x[0]->count - 1, 1, x[0]->items[0]);
        return;
    case OP_PUT:
    case OP_ADD_TO_ITEM:
        *named[0] = change_item(self, x[0], wrap(x[1], x[0]->count), x[2], op == OP_ADD_TO_ITEM);
        return;
    case OP_PUT_CELL:
    case OP_ADD_TO_CELL: {
        const Plain *row = x[0]->items[wrap(x[1], 3)];
        row = change_item(self, row, row->count - 1, x[2], op == OP_ADD_TO_CELL);
        *named[0] = splice(self, x[0], wrap(x[1], 3), 1, row);
        return;
    }
    case OP_BUMP_ROW: {
        const Plain *row = x[0]->items[wrap(x[1], 2)];
        row = change_item(self, row, wrap(x[2], row->count), x[3], true);
        *named[0] = splice(self, x[0], wrap(x[1], 2), 1, row);
        return;
    }
    case OP_DROP_FIRST:
        *named[0] = splice(self, x[0], 0, x[0]->count > 1, NULL);
        return;
    case OP_PUSH:
        *named[0] = append(self, x[0], x[1]);
        return;
    case OP_PUSH_TO_ROW:
        *named[0] = splice(self, x[0], 1, 1, append(self, x[0]->items[1], x[1]));
        return;
    case OP_POP:
        if (x[0]->count > 1) {
            *named[1] = operate(self, mpq_add, x[1], x[0]->items[x[0]->count - 1]);
            *named[0] = splice(self, x[0], x[0]->count - 1, 1, NULL);
        }
        return;
    case OP_POP_LEAST:
        if (x[0]->count > 0) {
            *named[1] = x[0]->items[0];
            *named[0] = splice(self, x[0], 0, 1, NULL);
        }
        return;
    default:
        change_table(self, op, x, named);
    }
}

static void run_change(Interpreter *self, const ProgramNode *node, Variables *variables) {
    const Plain *x[MOST_PARTS] = {0}, **named[MOST_PARTS] = {0};
    for (size_t i = 0; i < node->count; i++) {
        x[i] = evaluate(self, node->parts[i], variables);
        named[i] = &variables->of[node->parts[i]->op == OP_VARIABLE ? node->parts[i]->number : 0];
        if (self->status != STATUS_OK || (node->op == OP_PUSH && x[0]->count >= 9) ||
            (node->op == OP_PUSH_TO_ROW && x[0]->items[1]->count >= 9))
            return;
    }
    change(self, node->op, x, named);
}

static void run(Interpreter *self, const ProgramNode *node, Variables *variables) {
    ProgramNode *const *parts = node->parts;
    switch (node->op) {
    case OP_SEQUENCE:
        for (size_t i = 0; i < node->count && self->jump == OP_SEQUENCE; i++)
            run(self, parts[i], variables);
        return;
    case OP_PUT_BACK: {
        const Plain **row = &variables->of[parts[0]->number];
        const Plain **table = &variables->of[parts[1]->number];
        *row = (*table)->items[1];
        run(self, parts[2], variables);
        if (self->jump == OP_SEQUENCE)
            *table = splice(self, *table, 1, 1, *row);
        return;
    }
    case OP_BRANCH: {
        const size_t branch = word(evaluate(self, parts[0], variables)) ? 1 : 2;
        if (branch < node->count)
            run(self, parts[branch], variables);
        return;
    }
    case OP_FOR_RANGE:
    case OP_FOR_ITEMS:
    case OP_FOR_ENTRIES:
        run_for(self, node, variables);
        return;
    case OP_WHILE:
        for (uint64_t turn = 0; turn < parts[1]->number && run_turn(self, parts[2], variables);)
            turn++;
        return;
    case OP_BREAK:
    case OP_CONTINUE:
        self->jump = word(evaluate(self, parts[0], variables)) ? node->op : OP_SEQUENCE;
        return;
    case OP_RETURN:
        if (word(evaluate(self, parts[0], variables)) &&
            word(evaluate(self, parts[1], variables))) {
            const Plain *value = evaluate(self, parts[2], variables);
            self->returned = value;
            self->jump = OP_RETURN;
        }
        return;
    default:
        run_change(self, node, variables);
    }
}

int interpret_program(const ProgramNode *function, const ProgramNode *block, mpq_ptr out) {
    Interpreter self = {function, .jump = OP_SEQUENCE};
    const Plain *two = integer(&self, 2);
    const Plain *list = append(&self, pair(&self, integer(&self, 1), two), integer(&self, 3));
    mpq_set(out, call(&self, block, (const Plain *[]){two, integer(&self, 5), list})->number);
    while (self.newest) {
        Plain *plain = self.newest;
        self.newest = plain->older;
        mpq_clear(plain->number);
        memory_free(plain);
    }
    return self.status;
}
