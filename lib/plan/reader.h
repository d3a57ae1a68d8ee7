/* What the parts of the analysis share. Everything here fails with STATUS_UNABLE for a node of no
 * form. Only what the job itself would evaluate is evaluated. */
#ifndef COMBI_PLAN_READER_H
#define COMBI_PLAN_READER_H

#include "plan/form.h"

typedef struct {
    const Job *job;
    Reading *reading;
    int64_t at; /* the index; INT64_MAX stands for any larger */
    size_t nodes_left;
    unsigned depth;
} FormReader;

/* A frame of the analysis: each slot has a value, or a form if it varies. */
typedef struct {
    FormReader *reader;
    Code *code;
    uint32_t size;
    Value *slots;
    Form **forms;
    SlotSet varying;
    bool is_outermost;
} FormFrame;

/* read_form.c */
Status read_form(FormFrame *frame, const Ir *node, Form *out);
/* Gives the slot the node's value or form. */
Status bind_form(FormFrame *frame, uint32_t slot, const Ir *node);
/* For a node that does not vary. The value is exact or deferred. */
Status evaluate_fixed(FormFrame *frame, const Ir *node, Value *out);

static inline bool node_varies(const FormFrame *frame, const Ir *node) {
    return node->reads & frame->varying;
}

/* read_condition.c: these say what holds at the index, and narrow the reading to where it does. */
Status read_condition(FormFrame *frame, const Ir *node, bool *holds);
Status read_switch(FormFrame *frame, const Ir *node, const Ir **chosen);
int read_sign(FormReader *reader, IndexLine line);

#endif
