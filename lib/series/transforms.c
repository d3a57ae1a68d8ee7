/* But for Dirichlet's, each convolution becomes a product term by term once both sides have been summed
 * over a lattice: of subsets, supersets, divisors or multiples. */
#include "series/transforms.h"

#include "domain/residue.h"
#include "kernel/tuning.h"
#include "value/list.h"

static bool holds_objects(Value list) {
    for (size_t i = 0; list.tag == VALUE_LIST && i < value_list(list)->count; i++)
        if (list_at(value_list(list), i).tag == VALUE_OBJECT)
            return true;
    return false;
}

Coefficients coefficients_for_lists(Context *context, Domain *domain, Value first, Value second) {
    return holds_objects(first) || holds_objects(second) ? coefficients_symbolic(context, domain)
                                                         : coefficients_fast(context, domain);
}

Status terms_from_list(Coefficients *numbers, Value list, Poly *out) {
    TRY(terms_extend(numbers, out, value_list(list)->count));
    for (size_t i = 0; i < value_list(list)->count; i++)
        TRY(terms_add_number(numbers, out, i, ADD, list_at(value_list(list), i)));
    return STATUS_OK;
}

Value terms_to_list(Poly terms, size_t count) {
    const Value list = list_new(count);
    for (size_t i = 0; i < count; i++)
        list_push(list, value_retain(terms_item(terms, i)));
    return list;
}

static Poly cell(Poly a, size_t index) {
    return (Poly){a.ring, poly_at(a, index), 1};
}

static Status add_run(Poly sum, Poly a, bool subtracts) {
    return sum.ring->type->add(sum, a, subtracts);
}

static Status afford_steps(const Coefficients *numbers, double steps, double cells) {
    const bool is_word = numbers->ring.word != NULL;
    return domain_afford(
        numbers->ring.context, numbers->domain,
        (Cost){.bytes = cells * (is_word ? 8 : 32),
               .seconds = steps * (is_word ? WORD_PRODUCT_SECONDS : numbers->kind->seconds / 4)});
}

/* Over the subsets or the supersets of each index, for rows of `width`. It goes depth first, so that
 * most passes stay in the cache. */
static Status sum_over_sets(Coefficients *numbers, Poly a, size_t width, bool is_upward,
                            bool is_inverse) {
    const Poly low = poly_head(a, a.count / 2), high = poly_tail(a, a.count / 2);
    if (a.count == width)
        return STATUS_OK;
    TRY(sum_over_sets(numbers, low, width, is_upward, is_inverse));
    TRY(sum_over_sets(numbers, high, width, is_upward, is_inverse));
    TRY(is_upward ? add_run(low, high, is_inverse) : add_run(high, low, is_inverse));
    return coefficients_tick(numbers, a.count / 32);
}

/* Walsh and Hadamard's transform, which is its own inverse but for a factor of the length. */
static Status sum_with_signs(Coefficients *numbers, Poly a, Poly room) {
    const Poly low = poly_head(a, a.count / 2), high = poly_tail(a, a.count / 2);
    if (a.count == 1)
        return STATUS_OK;
    TRY(sum_with_signs(numbers, low, room));
    TRY(sum_with_signs(numbers, high, room));
    room = poly_head(room, high.count);
    TRY(poly_copy(room, high));
    TRY(poly_copy(high, low));
    TRY(add_run(low, room, false));
    TRY(add_run(high, room, true));
    return coefficients_tick(numbers, a.count / 32);
}

/* Over the divisors or the multiples of each index, a prime at a time. */
static Status sum_over_divisors(Coefficients *numbers, Poly a, bool is_upward, bool is_inverse) {
    LOCAL_ARRAY(bool, is_composite, a.count + 1);
    for (size_t p = 2; p <= a.count; p++) {
        if (is_composite[p])
            continue;
        const size_t last = a.count / p;
        for (size_t j = 1; j <= last; j++) {
            const size_t i = is_upward == is_inverse ? j : last + 1 - j;
            const Poly small = cell(a, i - 1), large = cell(a, i * p - 1);
            is_composite[j * p] = true;
            TRY(is_upward ? add_run(small, large, is_inverse) : add_run(large, small, is_inverse));
        }
        TRY(coefficients_tick(numbers, last / 4 + 1));
    }
    return STATUS_OK;
}

static Status sum_over_lattice(Coefficients *numbers, IndexJoin kind, Poly a, bool is_inverse) {
    if (kind >= CONVOLVE_GCD)
        return sum_over_divisors(numbers, a, kind == CONVOLVE_GCD, is_inverse);
    if (kind != CONVOLVE_XOR)
        return sum_over_sets(numbers, a, 1, kind == CONVOLVE_AND, is_inverse);
    LOCAL_POLY(room, a.ring, a.count / 2);
    return sum_with_signs(numbers, a, room);
}

/* For CONVOLVE_XOR this gives the result times the length. */
static Status convolve_on_lattice(Coefficients *numbers, IndexJoin kind, Poly a, Poly b) {
    TRY(afford_steps(numbers, 3 * (double)a.count * word_bit_length(a.count), (double)a.count));
    TRY(sum_over_lattice(numbers, kind, a, false));
    TRY(sum_over_lattice(numbers, kind, b, false));
    for (size_t i = 0; i < a.count; i++)
        TRY(poly_scale(cell(a, i), poly_at(b, i)));
    return sum_over_lattice(numbers, kind, a, true);
}

static Status copy_residues(Coefficients *from, Poly a, size_t divisor, Coefficients *to,
                            Poly *out) {
    LOCAL_MPZ(residue);
    for (size_t i = 0; i < a.count; i++) {
        LOCAL_VALUE(term);
        TRY(residue_to_mpz(from->ring.context, from->domain, terms_item(a, i), residue));
        mpz_divexact_ui(residue, residue, divisor);
        term = value_take_mpz(residue);
        TRY(terms_add_number(to, out, i, ADD, term));
    }
    return STATUS_OK;
}

/* The length has no inverse modulo an even m, so the work is then done modulo m times the length. */
static Status convolve_by_xor(Coefficients *numbers, Poly *a, Poly b) {
    Context *context = numbers->ring.context;
    if (!numbers->packs || !numbers->kind->modulus ||
        mpz_odd_p(numbers->kind->modulus(context, numbers->domain))) {
        LOCAL_POLY(share, a->ring, 1);
        poly_set_word(share, a->count);
        TRY(a->ring->type->invert(a->ring, share.terms, share.terms));
        TRY(convolve_on_lattice(numbers, CONVOLVE_XOR, *a, b));
        return poly_scale(*a, share.terms);
    }
    LOCAL_MPZ(wider);
    mpz_mul_ui(wider, numbers->kind->modulus(context, numbers->domain), a->count);
    SCOPED(residue_domain_clear) ResidueDomain residues = residue_domain(context, wider, 0);
    Coefficients lifted = coefficients_fast(context, &residues.domain);
    LOCAL_TERMS(left);
    LOCAL_TERMS(right);
    TRY(copy_residues(numbers, *a, 1, &lifted, &left));
    TRY(copy_residues(numbers, b, 1, &lifted, &right));
    TRY(convolve_on_lattice(&lifted, CONVOLVE_XOR, left, right));
    poly_zero(*a);
    return copy_residues(&lifted, left, left.count, numbers, a);
}

/* A term becomes a polynomial whose power is the size of its set. Two sets are disjoint just if their
 * sizes add up to that of their union. */
static Status convolve_subsets(Coefficients *numbers, Poly a, Poly b) {
    const size_t width = word_bit_length(a.count);
    const double cells = (double)a.count * (double)width;
    TRY(afford_steps(numbers, 2 * cells * (double)width, 2 * cells));
    LOCAL_POLY(left, a.ring, a.count * width);
    LOCAL_POLY(right, a.ring, a.count * width);
    LOCAL_POLY(product, a.ring, width);
    for (size_t i = 0; i < a.count; i++) {
        const size_t place = i * width + (size_t)__builtin_popcountll(i);
        TRY(add_run(cell(left, place), cell(a, i), false));
        TRY(add_run(cell(right, place), cell(b, i), false));
    }
    TRY(sum_over_sets(numbers, left, width, false, false));
    TRY(sum_over_sets(numbers, right, width, false, false));
    for (size_t i = 0; i < a.count; i++) {
        /* Only supersets read this row, and so only from its own size on. */
        const size_t size = (size_t)__builtin_popcountll(i);
        const Poly wanted = poly_head(product, width - size);
        TRY(poly_mul_from(wanted, size, poly_slice(left, i * width, size + 1),
                          poly_slice(right, i * width, size + 1)));
        TRY(poly_copy(poly_slice(left, i * width + size, wanted.count), wanted));
        TRY(coefficients_tick(numbers, width));
    }
    TRY(sum_over_sets(numbers, left, width, false, true));
    for (size_t i = 0; i < a.count; i++)
        TRY(poly_copy(cell(a, i), cell(left, i * width + (size_t)__builtin_popcountll(i))));
    return STATUS_OK;
}

/* Adds or subtracts factor * b[j] at each index i j, for j from `first` on. */
static Status add_at_multiples(Coefficients *numbers, Poly sum, size_t i, Value factor, Poly b,
                               size_t first, Operation operation) {
    const WordModulus *mod = numbers->ring.word;
    const size_t last = sum.count / i;
    if (mod) {
        uint64_t *words = sum.terms;
        const uint64_t word = operation == ADD ? factor.residue : word_neg(factor.residue, mod);
        for (size_t j = first; j <= last; j++)
            words[i * j - 1] = word_add(
                words[i * j - 1], word_mul(((const uint64_t *)b.terms)[j - 1], word, mod), mod);
    }
    for (size_t j = first; !mod && j <= last; j++) {
        LOCAL_VALUE(product);
        if (number_is(terms_item(b, j - 1), 0))
            continue;
        TRY(domain_operate(sum.ring->context, numbers->domain, MULTIPLY, factor,
                           terms_item(b, j - 1), &product));
        TRY(domain_accumulate(sum.ring->context, numbers->domain, operation,
                              poly_at(sum, i * j - 1), product));
    }
    return coefficients_tick(numbers, last);
}

static Status convolve_dirichlet(Coefficients *numbers, Poly *a, Poly b) {
    TRY(afford_steps(numbers, (double)b.count * word_bit_length(b.count), (double)b.count));
    LOCAL_POLY(product, b.ring, b.count);
    for (size_t i = 0; (i = poly_next_nonzero(*a, i)) < a->count; i++)
        TRY(add_at_multiples(numbers, product, i + 1, terms_item(*a, i), b, 1, ADD));
    poly_replace(a, &product);
    return STATUS_OK;
}

Status terms_dirichlet_divide(Coefficients *numbers, Poly a, Poly b) {
    TRY(afford_steps(numbers, (double)b.count * word_bit_length(b.count), 0));
    LOCAL_POLY(unit, b.ring, 1);
    TRY(b.ring->type->invert(b.ring, unit.terms, b.terms));
    for (size_t i = 0; (i = poly_next_nonzero(a, i)) < a.count; i++) {
        TRY(poly_scale(cell(a, i), unit.terms));
        TRY(add_at_multiples(numbers, a, i + 1, terms_item(a, i), b, 2, SUBTRACT));
    }
    return STATUS_OK;
}

Status terms_convolve(Coefficients *numbers, IndexJoin kind, Poly *a, Poly b) {
    assert(a->count == b.count && b.count > 0);
    switch (kind) {
    case CONVOLVE_XOR:
        return convolve_by_xor(numbers, a, b);
    case CONVOLVE_SUBSET:
        return convolve_subsets(numbers, *a, b);
    case CONVOLVE_DIRICHLET:
        return convolve_dirichlet(numbers, a, b);
    default:
        return convolve_on_lattice(numbers, kind, *a, b);
    }
}

Status terms_mobius(Coefficients *numbers, Poly a, bool is_inverse) {
    return sum_over_divisors(numbers, a, false, !is_inverse);
}

/* The logarithm of the product has, for its term n times n, the sum of d a(d) over the divisors. */
Status terms_euler(Coefficients *numbers, Poly a, bool is_inverse) {
    LOCAL_POLY(from, a.ring, a.count + 1);
    LOCAL_POLY(to, a.ring, a.count + 1);
    poly_set_word(from, 1);
    TRY(poly_copy(poly_tail(from, 1), a));
    if (is_inverse) {
        TRY(poly_copy(poly_tail(to, 1), a));
        TRY(poly_weigh(to, false));
        TRY(poly_divide(a, poly_tail(to, 1), from));
        TRY(sum_over_divisors(numbers, a, false, true));
        return a.ring->type->weigh(a, 1, true);
    }
    TRY(poly_weigh(from, false));
    TRY(sum_over_divisors(numbers, poly_tail(from, 1), false, false));
    TRY(poly_weigh(from, true));
    TRY(poly_exp(to, from));
    return poly_copy(a, poly_tail(to, 1));
}

/* With E the shift, term n is (E + s)^n a at 0. So the terms from h on are the transform of
 * (E + s)^h a, which is one product with powers[log2 h] = (1 + s x)^h. It never divides. */
static Status binomial_by_halves(Coefficients *numbers, Poly a, const Poly *powers) {
    if (a.count == 1)
        return STATUS_OK;
    const size_t level = word_bit_length(a.count - 1) - 1, half = (size_t)1 << level;
    LOCAL_POLY(shifted, a.ring, a.count - half);
    TRY(poly_mul_from(shifted, half, a, powers[level]));
    TRY(binomial_by_halves(numbers, shifted, powers));
    TRY(poly_copy(poly_tail(a, half), shifted));
    TRY(coefficients_tick(numbers, a.count));
    return binomial_by_halves(numbers, poly_head(a, half), powers);
}

Status terms_binomial(Coefficients *numbers, Poly a, bool is_inverse) {
    Poly powers[64] = {{0}};
    const size_t levels = word_bit_length(a.count - 1);
    Status status = poly_afford(a.ring, (double)a.count, (double)levels);
    if (status == STATUS_OK)
        status = terms_add_number(numbers, &powers[0], 0, ADD, value_word(1));
    if (status == STATUS_OK)
        status = terms_add_number(numbers, &powers[0], 1, ADD, value_word(is_inverse ? -1 : 1));
    for (size_t i = 1; i < levels && status == STATUS_OK; i++)
        status = terms_mul(numbers, powers[i - 1], powers[i - 1], SIZE_MAX, &powers[i]);
    if (status == STATUS_OK)
        status = binomial_by_halves(numbers, a, powers);
    for (size_t i = 0; i <= levels; i++)
        poly_clear(&powers[i]);
    return status;
}
