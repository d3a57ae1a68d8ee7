#include "summatory/interpolant.h"

#include "base/scoped.h"

#include <assert.h>

enum { LONGEST_PERIOD = 1 << 14 };

static void set_ring_size(mpz_ptr size, const WordModulus *ring) {
    mpz_set_ui(size, ring->m);
    if (ring->m == 0)
        mpz_setbit(size, 64);
}

uint64_t cell_from_fraction(mpz_srcptr numerator, mpz_srcptr denominator, const WordModulus *ring) {
    if (mpz_cmp_ui(denominator, 1) == 0 && mpz_fits_slong_p(numerator))
        return cell_from_signed(mpz_get_si(numerator), ring);
    LOCAL_MPZ(size);
    LOCAL_MPZ(cell);
    set_ring_size(size, ring);
    const bool is_unit = mpz_invert(cell, denominator, size);
    assert(is_unit);
    (void)is_unit;
    mpz_mul(cell, cell, numerator);
    mpz_mod(cell, cell, size);
    return mpz_get_ui(cell);
}

void interpolant_clear(Interpolant *polynomial) {
    if (interpolant_length(polynomial))
        mpz_clear(polynomial->denominator);
    integers_clear(&polynomial->numerators);
    *polynomial = (Interpolant){0};
}

/* Newton's divided differences, and then his form multiplied out, all in place. */
static void values_to_coefficients(mpq_t *terms, const uint64_t *points, size_t count) {
    LOCAL_MPQ(part);
    for (size_t level = 1; level < count; level++) {
        for (size_t i = count - 1; i >= level; i--) {
            mpq_set_si(part, (int64_t)(points[i] - points[i - level]), 1);
            mpq_sub(terms[i], terms[i], terms[i - 1]);
            mpq_div(terms[i], terms[i], part);
        }
    }
    for (size_t level = count; level-- > 0;) {
        for (size_t i = level; i + 1 < count; i++) {
            mpq_set_ui(part, points[level], 1);
            mpq_mul(part, part, terms[i + 1]);
            mpq_sub(terms[i], terms[i], part);
        }
    }
}

static void set_coefficients(Interpolant *out, mpq_t *terms, size_t count) {
    while (count > 0 && mpq_sgn(terms[count - 1]) == 0)
        count--;
    if (count == 0)
        return;
    integers_extend(&out->numerators, count);
    mpz_init_set_ui(out->denominator, 1);
    for (size_t i = 0; i < count; i++)
        mpz_lcm(out->denominator, out->denominator, mpq_denref(terms[i]));
    for (size_t i = 0; i < count; i++) {
        mpz_divexact(out->numerators.items[i], out->denominator, mpq_denref(terms[i]));
        mpz_mul(out->numerators.items[i], out->numerators.items[i], mpq_numref(terms[i]));
    }
}

Status interpolate(Interpolant *out, const uint64_t *points, size_t count, PointValue value,
                   const void *state) {
    assert(interpolant_length(out) == 0);
    LOCAL_ARRAY(mpq_t, terms, count);
    Status status = STATUS_OK;
    for (size_t i = 0; i < count; i++) {
        mpq_init(terms[i]);
        status = status == STATUS_OK ? value(state, points[i], terms[i]) : status;
    }
    if (status == STATUS_OK) {
        values_to_coefficients(terms, points, count);
        set_coefficients(out, terms, count);
    }
    for (size_t i = 0; i < count; i++)
        mpq_clear(terms[i]);
    return status;
}

typedef struct {
    uint64_t first, step;
    unsigned degree;
} SummedPowers;

static Status add_powers(const void *state, uint64_t count, mpq_ptr out) {
    const SummedPowers *powers = state;
    LOCAL_MPZ(power);
    for (uint64_t t = 0; t < count; t++) {
        mpz_ui_pow_ui(power, powers->first + powers->step * t, powers->degree);
        mpz_add(mpq_numref(out), mpq_numref(out), power);
    }
    return STATUS_OK;
}

void interpolate_power_sum(Interpolant *out, uint64_t first, uint64_t step, unsigned degree) {
    LOCAL_ARRAY(uint64_t, points, degree + 2);
    for (size_t i = 0; i < degree + 2; i++)
        points[i] = i;
    interpolate(out, points, degree + 2, add_powers, &(SummedPowers){first, step, degree});
}

void interpolant_numerator_at(const Interpolant *polynomial, mpz_ptr out, mpz_srcptr x) {
    mpz_set_ui(out, 0);
    for (size_t i = interpolant_length(polynomial); i-- > 0;) {
        mpz_mul(out, out, x);
        mpz_add(out, out, polynomial->numerators.items[i]);
    }
}

bool interpolants_equal(const Interpolant *a, const Interpolant *b) {
    const size_t length = interpolant_length(a);
    bool are_equal =
        length == interpolant_length(b) && (!length || !mpz_cmp(a->denominator, b->denominator));
    for (size_t i = 0; are_equal && i < length; i++)
        are_equal = mpz_cmp(a->numerators.items[i], b->numerators.items[i]) == 0;
    return are_equal;
}

uint64_t interpolant_cell(const Interpolant *polynomial, size_t index, const WordModulus *ring) {
    return index < interpolant_length(polynomial)
               ? cell_from_fraction(polynomial->numerators.items[index], polynomial->denominator,
                                    ring)
               : 0;
}

/* With N the sum times the period, N(x) - N(r) is x - r times the quotient of N by x - r. */
Status cell_sums_init(CellSums *sums, const WordModulus *ring, uint64_t first, uint64_t step,
                      unsigned degree) {
    LOCAL_INTERPOLANT(sum);
    LOCAL_MPZ(shared);
    LOCAL_MPZ(unit);
    interpolate_power_sum(&sum, first, step, degree);
    set_ring_size(shared, ring);
    mpz_powm_ui(shared, shared, 64, sum.denominator);
    mpz_gcd(shared, shared, sum.denominator);
    if (mpz_cmp_ui(shared, LONGEST_PERIOD) > 0)
        return STATUS_UNABLE;
    mpz_divexact(unit, sum.denominator, shared);
    const size_t width = degree + 2, period = mpz_get_ui(shared);
    LOCAL_ARRAY(uint64_t, scaled, width);
    for (size_t i = 0; i < width; i++)
        scaled[i] = cell_from_fraction(sum.numerators.items[i], unit, ring);
    *sums = (CellSums){*ring, period, width, memory_array(period * width, sizeof(uint64_t))};
    for (uint64_t r = 0, value = 0; r < period; r++) {
        uint64_t *row = sums->rows + r * width, carried = 0;
        row[0] = value;
        value = word_add(value, cell_power(first + step * r, degree, ring), ring);
        for (size_t i = 1; i < width; i++)
            row[i] = carried = word_add(cell_mul(r, carried, ring), scaled[width - i], ring);
    }
    return STATUS_OK;
}

void cell_sums_clear(CellSums *sums) {
    memory_free(sums->rows);
}
