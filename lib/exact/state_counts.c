#include "exact/state_counts.h"

#include <assert.h>

enum { LEAST_INDEX_BITS = 3, MOST_INDEX_BITS = 32, WORDS_PER_REPORT = 1 << 20 };

static size_t stride_of(const StateCounts *counts) {
    return counts->key_words + counts->limbs;
}

void state_counts_init(StateCounts *counts, Context *context, Modulus *modulus, size_t fields,
                       uint64_t largest_field) {
    assert(!modulus || modulus->is_word);
    const unsigned shift = word_bit_length(word_bit_length(largest_field | 1) - 1);
    const size_t key_words = word_max(1, ((fields << shift) + 63) / 64);
    *counts =
        (StateCounts){.context = context,
                      .modulus = modulus,
                      .key_words = key_words,
                      .limbs = 1,
                      .field_shift = shift,
                      .field_mask = UINT64_MAX >> (64 - (1U << shift)),
                      .now = {memory_zeroed(key_words + 1, sizeof(uint64_t)), 1, key_words + 1},
                      .batch_keys = memory_array(STATE_BATCH * key_words, sizeof(uint64_t))};
    counts->now.entries[key_words] = !modulus || modulus->word.m > 1;
}

void state_counts_clear(StateCounts *counts) {
    memory_free(counts->now.entries);
    memory_free(counts->next.entries);
    memory_free(counts->index);
    memory_free(counts->batch_keys);
    *counts = (StateCounts){0};
}

double state_counts_bytes(const StateCounts *counts) {
    return (double)(2 * sizeof(uint64_t) * stride_of(counts) + 3 * sizeof(uint32_t));
}

/* Makes room for so many words. A block is held twice while it moves. */
static Status reserve(StateCounts *counts, StateLayer *layer, size_t words) {
    if (words <= layer->capacity)
        return STATUS_OK;
    const size_t capacity = word_max(words, layer->capacity + layer->capacity / 2);
    const double bytes = 8 * (double)(counts->now.capacity + counts->next.capacity + capacity) +
                         16 * (double)counts->next.count;
    if (bytes > counts->context->limits.bytes || counts->next.count >> (MOST_INDEX_BITS - 2) > 0 ||
        (capacity > WORDS_PER_REPORT &&
         context_is_short_of_memory(counts->context, 8 * (double)(capacity - layer->capacity))))
        return FAIL_WITH_HINT(counts->context, STATUS_REFUSED, "--max-memory sets the limit",
                              "the table of partial counts passed the memory limit at %zu states",
                              word_max(counts->now.count, counts->next.count));
    layer->entries = memory_resize(layer->entries, capacity, sizeof(uint64_t));
    layer->capacity = capacity;
    return STATUS_OK;
}

/* Keeps the index at most half full for so many entries. */
static void build_index(StateCounts *counts, size_t room) {
    const unsigned bits = (unsigned)word_min(
        MOST_INDEX_BITS, word_max(LEAST_INDEX_BITS, word_bit_length(2 * room - 1)));
    const size_t mask = ((size_t)1 << bits) - 1;
    if (bits != counts->index_bits) {
        memory_free(counts->index);
        counts->index = memory_array(mask + 1, sizeof(uint32_t));
        counts->index_bits = bits;
    }
    memset(counts->index, 0, (mask + 1) * sizeof(uint32_t));
    for (size_t i = 0; i < counts->next.count; i++) {
        size_t place =
            state_hash(counts->next.entries + i * stride_of(counts), counts->key_words) >>
            (64 - bits);
        while (counts->index[place])
            place = (place + 1) & mask;
        counts->index[place] = (uint32_t)i + 1;
    }
}

static void add_scaled(const StateCounts *counts, uint64_t *sum, const StatePass *pass) {
    if (counts->modulus) {
        const WordModulus *word = &counts->modulus->word;
        const uint64_t factor = modulus_word_residue(counts->modulus, pass->factor);
        *sum = word_add(*sum, word_mul(factor, *pass->ways, word), word);
        return;
    }
    for (size_t i = 0; i < mpz_size(pass->factor); i++) {
        const mp_limb_t limb = mpz_getlimbn(pass->factor, (mp_size_t)i);
        if (limb)
            (mpz_sgn(pass->factor) > 0 ? mpn_addmul_1 : mpn_submul_1)(
                (mp_ptr)sum + i, (mp_srcptr)pass->ways, (mp_size_t)(counts->limbs - i), limb);
    }
}

/* Inlined, so that the compiler can make copies for short keys and counts. */
static inline __attribute__((always_inline)) void deliver(StateCounts *counts, size_t key_words,
                                                          size_t limbs) {
    const size_t stride = key_words + limbs, mask = ((size_t)1 << counts->index_bits) - 1;
    const unsigned shift = 64 - counts->index_bits;
    uint32_t *index = counts->index;
    uint64_t *entries = counts->next.entries;
    size_t count = counts->next.count;
    for (size_t i = 0; i < counts->waiting; i++) {
        const size_t number = index[counts->batch[i].hash >> shift];
        __builtin_prefetch(entries + (number - (number > 0)) * stride);
    }
    for (size_t i = 0; i < counts->waiting; i++) {
        const StatePass *pass = &counts->batch[i];
        const uint64_t *key = counts->batch_keys + i * key_words;
        uint64_t *entry;
        for (size_t place = pass->hash >> shift;; place = (place + 1) & mask) {
            if (!index[place]) {
                entry = entries + count * stride;
                index[place] = (uint32_t)++count;
                memcpy(entry, key, key_words * sizeof *key);
                memset(entry + key_words, 0, limbs * sizeof *entry);
                break;
            }
            entry = entries + (index[place] - 1) * stride;
            if (memcmp(entry, key, key_words * sizeof *key) == 0)
                break;
        }
        uint64_t *sum = entry + key_words;
        if (pass->factor) {
            add_scaled(counts, sum, pass);
        } else if (limbs == 1) {
            *sum = counts->modulus ? word_add(*sum, *pass->ways, &counts->modulus->word)
                                   : *sum + *pass->ways;
        } else if (limbs == 2) {
            sum[0] += pass->ways[0];
            sum[1] += pass->ways[1] + (sum[0] < pass->ways[0]);
        } else {
            mpn_add_n((mp_ptr)sum, (mp_srcptr)sum, (mp_srcptr)pass->ways, (mp_size_t)limbs);
        }
    }
    counts->next.count = count;
}

static Status flush(StateCounts *counts) {
    const size_t room = counts->next.count + counts->waiting, words = counts->key_words;
    TRY(reserve(counts, &counts->next, room * stride_of(counts)));
    if (2 * room > (size_t)1 << counts->index_bits)
        build_index(counts, room);
    if (words == 1 && counts->limbs == 1)
        deliver(counts, 1, 1);
    else if (words == 1)
        deliver(counts, 1, counts->limbs);
    else if (words == 2)
        deliver(counts, 2, counts->limbs);
    else
        deliver(counts, words, counts->limbs);
    const double before = counts->work;
    counts->work += (double)(counts->waiting * (STATE_WORK + stride_of(counts)));
    if ((uint64_t)before / WORDS_PER_REPORT == (uint64_t)counts->work / WORDS_PER_REPORT)
        return STATUS_OK;
    return context_progress(counts->context, "states", (double)counts->next.count, 0);
}

bool state_counts_flush(StateCounts *counts) {
    if (counts->status == STATUS_OK)
        counts->status = flush(counts);
    counts->waiting = 0;
    return counts->status == STATUS_OK;
}

static uint64_t sign_word(const uint64_t *ways, size_t limbs) {
    return -(ways[limbs - 1] >> 63);
}

/* Gives the counts room for every sum that the step can make, and a sign. */
static Status widen(StateCounts *counts, size_t factor_bits) {
    const size_t limbs = counts->limbs, stride = stride_of(counts);
    size_t top = 0;
    uint64_t top_bits = 0;
    for (size_t i = 0; i < counts->now.count; i++) {
        const uint64_t *ways = state_key(counts, i) + counts->key_words;
        const uint64_t sign = sign_word(ways, limbs);
        size_t last = limbs - 1;
        while (last > top && ways[last] == sign)
            last--;
        top_bits = (last > top ? 0 : top_bits) | (ways[last] ^ sign);
        top = last;
    }
    const size_t bits =
        64 * top + word_bit_length(top_bits) + word_bit_length(counts->now.count) + factor_bits + 1;
    const size_t added = word_max((bits + 63) / 64, limbs) - limbs;
    if (added == 0)
        return STATUS_OK;
    TRY(context_afford(counts->context, (Cost){.bits = (double)bits}));
    TRY(reserve(counts, &counts->now, counts->now.count * (stride + added)));
    for (size_t i = counts->now.count; i-- > 0;) {
        uint64_t *entry = counts->now.entries + i * (stride + added);
        memmove(entry, counts->now.entries + i * stride, stride * sizeof *entry);
        memset(entry + stride, (int)(sign_word(entry, stride) & 0xff), added * sizeof *entry);
    }
    counts->limbs += added;
    return STATUS_OK;
}

Status state_counts_step(StateCounts *counts, StateTransition transition, const void *step,
                         size_t factor_bits) {
    if (!counts->modulus)
        TRY(widen(counts, factor_bits));
    counts->next.count = 0;
    build_index(counts, counts->now.count + counts->now.count / 2 + 1);
    for (size_t i = 0; i < counts->now.count && counts->status == STATUS_OK; i++) {
        counts->key = state_key(counts, i);
        transition(counts, counts->key, step);
    }
    if (!state_counts_flush(counts))
        return counts->status;
    const StateLayer spare = counts->now;
    counts->now = counts->next;
    counts->next = spare;
    return STATUS_OK;
}

void state_ways(const StateCounts *counts, size_t i, mpz_ptr ways) {
    const uint64_t *limbs = state_key(counts, i) + counts->key_words;
    const bool is_negative = !counts->modulus && sign_word(limbs, counts->limbs);
    const mp_size_t size = (mp_size_t)counts->limbs;
    mp_limb_t *written = mpz_limbs_write(ways, size);
    memcpy(written, limbs, counts->limbs * sizeof *limbs);
    if (is_negative)
        mpn_neg(written, written, size);
    mpz_limbs_finish(ways, is_negative ? -size : size);
}

void state_counts_total(const StateCounts *counts, mpz_ptr total) {
    LOCAL_MPZ(ways);
    mpz_set_ui(total, 0);
    for (size_t i = 0; i < counts->now.count; i++) {
        state_ways(counts, i, ways);
        mpz_add(total, total, ways);
    }
}
