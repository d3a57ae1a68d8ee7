/* Multiplies out the arithmetic of a term, seeing through locals, conditions and the user's functions. */
#include "plan/term_scope.h"

#include "builtin/registry.h"
#include "domain/container.h"
#include "domain/rational.h"

/* The analysis recurses without watching the stack. */
enum { MOST_DEPTH = 100 };

static Status add_number(const ArithmeticTerm *term, Expanded *sum, Value number) {
    return expanded_add_one(term, sum, number, 0, MOST_ATOMS);
}

/* What is bound must be of some form even if it is never used, or its error would be lost. */
static Status bind(TermScope *scope, uint32_t slot, Subterm part, Expanded *out) {
    if (!subterm_varies(part)) {
        value_clear(&scope->values[slot]);
        return subterm_at(part, USED_AS_NUMBER, (Value){.tag = VALUE_NONE}, &scope->values[slot]);
    }
    LOCAL_EXPANDED(value);
    TRY(expand_subterm(part, USED_AS_NUMBER, &value));
    scope->bindings[slot] = part;
    scope->varying |= slot_bit(slot);
    return expanded_add(scope->term, out, value_word(0), &value);
}

/* A subterm or a statement. */
typedef struct {
    TermUse use;
    TotalKind total; /* TOTAL_NONE unless it is a statement */
} SubtermRole;

static Status expand_into(Subterm part, SubtermRole place, Expanded *sum) {
    LOCAL_EXPANDED(value);
    TRY(place.total ? expand_statement(part, place.total, &value)
                    : expand_subterm(part, place.use, &value));
    return expanded_add(part.scope->term, sum, value_word(1), &value);
}

/* A branch whose node is NULL stands for `otherwise`. */
static Status expand_choice(Subterm condition, const Ir *const branches[2], SubtermRole place,
                            int64_t otherwise, Expanded *out) {
    const ArithmeticTerm *term = condition.scope->term;
    LOCAL_EXPANDED(holds);
    LOCAL_EXPANDED(fails);
    TRY(expand_subterm(condition, USED_AS_CONDITION, &holds));
    TRY(add_number(term, &fails, value_word(1)));
    TRY(expanded_add(term, &fails, value_word(-1), &holds));
    for (size_t i = 0; i < 2; i++) {
        const Expanded *weight = i ? &fails : &holds;
        LOCAL_EXPANDED(value);
        if (weight->count > 0)
            TRY(branches[i] ? expand_into((Subterm){condition.scope, branches[i]}, place, &value)
                            : add_number(term, &value, value_word(otherwise)));
        TRY(expanded_add_product(term, out, weight, &value));
    }
    return STATUS_OK;
}

/* The clauses for single arguments are all passed once the index is above every constant in them. */
static Status pass_switch(Subterm part) {
    const Subterm key = subterm_child(part, 0);
    const bool is_list = key.node->kind == IR_LIST;
    uint32_t place = 0;
    while (is_list && place + 1 < key.node->count && !subterm_varies(subterm_child(key, place)))
        place++;
    LOCAL_EXPANDED(argument);
    TRY(expand_subterm(is_list ? subterm_child(key, place) : key, USED_AS_NUMBER, &argument));
    const Value slope = expanded_coefficient(&argument, 1);
    if (argument.count != 1 || slope.tag != VALUE_WORD || slope.word < 1)
        return STATUS_UNABLE;
    const List *cases = value_list(table_keys(part.node->children[1]->constant));
    uint64_t *from = &part.scope->term->from;
    for (size_t i = 0; i < cases->count; i++) {
        const Value whole = list_at(cases, i);
        const Value constant = value_plain(is_list ? list_at(value_list(whole), place) : whole);
        if (constant.tag != VALUE_WORD)
            return STATUS_UNABLE;
        *from = word_max(*from, constant.word < 0 ? 1 : (uint64_t)constant.word + 1);
    }
    return STATUS_OK;
}

/* What subterms and statements share. */
static Status expand_control(Subterm part, SubtermRole place, Expanded *out) {
    const Ir *node = part.node;
    switch (node->kind) {
    case IR_IF:
        return expand_choice(subterm_child(part, 0), (const Ir *const *)node->children + 1, place,
                             0, out);
    case IR_LET:
        TRY(bind(part.scope, node->slot, subterm_child(part, 0), out));
        return expand_into(subterm_child(part, 1), place, out);
    case IR_SCOPE:
        return expand_into(subterm_child(part, 0), place, out);
    case IR_SWITCH:
        TRY(pass_switch(part));
        return expand_into((Subterm){part.scope, ir_last(node)}, place, out);
    default:
        return STATUS_UNABLE;
    }
}

static Status expand_call(Subterm part, TermUse use, Expanded *out) {
    const Routine *routine = part.node->routine;
    if (routine->is_recursive || routine->parameter_count != part.node->count)
        return STATUS_UNABLE;
    TermScope *inner =
        term_scope_new(part.scope->term, routine->code, routine->frame_size, UINT32_MAX);
    for (uint32_t i = 0; i < part.node->count; i++)
        TRY(bind(inner, i, subterm_child(part, i), out));
    return expand_into((Subterm){inner, routine->body}, (SubtermRole){use, TOTAL_NONE}, out);
}

/* Adds `sign` times the floor of `sign` times the line. */
static Status add_floor(ArithmeticTerm *term, const Expanded *line, int sign, Expanded *out) {
    if (!expanded_are_polynomial(line, GREATEST_ATOM_POWER))
        return STATUS_UNABLE;
    if (expanded_are_integral(line))
        return expanded_add(term, out, value_word(1), line);
    if (!expanded_are_polynomial(line, 1))
        return STATUS_UNABLE;
    mpq_srcptr parts[] = {AS_MPQ(expanded_coefficient(line, 1)),
                          AS_MPQ(expanded_coefficient(line, 0))};
    LOCAL_MPZ(divisor);
    LOCAL_MPZ(scaled);
    mpz_lcm(divisor, mpq_denref(parts[0]), mpq_denref(parts[1]));
    const Value integers = list_new(3);
    for (size_t i = 0; i < 2; i++) {
        mpz_divexact(scaled, divisor, mpq_denref(parts[i]));
        mpz_mul(scaled, scaled, mpq_numref(parts[i]));
        mpz_mul_si(scaled, scaled, sign);
        list_push(integers, value_from_mpz(scaled));
    }
    list_push(integers, value_take_mpz(divisor));
    return add_atom(term, (TermAtom){.kind = ATOM_FLOOR, .detail = integers}, value_word(sign),
                    out);
}

static Status expand_division(Subterm part, const Expanded *left, const Expanded *right,
                              Expanded *out) {
    ArithmeticTerm *term = part.scope->term;
    const IrKind kind = part.node->kind;
    if (kind == IR_DIVIDE)
        return expanded_divide(term, out, left, right, &term->from);
    const Value modulus = expanded_coefficient(right, 0);
    if (kind == IR_MOD && !(expanded_are_integral(left) && expanded_are_polynomial(right, 0) &&
                            value_is_integer(modulus) && value_sign(modulus) > 0))
        return STATUS_UNABLE;
    LOCAL_EXPANDED(quotient);
    LOCAL_EXPANDED(floor);
    LOCAL_EXPANDED(taken);
    TRY(expanded_divide(term, &quotient, left, right, &term->from));
    if (kind == IR_FLOOR_DIVIDE)
        return add_floor(term, &quotient, 1, out);
    const Value n = expanded_coefficient(&quotient, -1);
    if (quotient.count == 1 && n.tag == VALUE_WORD && n.word > 0)
        TRY(add_atom(term, (TermAtom){.kind = ATOM_QUOTIENT, .detail = n}, value_word(1), &floor));
    else
        TRY(add_floor(term, &quotient, 1, &floor));
    TRY(expanded_add_product(term, &taken, &floor, right));
    TRY(expanded_add(term, out, value_word(1), left));
    return expanded_add(term, out, value_word(-1), &taken);
}

static Status expand_power(Subterm part, const Expanded *base, const Expanded *exponent,
                           Expanded *out) {
    ArithmeticTerm *term = part.scope->term;
    const Value power = expanded_coefficient(exponent, 0);
    if (!expanded_are_polynomial(exponent, 0))
        return expand_arithmetic(part, out);
    if (power.tag != VALUE_WORD || power.word < -GREATEST_ATOM_POWER)
        return STATUS_UNABLE;
    if (power.word >= 0)
        return expanded_power(term, out, base, power.word);
    LOCAL_EXPANDED(one);
    LOCAL_EXPANDED(bottom);
    TRY(add_number(term, &one, value_word(1)));
    TRY(expanded_power(term, &bottom, base, -power.word));
    return expanded_divide(term, out, &one, &bottom, &term->from);
}

static Status expand_operation(Subterm part, Expanded *out) {
    const ArithmeticTerm *term = part.scope->term;
    const IrKind kind = part.node->kind;
    LOCAL_EXPANDED(left);
    LOCAL_EXPANDED(right);
    TRY(expand_subterm(subterm_child(part, 0), USED_AS_NUMBER, &left));
    TRY(expand_subterm(subterm_child(part, 1), USED_AS_NUMBER, &right));
    if (kind == IR_MULTIPLY)
        return expanded_add_product(term, out, &left, &right);
    if (kind == IR_POWER)
        return expand_power(part, &left, &right, out);
    if (kind != IR_ADD && kind != IR_SUBTRACT)
        return expand_division(part, &left, &right, out);
    TRY(expanded_add(term, out, value_word(1), &left));
    return expanded_add(term, out, value_word(kind == IR_ADD ? 1 : -1), &right);
}

static Status expand_number(Subterm part, Expanded *out) {
    if (part.node->kind >= IR_ADD && part.node->kind <= IR_POWER)
        return expand_operation(part, out);
    if (!subterm_calls(part, &builtin_floor) && !subterm_calls(part, &builtin_ceil))
        return expand_arithmetic(part, out);
    LOCAL_EXPANDED(line);
    TRY(expand_subterm(subterm_child(part, 0), USED_AS_NUMBER, &line));
    return add_floor(part.scope->term, &line, subterm_calls(part, &builtin_floor) ? 1 : -1, out);
}

static Status expand_varying(Subterm part, TermUse use, Expanded *out) {
    ArithmeticTerm *term = part.scope->term;
    const Ir *node = part.node;
    const SubtermRole condition = {USED_AS_CONDITION, TOTAL_NONE};
    LOCAL_EXPANDED(inner);
    switch (node->kind) {
    case IR_LOCAL:
        if (part.scope->bindings[node->slot].node)
            return expand_subterm(part.scope->bindings[node->slot], use, out);
        return node->slot != part.scope->index_slot || use == USED_AS_CONDITION
                   ? STATUS_UNABLE
                   : expanded_add_one(term, out, value_word(1), use == USED_AS_NUMBER, MOST_ATOMS);
    case IR_AND:
        return expand_choice(subterm_child(part, 0), (const Ir *[]){node->children[1], NULL},
                             condition, 0, out);
    case IR_OR:
        return expand_choice(subterm_child(part, 0), (const Ir *[]){NULL, node->children[1]},
                             condition, 1, out);
    case IR_NOT:
        TRY(expand_subterm(subterm_child(part, 0), USED_AS_CONDITION, &inner));
        TRY(add_number(term, out, value_word(1)));
        return expanded_add(term, out, value_word(-1), &inner);
    case IR_IS_FUNCTION:
        return expand_subterm(subterm_child(part, 0), USED_AS_NUMBER, &inner);
    case IR_CALL:
        return expand_call(part, use, out);
    case IR_IF:
    case IR_LET:
    case IR_SCOPE:
    case IR_SWITCH:
        return expand_control(part, (SubtermRole){use, TOTAL_NONE}, out);
    default:
        break;
    }
    if (use == USED_AS_NUMBER)
        return expand_number(part, out);
    if (use == USED_AS_CONDITION || subterm_calls(part, &builtin_issquarefree) ||
        subterm_calls(part, &builtin_isprime))
        return STATUS_UNABLE;
    TRY(expand_number(part, &inner));
    TRY(add_number(term, out, value_word(1)));
    return expanded_add(term, out, value_word(0), &inner);
}

static bool enter(ArithmeticTerm *term) {
    if (term->nodes_left == 0 || term->depth == MOST_DEPTH)
        return false;
    term->nodes_left--;
    term->depth++;
    return true;
}

Status expand_subterm(Subterm part, TermUse use, Expanded *out) {
    ArithmeticTerm *term = part.scope->term;
    if (part.node->kind == IR_THUNK)
        part = subterm_child(part, 0);
    if (!subterm_varies(part)) {
        LOCAL_VALUE(value);
        TRY(subterm_rational(part, use, value, &value));
        return add_number(term, out, value);
    }
    if (!enter(term))
        return STATUS_UNABLE;
    Status status = expand_opaque(part, use, out);
    if (status == STATUS_UNABLE) {
        expanded_clear(out);
        status = expand_varying(part, use, out);
    }
    term->depth--;
    return status;
}

Status expand_statement(Subterm part, TotalKind total, Expanded *out) {
    ArithmeticTerm *term = part.scope->term;
    if (part.node->kind == IR_SEQUENCE && part.node->count == 0)
        return add_number(term, out, value_word(total == TOTAL_PRODUCT));
    if (part.node->kind == IR_YIELD)
        return expand_subterm(subterm_child(part, 0),
                              total == TOTAL_COUNT ? USED_IN_COUNT : USED_AS_NUMBER, out);
    if (!enter(term))
        return STATUS_UNABLE;
    const Status status = expand_control(part, (SubtermRole){USED_AS_NUMBER, total}, out);
    term->depth--;
    return status;
}

Status read_arithmetic_term(const Job *job, size_t nodes, ArithmeticTerm *term) {
    const Ir *loop = job->loop;
    term->job = job;
    term->nodes_left = nodes;
    TermScope *scope = term_scope_new(term, job->code, loop->end_slot, loop->children[0]->slot);
    for (uint32_t i = 0; i < loop->first_slot; i++)
        scope->values[i] = value_retain(job->slots[i]);
    return expand_statement((Subterm){scope, loop->children[2]}, job->total, &term->monomials);
}
