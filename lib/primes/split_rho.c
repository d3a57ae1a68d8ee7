#include "kernel/ring.h"
#include "primes/split.h"

enum { HARE, TORTOISE, REPLAY, SHIFT, GAP, PRODUCT, RESIDUES };
enum { BATCH = 64 };

/* Moves the runner one step, and leaves its distance from the tortoise in GAP. */
static void step(const Ring *ring, size_t runner) {
    mp_limb_t *x = ring_residue(ring, runner);
    ring_mul(ring, x, x, x);
    ring_add(ring, x, x, ring_residue(ring, SHIFT));
    ring_sub(ring, ring_residue(ring, GAP), x, ring_residue(ring, TORTOISE));
}

void split_by_rho(const Context *context, mpz_ptr divisor, mpz_srcptr n, uint64_t seed,
                  uint64_t steps) {
    LOCAL_RING(ring, n, RESIDUES);
    mp_limb_t *product = ring_residue(&ring, PRODUCT), *gap = ring_residue(&ring, GAP);
    product[0] = 1;
    ring_residue(&ring, SHIFT)[0] = seed + 1;
    mpz_set_ui(divisor, 1);
    for (uint64_t done = 0; done < steps && !context_stopping(context); done += BATCH) {
        if ((done & (done - 1)) == 0)
            ring_copy(&ring, ring_residue(&ring, TORTOISE), ring_residue(&ring, HARE));
        ring_copy(&ring, ring_residue(&ring, REPLAY), ring_residue(&ring, HARE));
        for (size_t i = 0; i < BATCH; i++) {
            step(&ring, HARE);
            ring_mul(&ring, product, product, gap);
        }
        if (!ring_shares_factor(&ring, product, divisor))
            continue;
        for (bool found = mpz_cmp(divisor, n) != 0; !found;) {
            step(&ring, REPLAY);
            found = ring_shares_factor(&ring, gap, divisor);
        }
        return;
    }
}
