#include "allocator.h"

#include "base/status.h"
#include "output.h"

#include <gmp.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

/* A thread draws on the shared count in batches, so that most calls touch nothing shared. */
enum { BATCH = 64 << 10, LARGE_BLOCK = 1 << 20 };

typedef struct {
    size_t credit;  /* counted as in use, but not yet spent */
    size_t ceiling; /* on credit; 0 until the thread is enrolled */
} Account;

static _Thread_local Account account;
static atomic_size_t in_use;
static atomic_size_t high_water; /* in use, or freed and not yet given back */
static size_t limit = SIZE_MAX / 2;
static pthread_key_t at_thread_exit;

__attribute__((cold, noreturn)) static void run_out(bool past_limit) {
    char message[160] = "error: the system has no more memory to give\n";
    if (past_limit)
        snprintf(message, sizeof message,
                 "error: this needs more memory than the limit of %.4g MB\n"
                 "  hint: --max-memory sets the limit\n",
                 (double)limit / 0x1p20);
    output_abandon(message, STATUS_REFUSED);
}

static void close_account(void *closing) {
    in_use -= ((Account *)closing)->credit;
    *(Account *)closing = (Account){0};
}

/* Freed memory stays resident, and a large block may not fit its holes. So once the limit is in sight
 * it is given back, and large blocks are mapped, which lets them grow without a copy. */
static void make_way(size_t size) {
#ifdef __GLIBC__
    if (size < LARGE_BLOCK || high_water + size < limit / 2)
        return;
    mallopt(M_MMAP_MAX, INT_MAX);
    mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK);
    if (high_water > in_use + limit / 16)
        allocator_trim();
#else
    (void)size;
#endif
}

/* Spends `size`, and leaves the thread with one batch of credit. */
__attribute__((noinline)) static void settle(size_t size) {
    if (size > limit)
        run_out(true);
    if (account.ceiling == 0)
        pthread_setspecific(at_thread_exit, &account);
    make_way(size);
    const size_t change = size + BATCH - account.credit; /* modulo 2^64 */
    const size_t total = atomic_fetch_add(&in_use, change) + change;
    account = (Account){.credit = BATCH, .ceiling = 2 * BATCH};
    if (total > high_water)
        high_water = total;
    if (size > 0 && total > limit + BATCH)
        run_out(true);
}

static void spend(size_t size) {
    if (size <= account.credit)
        account.credit -= size;
    else
        settle(size);
}

static void refund(size_t size) {
    account.credit += size;
    if (account.credit > account.ceiling)
        settle(0);
}

/* What malloc takes for a block: a word more, in steps of 16 bytes, and at least 32. */
static size_t footprint(size_t size) {
    return size <= 24 ? 32 : (size + 23) & ~(size_t)15;
}

static void *allocate(size_t size) {
    spend(footprint(size));
    void *block = malloc(size);
    if (!block)
        run_out(false);
    return block;
}

static void *reallocate(void *block, size_t old_size, size_t size) {
    if (size > old_size)
        spend(footprint(size) - footprint(old_size));
    else
        refund(footprint(old_size) - footprint(size));
    const uintptr_t old_place = (uintptr_t)block;
    block = realloc(block, size);
    if (!block)
        run_out(false);
    if (old_size >= LARGE_BLOCK && (uintptr_t)block != old_place) {
        high_water += old_size;
        make_way(size);
    }
    return block;
}

static void release(void *block, size_t size) {
    free(block);
    refund(footprint(size));
}

void allocator_install(void) {
#ifdef __GLIBC__
    /* Huge products free and allocate large blocks over and over. To have the kernel map and clear
     * fresh pages each time would cost up to 40% of their time. */
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
    /* A thread's own arena would reserve 64 MB of the addresses that `ulimit -v` allows. */
    struct rlimit addresses;
    if (getrlimit(RLIMIT_AS, &addresses) == 0 && addresses.rlim_cur != RLIM_INFINITY)
        mallopt(M_ARENA_MAX, 1);
#endif
    pthread_key_create(&at_thread_exit, close_account);
    mp_set_memory_functions(allocate, reallocate, release);
}

void allocator_set_limit(double bytes) {
    limit = bytes < 0x1p62 ? (size_t)bytes : SIZE_MAX / 2;
}

double allocator_in_use(void) {
    return (double)atomic_load_explicit(&in_use, memory_order_relaxed);
}

void allocator_trim(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
    high_water = in_use;
}
