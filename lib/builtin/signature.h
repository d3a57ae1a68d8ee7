/* Holding the arguments of a call to what its signature says. builtin.h explains the letters. */
#ifndef COMBI_BUILTIN_SIGNATURE_H
#define COMBI_BUILTIN_SIGNATURE_H

#include "builtin/registry.h"

typedef struct {
    char letters[12];
    uint8_t count, required; /* of the letters */
    bool repeats;            /* the last letter */
    bool spreads;            /* one sequence may stand for the repeats */
    bool gathers;            /* it is `...` */
} Signature;

Signature signature_read(const char *text);

/* 0 past the end. */
static inline char signature_letter(const Signature *signature, size_t index) {
    if (index >= signature->count)
        return (char)(signature->repeats ? signature->letters[signature->count - 1] : '\0');
    return signature->letters[index];
}

static inline bool signature_admits(const Signature *signature, size_t count) {
    return count >= signature->required && (signature->repeats || count <= signature->count);
}

/* A call on its way to a hook. */
typedef struct {
    Call call;
    const Entry *entry;
    Signature signature;
    bool has_deferred, has_symbolic;
} Invocation;

static inline Invocation invocation_of(Context *context, Domain *domain, const Entry *entry,
                                       const char *name, Signature signature, size_t count) {
    return (Invocation){
        {context, domain, name, NULL, count, entry->builtin}, entry, signature, false, false};
}

/* Fails with STATUS_USAGE. */
Status wrong_argument_count(Context *context, const Entry *entry, const char *name, size_t count);
/* Nearly all arguments in a loop are such, and need no more than this look. */
static inline bool is_conforming_word(Value argument, char letter) {
    if (argument.tag != VALUE_WORD || letter == 't' || letter == 'l' || letter == 's' ||
        letter == 'g' || letter == 'S')
        return false;
    return argument.word > 0 ||
           ((letter | 0x20) != 'p' && (argument.word == 0 || (letter | 0x20) != 'n'));
}

/* Makes an argument, which is owned, into what its letter promises, or says why it cannot be. */
Status conform_argument(const Invocation *invocation, size_t index, Value *argument);
/* Whether the value is a sequence, evaluating it if need be. */
Status reveal_sequence(const Invocation *invocation, Value *argument, bool *is_sequence);

#endif
