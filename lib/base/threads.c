#include "base/threads.h"

#include "base/environment.h"

enum { STACK_BYTES = 2 << 20 };

typedef struct {
    Context *context;
    Task task;
    void *state;
    size_t count;
    atomic_size_t next;
} TaskQueue;

static bool run_next_task(TaskQueue *job) {
    const size_t index = atomic_fetch_add(&job->next, 1);
    if (index < job->count)
        job->task(job->state, index);
    return index < job->count;
}

static void run_tasks(void *job) {
    while (run_next_task(job)) {
    }
}

static void *work(void *argument) {
    TaskQueue *job = argument;
    Environment inherited;
    environment_run(&inherited, run_tasks, job);
    atomic_fetch_sub(&job->context->busy_threads, 1);
    return NULL;
}

static bool start_worker(TaskQueue *job, pthread_t *thread) {
    Context *context = job->context;
    bool started = atomic_fetch_add(&context->busy_threads, 1) + 1 < context->threads;
    if (started) {
        pthread_attr_t attributes;
        pthread_attr_init(&attributes);
        pthread_attr_setstacksize(&attributes, STACK_BYTES);
        started = pthread_create(thread, &attributes, work, job) == 0;
        pthread_attr_destroy(&attributes);
    }
    if (!started)
        atomic_fetch_sub(&context->busy_threads, 1);
    return started;
}

static Status run_job(TaskQueue *job, const char *name) {
    pthread_t workers[MAX_THREADS];
    size_t started = 0;
    while (started + 1 < job->count && started < MAX_THREADS &&
           start_worker(job, &workers[started]))
        started++;
    Status status = STATUS_OK;
    while (status == STATUS_OK && run_next_task(job)) {
        if (name)
            status =
                context_progress(job->context, name, (double)(job->next - 1) - (double)started / 2,
                                 (double)job->count + (double)started);
    }
    job->next = job->count;
    /* While it waits, the caller lends its core to whatever the last tasks start. */
    atomic_fetch_sub(&job->context->busy_threads, started > 0);
    for (size_t i = 0; i < started; i++)
        pthread_join(workers[i], NULL);
    atomic_fetch_add(&job->context->busy_threads, started > 0);
    /* A worker may have cut its last task short after the caller's last look. */
    if (name && status == STATUS_OK && context_stopping(job->context))
        status = context_progress(job->context, name, 0, 0);
    return status;
}

void parallel_for(Context *context, size_t count, Task task, void *state) {
    run_job(&(TaskQueue){context, task, state, count, 0}, NULL);
}

Status parallel_for_with_progress(Context *context, const char *name, size_t count, Task task,
                                  void *state) {
    return run_job(&(TaskQueue){context, task, state, count, 0}, name);
}
