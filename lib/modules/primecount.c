#include "modules/primecount.h"

#include <inttypes.h>
#include <primecount.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    uint64_t x;
    unsigned threads;
    uint64_t count; /* 0 after a failure */
} CountJob;

/* primecount_pi takes only a signed word. */
static uint64_t ask_library(uint64_t x) {
#if PRIMECOUNT_VERSION_MAJOR >= 8
    const pc_int128_t count = primecount_pi_128((pc_int128_t){.lo = x});
    return count.hi == 0 ? count.lo : 0;
#else
    char digits[32], result[32];
    snprintf(digits, sizeof digits, "%" PRIu64, x);
    return primecount_pi_str(digits, result, sizeof result) > 0 ? strtoul(result, NULL, 10) : 0;
#endif
}

static void *wait_at_gate(void *gate) {
    pthread_mutex_lock(gate);
    pthread_mutex_unlock(gate);
    return NULL;
}

/* The threads wanted, or 1 if they cannot all run at once. The library's OpenMP ends the process if one
 * fails to start, so they are tried first, with stacks of the same default size. */
static int startable_threads(unsigned wanted) {
    pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
    pthread_t threads[MAX_THREADS];
    unsigned started = 0;
    pthread_mutex_lock(&gate);
    while (started + 1 < wanted && started < MAX_THREADS &&
           pthread_create(&threads[started], NULL, wait_at_gate, &gate) == 0)
        started++;
    pthread_mutex_unlock(&gate);
    for (unsigned i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    return started + 1 < wanted ? 1 : (int)wanted;
}

static void *run_job(void *state) {
    CountJob *job = state;
    primecount_set_num_threads(startable_threads(job->threads));
    job->count = ask_library(job->x);
    return NULL;
}

/* OpenMP keeps a pool for the thread that used it, and a forked child would wait on that pool for
 * ever. So the job runs on a thread of its own, whose pool ends with it. */
static bool count_primes(uint64_t x, unsigned threads, uint64_t *count) {
    CountJob job = {.x = x, .threads = threads};
    pthread_t thread;
    if (pthread_create(&thread, NULL, run_job, &job) == 0) {
        pthread_join(thread, NULL);
    } else {
        job.threads = 1;
        run_job(&job);
    }
    *count = job.count;
    return job.count > 0;
}

static const PrimecountModule functions = {count_primes};
DEFINE_MODULE(primecount, functions, primecount_version);
