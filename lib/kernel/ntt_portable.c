/* The NTT's kernels in plain C. A cell is a signed integer, and a root is in Montgomery form.
 *
 * `times` gives less than p in size for any operand, and a cell has room for 2^14 p. So the forward
 * levels, which add p each, never reduce, and the inverse ones reduce only the row of plain sums. */
#include "kernel/ntt_kernels.h"

typedef struct {
    int64_t value;
    uint64_t over_p; /* value / p, modulo 2^64 */
} ScalarFactor;

static inline ScalarFactor factor_of_cell(NttCell root, const Montgomery *mod) {
    return (ScalarFactor){(int64_t)root, root * mod->inverse};
}

static inline ScalarFactor factor_of(uint64_t residue, const Montgomery *mod) {
    return factor_of_cell(montgomery_enter(residue, mod), mod);
}

static inline NttCell high_word(int128_t x) {
    return (NttCell)((uint128_t)x >> 64);
}

static inline NttCell times(NttCell a, ScalarFactor w, int64_t p) {
    return high_word((int128_t)(int64_t)a * w.value) -
           high_word((int128_t)(int64_t)(a * w.over_p) * p);
}

static NttCell first_root(const NttPrime *prime) {
    return prime->montgomery.one;
}

static void load(const NttPrime *prime, NttCell *out, const uint64_t *words, size_t count) {
    const uint64_t p = prime->mod.m, reciprocal = UINT64_MAX / p;
    for (size_t i = 0; i < count; i++)
        out[i] = words[i] - (uint64_t)((uint128_t)words[i] * reciprocal >> 64) * p;
    for (size_t i = count; i % 4; i++)
        out[i] = 0;
}

static void scale(const NttPrime *prime, NttCell *out, const NttCell *in, uint64_t factor,
                  size_t count) {
    const int64_t p = (int64_t)prime->mod.m;
    const ScalarFactor w = factor_of(factor, &prime->montgomery);
    for (size_t i = 0; i < count; i++)
        out[i] = times(in[i], w, p);
}

/* No cell gets more than 64 of these. */
static void add_scaled(const NttPrime *prime, NttCell *sum, const NttCell *in, uint64_t factor,
                       size_t count) {
    const int64_t p = (int64_t)prime->mod.m;
    const ScalarFactor w = factor_of(factor, &prime->montgomery);
    for (size_t i = 0; i < count; i++)
        sum[i] += times(in[i], w, p);
}

typedef struct {
    ScalarFactor node, left, right;
} ScalarRoots;

static inline ScalarRoots roots_of(const uint64_t w[3], const Montgomery *mod) {
    return (ScalarRoots){factor_of(w[0], mod), factor_of(w[1], mod), factor_of(w[2], mod)};
}

static inline ScalarRoots roots_at(NttLevels level, size_t i, const Montgomery *mod) {
    return (ScalarRoots){factor_of_cell(level[0][i], mod), factor_of_cell(level[1][2 * i], mod),
                         factor_of_cell(level[1][2 * i + 1], mod)};
}

static inline void forward_columns(const Montgomery *mod, NttCell *x, size_t stride, size_t count,
                                   ScalarRoots w) {
    const int64_t p = (int64_t)mod->m;
    for (const NttCell *end = x + count; x < end; x++) {
        const NttCell x2 = times(x[2 * stride], w.node, p), x3 = times(x[3 * stride], w.node, p);
        const NttCell y1 = times(x[stride] + x3, w.left, p), y3 = times(x[stride] - x3, w.right, p);
        const NttCell y0 = x[0] + x2, y2 = x[0] - x2;
        x[0] = y0 + y1;
        x[stride] = y0 - y1;
        x[2 * stride] = y2 + y3;
        x[3 * stride] = y2 - y3;
    }
}

static inline void inverse_columns(const Montgomery *mod, NttCell *x, size_t stride, size_t count,
                                   ScalarRoots w, bool reducing) {
    const int64_t p = (int64_t)mod->m;
    const ScalarFactor one = factor_of_cell(mod->one, mod);
    for (const NttCell *end = x + count; x < end; x++) {
        const NttCell y0 = x[0] + x[stride], y2 = x[2 * stride] + x[3 * stride];
        const NttCell y1 = times(x[0] - x[stride], w.left, p);
        const NttCell y3 = times(x[2 * stride] - x[3 * stride], w.right, p);
        x[0] = reducing ? times(y0 + y2, one, p) : y0 + y2;
        x[stride] = y1 + y3;
        x[2 * stride] = times(y0 - y2, w.node, p);
        x[3 * stride] = times(y1 - y3, w.node, p);
    }
}

static void forward_pass(const NttPrime *prime, NttCell *cells, size_t stride, size_t count,
                         const uint64_t w[3]) {
    forward_columns(&prime->montgomery, cells, stride, count, roots_of(w, &prime->montgomery));
}

static void inverse_pass(const NttPrime *prime, NttCell *cells, size_t stride, size_t count,
                         const uint64_t w[3]) {
    inverse_columns(&prime->montgomery, cells, stride, count, roots_of(w, &prime->montgomery),
                    true);
}

static void forward_leaf(const NttPrime *prime, NttCell *cells, size_t size, NttLevels level) {
    const Montgomery mod = prime->montgomery;
    size_t span = size;
    if (__builtin_ctzl(size) % 2) {
        const ScalarFactor w = factor_of_cell(*level++[0], &mod);
        span /= 2;
        for (size_t i = 0; i < span; i++) {
            const NttCell high = times(cells[span + i], w, (int64_t)mod.m);
            cells[span + i] = cells[i] - high;
            cells[i] += high;
        }
    }
    for (; span > 4; span /= 4, level += 2) {
        for (size_t node = 0; node * span < size; node++)
            forward_columns(&mod, cells + node * span, span / 4, span / 4,
                            roots_at(level, node, &mod));
    }
}

/* Its ten levels take a cell from 2p to 2^11 p at most, and the next pass to 2^13 p. */
static void inverse_leaf(const NttPrime *prime, NttCell *cells, size_t size, NttLevels level) {
    const Montgomery mod = prime->montgomery;
    for (size_t span = 16; span <= size; span *= 4) {
        const NttLevels here = level + __builtin_ctzl(size / span);
        for (size_t node = 0; node * span < size; node++)
            inverse_columns(&mod, cells + node * span, span / 4, span / 4,
                            roots_at(here, node, &mod), false);
    }
    if (__builtin_ctzl(size) % 2) {
        const ScalarFactor w = factor_of_cell(*level[0], &mod);
        for (size_t i = 0; i < size / 2; i++) {
            const NttCell right = cells[size / 2 + i];
            cells[size / 2 + i] = times(cells[i] - right, w, (int64_t)mod.m);
            cells[i] += right;
        }
    }
}

/* Divides by 2^64, which `mix` undoes. Cells are below 100 p here, so the result is below 2p. */
static inline NttCell dot(const NttCell a[4], NttCell b0, NttCell b1, NttCell b2, NttCell b3,
                          const Montgomery *mod) {
    const int128_t sum =
        (int128_t)(int64_t)a[0] * (int64_t)b0 + (int128_t)(int64_t)a[1] * (int64_t)b1 +
        (int128_t)(int64_t)a[2] * (int64_t)b2 + (int128_t)(int64_t)a[3] * (int64_t)b3;
    return high_word(sum) -
           high_word((int128_t)(int64_t)((uint64_t)sum * mod->inverse) * (int64_t)mod->m);
}

static void multiply(const NttPrime *prime, NttCell *out, const NttCell *a, const NttCell *b,
                     const NttCell *w, size_t count, bool accumulate) {
    const Montgomery mod = prime->montgomery;
    const int64_t p = (int64_t)mod.m;
    const ScalarFactor one = factor_of_cell(mod.one, &mod);
    for (size_t i = 0; i < count; i += 4, a += 4, b += 4) {
        const ScalarFactor root = factor_of_cell(i % 8 ? -w[i / 8] : w[i / 8], &mod);
        const NttCell z1 = times(b[1], root, p), z2 = times(b[2], root, p);
        const NttCell z3 = times(b[3], root, p);
        const NttCell result[4] = {dot(a, b[0], z3, z2, z1, &mod), dot(a, b[1], b[0], z3, z2, &mod),
                                   dot(a, b[2], b[1], b[0], z3, &mod),
                                   dot(a, b[3], b[2], b[1], b[0], &mod)};
        for (size_t k = 0; k < 4; k++)
            out[i + k] = accumulate ? times(out[i + k] + result[k], one, p) : result[k];
    }
}

static void mix(const WordModulus *modulus, uint64_t *out, const NttCell *product,
                uint64_t (*digits)[NTT_STRIP], size_t rows, const uint64_t *factors, size_t count) {
    const WordModulus mod = *modulus;
    uint64_t w[4] = {0};
    for (size_t row = 0; row < rows; row++)
        w[row] = factors[row] << mod.shift;
    const uint64_t product_factor =
        product ? word_reduce((uint128_t)factors[rows] << 64, &mod) << mod.shift : 0;
    const uint64_t lift = mod.m << 13; /* makes any cell positive */
    for (size_t i = 0; i < count; i++) {
        uint128_t sum = product ? (uint128_t)(product[i] + lift) * product_factor : 0;
        for (size_t row = 0; row < rows; row++)
            sum += (uint128_t)digits[row][i] * w[row];
        out[i] = word_reduce_shifted(sum, &mod);
    }
}

const NttKernels ntt_portable_kernels = {
    .first_root = first_root,
    .load = load,
    .scale = scale,
    .add_scaled = add_scaled,
    .forward_pass = forward_pass,
    .inverse_pass = inverse_pass,
    .forward_leaf = forward_leaf,
    .inverse_leaf = inverse_leaf,
    .multiply = multiply,
    .mix = mix,
};
