#include "progress.h"

#include "base/context.h"

enum { MAX_TASKS = 8, BAR_WIDTH = 20 };

/* A task that has been silent so long has probably ended. */
static const double STALE_SECONDS = 3;
/* A younger task gives no fair estimate, and is probably one turn of a loop. */
static const double SETTLED_SECONDS = 0.4;

typedef struct {
    char name[40];
    double first_time, first_done, time, done, total;
} ShownTask;

static atomic_flag lock = ATOMIC_FLAG_INIT;
static ShownTask tasks[MAX_TASKS];

void progress_reset(void) {
    memset(tasks, 0, sizeof tasks);
}

/* A loop and the loop inside it may share a name, but seldom a total. */
void progress_report(void *unused, const char *name, double done, double total) {
    (void)unused;
    if (atomic_flag_test_and_set(&lock))
        return;
    const double now = context_clock();
    ShownTask *task = NULL, *stalest = tasks;
    for (ShownTask *each = tasks; each < tasks + MAX_TASKS && !task; each++) {
        if (each->total == total && strncmp(each->name, name, sizeof each->name - 1) == 0)
            task = each;
        else if (each->time - each->first_time < stalest->time - stalest->first_time ||
                 now - each->time > STALE_SECONDS)
            stalest = each;
    }
    if (!task || done < task->done) {
        task = task ? task : stalest;
        *task = (ShownTask){.first_time = now, .first_done = done, .total = total};
        strncat(task->name, name, sizeof task->name - 1);
    }
    task->time = now;
    task->done = done;
    atomic_flag_clear(&lock);
}

/* Of nested tasks, the outermost started first. */
static const ShownTask *outermost_task(double now) {
    const ShownTask *best = NULL;
    for (const ShownTask *task = tasks; task < tasks + MAX_TASKS; task++) {
        const double age = task->time - task->first_time, silence = now - task->time;
        const bool nearly_over = task->total > 0 && task->done > task->first_done &&
                                 silence * (task->done - task->first_done) >
                                     2 * age * (task->total - task->done) + 0.1 * task->done;
        if (age >= SETTLED_SECONDS && silence < STALE_SECONDS && !nearly_over &&
            (!best || task->first_time < best->first_time))
            best = task;
    }
    return best;
}

/* The rest does without printf, which is not safe in a signal handler. */
static void add(char *line, const char *string) {
    strncat(line, string, PROGRESS_LINE_SIZE - 1 - strlen(line));
}

static void add_number(char *line, double number, const char *unit) {
    char digits[24] = "", *first = digits + sizeof digits - 1;
    uint64_t rest = number > 0 ? number < 1e19 ? (uint64_t)number : UINT64_MAX : 0;
    do
        *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    add(line, first);
    add(line, unit);
}

static void add_duration(char *line, double seconds) {
    if (seconds < 120)
        add_number(line, seconds, " s");
    else if (seconds < 120 * 60)
        add_number(line, seconds / 60, " min");
    else if (seconds < 72 * 3600)
        add_number(line, seconds / 3600, " h");
    else if (seconds < 730 * 86400)
        add_number(line, seconds / 86400, " days");
    else
        add_number(line, seconds / 3.156e7, " years");
}

static void add_bar(char *line, const ShownTask *task) {
    const double share = task->done < task->total ? task->done / task->total : 1;
    add(line, "  [");
    for (int i = 0; i < BAR_WIDTH; i++)
        add(line, i + 0.5 < share * BAR_WIDTH ? "#" : "-");
    add(line, "] ");
    add_number(line, 100 * share, "%");
    if (task->done > task->first_done && share < 1) {
        const double pace = (task->time - task->first_time) / (task->done - task->first_done);
        add(line, ", ");
        add_duration(line, (task->total - task->done) * pace + 1);
        add(line, " left");
    }
}

bool progress_describe(double now, double elapsed, char line[PROGRESS_LINE_SIZE]) {
    if (atomic_flag_test_and_set(&lock))
        return false;
    const ShownTask *task = outermost_task(now);
    line[0] = '\0';
    add(line, task ? task->name : "working");
    add(line, ": ");
    add_duration(line, elapsed);
    if (task && task->total > 0) {
        add_bar(line, task);
    } else if (task && task->done > 0) {
        add(line, ", ");
        add_number(line, task->done, " so far");
    }
    atomic_flag_clear(&lock);
    return true;
}
