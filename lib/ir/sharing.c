/* Finds where a container would be held twice when it is changed, and so be copied on every turn. */
#include "ir/passes.h"

typedef struct {
    Context *context;
    SlotSet updated, sharers;
} Sharing;

static Status note_sharers(void *state, Ir *node) {
    Sharing *self = state;
    if (node->kind == IR_UPDATE)
        self->updated |= slot_bit(node->slot);
    const bool stores = node->kind == IR_STORE || node->kind == IR_LET;
    if (stores && node->children[0]->reads & self->updated)
        self->sharers |= slot_bit(node->slot);
    const uint32_t handed =
        node->kind == IR_CALL || node->kind == IR_APPLY ? node->count : node->kind == IR_LET;
    for (uint32_t i = 0; i < node->count; i++) {
        if (i < handed && node->children[i]->kind == IR_LOCAL)
            self->sharers |= node->children[i]->reads;
        TRY(visit_child(self->context, note_sharers, self, node->children[i]));
    }
    return STATUS_OK;
}

Status find_sharers(Context *context, Routine *routine, SlotSet *out) {
    Sharing sharing = {context, 0, 0};
    TRY(visit_child(context, note_sharers, &sharing, routine->body));
    if (sharing.updated)
        TRY(visit_child(context, note_sharers, &sharing, routine->body));
    *out = sharing.sharers;
    return STATUS_OK;
}

/* The rest look only at small nodes, so that they need not mind the stack. */
enum { LARGEST_SEARCHED = 200 };

static bool same_key(const Ir *a, const Ir *b) {
    if (a->kind != b->kind || a->count != b->count)
        return false;
    if (a->kind == IR_LOCAL)
        return a->slot == b->slot;
    if (a->kind == IR_CONSTANT)
        return a->constant.tag == b->constant.tag && a->constant.word == b->constant.word;
    bool same = (a->kind >= IR_ADD && a->kind <= IR_SHIFT_RIGHT) || a->kind == IR_LIST ||
                a->kind == IR_INDEX;
    for (uint32_t i = 0; same && i < a->count; i++)
        same = same_key(a->children[i], b->children[i]);
    return same;
}

static bool may_jump(const Ir *node) {
    bool jumps = node->kind == IR_BREAK || node->kind == IR_CONTINUE || node->kind == IR_RETURN;
    for (uint32_t i = 0; !jumps && i < node->count; i++)
        jumps = may_jump(node->children[i]);
    return jumps;
}

/* The read of the item that `put` will replace, if that is the node's only use of the table, and is
 * handed on to something that may change it. */
static Ir *sole_read(Ir *node, const Ir *put) {
    const SlotSet table = slot_bit(put->slot);
    Ir *reader = NULL;
    for (uint32_t i = 0; i < node->count; i++) {
        if (reader && node->children[i]->reads & table)
            return NULL;
        reader = node->children[i]->reads & table ? node->children[i] : reader;
    }
    const bool looks_up = node->kind == IR_INDEX ||
                          (node->kind == IR_BUILTIN && node->entry->builtin == &builtin_get);
    if (looks_up)
        return reader && reader == node->children[0] && reader->kind == IR_LOCAL &&
                       same_key(node->children[1], put->children[0])
                   ? node
                   : NULL;
    const bool hands_on = node->kind == IR_STORE || node->kind == IR_CALL ||
                          node->kind == IR_APPLY || node->kind == IR_BUILTIN ||
                          node->kind == IR_LET;
    /* An estimate that fails is followed by a second evaluation. */
    return reader && hands_on && node->walker != IR_ESTIMATED ? sole_read(reader, put) : NULL;
}

/* Whether the search must end at this node, which runs before the put. */
static bool ends_search(Ir *node, const Ir *put) {
    const SlotSet table = slot_bit(put->slot);
    if (node->size > LARGEST_SEARCHED || may_jump(node) ||
        node->writes & (table | put->children[0]->reads))
        return true;
    Ir *read = node->reads & table ? sole_read(node, put) : NULL;
    if (read)
        read->vacates = true;
    return node->reads & table;
}

static Status mark_put_backs(void *context, Ir *node) {
    const bool is_loop = node->kind == IR_FOR || node->kind == IR_WHILE;
    for (uint32_t i = 0; i < node->count; i++) {
        Ir *put = node->children[i];
        TRY(visit_child(context, mark_put_backs, context, put));
        if (put->kind != IR_UPDATE || put->change != CHANGE_PUT || put->count != 2 ||
            (node->kind != IR_SEQUENCE && node->kind != IR_IF && !is_loop))
            continue;
        const Ir *key = put->children[0];
        if (key->size > LARGEST_SEARCHED || key->writes || key->reads & slot_bit(put->slot) ||
            ends_search(put->children[1], put) || node->kind != IR_SEQUENCE)
            continue;
        for (uint32_t j = i; j > 0 && !ends_search(node->children[j - 1], put);)
            j--;
    }
    return STATUS_OK;
}

Status find_put_backs(Context *context, Routine *routine) {
    return routine->frame_size <= 64 ? visit_child(context, mark_put_backs, context, routine->body)
                                     : STATUS_OK;
}
