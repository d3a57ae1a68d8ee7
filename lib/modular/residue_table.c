#include "modular/residue_table.h"

#include "exact/term_table.h"
#include "kernel/tuning.h"

void residue_table_clear(void *table) {
    memory_free(((ResidueTable *)table)->terms);
}

double linear_term_seconds(Context *context, Modulus *modulus, double n) {
    (void)context;
    return 50 * GMP_CALL_SECONDS + 4 * n * zmod_seconds(modulus);
}

Cost linear_table_cost(Context *context, Modulus *modulus, double count) {
    return (Cost){0, zmod_bytes(modulus, count), 2 * linear_term_seconds(context, modulus, count)};
}

void replace_attached(Context *context, Modulus *modulus, mp_limb_t **residues, size_t *held,
                      mp_limb_t *replacement, size_t count) {
    if (count > *held)
        modulus_account(context, modulus, (size_t)zmod_bytes(modulus, (double)(count - *held)));
    memory_free(*residues);
    *residues = replacement;
    *held = count;
}

static Status fill_or_extend(Context *context, const ResidueSequence *sequence, const Zmod *z,
                             const ResidueTable *old, mp_limb_t *terms, size_t count) {
    if (!sequence->extend || old->count == 0)
        return sequence->fill(context, z, terms, count);
    memcpy(terms, old->terms, old->count * z->ring.size);
    return sequence->extend(context, z, terms, old->count, count);
}

/* STATUS_UNABLE unless it grows. */
static Status grow(Context *context, const ResidueSequence *sequence, Modulus *modulus,
                   ResidueTable *table, uint64_t n) {
    const size_t count = (size_t)1 << word_bit_length(n | 63);
    const double bytes = zmod_bytes(modulus, (double)count);
    if ((table->out_of_reach && count >= table->out_of_reach) ||
        bytes > shared_table_bytes(context))
        return STATUS_UNABLE;
    /* A call just past the end of the table is a sign of many more to come. */
    const double weight = n < table->count + 16 ? 256 : 1;
    const Cost cost = sequence->fill_cost(context, modulus, (double)count);
    if (!rent_buys(context, &table->rent,
                   weight * sequence->lone_seconds(context, modulus, (double)n),
                   (Price){cost.seconds, bytes, cost.bytes}))
        return STATUS_UNABLE;
    TRY(context_afford(context, cost));
    LOCAL_ZMOD(z, context, modulus);
    LOCAL_RESIDUES(z, terms, count);
    const Status status = fill_or_extend(context, sequence, z, table, terms, count);
    if (status == STATUS_OK) {
        NOTE_METHOD(context, "a shared table of %zu residues", count);
        replace_attached(context, modulus, &table->terms, &table->count, terms, count);
        terms = NULL;
    } else if (status < STATUS_STOPPED) {
        table->out_of_reach = count;
        return STATUS_UNABLE;
    }
    return status;
}

Status tabled_residue(Context *context, const ResidueSequence *sequence, Modulus *modulus,
                      mpz_srcptr n, mpz_ptr residue) {
    ResidueTable *table = modulus_attachment(modulus, &sequence->cache);
    const uint64_t index = mpz_size(n) > 1 ? UINT64_MAX : mpz_getlimbn(n, 0);
    if (index >= table->count) {
        const Status status =
            index >> 32 ? STATUS_UNABLE : grow(context, sequence, modulus, table, index);
        if (status != STATUS_OK)
            return status == STATUS_UNABLE ? sequence->lone(context, modulus, n, residue) : status;
    }
    const Zmod z = {.width = (unsigned)mpz_size(modulus->m)};
    zmod_get(&z, residue, ZMOD_AT(&z, table->terms, index));
    return STATUS_OK;
}
