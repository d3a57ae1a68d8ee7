/* The one loop that raises the precision until a question about real numbers is decided. */
#ifndef COMBI_DOMAIN_REFINE_H
#define COMBI_DOMAIN_REFINE_H

#include "domain/interval_domain.h"

/* The first member of each question's own struct. */
typedef struct Question Question;
struct Question {
    /* Evaluates in the domain and answers, or fails with STATUS_IMPRECISE. The domain is one of
     * intervals, or the exact one: ties and exact zeros never settle otherwise. */
    Status (*attempt)(Context *context, Question *self, Domain *domain);
    /* May be NULL. Tried before a large exact value is built. It passes with STATUS_UNABLE, or with
     * STATUS_IMPRECISE to be tried again on a narrower enclosure. */
    Status (*shortcut)(Context *context, Question *self);
    /* May be NULL. It takes the place of that once the value has proved to be a real. */
    Status (*real_shortcut)(Context *context, Question *question);
    double bits;         /* of precision that the answer itself needs */
    bool prefers_exact;  /* an attempt may set this, if the answer is as long as the value */
    const char *aim;     /* for a refusal: "the floor" */
    const char *subject; /* likewise, what `reached` encloses: "the value" */
    const char *hint;
    Interval *reached; /* set by `refine`; unknown until question_undecided is called */
};

/* Records the enclosure that was not enough, and returns STATUS_IMPRECISE. */
Status question_undecided(Question *question, const Interval *enclosure);

/* Fails with STATUS_REFUSED, and tells the enclosure reached, if nothing decides the question. */
Status refine(Context *context, Question *question);

#endif
