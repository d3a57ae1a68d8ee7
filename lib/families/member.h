/* From the code of a member to its value. */
#ifndef COMBI_FAMILIES_MEMBER_H
#define COMBI_FAMILIES_MEMBER_H

#include "families/family.h"

Value member_build(const Family *family, const MemberCode *code);

/* The member is changed in place, for as long as the visitor does not keep it. */
typedef struct {
    const Family *family;
    Value member;
    /* For blocks: where each item is now, and the emptied blocks that wait to be used again. */
    size_t *block_of;
    Value *spare;
    size_t spare_count;
} MemberWalker;

MemberWalker walker_start(const Family *family, const MemberCode *code);
/* The digits before `changed` are as they were. */
Status walker_update(Context *context, MemberWalker *walker, const MemberCode *code,
                     size_t changed);
void walker_clear(MemberWalker *walker);

#endif
