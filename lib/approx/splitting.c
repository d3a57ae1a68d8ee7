#include "approx/splitting.h"

#include "kernel/tuning.h"

#include <math.h>

static void matrix_init(StepMatrix *matrix) {
    for (size_t row = 0; row < MAX_STEP_ORDER; row++)
        for (size_t column = 0; column <= row; column++)
            mpz_init(matrix->entry[row][column]);
    mpz_init(matrix->denominator);
}

static void matrix_clear(StepMatrix *matrix) {
    for (size_t row = 0; row < MAX_STEP_ORDER; row++)
        for (size_t column = 0; column <= row; column++)
            mpz_clear(matrix->entry[row][column]);
    mpz_clear(matrix->denominator);
}

/* product = later * product. The last row comes first, since it needs the old rows above it. */
static void matrix_follow(StepMatrix *product, const StepMatrix *later, size_t order) {
    for (size_t row = order; row-- > 0;)
        for (size_t column = 0; column <= row; column++) {
            mpz_ptr entry = product->entry[row][column];
            mpz_mul(entry, entry, later->entry[row][row]);
            for (size_t inner = column; inner < row; inner++)
                mpz_addmul(entry, later->entry[row][inner], product->entry[inner][column]);
        }
    mpz_mul(product->denominator, product->denominator, later->denominator);
}

static void multiply_out(const Steps *steps, uint64_t first, uint64_t count, StepMatrix *out) {
    if (count == 1) {
        steps->step(steps->state, first, out);
        return;
    }
    StepMatrix later;
    matrix_init(&later);
    multiply_out(steps, first, count / 2, out);
    multiply_out(steps, first + count / 2, count - count / 2, &later);
    matrix_follow(out, &later, steps->order);
    matrix_clear(&later);
}

static void matrix_apply(const StepMatrix *matrix, size_t order, Interval *const *vector) {
    LOCAL_INTERVAL(term, interval_precision(vector[0]));
    for (size_t row = order; row-- > 0;) {
        interval_mul_z(vector[row], vector[row], matrix->entry[row][row]);
        for (size_t column = 0; column < row; column++) {
            interval_mul_z(term, vector[column], matrix->entry[row][column]);
            interval_add(vector[row], vector[row], term);
        }
        interval_div_z(vector[row], vector[row], matrix->denominator);
    }
}

static uint64_t run_length(const Steps *steps, mpfr_prec_t precision) {
    return 1 + (uint64_t)(fmax((double)precision, 2048) / (steps->step_bits + 1));
}

double steps_seconds(const Steps *steps, mpfr_prec_t precision) {
    const double run = (double)run_length(steps, precision);
    const double run_seconds = 6 * multiplication_seconds(fmax(run * steps->step_bits, 64));
    return (double)steps->count * (5 * MPFR_CALL_SECONDS + run_seconds / run) *
           (double)(steps->order * steps->order);
}

Status steps_apply(Context *context, const Steps *steps, Interval *const *vector) {
    const mpfr_prec_t precision = interval_precision(vector[0]);
    const uint64_t run = run_length(steps, precision);
    TRY(context_afford(context, (Cost){.bytes = 8 * (double)precision,
                                       .seconds = steps_seconds(steps, precision)}));
    for (uint64_t done = 0; done < steps->count; done += run) {
        if (done > 0 && (precision > 1 << 16 || done / run % 64 == 0))
            TRY(context_progress(context, steps->task, (double)done, (double)steps->count));
        StepMatrix matrix;
        matrix_init(&matrix);
        multiply_out(steps, done, steps->count - done < run ? steps->count - done : run, &matrix);
        matrix_apply(&matrix, steps->order, vector);
        matrix_clear(&matrix);
    }
    return STATUS_OK;
}
