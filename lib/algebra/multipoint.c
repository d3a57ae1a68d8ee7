#include "algebra/multipoint.h"

#include <math.h>

static void reverse(Poly a) {
    const size_t size = a.count > 0 ? a.ring->size : 0;
    for (size_t i = 0; i < a.count / 2; i++) {
        uint64_t *low = poly_at(a, i), *high = poly_at(a, a.count - 1 - i);
        for (size_t j = 0; j < size / sizeof *low; j++) {
            const uint64_t word = low[j];
            low[j] = high[j];
            high[j] = word;
        }
    }
}

/* The last terms of a, last first. */
static Status copy_reversed(Poly out, Poly a) {
    const Poly head = poly_head(out, a.count);
    TRY(poly_copy(head, poly_tail(a, a.count - head.count)));
    reverse(head);
    return STATUS_OK;
}

Status poly_quotient(Poly out, Poly a, Poly b) {
    LOCAL_POLY(top, out.ring, out.count);
    LOCAL_POLY(bottom, out.ring, word_min(out.count, b.count));
    TRY(copy_reversed(top, a));
    TRY(copy_reversed(bottom, b));
    TRY(poly_divide(out, top, bottom));
    reverse(out);
    return STATUS_OK;
}

static Poly term_of(Poly a, size_t index) {
    return poly_slice(a, index, 1);
}

/* Term j of the result is (1/j!) times the sum of i! a[i] c^(i-j)/(i-j)!. */
Status poly_shift(Poly out, Poly a, const void *c) {
    const Ring *ring = out.ring;
    const size_t count = a.count;
    TRY(poly_afford(ring, (double)count, 1));
    LOCAL_POLY(weighted, ring, count);
    LOCAL_POLY(powers, ring, count);
    LOCAL_POLY(inverses, ring, count);
    LOCAL_POLY(running, ring, 1);
    TRY(poly_copy(weighted, a));
    poly_set_word(running, 1);
    for (size_t i = 1; i < count; i++) {
        TRY(ring->type->weigh(running, i, false));
        TRY(poly_scale(term_of(weighted, i), running.terms));
    }
    TRY(ring->type->invert(ring, running.terms, running.terms));
    for (size_t i = count; i-- > 0;) {
        TRY(poly_copy(term_of(inverses, i), running));
        TRY(ring->type->weigh(running, word_max(i, 1), false));
    }
    TRY(poly_copy(powers, inverses));
    for (size_t i = 1; i < count; i++) {
        TRY(poly_scale(running, c));
        TRY(poly_scale(term_of(powers, i), running.terms));
    }
    reverse(weighted);
    TRY(poly_mul(out, weighted, powers));
    reverse(out);
    for (size_t i = 1; i < count; i++)
        TRY(poly_scale(term_of(out, i), poly_at(inverses, i)));
    return STATUS_OK;
}

/* Node 1 is the product of 1 - p x over all the points p, and nodes 2k and 2k + 1 those over the
 * halves of the points of node k. */
typedef struct {
    Poly *nodes;
    size_t count;
} PointTree;

static void point_tree_clear(PointTree *tree) {
    for (size_t i = 0; i < tree->count; i++)
        poly_clear(&tree->nodes[i]);
    memory_free(tree->nodes);
}

static Status poll(Poly points) {
    return points.count >= 256 ? context_progress(points.ring->context, "points", 0, 0) : STATUS_OK;
}

static Status grow_tree(Poly *nodes, size_t k, Poly points) {
    TRY(poll(points));
    nodes[k] = poly_new(points.ring, points.count + 1);
    if (points.count == 1) {
        poly_set_word(nodes[k], 1);
        return poly_subtract(term_of(nodes[k], 1), points);
    }
    TRY(grow_tree(nodes, 2 * k, poly_head(points, points.count / 2)));
    TRY(grow_tree(nodes, 2 * k + 1, poly_tail(points, points.count / 2)));
    return poly_mul(nodes[k], nodes[2 * k], nodes[2 * k + 1]);
}

static Status plant_tree(PointTree *tree, Poly points) {
    const double count = (double)points.count, levels = log2(count) + 1;
    TRY(context_afford(points.ring->context,
                       (Cost){.bytes = count * (levels * (double)points.ring->size + 256)}));
    TRY(poly_afford(points.ring, count, 2 * levels));
    tree->count = (size_t)2 << word_bit_length(points.count - 1);
    tree->nodes = memory_zeroed(tree->count, sizeof(Poly));
    return grow_tree(tree->nodes, 1, points);
}

/* With a reversed to length n, a(p) is term n - 1 of a/(1 - p x). `window` has the terms of a over the
 * node's product that end there, one for each of its points (Bostan, Lecerf and Schost, 2003). */
static Status descend(const Poly *nodes, size_t k, Poly window, Poly out) {
    if (out.count == 1)
        return poly_copy(out, window);
    TRY(poll(out));
    const Poly halves[] = {poly_head(out, out.count / 2), poly_tail(out, out.count / 2)};
    for (size_t side = 0; side < 2; side++) {
        LOCAL_POLY(part, out.ring, halves[side].count);
        TRY(poly_mul_from(part, out.count - part.count, window, nodes[2 * k + 1 - side]));
        TRY(descend(nodes, 2 * k + side, part, halves[side]));
    }
    return STATUS_OK;
}

static Status evaluate_on_tree(Poly out, Poly a, const PointTree *tree) {
    const size_t count = word_max(a.count, out.count);
    LOCAL_POLY(reversed, out.ring, count);
    LOCAL_POLY(series, out.ring, count);
    TRY(copy_reversed(poly_tail(reversed, count - a.count), a));
    TRY(poly_divide(series, reversed, poly_head(tree->nodes[1], count)));
    return descend(tree->nodes, 1, poly_tail(series, count - out.count), out);
}

/* More points than terms go in batches. */
Status poly_evaluate(Poly out, Poly a, Poly points) {
    for (size_t done = 0; done < points.count; done += a.count) {
        SCOPED(point_tree_clear) PointTree tree = {0};
        TRY(plant_tree(&tree, poly_slice(points, done, a.count)));
        TRY(evaluate_on_tree(poly_slice(out, done, a.count), a, &tree));
    }
    return STATUS_OK;
}

/* The numerator of the sum of weight/(1 - p x) over the node's points. */
static Status ascend(const Poly *nodes, size_t k, Poly weights, Poly out) {
    if (out.count == 1)
        return poly_copy(out, weights);
    TRY(poll(out));
    LOCAL_POLY(left, out.ring, out.count / 2);
    LOCAL_POLY(right, out.ring, out.count - left.count);
    LOCAL_POLY(product, out.ring, out.count);
    TRY(ascend(nodes, 2 * k, poly_head(weights, left.count), left));
    TRY(ascend(nodes, 2 * k + 1, poly_tail(weights, left.count), right));
    TRY(poly_mul(out, left, nodes[2 * k + 1]));
    TRY(poly_mul(product, right, nodes[2 * k]));
    return poly_add(out, product);
}

/* Lagrange's formula: with M the product of x - p, the sum of value M/((x - p) M'(p)). */
Status poly_interpolate(Poly out, Poly points, Poly values) {
    const Ring *ring = out.ring;
    SCOPED(point_tree_clear) PointTree tree = {0};
    TRY(plant_tree(&tree, points));
    LOCAL_POLY(slope, ring, points.count);
    LOCAL_POLY(weights, ring, points.count);
    TRY(copy_reversed(slope, poly_head(tree.nodes[1], points.count)));
    TRY(ring->type->weigh(slope, 1, false));
    TRY(evaluate_on_tree(weights, slope, &tree));
    for (size_t i = 0; i < points.count; i++) {
        TRY(ring->type->invert(ring, poly_at(weights, i), poly_at(weights, i)));
        TRY(poly_scale(term_of(weights, i), poly_at(values, i)));
    }
    TRY(ascend(tree.nodes, 1, weights, out));
    reverse(out);
    return STATUS_OK;
}
