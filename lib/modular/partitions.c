#include "modular/partitions.h"

#include "base/rent.h"
#include "exact/count_sizes.h"
#include "exact/partitions.h"
#include "exact/rademacher.h"
#include "exact/term_table.h"
#include "kernel/tuning.h"
#include "modular/zmod.h"

#include <math.h>

static double sum_seconds(const Modulus *modulus, double count) {
    return modulus->is_word ? 0.4 * WORD_PRODUCT_SECONDS * count
                            : addition_seconds(count, 64 * (double)mpz_size(modulus->m));
}

/* Euler's product at x^stride. */
static void euler_product(const Zmod *z, mp_limb_t *terms, size_t count, size_t stride) {
    for (uint64_t i = 0; stride * pentagonal(i) < count; i++) {
        mp_limb_t *term = ZMOD_AT(z, terms, stride * pentagonal(i));
        term[0] = 1;
        if (pentagonal_sign(i) < 0)
            zmod_negate(z, term);
    }
}

static Cost recurrence_cost(const Modulus *modulus, double count) {
    return (Cost){0, zmod_bytes(modulus, count), sum_seconds(modulus, 1.1 * count * sqrt(count))};
}

static Cost table_cost(Context *context, Modulus *modulus, double count) {
    const Cost newton = zmod_poly_cost(context, modulus, count, 2);
    const Cost recurrence = recurrence_cost(modulus, count);
    return newton.seconds < recurrence.seconds && newton.bytes < context->limits.bytes ? newton
                                                                                       : recurrence;
}

/* Divides a series by Euler's product. */
static Status divide_by_euler(Context *context, const Zmod *z, mp_limb_t *terms, size_t count,
                              size_t nonzero) {
    const double x = (double)count;
    if (table_cost(context, z->modulus, x).seconds < recurrence_cost(z->modulus, x).seconds) {
        LOCAL_RESIDUES(z, euler, count);
        euler_product(z, euler, count, 1);
        if (nonzero == 1)
            return poly_inverse(zmod_poly(z, terms, count), zmod_poly(z, euler, count));
        LOCAL_RESIDUES(z, top, nonzero);
        memcpy(top, terms, nonzero * z->width * sizeof *top);
        return poly_divide(zmod_poly(z, terms, count), zmod_poly(z, top, nonzero),
                           zmod_poly(z, euler, count));
    }
    for (size_t n = 1; n < count; n++) {
        mp_limb_t *term = ZMOD_AT(z, terms, n);
        for (uint64_t i = 1; pentagonal(i) <= n; i++) {
            if (pentagonal_sign(i) < 0)
                zmod_add(z, term, term, ZMOD_AT(z, terms, n - pentagonal(i)));
            else
                zmod_sub(z, term, term, ZMOD_AT(z, terms, n - pentagonal(i)));
        }
        if (n % 1024 == 0)
            TRY(context_progress(context, "partitions", (double)n, x));
    }
    return STATUS_OK;
}

static Status fill_partitions(Context *context, const Zmod *z, mp_limb_t *terms, size_t count) {
    terms[0] = 1;
    return divide_by_euler(context, z, terms, count, 1);
}

static Status extend_partitions(Context *context, const Zmod *z, mp_limb_t *terms, size_t known,
                                size_t count) {
    (void)context;
    LOCAL_RESIDUES(z, euler, count);
    euler_product(z, euler, count, 1);
    return poly_extend_inverse(zmod_poly(z, terms, count), known, zmod_poly(z, euler, count));
}

static Status fill_distinct(Context *context, const Zmod *z, mp_limb_t *terms, size_t count) {
    euler_product(z, terms, count, 2);
    return divide_by_euler(context, z, terms, count, count);
}

/* The exact value takes time near sqrt(n), which no modular method for a lone term matches. */
static Status lone_partitions(Context *context, Modulus *modulus, mpz_srcptr n, mpz_ptr residue) {
    if (!mpz_fits_ulong_p(n))
        return context_afford(context, (Cost){.seconds = INFINITY});
    TRY(context_afford(context, (Cost){.seconds = rademacher_seconds(context, mpz_get_d(n))}));
    TRY((mpz_cmp_ui(n, 400) < 0 ? big_partitions : rademacher_partitions)(context, residue,
                                                                          mpz_get_ui(n)));
    mpz_mod(residue, residue, modulus->m);
    return STATUS_OK;
}

static double lone_partition_seconds(Context *context, Modulus *modulus, double n) {
    (void)modulus;
    return rademacher_seconds(context, n);
}

static Status lone_distinct(Context *context, Modulus *modulus, mpz_srcptr n, mpz_ptr residue) {
    TRY(context_afford(context,
                       (Cost){.seconds = distinct_partition_seconds(context, rough_value(n))}));
    TRY(big_distinct_partitions(context, residue, mpz_get_ui(n)));
    mpz_mod(residue, residue, modulus->m);
    return STATUS_OK;
}

static double lone_distinct_seconds(Context *context, Modulus *modulus, double n) {
    (void)modulus;
    return distinct_partition_seconds(context, n);
}

const ResidueSequence partition_residues = {
    RESIDUE_TABLE_CACHE, lone_partitions, lone_partition_seconds,
    fill_partitions,     table_cost,      extend_partitions};
const ResidueSequence distinct_partition_residues = {
    RESIDUE_TABLE_CACHE, lone_distinct, lone_distinct_seconds, fill_distinct, table_cost, NULL};

static Status poll_pass(Context *context, const Zmod *z, size_t count, uint64_t pass) {
    const bool is_due = count * z->width >> 18 || pass % 512 == 511;
    return is_due ? context_progress(context, "partitions", 0, 0) : STATUS_OK;
}

/* Divides by 1 - x^part. */
static Status allow_part(Context *context, const Zmod *z, mp_limb_t *terms, size_t count,
                         uint64_t part) {
    for (size_t i = part; i < count; i++)
        zmod_add(z, ZMOD_AT(z, terms, i), ZMOD_AT(z, terms, i), ZMOD_AT(z, terms, i - part));
    return poll_pass(context, z, count, part);
}

/* The generating function is 1 over a product of factors 1 - x^a. Times 1 + x^a for each odd a, the
 * denominator is even, so n and the numerator can be halved. It takes only additions. */
Status partitions_by_halving(Context *context, const Zmod *z, mpz_srcptr n, uint64_t k,
                             mpz_ptr residue) {
    NOTE_METHOD(context, "halving the generating function");
    size_t room = (size_t)fmin(rough_value(n), (double)k * (double)(k + 1)) + 1, count = 1;
    LOCAL_RESIDUES(z, terms, room + 1);
    LOCAL_ARRAY(uint64_t, parts, k);
    terms[0] = 1;
    for (uint64_t i = 0; i < k; i++)
        parts[i] = i + 1;
    const size_t bits = mpz_sizeinbase(n, 2);
    for (size_t bit = 0; bit < bits; bit++) {
        if (bits - bit < 60 && room > (size_t)1 << (bits - bit))
            room = (size_t)1 << (bits - bit);
        for (uint64_t i = 0; i < k; i++) {
            const uint64_t part = parts[i];
            if (part % 2 == 0) {
                parts[i] /= 2;
                continue;
            }
            count = count + part < room ? count + part : room;
            for (size_t j = count; j-- > part;)
                zmod_add(z, ZMOD_AT(z, terms, j), ZMOD_AT(z, terms, j),
                         ZMOD_AT(z, terms, j - part));
            TRY(poll_pass(context, z, count, bit * k + i));
        }
        const size_t parity = (size_t)mpz_tstbit(n, bit), half = (count + 1 - parity) / 2;
        for (size_t j = 0; j < half; j++)
            zmod_copy(z, ZMOD_AT(z, terms, j), ZMOD_AT(z, terms, 2 * j + parity));
        memset(ZMOD_AT(z, terms, half), 0, (count - half) * z->width * sizeof *terms);
        count = half ? half : 1;
    }
    zmod_get(z, residue, terms);
    return STATUS_OK;
}

/* From all partitions, by inclusion and exclusion over j distinct parts above k, which take at least
 * j k + j (j + 1) / 2. So there are at most sqrt(2n) passes. */
Status partitions_by_removal(Context *context, const Zmod *z, uint64_t n, uint64_t k,
                             mpz_ptr residue) {
    LOCAL_RESIDUES(z, terms, n + 2);
    mp_limb_t *sum = ZMOD_AT(z, terms, n + 1);
    TRY(fill_partitions(context, z, terms, n + 1));
    NOTE_METHOD(context, "all partitions, less those with a large part");
    zmod_copy(z, sum, ZMOD_AT(z, terms, n));
    for (uint64_t j = 1; n >= k + j; j++) {
        n -= k + j;
        TRY(allow_part(context, z, terms, n + 1, j));
        (j % 2 ? zmod_sub : zmod_add)(z, sum, sum, ZMOD_AT(z, terms, n));
    }
    zmod_get(z, residue, sum);
    return STATUS_OK;
}

/* The partitions of each number below `count` into parts of at most k. */
typedef struct {
    mp_limb_t *terms;
    size_t count;
    uint64_t k;
    Rent rent;
} PartitionColumn;

static void clear_column(void *column) {
    memory_free(((PartitionColumn *)column)->terms);
}

/* Brings the column to k if lone terms have cost as much as that will; else STATUS_UNABLE. */
static Status move_column(Context *context, const Zmod *z, PartitionColumn *column, uint64_t n,
                          uint64_t k, double lone_seconds) {
    const bool goes_on = column->k <= k && n < column->count;
    const size_t count = goes_on ? column->count : (size_t)1 << word_bit_length(n + n / 4);
    const double seconds =
        sum_seconds(z->modulus, (double)count * (double)(goes_on ? k - column->k : k + 2));
    if (!rent_buys(context, &column->rent, lone_seconds,
                   (Price){.seconds = seconds, .bytes = zmod_bytes(z->modulus, (double)count)}))
        return STATUS_UNABLE;
    if (!goes_on) {
        replace_attached(context, z->modulus, &column->terms, &column->count,
                         memory_zeroed(count * z->width, sizeof(mp_limb_t)), count);
        column->terms[0] = 1;
        column->k = 0;
    }
    while (column->k < k)
        TRY(allow_part(context, z, column->terms, count, ++column->k));
    return STATUS_OK;
}

Status bounded_partitions_mod(Context *context, Modulus *modulus, mpz_srcptr n, uint64_t k,
                              mpz_ptr residue) {
    if (mpz_cmp_ui(n, k) <= 0)
        return tabled_residue(context, &partition_residues, modulus, n, residue);
    const double size = rough_value(n), parts = (double)k;
    const double room = fmin(size, parts * (parts + 1) / 2) + 1;
    const double levels = fmax((double)mpz_sizeinbase(n, 2) - log2(room), 0) + 1.5;
    const Cost halving = {0, zmod_bytes(modulus, 2 * room) + 8 * parts,
                          sum_seconds(modulus, levels * room * parts)};
    Cost removal = table_cost(context, modulus, size + 1);
    removal.seconds += sum_seconds(modulus, size * fmin(size / (parts + 1), sqrt(2 * size)) / 1.5);
    const bool halves = !(removal.seconds < halving.seconds);

    static const CacheType type = {sizeof(PartitionColumn), clear_column};
    PartitionColumn *column = modulus_attachment(modulus, &type);
    LOCAL_ZMOD(z, context, modulus);
    const Status status = size < 0x1p32 ? move_column(context, z, column, mpz_get_ui(n), k,
                                                      fmin(halving.seconds, removal.seconds))
                                        : STATUS_UNABLE;
    if (status == STATUS_OK)
        zmod_get(z, residue, ZMOD_AT(z, column->terms, mpz_get_ui(n)));
    if (status != STATUS_UNABLE)
        return status;
    TRY(context_afford(context, halves ? halving : removal));
    return halves ? partitions_by_halving(context, z, n, k, residue)
                  : partitions_by_removal(context, z, mpz_get_ui(n), k, residue);
}
