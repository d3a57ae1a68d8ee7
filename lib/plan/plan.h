/* The planner. The evaluator hands it a job before taking the plain route: each turn of a loop, each
 * call of a recursion, or each part of a huge value. It finds the job's form once, asks each rule what
 * the job would cost, and runs the cheapest that beats the plain route. */
#ifndef COMBI_PLAN_PLAN_H
#define COMBI_PLAN_PLAN_H

#include "ir/ir.h"

typedef enum {
    JOB_SUM,   /* of what `loop` yields, with its variable in the range `subject` */
    JOB_CALL,  /* of `routine`, whose argument `position` is the integer `subject` */
    JOB_BUILD, /* the exact value of the deferred `subject` */
    JOB_PRINT, /* append its decimal digits to `digits` */
} JobKind;

typedef struct Job Job;

/* What the planner asks of the evaluator. */
typedef struct {
    /* The value is exact or deferred. */
    Status (*evaluate)(Context *context, Code *code, Value *slots, const Ir *node, Value *out);
    Status (*call)(const Job *job, const Value *arguments, Domain *domain, Value *out);
    /* The plain route, for a part of the range. */
    Status (*sum)(const Job *job, Value range, Value *out);
} Evaluator;

struct Job {
    JobKind kind;
    Context *context;
    const Evaluator *evaluator;
    Domain *domain;
    Value subject;
    Code *code;
    const Value *slots; /* of the frame of the loop, or the arguments of the call */
    const Ir *loop;
    const Routine *routine;
    uint32_t position;
    Text *digits;
    bool has_no_form; /* set if no other value of the argument would have one either */
};

/* A loop or a recursion that is shorter is over before it could be planned. */
enum { FEWEST_PLANNED_STEPS = 200 };

/* STATUS_UNABLE if the plain route is best. Any other failure is one that the plain route would meet.
 * The result is never deferred. */
Status plan_job(Job *job, Value *out);

#endif
