#include "eval/memo.h"

#include "value/bundle.h"
#include "value/list.h"

#include <math.h>

enum { GROUP_BITS = 2, GROUP_SIZE = 1 << GROUP_BITS, MAX_DOMAINS = 8, LONG_LIMBS = 32 };

/* Arguments that are small integers pack into one word. Those that differ only in the low bits of
 * the last share a group, so a dense table takes 12 bytes for a result, and few cache misses. */
typedef struct {
    uint64_t key; /* 1 + the packed arguments without those bits; 0 in an empty place */
    uint8_t tags[GROUP_SIZE];
    int64_t payloads[GROUP_SIZE];
} Group;

typedef struct {
    uint64_t hash;
    Value arguments; /* a bundle; VALUE_NONE in an empty place */
    Value result;
} Loose;

struct MemoTable {
    DomainKey key;
    MemoTable *next;
    Group *groups;
    size_t group_count, group_capacity;
    Loose *loose;
    size_t loose_count, loose_capacity;
    /* Long integers, oldest first. A recursion needs few of them at once, and all would not fit. */
    uint64_t *long_keys;
    size_t long_first, long_count, long_capacity;
    double long_bytes;
};

static Value group_item(const Group *group, size_t index) {
    return (Value){.tag = (ValueTag)group->tags[index], .word = group->payloads[index]};
}

static void table_free(MemoTable *table) {
    for (MemoTable *next; table; table = next) {
        next = table->next;
        for (size_t i = 0; i < table->group_capacity; i++)
            for (size_t j = 0; j < GROUP_SIZE; j++)
                value_release(group_item(&table->groups[i], j));
        for (size_t i = 0; i < table->loose_capacity; i++) {
            value_release(table->loose[i].arguments);
            value_release(table->loose[i].result);
        }
        memory_free(table->groups);
        memory_free(table->loose);
        memory_free(table->long_keys);
        memory_free(table);
    }
}

void memo_clear(Memo *memo) {
    table_free(memo->exact);
    table_free(memo->others);
    key_hasher_clear(&memo->hasher);
    *memo = (Memo){0};
}

/* Each argument is offset to be positive in its share of the word. */
static inline bool pack(const Value *arguments, size_t arity, uint64_t *packed) {
    static const uint8_t widths[] = {0, 63, 31, 21, 15, 12, 10, 9, 7};
    if (arity >= sizeof widths || arity == 0)
        return false;
    const unsigned width = widths[arity];
    *packed = 0;
    for (size_t i = 0; i < arity; i++) {
        const uint64_t field = (uint64_t)arguments[i].word + (UINT64_C(1) << (width - 2));
        if (arguments[i].tag != VALUE_WORD || field >> width != 0)
            return false;
        *packed = *packed << width | field;
    }
    return true;
}

/* With two arguments, neighbours in the first lie side by side too, in runs of 16. Probes step past a
 * whole run. */
static inline Group *find_group(const MemoTable *table, uint64_t key) {
    const unsigned first_argument = 31 - GROUP_BITS;
    const uint64_t in_run = key >> first_argument & 15, run = key ^ in_run << first_argument;
    for (size_t i = ((run ^ run >> 32) * 0xbf58476d1ce4e5b9 >> 32) + in_run;; i += 17) {
        Group *group = &table->groups[i & (table->group_capacity - 1)];
        if (group->key == key || group->key == 0)
            return group;
    }
}

static uint64_t group_key(uint64_t packed) {
    return 1 + (packed >> GROUP_BITS);
}

static Loose *find_loose(const MemoTable *table, uint64_t hash, const Value *arguments,
                         size_t arity) {
    for (size_t i = hash;; i++) {
        Loose *place = &table->loose[i & (table->loose_capacity - 1)];
        if (place->arguments.tag == VALUE_NONE ||
            (place->hash == hash &&
             same_arguments(value_bundle(place->arguments)->items, arguments, arity)))
            return place;
    }
}

static inline MemoTable *table_for(Memo *memo, const Domain *domain) {
    for (MemoTable **link = &memo->others, *table; (table = *link); link = &table->next) {
        if (!domain_keys_equal(&table->key, &domain->key))
            continue;
        if (table != memo->others) {
            *link = table->next;
            table->next = memo->others;
            memo->others = table;
        }
        return table;
    }
    return NULL;
}

static inline Value find_packed(const MemoTable *table, uint64_t packed) {
    if (!table || !table->groups)
        return (Value){.tag = VALUE_NONE};
    return group_item(find_group(table, group_key(packed)), packed % GROUP_SIZE);
}

__attribute__((noinline)) static Value find_unpacked(Memo *memo, const MemoTable *table,
                                                     const Value *arguments, size_t arity) {
    if (!table || !table->loose)
        return (Value){.tag = VALUE_NONE};
    return find_loose(table, hash_arguments(&memo->hasher, arguments, arity), arguments, arity)
        ->result;
}

/* The domain's own table comes first, since it is nearly always the larger. A failure there
 * gives way to an exact result that was found since. */
Value memo_find(Memo *memo, const Domain *domain, const Value *arguments, size_t arity) {
    uint64_t packed = 0;
    const bool is_packed = pack(arguments, arity, &packed);
    const MemoTable *table = table_for(memo, domain);
    const Value own =
        is_packed ? find_packed(table, packed) : find_unpacked(memo, table, arguments, arity);
    if (own.tag != VALUE_NONE && own.tag != VALUE_FAILURE)
        return own;
    const Value exact = is_packed ? find_packed(memo->exact, packed)
                                  : find_unpacked(memo, memo->exact, arguments, arity);
    return exact.tag == VALUE_NONE ? own : exact;
}

static Status afford_table(Context *context, size_t capacity, size_t item_size) {
    if (1.5 * (double)(capacity * item_size) <= context->limits.bytes)
        return STATUS_OK;
    return FAIL_WITH_HINT(context, STATUS_STOPPED, "--max-memory sets the limit",
                          "the remembered results of this recursion are past the memory limit");
}

static Status grow_groups(Context *context, MemoTable *table) {
    const size_t old_capacity = table->group_capacity;
    const size_t capacity = old_capacity == 0        ? 8
                            : old_capacity < 1 << 16 ? 4 * old_capacity
                                                     : 2 * old_capacity;
    TRY(afford_table(context, capacity, sizeof(Group)));
    SCOPED(scoped_memory_free) Group *old = table->groups;
    table->groups = memory_zeroed(capacity, sizeof(Group));
    table->group_capacity = capacity;
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].key != 0)
            *find_group(table, old[i].key) = old[i];
    return STATUS_OK;
}

static inline void set_packed(MemoTable *table, uint64_t packed, Value result) {
    Group *group = find_group(table, group_key(packed));
    const size_t index = packed % GROUP_SIZE;
    table->group_count += group->key == 0;
    group->key = group_key(packed);
    value_release(group_item(group, index));
    group->tags[index] = (uint8_t)result.tag;
    group->payloads[index] = result.word;
}

static double bytes_if_long(Value result) {
    if (result.tag != VALUE_BIG && result.tag != VALUE_FRACTION)
        return 0;
    mpq_srcptr number = AS_MPQ(result);
    const size_t limbs = mpz_size(mpq_numref(number)) + mpz_size(mpq_denref(number));
    return limbs > LONG_LIMBS ? (double)(limbs * sizeof(mp_limb_t)) : 0;
}

static void note_long(const Context *context, MemoTable *table, uint64_t packed, double bytes) {
    table->long_keys = memory_reserve(table->long_keys, &table->long_capacity,
                                      table->long_count + 1, sizeof packed);
    table->long_keys[table->long_count++] = packed;
    table->long_bytes += bytes;
    const double budget = fmin(context->limits.bytes / 4, 0x1p29);
    while (table->long_bytes > budget && table->long_count - table->long_first > 64) {
        const uint64_t oldest = table->long_keys[table->long_first++];
        table->long_bytes -=
            bytes_if_long(group_item(find_group(table, group_key(oldest)), oldest % GROUP_SIZE));
        set_packed(table, oldest, (Value){.tag = VALUE_NONE});
    }
}

static Status store_loose(Context *context, MemoTable *table, uint64_t hash, const Value *arguments,
                          size_t arity, Value result) {
    if (3 * (table->loose_count + 1) > 2 * table->loose_capacity) {
        const size_t old_capacity = table->loose_capacity,
                     capacity = old_capacity ? 2 * old_capacity : 8;
        TRY(afford_table(context, capacity,
                         sizeof(Loose) + sizeof(Bundle) + arity * sizeof(Value)));
        SCOPED(scoped_memory_free) Loose *old = table->loose;
        table->loose = memory_zeroed(capacity, sizeof(Loose));
        table->loose_capacity = capacity;
        for (size_t i = 0; i < old_capacity; i++)
            if (old[i].arguments.tag != VALUE_NONE)
                *find_loose(table, old[i].hash, value_bundle(old[i].arguments)->items, arity) =
                    old[i];
    }
    Loose *place = find_loose(table, hash, arguments, arity);
    if (place->arguments.tag == VALUE_NONE) {
        table->loose_count++;
        place->hash = hash;
        place->arguments = bundle_of(arguments, arity);
    }
    value_replace(&place->result, value_retain(result));
    return STATUS_OK;
}

static MemoTable *add_table(Memo *memo, const Domain *domain) {
    MemoTable *table = memory_zeroed(1, sizeof *table);
    table->key = domain->key;
    table->next = memo->others;
    memo->others = table;
    memo->domains_met++;
    MemoTable *last = table;
    for (size_t kept = 1; kept < MAX_DOMAINS && last->next; kept++)
        last = last->next;
    table_free(last->next);
    last->next = NULL;
    return table;
}

bool value_is_exact_result(Value result) {
    return result.tag != VALUE_FAILURE && !value_is_inexact(result) &&
           !(result.tag == VALUE_LIST && value_list(result)->has_inexact);
}

Status memo_store(Context *context, Memo *memo, const Domain *domain, const Value *arguments,
                  size_t arity, Value result) {
    MemoTable *table;
    if (value_is_exact_result(result))
        table = memo->exact ? memo->exact : (memo->exact = memory_zeroed(1, sizeof *table));
    else if (!(table = table_for(memo, domain)))
        table = add_table(memo, domain);
    uint64_t packed;
    if (!pack(arguments, arity, &packed))
        return store_loose(context, table, hash_arguments(&memo->hasher, arguments, arity),
                           arguments, arity, result);
    if (3 * (table->group_count + 1) > 2 * table->group_capacity)
        TRY(grow_groups(context, table));
    set_packed(table, packed, value_retain(result));
    const double bytes = bytes_if_long(result);
    if (bytes > 0)
        note_long(context, table, packed, bytes);
    return STATUS_OK;
}
