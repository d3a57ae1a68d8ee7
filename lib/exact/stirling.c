#include "exact/stirling.h"

#include "base/threads.h"
#include "exact/count_sizes.h"
#include "exact/factorial.h"
#include "exact/multimodular.h"
#include "exact/multiply.h"
#include "exact/term_table.h"
#include "exact/wide_poly.h"
#include "kernel/ntt.h"
#include "kernel/tuning.h"
#include "kernel/word.h"
#include "modular/rising.h"

#include <math.h>

double stirling_near_diagonal_seconds(const Context *context, mpz_srcptr n, double rest) {
    const double bits = 2 * rest * (double)mpz_sizeinbase(n, 2);
    return addition_seconds(rest * rest, rest * log2(rest + 1)) +
           rest * big_mul_cost(context, bits).seconds;
}

/* Row d of the Eulerian numbers of the second order. */
static Status second_order_row(Context *context, Integers *row, uint64_t d) {
    integers_extend(row, d);
    mpz_set_ui(row->items[0], 1);
    for (uint64_t i = 2; i <= d; i++) {
        for (uint64_t j = i - 1; j > 0; j--) {
            mpz_mul_ui(row->items[j], row->items[j], j + 1);
            mpz_addmul_ui(row->items[j], row->items[j - 1], 2 * i - 1 - j);
        }
        if (i >= 512)
            TRY(context_progress(context, "Eulerian numbers", (double)i, (double)d));
    }
    return STATUS_OK;
}

/* With d = rest, the first kind is the sum of <<d, j>> binom(n + j, 2d), and the second kind the
 * same with the row reversed (Concrete Mathematics, 6.43 and 6.44). */
Status stirling_near_diagonal(Context *context, mpz_ptr out, Triangle kind, mpz_srcptr n,
                              uint64_t rest) {
    const double d = (double)rest, bits = 2 * d * (double)mpz_sizeinbase(n, 2);
    TRY(context_afford(context, (Cost){bits / 2, d * d * log2(d + 1) / 8 + bits,
                                       stirling_near_diagonal_seconds(context, n, d)}));
    NOTE_METHOD(context, "Eulerian numbers of the second order");
    LOCAL_INTEGERS(row);
    TRY(second_order_row(context, &row, rest));
    LOCAL_MPZ(top);
    LOCAL_MPZ(binomial);
    LOCAL_MPZ(scratch);
    mpz_add_ui(top, n, rest - 1);
    TRY(big_binomial(context, binomial, top, 2 * rest));
    mpz_set_ui(out, 0);
    for (uint64_t j = rest; j-- > 0; mpz_sub_ui(top, top, 1)) {
        big_mul(context, scratch, binomial, row.items[kind == STIRLING1 ? j : rest - 1 - j]);
        mpz_add(out, out, scratch);
        mpz_sub_ui(scratch, top, 2 * rest);
        mpz_mul(binomial, binomial, scratch);
        mpz_divexact(binomial, binomial, top);
        if (bits > 1e5)
            TRY(context_progress(context, "binomials", (double)(rest - j), d));
    }
    return STATUS_OK;
}

/* The first terms of a product of x + i, or of 1 + i x if `reversed`. */
typedef struct {
    Context *context;
    uint64_t first, end; /* the range of i */
    size_t wanted;
    bool reversed;
    mp_limb_t *limbs; /* NULL if the work was stopped */
    size_t count, width, bits;
} RisingProduct;

static void build_product(RisingProduct *product);

static void build_half(void *halves, size_t index) {
    build_product((RisingProduct *)halves + index);
}

static bool build_halves(const RisingProduct *whole, RisingProduct halves[2]) {
    halves[0] = halves[1] = *whole;
    halves[0].end = halves[1].first = whole->first + (whole->end - whole->first) / 2;
    if (whole->end - whole->first >= 1024) {
        parallel_for(whole->context, 2, build_half, halves);
    } else {
        build_product(&halves[0]);
        build_product(&halves[1]);
    }
    return halves[0].limbs && halves[1].limbs && !context_stopping(whole->context);
}

static void multiply_linear_factors(RisingProduct *product) {
    const size_t factors = product->end - product->first;
    const size_t width = product->width = factors * word_bit_length(product->end) / 64 + 1;
    mp_limb_t *limbs = product->limbs = memory_zeroed(product->count * width, sizeof *limbs);
    limbs[0] = 1;
    for (size_t done = 0; done < factors; done++) {
        const uint64_t i = product->first + done;
        for (size_t j = done + 2 < product->count ? done + 2 : product->count; j-- > 0;) {
            mp_limb_t *term = limbs + j * width;
            if (!product->reversed)
                mpn_mul_1(term, term, (mp_size_t)width, i);
            if (j > 0)
                mpn_addmul_1(term, term - width, (mp_size_t)width, product->reversed ? i : 1);
        }
    }
}

static WidePoly wide_view(const RisingProduct *product) {
    return (WidePoly){product->limbs, product->count, product->width};
}

static mpz_srcptr coefficient(mpz_ptr view, const RisingProduct *product, size_t index) {
    return mpz_roinit_n(view, product->limbs + index * product->width, (mp_size_t)product->width);
}

static void multiply_halves(RisingProduct *product, const RisingProduct halves[2]) {
    product->width = (halves[0].bits + halves[1].bits + word_bit_length(product->count)) / 64 + 1;
    LOCAL_MPZ(packed);
    kronecker_multiply(product->context, packed, wide_view(&halves[0]), wide_view(&halves[1]),
                       product->width);
    product->limbs = memory_array(product->count * product->width, sizeof(mp_limb_t));
    mpz_t view;
    limbs_from_mpz(product->limbs, product->count * product->width,
                   kronecker_coefficient(view, packed, 0, product->count * product->width));
}

static void build_product(RisingProduct *product) {
    const uint64_t factors = product->end - product->first;
    product->count = factors < product->wanted ? factors + 1 : product->wanted;
    if (factors <= 160) {
        multiply_linear_factors(product);
    } else {
        RisingProduct halves[2];
        if (build_halves(product, halves))
            multiply_halves(product, halves);
        memory_free(halves[0].limbs);
        memory_free(halves[1].limbs);
    }
    for (size_t i = 0; product->limbs && i < product->count; i++) {
        mpz_t view;
        const size_t bits = mpz_sizeinbase(coefficient(view, product, i), 2);
        product->bits = bits > product->bits ? bits : product->bits;
    }
}

Cost stirling1_product_cost(const Context *context, double k, double rest) {
    const double n = k + rest, wanted = fmin(k, rest + 1);
    const double slot = k > rest ? fmin(n / 2, 2 * wanted) * log2(n) : n / 2 * log2(n);
    const Cost top = big_mul_cost(context, slot * fmin(2 * wanted, n / 2));
    const double levels = k > rest ? 2 * n / wanted : 4 + 2 * log2(n / wanted);
    const double bytes = 2 * top.bytes + slot * wanted / 2;
    return (Cost){stirling1_bits(k, rest), slot * wanted < 0x1p34 ? bytes : INFINITY,
                  1.6 * levels * top.seconds + addition_seconds(n * fmin(wanted, 80), 2000)};
}

/* The last product is not made in full: one coefficient of it is a sum of products of integers. */
typedef struct {
    RisingProduct halves[2];
    size_t index, tasks;
    mpz_t *sums;
} DotProduct;

static void add_products(void *state, size_t task) {
    const DotProduct *dot = state;
    LOCAL_MPZ(term);
    for (size_t i = task; i < dot->halves[0].count; i += dot->tasks) {
        if (dot->index - i >= dot->halves[1].count)
            continue;
        mpz_t left, right;
        big_mul(dot->halves[0].context, term, coefficient(left, &dot->halves[0], i),
                coefficient(right, &dot->halves[1], dot->index - i));
        mpz_add(dot->sums[task], dot->sums[task], term);
    }
}

Status stirling1_by_product(Context *context, mpz_ptr out, uint64_t n, uint64_t k) {
    TRY(context_afford(context, stirling1_product_cost(context, (double)k, (double)(n - k))));
    NOTE_METHOD(context, "a product tree of polynomials");
    const bool reversed = k - 1 > n - k;
    const size_t index = reversed ? n - k : k - 1;
    DotProduct dot = {.index = index, .tasks = n < 1024 ? 1 : 64};
    LOCAL_INTEGERS(sums);
    integers_extend(&sums, dot.tasks);
    dot.sums = sums.items;
    const RisingProduct whole = {context, .first = 1, .end = n, .wanted = index + 1,
                                 .reversed = reversed};
    const Status status =
        build_halves(&whole, dot.halves)
            ? parallel_for_with_progress(context, "products", dot.tasks, add_products, &dot)
            : context_progress(context, "products", 0, 0);
    memory_free(dot.halves[0].limbs);
    memory_free(dot.halves[1].limbs);
    mpz_set_ui(out, 0);
    for (size_t i = 0; i < dot.tasks; i++)
        mpz_add(out, out, sums.items[i]);
    return status;
}

typedef struct {
    Context *context;
    uint64_t n, k;
} Coefficient;

/* A fork can fail only by being stopped, which its parent then sees too. */
static void rising_kernel(const void *state, const uint64_t *moduli, uint64_t *residues,
                          size_t count) {
    const Coefficient *wanted = state;
    Context *fork = context_fork(wanted->context);
    SCOPED(scoped_memory_free) uint64_t *row = memory_array(wanted->n + 1, sizeof *row);
    for (size_t i = 0; i < count; i++) {
        const WordModulus mod = word_modulus(moduli[i]);
        if (rising_by_doubling(fork, row, wanted->n, &mod) == STATUS_OK)
            residues[i] = row[wanted->k];
    }
    context_free(fork);
}

static Multimodular as_residues(const Context *context, double k, double rest) {
    static const ResidueKernel kernel = {rising_kernel, 8, 49, 0.5 * WORD_PRODUCT_SECONDS};
    const double n = k + rest, seconds = 5000 * GMP_CALL_SECONDS + 5 * WORD_PRODUCT_SECONDS * n +
                                         4 * convolve_cost(context, n, 3).seconds;
    return (Multimodular){
        stirling1_bits(k, rest),  0, seconds / kernel.seconds_per_product, &kernel, NULL,
        (uint64_t)fmin(n, 0x1p40)};
}

Cost stirling1_residue_cost(const Context *context, double k, double rest) {
    const Multimodular problem = as_residues(context, k, rest);
    /* Past this the primes would fall too far below their stated length. */
    const double seconds = k + rest < 0x1p18 ? multimodular_seconds(context, &problem) : INFINITY;
    return (Cost){problem.bits, 100 * (k + rest) * context->threads + 6 * problem.bits, seconds};
}

Status stirling1_by_residues(Context *context, mpz_ptr out, uint64_t n, uint64_t k) {
    TRY(context_afford(context, stirling1_residue_cost(context, (double)k, (double)(n - k))));
    const Coefficient wanted = {context, n, k};
    Multimodular problem = as_residues(context, (double)k, (double)(n - k));
    problem.state = &wanted;
    return multimodular_solve(context, out, &problem);
}
