#include "plan/system.h"

#include "domain/residue.h"
#include "plan/waves.h"
#include "value/bundle.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name. */
#define FOR_EARLIER(term, form)                                                                    \
    for (size_t term##_index = 0; term##_index < (form).count; term##_index++)                     \
        for (const FormTerm *term = &(form).terms[term##_index];                                   \
             term && term->kind == TERM_EARLIER; term = NULL)
/* NOLINTEND(bugprone-macro-parentheses) */

/* States are numbered as they were found, so each has been reached before its turn comes. */
uint64_t system_stride(const Reading *reading) {
    LOCAL_ARRAY(int64_t, distances, reading->state_count); /* plus 1 */
    uint64_t stride = 0;
    distances[0] = 1;
    for (size_t i = 0; i < reading->state_count; i++)
        FOR_EARLIER(term, reading->states[i].form) {
            if (distances[term->unknown] == 0)
                distances[term->unknown] = distances[i] + term->lag;
            stride = word_gcd(stride,
                              word_magnitude(distances[i] + term->lag - distances[term->unknown]));
        }
    return stride;
}

static bool has_lag_zero(Form form) {
    FOR_EARLIER(term, form) {
        if (term->lag == 0)
            return true;
    }
    return false;
}

static Status substitute(FormStore store, RecurrenceState *states, size_t index) {
    const Form form = states[index].form;
    FOR_EARLIER(term, form) {
        if (term->lag == 0 && has_lag_zero(states[term->unknown].form))
            return STATUS_OK;
    }
    FormSum sum = {0};
    for (size_t i = 0; i < form.count; i++) {
        FormTerm term = form.terms[i];
        Form part = {&form.terms[i], 1, {.tag = VALUE_NONE}};
        if (term.kind == TERM_EARLIER && term.lag == 0) {
            part = states[term.unknown].form;
            term.kind = TERM_EXPLICIT;
            term.unknown = 0;
            TRY(form_multiply(store, form_of_term(store, term), part, &part));
        }
        TRY(form_append(store, &sum, part));
    }
    states[index].form = form_of_sum(sum);
    return context_progress(store.context, "planning", 0, 0);
}

static Status substitute_all(FormStore store, RecurrenceState *states, size_t count) {
    for (size_t waiting = SIZE_MAX, before = 0; waiting > 0;) {
        if (waiting == before)
            return STATUS_UNABLE; /* a state needs its own value */
        before = waiting;
        waiting = 0;
        for (size_t i = count; i-- > 0;) {
            if (has_lag_zero(states[i].form))
                TRY(substitute(store, states, i));
            waiting += has_lag_zero(states[i].form);
        }
    }
    return STATUS_OK;
}

/* Keeps only the states that the first still leads to. */
Status system_settle(Reading *reading, bool substitutes) {
    Pool *pool = reading->store.pool;
    RecurrenceState *all = POOL_ARRAY(pool, RecurrenceState, reading->state_count);
    RecurrenceState *kept = POOL_ARRAY(pool, RecurrenceState, reading->state_count);
    size_t *numbers = POOL_ARRAY(pool, size_t, reading->state_count), count = 1; /* plus 1 */
    memcpy(all, reading->states, reading->state_count * sizeof *all);
    if (substitutes)
        TRY(substitute_all(reading->store, all, reading->state_count));
    kept[0] = all[0];
    numbers[0] = 1;
    for (size_t i = 0; i < count; i++) {
        FormTerm *terms = POOL_ARRAY(pool, FormTerm, kept[i].form.count);
        for (size_t k = 0; k < kept[i].form.count; k++) {
            FormTerm *term = memcpy(&terms[k], &kept[i].form.terms[k], sizeof *term);
            if (term->kind != TERM_EARLIER)
                continue;
            if (numbers[term->unknown] == 0) {
                kept[count++] = all[term->unknown];
                numbers[term->unknown] = count;
            }
            term->unknown = numbers[term->unknown] - 1;
            if (term->lag > kept[term->unknown].depth)
                kept[term->unknown].depth = term->lag;
        }
        kept[i].form.terms = terms;
    }
    reading->states = kept;
    reading->state_count = count;
    reading->form = kept[0].form;
    return STATUS_OK;
}

bool system_is_constant(const Reading *reading) {
    for (size_t i = 0; i < reading->state_count; i++)
        FOR_EARLIER(term, reading->states[i].form) {
            if (poly_ratio_degree(term->factor) > 0)
                return false;
        }
    return true;
}

Status system_forcing(const Reading *reading, Form *out) {
    FormSum sum = {0};
    for (size_t i = 0; i < reading->state_count; i++)
        for (size_t k = 0; k < reading->states[i].form.count; k++) {
            FormTerm term = reading->states[i].form.terms[k];
            if (term.kind == TERM_EARLIER)
                continue;
            TRY(term_blur(&term));
            TRY(form_append(reading->store, &sum, (Form){&term, 1, {.tag = VALUE_NONE}}));
        }
    *out = form_of_sum(sum);
    return STATUS_OK;
}

size_t system_dimension(const Reading *reading, size_t *places) {
    size_t dimension = 0;
    for (size_t i = 0; i < reading->state_count; i++) {
        if (places)
            places[i] = dimension;
        dimension += (size_t)reading->states[i].depth;
    }
    return dimension;
}

/* The power sums of the eigenvalues of `scale` times the matrix are the traces of its powers. */
static IntPoly scaled_characteristic(const Reading *reading, mpz_srcptr scale) {
    Pool *pool = reading->store.pool;
    size_t *places = POOL_ARRAY(pool, size_t, reading->state_count);
    const size_t size = system_dimension(reading, places);
    mpz_ptr traces = pool_integers(pool, size + 1), vectors = pool_integers(pool, 2 * size + 1);
    mpz_ptr weight = vectors + 2 * size;
    for (size_t column = 0; column < size; column++) {
        for (size_t i = 0; i < size; i++)
            mpz_set_ui(vectors + i, i == column);
        for (size_t power = 1; power <= size; power++) {
            mpz_ptr old = vectors + (power - 1) % 2 * size, new = vectors + power % 2 * size;
            for (size_t i = 1; i < size; i++)
                mpz_mul(new + i, old + i - 1, scale);
            for (size_t s = 0; s < reading->state_count; s++) {
                if (reading->states[s].depth == 0)
                    continue;
                mpz_set_ui(new + places[s], 0);
                FOR_EARLIER(term, reading->states[s].form) {
                    mpz_divexact(weight, scale, term->factor.bottom.at);
                    mpz_mul(weight, weight, int_poly_lead(term->factor.top));
                    mpz_addmul(new + places[s], weight,
                               old + places[term->unknown] + term->lag - 1);
                }
            }
            mpz_add(traces + power, traces + power, new + column);
        }
    }
    return roots_from_power_sums(pool, traces, size);
}

/* The polynomial whose roots are those of `a` times a rational. */
static IntPoly scale_roots(Pool *pool, IntPoly a, mpz_srcptr top, mpz_srcptr bottom) {
    mpz_ptr c = pool_integers(pool, a.count + 1), power = c + a.count;
    for (size_t i = 0; i < a.count; i++) {
        mpz_pow_ui(power, bottom, i);
        mpz_mul(c + i, a.at + i, power);
        mpz_pow_ui(power, top, a.count - 1 - i);
        mpz_mul(c + i, c + i, power);
    }
    int_poly_content(power, (IntPoly){c, a.count});
    return int_poly_divide(pool, (IntPoly){c, a.count}, (IntPoly){power, 1});
}

Status system_characteristic(const Reading *reading, bool was_read_downward, IntPoly *out) {
    Pool *pool = reading->store.pool;
    Form forcing;
    size_t order;
    TRY(system_forcing(reading, &forcing));
    if (!system_is_constant(reading) || !waves_order(forcing, &order) ||
        order + system_dimension(reading, NULL) > MOST_ROOTS / 4)
        return STATUS_UNABLE;
    LOCAL_MPZ(scale);
    mpz_set_ui(scale, 1);
    for (size_t i = 0; i < reading->state_count; i++)
        FOR_EARLIER(term, reading->states[i].form) {
            if (!value_is_one(term->scale))
                return STATUS_UNABLE;
            mpz_lcm(scale, scale, term->factor.bottom.at);
        }
    *out = scale_roots(pool, scaled_characteristic(reading, scale), int_poly_one().at, scale);
    if (was_read_downward) {
        mpz_ptr reversed = pool_integers(pool, out->count);
        for (size_t i = 0; i < out->count; i++)
            mpz_set(reversed + i, out->at + out->count - 1 - i);
        if (mpz_sgn(out->at) == 0)
            return STATUS_UNABLE;
        out->at = reversed;
    }
    for (size_t i = 0; i < forcing.count; i++) {
        const FormTerm *wave = &forcing.terms[i];
        if (!value_is_rational(wave->base))
            return STATUS_UNABLE;
        mpq_srcptr base = AS_MPQ(wave->base);
        const IntPoly roots = wave->roots.count ? wave->roots : int_poly_line(pool, 1, -1);
        *out = int_poly_mul(
            pool, *out,
            int_poly_power(pool, scale_roots(pool, roots, mpq_numref(base), mpq_denref(base)),
                           wave->degree + 1));
    }
    if (out->count == 1) /* it is zero */
        *out = int_poly_line(pool, 1, -1);
    return STATUS_OK;
}

Status system_value(const Job *job, const Reading *reading, size_t state, int64_t j, Domain *domain,
                    Value *out) {
    const RecurrenceState *self = &reading->states[state];
    LOCAL_VALUE(arguments);
    LOCAL_MPZ(index);
    mpz_set_si(index, j * reading->step - self->offset);
    mpz_add(index, index, reading->first);
    arguments = bundle_of(self->arguments, self->routine->parameter_count);
    value_replace(&value_bundle(arguments)->items[self->position], value_take_mpz(index));
    const Status status = job->evaluator->call(job, self->routine, value_bundle(arguments)->items,
                                               self->position, j < 0, domain, out);
    /* The plain route may never come to this one. */
    return reading->state_count > 1 && (status == STATUS_UNDEFINED || status == STATUS_USAGE)
               ? STATUS_UNABLE
               : status;
}

/* Factored numbers cannot be added. */
static bool calls_exactly(const Job *job, const Reading *reading) {
    return reading->modulus.tag != VALUE_NONE || job->domain->key.kind == DOMAIN_FACTORED;
}

Status system_number(const Job *job, const Reading *reading, size_t state, int64_t j, Value *out) {
    Domain exact = domain_exact();
    LOCAL_VALUE(value);
    TRY(system_value(job, reading, state, j, calls_exactly(job, reading) ? &exact : job->domain,
                     &value));
    /* A mere copy of `true` or of hex(255) still prints so. */
    const bool may_copy =
        reading->form.count == 1 && int_poly_is_one(reading->form.terms->factor.top);
    const Value number = may_copy ? value : value_plain(value);
    if (reading->modulus.tag ? !value_is_integer(number)
                             : !value_is_rational(number) && !value_is_inexact(number))
        return STATUS_UNABLE;
    *out = value_retain(number);
    return STATUS_OK;
}

Status system_solve(const Job *job, const Reading *reading, SystemSolver solve, Value *out) {
    Context *context = job->context;
    Domain exact = domain_exact();
    if (reading->modulus.tag == VALUE_NONE)
        return solve(job, reading, calls_exactly(job, reading) ? &exact : job->domain, out);
    if (value_is_one(reading->modulus))
        return STATUS_UNABLE;
    SCOPED(residue_domain_clear)
    ResidueDomain residues = residue_domain(context, AS_MPZ(reading->modulus),
                                            reading->takes_fractions ? 0 : RESIDUES_OF_INTEGERS);
    residues.domain.kept_bits = 0; /* so that no fraction stays one, and cancels later */
    LOCAL_VALUE(term);
    LOCAL_MPZ(residue);
    Status status = solve(job, reading, &residues.domain, &term);
    if (status == STATUS_OK)
        status = residue_to_mpz(context, &residues.domain, term, residue);
    TRY(status == STATUS_NOT_UNIT || status == STATUS_IRRATIONAL ? STATUS_UNABLE : status);
    *out = value_take_mpz(residue);
    return STATUS_OK;
}
