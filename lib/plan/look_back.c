/* Any recursion that looks back a fixed distance is a loop, in constant memory. A shorter one is left to
 * the memo, whose terms later calls can share. */
#include "plan/rule.h"

#include "exact/count_sizes.h"
#include "plan/system.h"

#include <math.h>

enum { MOST_STATES = 256, BYTES_PER_CALL = 1000, SHORTEST_LOOP = 1 << 20 };

static double cost(const Job *job, const Reading *reading) {
    const double calls = rough_value(reading->last) * (double)reading->state_count;
    const bool is_long = calls > fmin(SHORTEST_LOOP, job->context->limits.bytes / BYTES_PER_CALL) &&
                         (job->spent == 0 || calls > MAX_CALL_DEPTH / 4.0);
    const bool applies = reading->state_count <= MOST_STATES && !job->routine->only_loops &&
                         (double)system_dimension(reading, NULL) < rough_value(reading->last) &&
                         system_dimension(reading, NULL) > 0;
    return applies && (is_long || job->context->shortcuts_forced & SHORTCUT_LOOK_BACK)
               ? 0.9 * plain_seconds(job, reading)
               : INFINITY;
}

static Status run(const Job *job, const Reading *reading, Value *out) {
    TRY(afford_turns(job->context, rough_value(reading->last)));
    if (job->subject.tag != VALUE_WORD || !mpz_fits_slong_p(reading->first) ||
        rough_value(reading->last) * (double)reading->step > 0x1p62)
        return STATUS_UNABLE;
    NOTE_METHOD(job->context, "a loop that keeps only the latest values of %.60s",
                job->routine->symbol->name);
    return job->evaluator->climb(job, reading, out);
}

const PlanRule look_back_rule = {SHORTCUT_LOOK_BACK, JOB_CALL, cost, run};
