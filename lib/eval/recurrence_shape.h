/* Reads the body of a clause as a linear recurrence. Everything here fails with STATUS_UNABLE for a
 * body of another shape. Only what the clause itself would evaluate is evaluated. */
#ifndef COMBI_EVAL_RECURRENCE_SHAPE_H
#define COMBI_EVAL_RECURRENCE_SHAPE_H

#include "domain/residue.h"
#include "eval/walk.h"

enum { MOST_RATIOS = 16 };

/* Stands for any sum of ratio^n times a polynomial of at most that degree. */
typedef struct {
    size_t count;
    struct {
        Value ratio; /* a rational other than 0 */
        size_t degree;
    } parts[MOST_RATIOS];
} Forcing;

typedef struct {
    int64_t lag; /* positive; may recur */
    Value coefficient;
} EarlierTerm;

/* For every n past `last_special`, f(n) is the sum of coefficient * f(n - lag), plus some forcing. */
typedef struct {
    const Frame *frame;
    uint32_t position; /* of n among the arguments; the others are passed on unchanged */
    Domain *domain;    /* of the coefficients */

    int64_t last_special; /* INT64_MIN until something is met that can end the recursion */
    EarlierTerm *terms;
    size_t term_count, term_capacity;
    Forcing forcing;
    /* The whole sum is of integers, and taken modulo a constant. `domain` then points here. */
    bool is_reduced;
    ResidueDomain residues;
} Shape;

/* The argument that the clause's first recursive call changes; false if there is no such call. */
bool find_moving_argument(const Statement *clause, uint32_t *position);

/* The first four members must be set. */
Status shape_read(Shape *shape);
void shape_clear(Shape *shape);

#endif
