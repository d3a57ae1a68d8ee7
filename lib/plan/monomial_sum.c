#include "plan/monomial_sum.h"

#include "domain/rational.h"
#include "domain/residue.h"
#include "summatory/floor_sums.h"

#include <math.h>

static Context *context_of(const IndexFactor *factor) {
    return factor->sum->job->context;
}

static Value weight_at(const IndexFactor *factor, uint64_t k) {
    return list_at(value_list(factor->weights), k % value_list(factor->weights)->count);
}

static void index_factor_clear(IndexFactor *factor) {
    value_release(factor->weights);
    for (size_t i = 0; factor->class_sums && i < factor->period; i++)
        interpolant_clear(&factor->class_sums[i]);
    memory_free(factor->class_sums);
    summand_clear(&factor->summand);
}

static Status multiply_by_power(Context *context, Value *product, Value base, int64_t exponent) {
    Domain exact = domain_exact();
    LOCAL_VALUE(power);
    TRY(rational_power(context, base, value_word(exponent), &power));
    return domain_accumulate(context, &exact, MULTIPLY, product, power);
}

static Status value_at_prime_power(const void *state, uint64_t p, unsigned e, mpq_ptr out) {
    const IndexFactor *factor = state;
    const ArithmeticTerm *term = factor->sum->term;
    Context *context = context_of(factor);
    LOCAL_VALUE(k);
    LOCAL_VALUE(product);
    TRY(rational_power(context, value_word((int64_t)p), value_word(e), &k));
    product = value_retain(weight_at(factor, mpz_fdiv_ui(AS_MPZ(k), factor->period)));
    if (!factor->summand.is_on_primes)
        TRY(multiply_by_power(context, &product, weight_at(factor, 1), -1));
    TRY(multiply_by_power(context, &product, k, factor->monomial->degree));
    for (size_t i = 0; i < term->atom_count; i++) {
        const TermAtom *atom = &term->atoms[i];
        const int power = factor->monomial->powers[i];
        if (power == 0 || atom->kind != ATOM_MULTIPLICATIVE)
            continue;
        LOCAL_VALUE(value);
        TRY(subterm_rational(atom->part, USED_AS_NUMBER, k, &value));
        TRY(multiply_by_power(context, &product, value, power));
        TRY(multiply_by_power(context, &product, atom->detail, -power));
    }
    mpq_set(out, AS_MPQ(product));
    return STATUS_OK;
}

static bool join_period(uint64_t *period, uint64_t other) {
    if (other > LONGEST_PRIME_PERIOD)
        return false;
    *period *= other / word_gcd(*period, other);
    return *period <= LONGEST_PRIME_PERIOD;
}

static Status describe_summand(IndexFactor *factor, bool is_on_primes) {
    const ArithmeticTerm *term = factor->sum->term;
    const Domain *domain = factor->sum->job->domain;
    Summand *summand = &factor->summand;
    *summand = (Summand){.period = factor->period,
                         .known = is_on_primes ? 1 : MOST_KNOWN_POWERS,
                         .value = value_at_prime_power,
                         .state = factor,
                         .is_on_primes = is_on_primes};
    if (domain_has_word_modulus(domain) && !domain_admits_only_integers(domain))
        summand->modulus = domain->key.first;
    size_t degrees[MOST_KNOWN_POWERS];
    for (unsigned e = 1; e <= summand->known; e++) {
        int64_t low = (int64_t)e * factor->monomial->degree, high = low;
        for (size_t i = 0; i < term->atom_count; i++) {
            const TermAtom *atom = &term->atoms[i];
            const int64_t power = factor->monomial->powers[i];
            if (power == 0 || atom->kind != ATOM_MULTIPLICATIVE)
                continue;
            if (!join_period(&summand->period, atom->period))
                return STATUS_UNABLE;
            summand->from = word_max(summand->from, atom->from);
            low += e <= atom->known ? power * atom->degrees[e - 1].low : INT32_MIN;
            high += power * atom->degrees[e - 1].high;
        }
        degrees[e - 1] = (size_t)high;
        if (low < 0 || high > (e == 1 ? 1 : 2) * GREATEST_PRIME_DEGREE)
            summand->known = e - 1;
    }
    factor->kind = FACTOR_SUMMAND;
    return summand->known ? summand_interpolate(summand, degrees) : STATUS_UNABLE;
}

/* Two coprime numbers may have any residues that share no factor with the period. */
static bool has_multiplicative_weights(const IndexFactor *factor) {
    LOCAL_MPQ(left);
    LOCAL_MPQ(right);
    for (uint64_t a = 0; a < factor->period; a++) {
        for (uint64_t b = 0; b <= a; b++) {
            if (word_gcd(word_gcd(a, b), factor->period) != 1)
                continue;
            mpq_mul(left, AS_MPQ(weight_at(factor, a)), AS_MPQ(weight_at(factor, b)));
            mpq_mul(right, AS_MPQ(weight_at(factor, a * b)), AS_MPQ(weight_at(factor, 1)));
            if (!mpq_equal(left, right))
                return false;
        }
    }
    return value_sign(weight_at(factor, 1)) != 0;
}

static Status polynomial_sum(const IndexFactor *factor, uint64_t n, Value *out) {
    Domain exact = domain_exact();
    if (factor->period == 1 && factor->monomial->degree == 0)
        return rational_operate(context_of(factor), MULTIPLY, value_word((int64_t)n),
                                weight_at(factor, 0), out);
    LOCAL_VALUE(sum);
    LOCAL_MPZ(part);
    sum = value_word(0);
    for (uint64_t r = 1; r <= factor->period && r <= n; r++) {
        const Interpolant *sums = &factor->class_sums[r - 1];
        LOCAL_VALUE(weighted);
        interpolant_numerator_at(sums, part, WORD_AS_MPZ((n - r) / factor->period + 1));
        mpz_divexact(part, part, sums->denominator);
        weighted = value_from_mpz(part);
        TRY(domain_accumulate(context_of(factor), &exact, MULTIPLY, &weighted,
                              weight_at(factor, r)));
        TRY(domain_accumulate(context_of(factor), &exact, ADD, &sum, weighted));
    }
    *out = value_take(&sum);
    return STATUS_OK;
}

Status index_factor_value(const IndexFactor *factor, mpz_ptr sum, Value *out) {
    const uint64_t modulus = factor->summand.modulus;
    LOCAL_VALUE(value);
    value = modulus ? residue_from_word(mpz_fdiv_ui(sum, modulus)) : value_from_mpz(sum);
    return domain_operate(context_of(factor), factor->sum->job->domain, MULTIPLY, value,
                          factor->summand.is_on_primes ? value_word(1) : weight_at(factor, 1), out);
}

Status index_factor_sum(const IndexFactor *factor, uint64_t n, Value *out) {
    if (factor->kind == FACTOR_POLYNOMIAL)
        return polynomial_sum(factor, n, out);
    LOCAL_MPZ(sum);
    TRY(factor->kind == FACTOR_OMEGA
            ? prime_factor_count_sum(context_of(factor), n, factor->counts_repeats, sum)
            : summatory(context_of(factor), &factor->summand, n, sum));
    return index_factor_value(factor, sum, out);
}

double index_factor_seconds(const IndexFactor *factor, uint64_t n) {
    if (factor->kind == FACTOR_POLYNOMIAL)
        return (double)factor->period * (1 + factor->monomial->degree) * SECONDS_PER_OPERATION;
    if (factor->kind == FACTOR_OMEGA)
        return n < GREATEST_SUMMED ? quotient_sieve_seconds((double)n) : INFINITY;
    return summatory_seconds(&factor->summand, n);
}

/* How many atoms of the kind it has, each counted with its power, and the last of them. */
static unsigned count_atoms(const MonomialSum *sum, const TermMonomial *monomial,
                            MonomialAtomKind kind, const TermAtom **last) {
    unsigned count = 0;
    for (size_t i = 0; i < sum->term->atom_count; i++) {
        if (monomial->powers[i] && sum->term->atoms[i].kind == kind) {
            count += monomial->powers[i];
            *last = &sum->term->atoms[i];
        }
    }
    return count;
}

static Status add_scaled(MonomialSum *sum, const TermMonomial *monomial, Value *part) {
    TRY(domain_accumulate(sum->job->context, sum->job->domain, MULTIPLY, part,
                          monomial->coefficient));
    return total_visit(sum->total, *part);
}

static Status add_factor_sum(const IndexFactor *factor) {
    MonomialSum *sum = factor->sum;
    const uint64_t before = (uint64_t)sum->first.word - 1, last = (uint64_t)sum->last.word;
    const TermAtom *quotient = NULL;
    LOCAL_VALUE(value);
    LOCAL_VALUE(head);
    if (count_atoms(sum, factor->monomial, ATOM_QUOTIENT, &quotient)) {
        TRY(sum_by_blocks(factor, (uint64_t)quotient->detail.word, &value));
    } else if (sum->total) {
        TRY(index_factor_sum(factor, before, &head));
        TRY(index_factor_sum(factor, last, &value));
        TRY(domain_accumulate(sum->job->context, sum->job->domain, SUBTRACT, &value, head));
    } else {
        sum->seconds += index_factor_seconds(factor, before) + index_factor_seconds(factor, last);
    }
    return sum->total ? add_scaled(sum, factor->monomial, &value) : STATUS_OK;
}

static Status find_weights(IndexFactor *factor) {
    const MonomialSum *sum = factor->sum;
    const ArithmeticTerm *term = sum->term;
    const uint8_t *powers = factor->monomial->powers;
    factor->period = 1;
    bool is_short =
        sum->step.tag == VALUE_WORD && join_period(&factor->period, (uint64_t)sum->step.word);
    for (size_t i = 0; i < term->atom_count; i++)
        if (powers[i] && term->atoms[i].kind == ATOM_PERIODIC)
            is_short =
                is_short && join_period(&factor->period, value_list(term->atoms[i].detail)->count);
    if (!is_short)
        return STATUS_UNABLE;
    factor->weights = list_new(factor->period);
    for (int64_t r = 0; r < (int64_t)factor->period; r++) {
        LOCAL_VALUE(weight);
        weight = value_word((r - sum->first.word) % sum->step.word == 0);
        for (size_t i = 0; i < term->atom_count; i++) {
            if (!powers[i] || term->atoms[i].kind != ATOM_PERIODIC)
                continue;
            const List *values = value_list(term->atoms[i].detail);
            TRY(multiply_by_power(context_of(factor), &weight,
                                  list_at(values, (size_t)r % values->count), powers[i]));
        }
        list_push(factor->weights, value_take(&weight));
    }
    return STATUS_OK;
}

/* Such as the even numbers, which are all numbers less the odd ones. */
static Status add_apart_from_constant(IndexFactor *factor) {
    SCOPED(index_factor_clear)
    IndexFactor constant = {factor->sum, factor->monomial, 1, .weights = list_new(1)};
    list_push(constant.weights, value_retain(weight_at(factor, 0)));
    for (size_t r = 0; r < factor->period; r++) {
        Value rest;
        TRY(rational_operate(context_of(factor), SUBTRACT, weight_at(factor, r),
                             weight_at(&constant, 0), &rest));
        list_set(factor->weights, r, rest);
    }
    if (!has_multiplicative_weights(factor) || !has_multiplicative_weights(&constant))
        return STATUS_UNABLE;
    TRY(describe_summand(&constant, false));
    return add_factor_sum(&constant);
}

static Status describe_factor(IndexFactor *factor) {
    const MonomialSum *sum = factor->sum;
    const TermMonomial *monomial = factor->monomial;
    const TermAtom *atom = NULL;
    TRY(find_weights(factor));
    if (sum->is_over_primes || count_atoms(sum, monomial, ATOM_PRIME, &atom))
        return describe_summand(factor, true);
    const bool is_multiplicative = count_atoms(sum, monomial, ATOM_MULTIPLICATIVE, &atom);
    const unsigned omegas = count_atoms(sum, monomial, ATOM_OMEGA, &atom);
    if (omegas) {
        factor->kind = FACTOR_OMEGA;
        factor->counts_repeats =
            atom->part.node->entry->builtin->arithmetic == ARITHMETIC_COUNTS_POWERS;
        return omegas == 1 && !is_multiplicative && monomial->degree == 0 && factor->period == 1
                   ? STATUS_OK
                   : STATUS_UNABLE;
    }
    if (is_multiplicative) {
        if (!has_multiplicative_weights(factor))
            TRY(add_apart_from_constant(factor));
        return describe_summand(factor, false);
    }
    if (monomial->degree < 0 || monomial->degree > GREATEST_PRIME_DEGREE)
        return STATUS_UNABLE;
    factor->class_sums = memory_zeroed(factor->period, sizeof(Interpolant));
    for (uint64_t r = 1; r <= factor->period; r++)
        interpolate_power_sum(&factor->class_sums[r - 1], r, factor->period,
                              (unsigned)monomial->degree);
    return STATUS_OK;
}

/* With k = first + step t, the power of k is multiplied out. `line` is NULL if there is no floor. */
static Status add_floor_sum(MonomialSum *sum, const TermMonomial *monomial, const List *line,
                            unsigned power) {
    mpz_srcptr first = AS_MPZ(sum->first), step = AS_MPZ(sum->step);
    const unsigned degree = (unsigned)monomial->degree;
    LOCAL_INTEGERS(numbers);
    integers_extend(&numbers, 8);
    mpz_ptr slope = numbers.items[0], offset = numbers.items[1], count = numbers.items[2];
    mpz_ptr part = numbers.items[3], scale = numbers.items[4], total = numbers.items[5];
    mpz_ptr divisor = numbers.items[6];
    mpz_set_ui(divisor, 1);
    if (line) {
        mpz_mul(slope, AS_MPZ(list_at(line, 0)), step);
        mpz_mul(offset, AS_MPZ(list_at(line, 0)), first);
        mpz_add(offset, offset, AS_MPZ(list_at(line, 1)));
        mpz_set(divisor, AS_MPZ(list_at(line, 2)));
    }
    mpz_sub(count, AS_MPZ(sum->last), first);
    mpz_divexact(count, count, step);
    mpz_add_ui(count, count, 1);
    for (unsigned i = 0; i <= degree; i++) {
        const FloorSum floors = {slope, offset, divisor, numbers.items[7], count, i, power};
        sum->seconds += floor_sum_seconds(&floors);
        if (!sum->total)
            continue;
        TRY(floor_sum(sum->job->context, &floors, part));
        mpz_bin_uiui(scale, degree, i);
        mpz_mul(part, part, scale);
        mpz_pow_ui(scale, step, i);
        mpz_mul(total, total, first);
        mpz_addmul(total, part, scale);
    }
    if (!sum->total)
        return STATUS_OK;
    if (line)
        NOTE_METHOD(sum->job->context, "Euclid's algorithm on the floor of a line");
    LOCAL_VALUE(value);
    value = value_take_mpz(total);
    return add_scaled(sum, monomial, &value);
}

Status add_monomial_sum(MonomialSum *sum, const TermMonomial *monomial) {
    const TermAtom *floor = NULL;
    const unsigned floors = count_atoms(sum, monomial, ATOM_FLOOR, &floor);
    TermMonomial rest = *monomial;
    if (floors)
        rest.powers[floor - sum->term->atoms] = 0;
    if (!monomial_has_atoms(&rest) && !sum->is_over_primes && monomial->degree >= 0)
        return add_floor_sum(sum, monomial, floors ? value_list(floor->detail) : NULL, floors);
    if (floors || sum->first.tag != VALUE_WORD || sum->last.tag != VALUE_WORD ||
        sum->first.word < 1)
        return STATUS_UNABLE;
    SCOPED(index_factor_clear) IndexFactor factor = {.sum = sum, .monomial = monomial};
    TRY(describe_factor(&factor));
    return add_factor_sum(&factor);
}
