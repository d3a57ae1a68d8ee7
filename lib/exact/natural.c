#include "exact/natural.h"

#include "base/threads.h"
#include "kernel/ntt_limbs.h"
#include "kernel/tuning.h"

#include <math.h>

enum { POLL_FROM_LIMBS = 1 << 15, LIMBS_PER_TASK = 1 << 16 };

void natural_free(Natural *x) {
    natural_replace(x, (Natural){0});
}

void natural_replace(Natural *x, Natural value) {
    memory_free(x->limbs);
    *x = value;
}

Natural natural_view(const uint64_t *limbs, size_t count) {
    while (count > 0 && limbs[count - 1] == 0)
        count--;
    return (Natural){(uint64_t *)limbs, count};
}

Natural natural_copy(Natural x) {
    if (x.count == 0)
        return (Natural){0};
    return (Natural){memcpy(memory_array(x.count, sizeof *x.limbs), x.limbs, 8 * x.count), x.count};
}

/* A column at a time, so that there are two divisions for each limb of the result. */
static void decimal_schoolbook(uint64_t *out, const uint64_t *a, size_t a_count, const uint64_t *b,
                               size_t b_count) {
    uint128_t carry = 0;
    for (size_t k = 0; k + 1 < a_count + b_count; k++) {
        const size_t end = k < b_count ? k + 1 : b_count;
        size_t j = k < a_count ? 0 : k - a_count + 1;
        uint128_t sum = 0;
        uint64_t top = 0;
        /* Three products fit in 128 bits. */
        for (; j + 3 <= end; j += 3)
            top += __builtin_add_overflow(sum,
                                          (uint128_t)a[k - j] * b[j] +
                                              (uint128_t)a[k - j - 1] * b[j + 1] +
                                              (uint128_t)a[k - j - 2] * b[j + 2],
                                          &sum);
        for (; j < end; j++)
            top += __builtin_add_overflow(sum, (uint128_t)a[k - j] * b[j], &sum);
        top += __builtin_add_overflow(sum, carry, &sum);
        uint64_t high, low;
        const uint64_t middle = decimal_split((uint128_t)top << 64 | sum >> 64, &high);
        out[k] = decimal_split((uint128_t)middle << 64 | (uint64_t)sum, &low);
        carry = (uint128_t)high << 64 | low;
    }
    out[a_count + b_count - 1] = (uint64_t)carry;
}

/* The portable NTT is about level with GMP, which therefore keeps all binary products. */
bool limbs_want_transform(const Context *context, Radix radix, size_t a_count, size_t b_count) {
    const size_t shorter = a_count < b_count ? a_count : b_count;
    const Crossovers *from = crossovers(context);
    if (radix == RADIX_BINARY)
        return shorter >= from->binary_ntt_shorter && a_count + b_count >= from->binary_ntt_total;
    return shorter >= from->decimal_ntt_shorter && a_count + b_count >= from->decimal_ntt_total;
}

void limbs_multiply(Context *context, Radix radix, uint64_t *out, const uint64_t *a, size_t a_count,
                    const uint64_t *b, size_t b_count) {
    if (a_count < b_count)
        limbs_multiply(context, radix, out, b, b_count, a, a_count);
    else if (limbs_want_transform(context, radix, a_count, b_count))
        ntt_limb_product(context, radix, out, a, a_count, b, b_count);
    else if (radix == RADIX_BINARY)
        mpn_mul((mp_ptr)out, (mp_srcptr)a, (mp_size_t)a_count, (mp_srcptr)b, (mp_size_t)b_count);
    else if (b_count == 1)
        out[a_count] = limbs_scale(radix, out, a, a_count, b[0]);
    else
        decimal_schoolbook(out, a, a_count, b, b_count);
}

Natural natural_product(const Target *target, Natural a, Natural b) {
    if (a.count == 0 || b.count == 0)
        return (Natural){0};
    uint64_t *limbs = memory_array(a.count + b.count, sizeof *limbs);
    limbs_multiply(target->context, target->radix, limbs, a.limbs, a.count, b.limbs, b.count);
    return natural_view(limbs, a.count + b.count);
}

Natural natural_sum(const Target *target, uint64_t factor, Natural a, int sign, Natural b) {
    const size_t count = (a.count > b.count ? a.count : b.count) + 1;
    uint64_t *limbs = memory_array(count, sizeof *limbs);
    memset(limbs + a.count, 0, (count - a.count) * sizeof *limbs);
    if (factor != 1)
        limbs[a.count] = limbs_scale(target->radix, limbs, a.limbs, a.count, factor);
    else if (a.count > 0)
        memcpy(limbs, a.limbs, a.count * sizeof *limbs);
    (sign > 0 ? limbs_add : limbs_sub)(target->radix, limbs, count, b.limbs, b.count);
    return natural_view(limbs, count);
}

Status natural_multiply(const Target *target, Natural *x, Natural y) {
    natural_replace(x, natural_product(target, *x, y));
    return x->count < POLL_FROM_LIMBS ? STATUS_OK
                                      : context_progress(target->context, "multiplying", 0, 0);
}

/* Besides the transforms of the last product there are its operands and the result. */
Status target_afford(const Target *target, double bits, double products) {
    const Cost product = convolve_cost(target->context, bits / 63, UINT64_MAX);
    return context_afford(target->context,
                          (Cost){bits, product.bytes + bits / 4, products * product.seconds});
}

/* Without the vector NTT, GMP is as fast at any size. It gives way only so that long jobs poll. */
bool target_prefers_gmp(const Target *target, double bits, const size_t limits[2]) {
    return bits < (double)limits[target->radix];
}

double tree_depth(double bits) {
    return 1 + 0.7 * log2(1 + bits / 2048);
}

/* Splits x < 10^8 into halves, quarters and eighths side by side, the first digit lowest. */
static inline void write_eight_digits(char *out, uint64_t x) {
    const uint64_t fours = x / 10000 | x % 10000 << 32;
    const uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007f0000007f;
    const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    const uint64_t tens = (twos * 103 >> 10) & 0x000f000f000f000f;
    uint64_t bytes = (tens | (twos - 10 * tens) << 8) | 0x3030303030303030;
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    bytes = __builtin_bswap64(bytes);
#endif
    memcpy(out, &bytes, sizeof bytes);
}

static inline void write_limb(char *out, uint64_t limb) {
    const uint64_t upper = limb / 100000000, top = upper / 100000000;
    out[0] = (char)('0' + top / 100);
    out[1] = (char)('0' + top / 10 % 10);
    out[2] = (char)('0' + top % 10);
    write_eight_digits(out + 3, upper % 100000000);
    write_eight_digits(out + 11, limb % 100000000);
}

typedef struct {
    const uint64_t *limbs;
    size_t count;
    char *out;
} LimbPrinting;

static void print_task(void *state, size_t index) {
    const LimbPrinting job = *(LimbPrinting *)state;
    for (size_t i = index * LIMBS_PER_TASK; i < job.count && i < (index + 1) * LIMBS_PER_TASK; i++)
        write_limb(job.out + i * DECIMAL_LIMB_DIGITS, job.limbs[job.count - 1 - i]);
}

static void append_digits(const Target *target, Natural x, bool negative, size_t zeros) {
    char top[DECIMAL_LIMB_DIGITS + 1] = {0};
    write_limb(top, x.limbs[x.count - 1]);
    const size_t skip = strspn(top, "0"), head = DECIMAL_LIMB_DIGITS - skip;
    const size_t body = (x.count - 1) * DECIMAL_LIMB_DIGITS;
    char *out = text_extend(target->text, negative + head + body + zeros);
    if (negative)
        *out++ = '-';
    memcpy(out, top + skip, head);
    parallel_for(target->context, x.count / LIMBS_PER_TASK + 1, print_task,
                 &(LimbPrinting){x.limbs, x.count - 1, out + head});
    memset(out + head + body, '0', zeros);
}

void target_finish(const Target *target, Natural x, bool negative, uint64_t zeros) {
    if (target->radix == RADIX_BINARY) {
        mpz_t view;
        const mp_size_t size = negative ? -(mp_size_t)x.count : (mp_size_t)x.count;
        mpz_mul_2exp(target->number, mpz_roinit_n(view, (mp_srcptr)x.limbs, size), zeros);
    } else if (x.count == 0) {
        text_append(target->text, "0");
    } else {
        append_digits(target, x, negative, zeros);
    }
}
