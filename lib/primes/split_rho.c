#include "kernel/wide_montgomery.h"
#include "primes/split.h"

enum { HARE, TORTOISE, REPLAY, SHIFT, GAP, PRODUCT, RESIDUES };
enum { BATCH = 64 };

/* Moves the runner one step, and leaves its distance from the tortoise in GAP. */
static void step(const WideMontgomery *form, size_t runner) {
    mp_limb_t *x = wide_residue(form, runner);
    wide_mul(form, x, x, x);
    wide_add(form, x, x, wide_residue(form, SHIFT));
    wide_sub(form, wide_residue(form, GAP), x, wide_residue(form, TORTOISE));
}

void split_by_rho(const Context *context, mpz_ptr divisor, mpz_srcptr n, uint64_t seed,
                  uint64_t steps) {
    LOCAL_WIDE_MONTGOMERY(form, n, RESIDUES);
    mp_limb_t *product = wide_residue(&form, PRODUCT), *gap = wide_residue(&form, GAP);
    product[0] = 1;
    wide_residue(&form, SHIFT)[0] = seed + 1;
    mpz_set_ui(divisor, 1);
    for (uint64_t done = 0; done < steps && !context_stopping(context); done += BATCH) {
        if ((done & (done - 1)) == 0)
            wide_copy(&form, wide_residue(&form, TORTOISE), wide_residue(&form, HARE));
        wide_copy(&form, wide_residue(&form, REPLAY), wide_residue(&form, HARE));
        for (size_t i = 0; i < BATCH; i++) {
            step(&form, HARE);
            wide_mul(&form, product, product, gap);
        }
        if (!wide_shares_factor(&form, product, divisor))
            continue;
        for (bool found = mpz_cmp(divisor, n) != 0; !found;) {
            step(&form, REPLAY);
            found = wide_shares_factor(&form, gap, divisor);
        }
        return;
    }
}
