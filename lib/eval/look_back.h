/* Runs a recursion from the bottom up. The latest values of each state stand in for the memo. */
#ifndef COMBI_EVAL_LOOK_BACK_H
#define COMBI_EVAL_LOOK_BACK_H

#include "eval/walk.h"
#include "plan/plan.h"

Status look_back_climb(const Job *job, const struct Reading *reading, Value *out);
/* For a record whose `look_back` is set. VALUE_NONE sends the call down the plain route. */
Value look_back_recall(Record *record, const Domain *domain, const Value *arguments);

#endif
