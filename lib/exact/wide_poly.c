#include "exact/wide_poly.h"

#include "exact/multiply.h"

static void pack(mpz_ptr out, WidePoly a, size_t slot) {
    const size_t used = a.width < slot ? a.width : slot;
    mp_limb_t *limbs = mpz_limbs_write(out, (mp_size_t)(a.count * slot + 1));
    for (size_t i = 0; i < a.count; i++) {
        memcpy(limbs + i * slot, a.limbs + i * a.width, used * sizeof *limbs);
        memset(limbs + i * slot + used, 0, (slot - used) * sizeof *limbs);
    }
    mpz_limbs_finish(out, (mp_size_t)(a.count * slot));
}

void kronecker_multiply(Context *context, mpz_ptr product, WidePoly a, WidePoly b, size_t slot) {
    LOCAL_MPZ(left);
    LOCAL_MPZ(right);
    const bool is_square = a.limbs == b.limbs && a.count == b.count;
    pack(left, a, slot);
    if (!is_square)
        pack(right, b, slot);
    big_mul(context, product, left, is_square ? left : right);
}
