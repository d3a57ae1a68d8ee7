/* The parts of an arithmetic term that are not multiplied out. */
#include "plan/term_scope.h"

#include "builtin/registry.h"
#include "domain/rational.h"
#include "primes/factor.h"

#include <math.h>

enum { TALLEST_OPAQUE = 100, LATEST_START = 1000000 };

static const Value NO_INDEX = {.tag = VALUE_NONE};

/* An atom is evaluated at small k too, whatever the range, so its form must hold from 1 on. */
static Status expand_from_one(Subterm part, Expanded *out) {
    uint64_t *from = &part.scope->term->from;
    const uint64_t outer = *from;
    *from = 0;
    const Status status = expand_subterm(part, USED_AS_NUMBER, out);
    const bool is_late = *from > 1;
    *from = is_late ? outer : word_max(outer, *from);
    return is_late && status == STATUS_OK ? STATUS_UNABLE : status;
}

/* Whether it is scale * k^degree, for a scale that is a positive word. */
static bool read_scaled_power(Subterm part, int64_t *scale, int *degree) {
    LOCAL_EXPANDED(sum);
    if (expand_from_one(part, &sum) != STATUS_OK || sum.count != 1 ||
        monomial_has_atoms(sum.items) || sum.items->coefficient.tag != VALUE_WORD)
        return false;
    *scale = sum.items->coefficient.word;
    *degree = sum.items->degree;
    return *scale > 0;
}

static bool is_index(Subterm part) {
    int64_t scale;
    int degree;
    return read_scaled_power(part, &scale, &degree) && scale == 1 && degree == 1;
}

static bool read_word(Subterm part, int64_t *word) {
    LOCAL_VALUE(value);
    if (subterm_varies(part) || subterm_rational(part, USED_AS_NUMBER, NO_INDEX, &value))
        return false;
    *word = value.word;
    return value.tag == VALUE_WORD;
}

static bool is_integer_polynomial(Subterm part) {
    LOCAL_EXPANDED(sum);
    return expand_subterm(part, USED_AS_NUMBER, &sum) == STATUS_OK &&
           expanded_are_polynomial(&sum, GREATEST_ATOM_POWER) && expanded_are_integral(&sum);
}

/* The one thing through which a subterm sees the index. */
typedef struct {
    enum { SEES_NOTHING, SEES_QUOTIENT, SEES_RESIDUE, SEES_SIGN } kind;
    uint64_t number; /* the dividend, or the period */
    uint64_t from;
    Subterm sign; /* a call of a function whose values at 1, 2 and 4 are all that it has */
} IndexWindow;

static bool widen(IndexWindow *window, IndexWindow other) {
    if (window->kind == SEES_NOTHING) {
        *window = other;
        return other.kind != SEES_RESIDUE || other.number <= LONGEST_PRIME_PERIOD;
    }
    if (window->kind != other.kind || (other.kind == SEES_RESIDUE && other.number >> 32))
        return false;
    window->from = word_max(window->from, other.from);
    if (other.kind == SEES_SIGN)
        return window->sign.node->entry == other.sign.node->entry;
    if (other.kind == SEES_QUOTIENT)
        return window->number == other.number;
    window->number *= other.number / word_gcd(window->number, other.number);
    return window->number <= LONGEST_PRIME_PERIOD;
}

static bool sees_residue(Subterm polynomial, int64_t period, IndexWindow *out) {
    *out = (IndexWindow){.kind = SEES_RESIDUE, .number = word_magnitude(period)};
    return period != 0 && is_integer_polynomial(polynomial);
}

/* Two lines keep their order once they have crossed. */
static bool sees_crossing(Subterm comparison, IndexWindow *out) {
    const ArithmeticTerm *term = comparison.scope->term;
    LOCAL_EXPANDED(left);
    LOCAL_EXPANDED(right);
    if (expand_subterm(subterm_child(comparison, 0), USED_AS_NUMBER, &left) ||
        expand_subterm(subterm_child(comparison, 1), USED_AS_NUMBER, &right) ||
        expanded_add(term, &left, value_word(-1), &right) || !expanded_are_polynomial(&left, 1))
        return false;
    const double root = -value_to_double(expanded_coefficient(&left, 0)) /
                        value_to_double(expanded_coefficient(&left, 1));
    if (!(fabs(root) < LATEST_START))
        return false;
    *out = (IndexWindow){.kind = SEES_RESIDUE, .number = 1, .from = (uint64_t)fmax(root, 0) + 2};
    return true;
}

static bool sees_quotient(Subterm top, Subterm bottom, IndexWindow *out) {
    int64_t n, scale;
    int degree;
    if (!read_word(top, &n) || !read_scaled_power(bottom, &scale, &degree))
        return false;
    *out = (IndexWindow){.kind = SEES_QUOTIENT, .number = (uint64_t)(n / scale), .from = 1};
    return degree == 1 && n >= scale;
}

static bool builtin_is_window(Subterm part, IndexWindow *out) {
    const Subterm first = subterm_child(part, 0), last = {part.scope, ir_last(part.node)};
    int64_t number;
    int degree;
    if (subterm_calls(part, &builtin_floor)) {
        const bool is_quotient = read_scaled_power(first, &number, &degree) && degree == -1;
        *out = (IndexWindow){
            .kind = SEES_QUOTIENT, .number = is_quotient ? (uint64_t)number : 0, .from = 1};
        return is_quotient;
    }
    if (subterm_calls(part, &builtin_gcd) && part.node->count == 2)
        return read_word(last, &number)
                   ? sees_residue(first, number, out)
                   : read_word(first, &number) && sees_residue(last, number, out);
    if (subterm_calls(part, &builtin_jacobi) || subterm_calls(part, &builtin_kronecker))
        return read_word(last, &number) && number > 0 && number < INT32_MAX &&
               sees_residue(first, number % 2 ? number : 4 * number, out);
    *out = (IndexWindow){.kind = SEES_SIGN, .sign = part, .from = 1};
    return (subterm_calls(part, &builtin_mu) || subterm_calls(part, &builtin_liouville) ||
            subterm_calls(part, &builtin_issquarefree) || subterm_calls(part, &builtin_isprime)) &&
           is_index(first);
}

static bool is_window(Subterm part, IndexWindow *out) {
    int64_t number;
    switch (part.node->kind) {
    case IR_FLOOR_DIVIDE:
        return sees_quotient(subterm_child(part, 0), subterm_child(part, 1), out);
    case IR_REMAINDER:
    case IR_MOD:
        return read_word(subterm_child(part, 1), &number) &&
               sees_residue(subterm_child(part, 0), number, out);
    case IR_POWER:
        return read_word(subterm_child(part, 0), &number) && number == -1 &&
               sees_residue(subterm_child(part, 1), 2, out);
    case IR_COMPARE:
        return sees_crossing(part, out);
    case IR_BUILTIN:
        return part.node->count > 0 && builtin_is_window(part, out);
    default:
        return false;
    }
}

/* A local that is bound within the subterm is made of what its other parts see. */
static bool looks_through(Subterm part, IndexWindow *window) {
    const Ir *node = part.node;
    size_t *nodes_left = &part.scope->term->nodes_left;
    if (!subterm_varies(part))
        return true;
    if (*nodes_left == 0 || node->height > TALLEST_OPAQUE)
        return false;
    --*nodes_left;
    if (node->kind == IR_LOCAL)
        return node->slot != part.scope->index_slot &&
               (!part.scope->bindings[node->slot].node ||
                looks_through(part.scope->bindings[node->slot], window));
    IndexWindow own = *window;
    bool does = node->count > 0 && node->kind != IR_STORE && node->kind != IR_UPDATE;
    for (uint32_t i = 0; does && i < node->count; i++)
        does = looks_through(subterm_child(part, i), &own);
    if (does)
        *window = own;
    return does || (is_window(part, &own) && widen(window, own));
}

static Status add_periodic(Subterm part, TermUse use, IndexWindow window, Expanded *out) {
    ArithmeticTerm *term = part.scope->term;
    const uint64_t start = (term->from / window.number + 1) * window.number;
    LOCAL_VALUE(values);
    bool is_constant = true;
    values = list_new(window.number);
    for (uint64_t r = 0; r < window.number; r++) {
        Value value;
        TRY(subterm_rational(part, use, value_word((int64_t)(start + r)), &value));
        list_push(values, value);
        is_constant &= value_compare_rationals(value, list_at(value_list(values), 0)) == 0;
    }
    if (is_constant)
        return expanded_add_one(term, out, list_at(value_list(values), 0), 0, MOST_ATOMS);
    return add_atom(term, (TermAtom){.kind = ATOM_PERIODIC, .detail = value_take(&values)},
                    value_word(1), out);
}

/* It is a polynomial in the sign s: Lagrange's, through the values that s takes. */
static Status add_function_of_sign(Subterm part, TermUse use, Subterm sign, Expanded *out) {
    const ArithmeticTerm *term = part.scope->term;
    LOCAL_EXPANDED(atom);
    TRY(expand_arithmetic(sign, &atom));
    int64_t signs[3];
    for (size_t i = 0; i < 3; i++) {
        Value value;
        TRY(subterm_rational(sign, USED_AS_NUMBER, value_word(1 << i), &value));
        signs[i] = value.word;
    }
    for (size_t i = 0; i < 3; i++) {
        if ((i > 0 && signs[i] == signs[0]) || (i > 1 && signs[i] == signs[1]))
            continue;
        LOCAL_VALUE(value);
        LOCAL_EXPANDED(basis);
        TRY(subterm_rational(part, use, value_word(1 << i), &value));
        TRY(expanded_add_one(term, &basis, value, 0, MOST_ATOMS));
        for (int64_t other = -1; other <= 1; other++) {
            if (other == signs[i] || (other != signs[0] && other != signs[1] && other != signs[2]))
                continue;
            LOCAL_VALUE(scale);
            LOCAL_EXPANDED(product);
            TRY(rational_operate(term->job->context, DIVIDE, value_word(1),
                                 value_word(signs[i] - other), &scale));
            TRY(expanded_add_product(term, &product, &basis, &atom));
            TRY(expanded_add(term, &product, value_word(-other), &basis));
            expanded_clear(&basis);
            TRY(expanded_add(term, &basis, scale, &product));
        }
        TRY(expanded_add(term, out, value_word(1), &basis));
    }
    return STATUS_OK;
}

Status expand_opaque(Subterm part, TermUse use, Expanded *out) {
    ArithmeticTerm *term = part.scope->term;
    IndexWindow window = {.kind = SEES_NOTHING};
    if (!looks_through(part, &window) || window.kind == SEES_NOTHING)
        return STATUS_UNABLE;
    term->from = word_max(term->from, window.from);
    if (window.kind == SEES_SIGN)
        return add_function_of_sign(part, use, window.sign, out);
    if (window.kind == SEES_RESIDUE)
        return add_periodic(part, use, window, out);
    IndexWindow own;
    const bool is_bare = use == USED_AS_NUMBER && is_window(part, &own);
    return add_atom(term,
                    (TermAtom){.kind = ATOM_QUOTIENT,
                               .part = is_bare ? (Subterm){0} : part,
                               .use = use,
                               .may_fail = !is_bare,
                               .detail = value_word((int64_t)window.number)},
                    value_word(1), out);
}

/* f(c k^r) / f(c) is multiplicative if f is, and is f(p^(re)) at each p^e whose p does not divide c. */
static bool read_argument(Subterm argument, TermAtom *atom, int *degree) {
    int64_t scale;
    WordFactors factors;
    if (!read_scaled_power(argument, &scale, degree) || *degree < 1)
        return false;
    word_factor((uint64_t)scale, &factors);
    atom->from = factors.count ? factors.primes[factors.count - 1] + 1 : 0;
    return atom->from < LATEST_START;
}

static Status add_multiplicative(TermAtom atom, Expanded *out) {
    TRY(subterm_rational(atom.part, USED_AS_NUMBER, value_word(1), &atom.detail));
    LOCAL_VALUE(at_one);
    at_one = atom.detail;
    if (value_sign(at_one) == 0)
        return STATUS_UNABLE;
    value_retain(atom.detail);
    return add_atom(atom.part.scope->term, atom, at_one, out);
}

static Status expand_builtin(TermAtom atom, Expanded *out) {
    const Subterm part = atom.part;
    const Builtin *builtin = part.node->entry->builtin;
    int64_t number = 1;
    int degree;
    if (builtin == &builtin_kronecker) {
        if (!read_word(subterm_child(part, 0), &number) || number == 0 ||
            word_magnitude(number) > LONGEST_PRIME_PERIOD || !is_index(subterm_child(part, 1)))
            return STATUS_UNABLE;
        atom.period = word_magnitude(number) * ((number & 3) < 2 ? 1 : 4);
        return add_multiplicative(atom, out);
    }
    if (builtin == &builtin_isprime || builtin->arithmetic >= ARITHMETIC_COUNTS_PRIMES) {
        atom.kind = builtin == &builtin_isprime ? ATOM_PRIME : ATOM_OMEGA;
        return is_index(subterm_child(part, 0))
                   ? add_atom(part.scope->term, atom, value_word(1), out)
                   : STATUS_UNABLE;
    }
    if (builtin->arithmetic == ARITHMETIC_NONE ||
        !read_argument(subterm_child(part, 0), &atom, &degree) ||
        (part.node->count > 1 && !read_word(subterm_child(part, 1), &number)) || number < 0 ||
        number > GREATEST_ATOM_POWER)
        return STATUS_UNABLE;
    for (int e = 1; builtin->arithmetic == ARITHMETIC_OF_POWERS && e <= MOST_KNOWN_POWERS; e++)
        atom.degrees[e - 1].high = e * degree * (int)number;
    return add_multiplicative(atom, out);
}

/* The power of a constant, if the exponent is made of omegas. */
static Status expand_exponential(TermAtom atom, Expanded *out) {
    const ArithmeticTerm *term = atom.part.scope->term;
    LOCAL_EXPANDED(exponent);
    TRY(expand_from_one(subterm_child(atom.part, 1), &exponent));
    if (subterm_varies(subterm_child(atom.part, 0)) || !expanded_are_integral(&exponent))
        return STATUS_UNABLE;
    for (size_t i = 0; i < exponent.count; i++) {
        unsigned weight = exponent.items[i].degree ? 2 : 0;
        for (size_t j = 0; j < term->atom_count; j++)
            weight += exponent.items[i].powers[j] * (term->atoms[j].kind == ATOM_OMEGA ? 1U : 2U);
        if (weight > 1)
            return STATUS_UNABLE;
    }
    atom.may_fail = true;
    return add_multiplicative(atom, out);
}

/* Reads the factor for one exponent as a term of its own, whose index is the prime. */
static Status read_local_factor(Subterm loop, int exponent, TermAtom *atom) {
    ArithmeticTerm *outer = loop.scope->term;
    Ir *const *names = loop.node->children[0]->children;
    SCOPED(arithmetic_term_clear)
    ArithmeticTerm term = {
        .job = outer->job, .nodes_left = outer->nodes_left, .depth = outer->depth};
    TermScope *scope = term_scope_new(&term, loop.scope->code, loop.scope->size, names[0]->slot);
    for (uint32_t i = 0; i < loop.node->first_slot; i++)
        scope->values[i] = value_retain(loop.scope->values[i]);
    scope->values[names[1]->slot] = value_word(exponent);
    const Status status =
        expand_statement((Subterm){scope, loop.node->children[2]}, TOTAL_PRODUCT, &term.monomials);
    outer->nodes_left = term.nodes_left;
    TRY(status);
    uint64_t period = atom->period;
    for (size_t i = 0; i < term.atom_count; i++) {
        if (term.atoms[i].kind != ATOM_PERIODIC)
            return STATUS_UNABLE;
        const uint64_t own = value_list(term.atoms[i].detail)->count;
        period *= own / word_gcd(period, own);
        if (period > LONGEST_PRIME_PERIOD)
            return STATUS_UNABLE;
    }
    if (term.from >= LATEST_START)
        return STATUS_UNABLE;
    atom->period = period;
    atom->from = word_max(atom->from, term.from);
    atom->degrees[atom->known++] = expanded_degrees(&term.monomials);
    return STATUS_OK;
}

/* prod(g(p, e) for [p, e] in factor(k)) */
static Status expand_product(TermAtom atom, Expanded *out) {
    const Subterm loop = subterm_child(atom.part, 0);
    if (atom.part.node->total != TOTAL_PRODUCT || loop.node->kind != IR_FOR)
        return STATUS_UNABLE;
    const Ir *pattern = loop.node->children[0];
    const Subterm source = subterm_child(loop, 1);
    int degree;
    if (pattern->kind != IR_UNPACK || pattern->count != 2 ||
        pattern->children[0]->kind != IR_BIND || pattern->children[1]->kind != IR_BIND ||
        !subterm_calls(source, &builtin_factor) || subterm_varies(subterm_child(loop, 2)) ||
        !read_argument(subterm_child(source, 0), &atom, &degree))
        return STATUS_UNABLE;
    atom.known = 0;
    atom.may_fail = true;
    Status status = STATUS_OK;
    while (status == STATUS_OK && atom.known < MOST_KNOWN_POWERS)
        status = read_local_factor(loop, degree * (int)(atom.known + 1), &atom);
    TRY(status == STATUS_UNABLE && atom.known > 0 ? STATUS_OK : status);
    return add_multiplicative(atom, out);
}

Status expand_arithmetic(Subterm part, Expanded *out) {
    const TermAtom atom = {
        .kind = ATOM_MULTIPLICATIVE, .part = part, .period = 1, .known = MOST_KNOWN_POWERS};
    part.scope->term->from = word_max(part.scope->term->from, 1);
    return part.node->kind == IR_BUILTIN ? expand_builtin(atom, out)
           : part.node->kind == IR_POWER ? expand_exponential(atom, out)
           : part.node->kind == IR_TOTAL ? expand_product(atom, out)
                                         : STATUS_UNABLE;
}
