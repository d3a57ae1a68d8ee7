#include "modules/flint.h"

#include <flint/flint.h>
#include <flint/fmpz.h>
#include <flint/fmpz_mat.h>
#include <flint/fmpz_mod.h>
#include <flint/fmpz_mod_mpoly.h>
#include <flint/fmpz_mod_mpoly_factor.h>
#include <flint/fmpz_mod_poly.h>
#include <flint/fmpz_mod_poly_factor.h>
#include <flint/fmpz_mpoly.h>
#include <flint/fmpz_mpoly_factor.h>
#include <flint/fmpz_poly.h>
#include <flint/nmod_mpoly.h>
#include <flint/nmod_mpoly_factor.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

/* GMP's functions want the size back, so it is kept before the block. */
enum { SIZE_ROOM = 16 };

static void *reallocate(void *block, size_t size) {
    void *(*allocate)(size_t), *(*resize)(void *, size_t, size_t);
    mp_get_memory_functions(&allocate, &resize, NULL);
    size = (size < SIZE_MAX / 4 ? size : SIZE_MAX / 4) + SIZE_ROOM;
    size_t *start = block ? (size_t *)((char *)block - SIZE_ROOM) : NULL;
    start = start ? resize(start, *start, size) : allocate(size);
    *start = size;
    return (char *)start + SIZE_ROOM;
}

static void *allocate(size_t size) {
    return reallocate(NULL, size);
}

static void *allocate_zeroed(size_t count, size_t size) {
    if (__builtin_mul_overflow(count, size, &size))
        size = SIZE_MAX / 4;
    return memset(allocate(size), 0, size);
}

static void release(void *block) {
    void (*give_back)(void *, size_t);
    mp_get_memory_functions(NULL, NULL, &give_back);
    if (block)
        give_back((char *)block - SIZE_ROOM, *(size_t *)((char *)block - SIZE_ROOM));
}

static void install_allocator(void) {
    __flint_set_memory_functions(allocate, allocate_zeroed, reallocate, release);
}

static void share_allocator(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_allocator);
}

/* FLINT aborts where it fails. Within a call of this module, that ends the call instead, at the price
 * of the memory that it held. */
static _Thread_local jmp_buf *way_out;
static pthread_key_t at_thread_exit;

__attribute__((noreturn)) static void give_up(void) {
    if (way_out)
        longjmp(*way_out, 1);
    abort();
}

static void drop_caches(void *unused) {
    (void)unused;
    flint_cleanup();
}

static void prepare(void) {
    pthread_key_create(&at_thread_exit, drop_caches);
    flint_set_abort(give_up);
}

static void enter(jmp_buf *place) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare);
    pthread_setspecific(at_thread_exit, &at_thread_exit);
    way_out = place;
}

static bool leave(bool succeeded) {
    way_out = NULL;
    return succeeded;
}

#define RETURN_GUARDED(call)                                                                       \
    jmp_buf place;                                                                                 \
    enter(&place);                                                                                 \
    if (setjmp(place))                                                                             \
        return leave(false);                                                                       \
    return leave(call)

static void load_terms(fmpz_mpoly_t out, const IntegerTerms *a, const fmpz_mpoly_ctx_t ring) {
    fmpz_t number = {0};
    fmpz_mpoly_init2(out, (slong)a->count, ring);
    for (size_t i = 0; i < a->count; i++) {
        fmpz_set_mpz(number, a->coefficients[i]);
        fmpz_mpoly_push_term_fmpz_ui(out, number, (const ulong *)a->powers + i * a->width, ring);
    }
    fmpz_clear(number);
}

static void send_term(const TermSink *sink, const ulong *powers, const fmpz_t coefficient) {
    mpz_t number;
    mpz_init(number);
    fmpz_get_mpz(number, coefficient);
    sink->term(sink->state, (const uint64_t *)powers, number);
    mpz_clear(number);
}

static void send_terms(const TermSink *sink, const fmpz_mpoly_t a, slong multiplicity,
                       const fmpz_mpoly_ctx_t ring) {
    ulong *powers = flint_calloc((size_t)ring->minfo->nvars, sizeof *powers);
    sink->start(sink->state, (size_t)a->length, (uint64_t)multiplicity);
    for (slong i = 0; i < a->length; i++) {
        fmpz_mpoly_get_term_exp_ui(powers, a, i, ring);
        send_term(sink, powers, a->coeffs + i);
    }
    flint_free(powers);
}

static void send_constant(const TermSink *sink, const fmpz_t constant, size_t width) {
    ulong *powers = flint_calloc(width, sizeof *powers);
    sink->start(sink->state, 1, 1);
    send_term(sink, powers, constant);
    flint_free(powers);
}

static bool work_on_pair(PairJob job, const IntegerTerms *left, const IntegerTerms *right,
                         const TermSink *sink) {
    fmpz_mpoly_ctx_t ring;
    fmpz_mpoly_t a, b, results[3];
    fmpz_t scale = {0};
    fmpz_mpoly_ctx_init(ring, (slong)left->width, ORD_LEX);
    load_terms(a, left, ring);
    load_terms(b, right, ring);
    for (size_t i = 0; i < 3; i++)
        fmpz_mpoly_init(results[i], ring);
    bool succeeded = true;
    if (job == PAIR_PRODUCT) {
        fmpz_mpoly_mul(results[0], a, b, ring);
    } else if (job == PAIR_GCD) {
        succeeded = fmpz_mpoly_gcd_cofactors(results[0], results[1], results[2], a, b, ring);
    } else if (job == PAIR_QUOTIENT) {
        succeeded = fmpz_mpoly_divides(results[0], a, b, ring);
    } else {
        fmpz_mpoly_quasidivrem(scale, results[1], results[2], a, b, ring);
        fmpz_mpoly_set_fmpz(results[0], scale, ring);
    }
    for (size_t i = 0; i < 3; i++) {
        if (succeeded && (i == 0 || job == PAIR_GCD || job == PAIR_DIVISION))
            send_terms(sink, results[i], 1, ring);
        fmpz_mpoly_clear(results[i], ring);
    }
    fmpz_clear(scale);
    fmpz_mpoly_clear(a, ring);
    fmpz_mpoly_clear(b, ring);
    fmpz_mpoly_ctx_clear(ring);
    return succeeded;
}

static bool pair(PairJob job, const IntegerTerms *a, const IntegerTerms *b, const TermSink *sink) {
    RETURN_GUARDED(work_on_pair(job, a, b, sink));
}

static bool factor_over_integers(const IntegerTerms *terms, const TermSink *sink) {
    fmpz_mpoly_ctx_t ring;
    fmpz_mpoly_t a;
    fmpz_mpoly_factor_t factors;
    fmpz_mpoly_ctx_init(ring, (slong)terms->width, ORD_LEX);
    load_terms(a, terms, ring);
    fmpz_mpoly_factor_init(factors, ring);
    const bool succeeded = fmpz_mpoly_factor(factors, a, ring);
    if (succeeded)
        send_constant(sink, factors->constant, terms->width);
    for (slong i = 0; succeeded && i < factors->num; i++)
        send_terms(sink, factors->poly + i, fmpz_get_si(factors->exp + i), ring);
    fmpz_mpoly_factor_clear(factors, ring);
    fmpz_mpoly_clear(a, ring);
    fmpz_mpoly_ctx_clear(ring);
    return succeeded;
}

static bool factor_modulo_word(const IntegerTerms *terms, ulong prime, const TermSink *sink) {
    nmod_mpoly_ctx_t ring;
    nmod_mpoly_t a;
    nmod_mpoly_factor_t factors;
    fmpz_t number = {0};
    ulong *powers = flint_calloc(terms->width, sizeof *powers);
    nmod_mpoly_ctx_init(ring, (slong)terms->width, ORD_LEX, prime);
    nmod_mpoly_init(a, ring);
    nmod_mpoly_factor_init(factors, ring);
    for (size_t i = 0; i < terms->count; i++)
        nmod_mpoly_push_term_ui_ui(a, mpz_fdiv_ui(terms->coefficients[i], prime),
                                   (const ulong *)terms->powers + i * terms->width, ring);
    nmod_mpoly_combine_like_terms(a, ring);
    const bool succeeded = nmod_mpoly_factor(factors, a, ring);
    fmpz_set_ui(number, factors->constant);
    if (succeeded)
        send_constant(sink, number, terms->width);
    for (slong i = 0; succeeded && i < factors->num; i++) {
        const nmod_mpoly_struct *factor = factors->poly + i;
        sink->start(sink->state, (size_t)factor->length, fmpz_get_ui(factors->exp + i));
        for (slong j = 0; j < factor->length; j++) {
            nmod_mpoly_get_term_exp_ui(powers, factor, j, ring);
            fmpz_set_ui(number, factor->coeffs[j]);
            send_term(sink, powers, number);
        }
    }
    flint_free(powers);
    fmpz_clear(number);
    nmod_mpoly_factor_clear(factors, ring);
    nmod_mpoly_clear(a, ring);
    nmod_mpoly_ctx_clear(ring);
    return succeeded;
}

static bool factor_modulo_any(const IntegerTerms *terms, mpz_srcptr prime, const TermSink *sink) {
    fmpz_mod_mpoly_ctx_t ring;
    fmpz_mod_mpoly_t a;
    fmpz_mod_mpoly_factor_t factors;
    fmpz_t number = {0};
    ulong *powers = flint_calloc(terms->width, sizeof *powers);
    fmpz_set_mpz(number, prime);
    fmpz_mod_mpoly_ctx_init(ring, (slong)terms->width, ORD_LEX, number);
    fmpz_mod_mpoly_init(a, ring);
    fmpz_mod_mpoly_factor_init(factors, ring);
    for (size_t i = 0; i < terms->count; i++) {
        fmpz_set_mpz(number, terms->coefficients[i]);
        fmpz_mod_mpoly_push_term_fmpz_ui(a, number, (const ulong *)terms->powers + i * terms->width,
                                         ring);
    }
    fmpz_mod_mpoly_combine_like_terms(a, ring);
    const bool succeeded = fmpz_mod_mpoly_factor(factors, a, ring);
    if (succeeded)
        send_constant(sink, factors->constant, terms->width);
    for (slong i = 0; succeeded && i < factors->num; i++) {
        const fmpz_mod_mpoly_struct *factor = factors->poly + i;
        sink->start(sink->state, (size_t)factor->length, fmpz_get_ui(factors->exp + i));
        for (slong j = 0; j < factor->length; j++) {
            fmpz_mod_mpoly_get_term_exp_ui(powers, factor, j, ring);
            send_term(sink, powers, factor->coeffs + j);
        }
    }
    flint_free(powers);
    fmpz_clear(number);
    fmpz_mod_mpoly_factor_clear(factors, ring);
    fmpz_mod_mpoly_clear(a, ring);
    fmpz_mod_mpoly_ctx_clear(ring);
    return succeeded;
}

static bool factor(const IntegerTerms *a, mpz_srcptr prime, const TermSink *sink) {
    RETURN_GUARDED(!prime                    ? factor_over_integers(a, sink)
                   : mpz_fits_ulong_p(prime) ? factor_modulo_word(a, mpz_get_ui(prime), sink)
                                             : factor_modulo_any(a, prime, sink));
}

static void set_dense(fmpz_poly_t out, const IntegerTerms *a) {
    fmpz_t number = {0};
    for (size_t i = 0; i < a->count; i++) {
        fmpz_set_mpz(number, a->coefficients[i]);
        fmpz_poly_set_coeff_fmpz(out, (slong)a->powers[i], number);
    }
    fmpz_clear(number);
}

static void send_dense(const TermSink *sink, const fmpz *coefficients, slong count) {
    sink->start(sink->state, (size_t)count, 1);
    for (ulong power = (ulong)count; power-- > 0;)
        if (!fmpz_is_zero(coefficients + power))
            send_term(sink, &power, coefficients + power);
}

static bool find_linear_factors(const IntegerTerms *terms, mpz_srcptr prime, const TermSink *sink) {
    fmpz_mod_ctx_t field;
    fmpz_poly_t a;
    fmpz_mod_poly_t reduced;
    fmpz_mod_poly_factor_t factors;
    fmpz_t p = {0};
    fmpz_set_mpz(p, prime);
    fmpz_mod_ctx_init(field, p);
    fmpz_poly_init(a);
    fmpz_mod_poly_init(reduced, field);
    fmpz_mod_poly_factor_init(factors, field);
    set_dense(a, terms);
    fmpz_mod_poly_set_fmpz_poly(reduced, a, field);
    fmpz_mod_poly_roots(factors, reduced, 0, field);
    for (slong i = 0; i < factors->num; i++)
        send_dense(sink, factors->poly[i].coeffs, 2);
    fmpz_mod_poly_factor_clear(factors, field);
    fmpz_mod_poly_clear(reduced, field);
    fmpz_poly_clear(a);
    fmpz_mod_ctx_clear(field);
    fmpz_clear(p);
    return true;
}

static bool linear_factors(const IntegerTerms *a, mpz_srcptr prime, const TermSink *sink) {
    RETURN_GUARDED(find_linear_factors(a, prime, sink));
}

static bool shift_terms(const IntegerTerms *terms, mpz_srcptr amount, const TermSink *sink) {
    fmpz_poly_t a;
    fmpz_t c = {0};
    fmpz_poly_init(a);
    set_dense(a, terms);
    fmpz_set_mpz(c, amount);
    fmpz_poly_taylor_shift(a, a, c);
    send_dense(sink, a->coeffs, a->length);
    fmpz_clear(c);
    fmpz_poly_clear(a);
    return true;
}

static bool shift(const IntegerTerms *a, mpz_srcptr amount, const TermSink *sink) {
    RETURN_GUARDED(shift_terms(a, amount, sink));
}

/* a(2^bits x), cleared of its content. */
static void stretch(fmpz_poly_t a, slong bits) {
    for (slong i = 0; i < a->length; i++)
        fmpz_mul_2exp(a->coeffs + i, a->coeffs + i,
                      (ulong)(bits >= 0 ? bits * i : -bits * (a->length - 1 - i)));
    fmpz_poly_primitive_part(a, a);
}

/* By Descartes's rule, a bound on the roots between 0 and 1. It is their number if it is 0 or 1. */
static slong sign_changes(const fmpz_poly_t a) {
    fmpz_poly_t image;
    fmpz_poly_init(image);
    fmpz_poly_reverse(image, a, a->length);
    fmpz_poly_taylor_shift(image, image, (fmpz_t){1});
    slong changes = 0;
    for (slong i = 0, last = 0; i < image->length; i++) {
        const int sign = fmpz_sgn(image->coeffs + i);
        changes += sign * last < 0;
        last = sign ? sign : last;
    }
    fmpz_poly_clear(image);
    return changes;
}

/* Bisection, with `a` mapping the interval in hand to the one from 0 to 1. The walk keeps no stack:
 * it leaves a right half by undoing the steps that led there. */
static bool bisect(const IntegerTerms *terms, void *state, bool (*goes_on)(void *state),
                   void (*found)(void *state, mpz_srcptr c, int64_t scale)) {
    fmpz_poly_t a;
    fmpz_t bound = {0};
    mpz_t c;
    mpz_init(c);
    fmpz_poly_init(a);
    set_dense(a, terms);
    fmpz_poly_bound_roots(bound, a);
    const slong top = (slong)fmpz_bits(bound);
    stretch(a, top);
    slong scale = top;
    while (goes_on(state)) {
        const slong changes = sign_changes(a);
        if (changes > 1) {
            stretch(a, -1);
            mpz_mul_2exp(c, c, 1);
            scale--;
            continue;
        }
        if (changes == 1)
            found(state, c, scale);
        mpz_add_ui(c, c, 1);
        const slong levels = (slong)mpz_scan1(c, 0);
        if ((scale += levels) == top)
            break;
        fmpz_poly_taylor_shift(a, a, (fmpz_t){1});
        stretch(a, levels);
        mpz_tdiv_q_2exp(c, c, (mp_bitcnt_t)levels);
    }
    mpz_clear(c);
    fmpz_clear(bound);
    fmpz_poly_clear(a);
    return true;
}

static bool isolate(const IntegerTerms *a, void *state, bool (*goes_on)(void *state),
                    void (*found)(void *state, mpz_srcptr c, int64_t scale)) {
    RETURN_GUARDED(bisect(a, state, goes_on, found));
}

static fmpz *entry_at(const fmpz_mat_t a, size_t index) {
    return fmpz_mat_entry(a, (slong)index / a->c, (slong)index % a->c);
}

typedef enum { MULTIPLYING, DETERMINING, CHARACTERISING, SOLVING, REDUCING } MatrixJob;

/* Whatever the job has no use for is NULL. */
static bool work_on_matrices(MatrixJob job, const IntegerMatrix *out, mpz_ptr number,
                             const IntegerMatrix *left, const IntegerMatrix *right) {
    const IntegerMatrix *const given[] = {left, right, out};
    fmpz_mat_t matrices[3];
    for (size_t k = 0; k < 3; k++) {
        const IntegerMatrix *shape = given[k] ? given[k] : &(IntegerMatrix){0};
        fmpz_mat_init(matrices[k], (slong)shape->rows, (slong)shape->columns);
        for (size_t i = 0; k < 2 && i < shape->rows * shape->columns; i++)
            fmpz_set_mpz(entry_at(matrices[k], i), shape->entries[i]);
    }
    fmpz_mat_struct *a = matrices[0], *b = matrices[1], *result = matrices[2];
    fmpz_t d = {0};
    if (job == MULTIPLYING) {
        fmpz_mat_mul(result, a, b);
    } else if (job == DETERMINING) {
        fmpz_mat_det(d, a);
    } else if (job == CHARACTERISING) {
        _fmpz_mat_charpoly(entry_at(result, 0), a);
    } else if (job == REDUCING) {
        fmpz_mat_rref(result, d, a);
    } else if (!fmpz_mat_solve(result, d, a, b)) {
        fmpz_zero(d);
    }
    for (size_t i = 0; out && i < out->rows * out->columns; i++)
        fmpz_get_mpz(out->entries[i], entry_at(result, i));
    if (number)
        fmpz_get_mpz(number, d);
    fmpz_clear(d);
    for (size_t k = 0; k < 3; k++)
        fmpz_mat_clear(matrices[k]);
    return true;
}

static bool multiply(const IntegerMatrix *out, const IntegerMatrix *a, const IntegerMatrix *b) {
    RETURN_GUARDED(work_on_matrices(MULTIPLYING, out, NULL, a, b));
}

static bool determinant(mpz_ptr out, const IntegerMatrix *a) {
    RETURN_GUARDED(work_on_matrices(DETERMINING, NULL, out, a, NULL));
}

static bool characteristic(const IntegerMatrix *out, const IntegerMatrix *a) {
    RETURN_GUARDED(work_on_matrices(CHARACTERISING, out, NULL, a, NULL));
}

static bool solve(const IntegerMatrix *a, const IntegerMatrix *b, mpz_ptr d) {
    RETURN_GUARDED(work_on_matrices(SOLVING, b, d, a, b));
}

static bool echelon(const IntegerMatrix *a, mpz_ptr d) {
    RETURN_GUARDED(work_on_matrices(REDUCING, a, d, a, NULL));
}

static const char *version(void) {
    return FLINT_VERSION;
}

static const FlintModule functions = {share_allocator, flint_cleanup,  pair,    factor,
                                      linear_factors,  shift,          isolate, multiply,
                                      determinant,     characteristic, solve,   echelon};
DEFINE_MODULE(flint, functions, version);
