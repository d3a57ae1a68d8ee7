#include "base/system.h"

#include <fcntl.h>
#include <math.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

/* glibc has asked the processor already; asking again is slow in a virtual machine. */
#if defined(__x86_64__) && __has_include(<sys/platform/x86.h>)
#include <sys/platform/x86.h>
#define CPU_HAS(upper, lower) CPU_FEATURE_ACTIVE(upper)
#else
#define CPU_HAS(upper, lower) __builtin_cpu_supports(lower)
#endif

enum { PATH_SIZE = 1024 };

static bool read_small_file(const char *path, char *contents, size_t size) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    const ssize_t length = read(file, contents, size - 1);
    close(file);
    contents[length > 0 ? length : 0] = '\0';
    return length > 0;
}

static double read_number(const char *directory, const char *file, double *second) {
    char path[PATH_SIZE], contents[64], *rest;
    if (snprintf(path, sizeof path, "%s/%s", directory, file) >= PATH_SIZE ||
        !read_small_file(path, contents, sizeof contents))
        return 0;
    const double first = (double)strtoll(contents, &rest, 10);
    if (second)
        *second = (double)strtoll(rest, NULL, 10);
    return first;
}

typedef struct {
    const char *controller; /* of version 1; empty for version 2 */
    const char *file;       /* holds a limit and perhaps its period; "max" or -1 if there is none */
    const char *period_file;
} Control;

static double read_limit(const char *directory, const Control *control) {
    double period = 0;
    const double limit = read_number(directory, control->file, &period);
    if (limit > 0 && control->period_file)
        period = read_number(directory, control->period_file, NULL);
    return limit <= 0 ? INFINITY : period > 0 ? limit / period : limit;
}

/* Each line is "number:controller,controller:path". Gives the controller's path, or NULL. */
static const char *find_group(const char *groups, const char *controller) {
    const size_t length = strlen(controller);
    for (const char *at = groups; (at = strchr(at, ':'));) {
        bool is_listed = false;
        do {
            const size_t size = strcspn(++at, ",:\n");
            is_listed |= size == length && strncmp(at, controller, length) == 0;
            at += size;
        } while (*at == ',');
        if (is_listed && *at == ':')
            return at + 1;
        at += strcspn(at, "\n");
    }
    return NULL;
}

/* The tightest limit in the process's cgroup and those above it, in either version. */
static double cgroup_limit(const char *root, const Control controls[2]) {
    char groups[4 * PATH_SIZE], path[PATH_SIZE];
    snprintf(path, sizeof path, "%s/proc/self/cgroup", root);
    double limit = INFINITY;
    if (!read_small_file(path, groups, sizeof groups))
        return limit;
    for (const Control *control = controls; control < controls + 2; control++) {
        const char *group = find_group(groups, control->controller);
        for (int length = group ? (int)strcspn(group, "\n") : -1; length >= 0; length--) {
            if ((group[length] == '/' || group[length] == '\n') && length != 1 &&
                snprintf(path, sizeof path, "%s/sys/fs/cgroup/%s%.*s", root, control->controller,
                         length, group) < PATH_SIZE)
                limit = fmin(limit, read_limit(path, control));
        }
    }
    return limit;
}

double cgroup_memory(const char *root) {
    return cgroup_limit(root, (const Control[]){{"", "memory.max", NULL},
                                                {"memory", "memory.limit_in_bytes", NULL}});
}

double cgroup_cores(const char *root) {
    return cgroup_limit(root, (const Control[]){{"", "cpu.max", NULL},
                                                {"cpu", "cpu.cfs_quota_us", "cpu.cfs_period_us"}});
}

static double resource_limit(unsigned char resource) {
    struct rlimit limit;
    const bool limited = getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    return limited ? (double)limit.rlim_cur : INFINITY;
}

double system_memory(void) {
    double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    bytes = fmin(bytes, fmin(resource_limit(RLIMIT_AS), resource_limit(RLIMIT_DATA)));
    return fmin(bytes, cgroup_memory(""));
}

unsigned system_cores(void) {
    double cores = 0;
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        cores = CPU_COUNT(&allowed);
#endif
    if (cores == 0)
        cores = (double)sysconf(_SC_NPROCESSORS_ONLN);
    cores = fmin(cores, ceil(cgroup_cores("")));
    return cores >= 1 ? (unsigned)cores : 1;
}

bool system_has_avx2(void) {
#if defined(__x86_64__)
    const char *choice = getenv("COMBI_CPU");
    return !(choice && strcmp(choice, "generic") == 0) && CPU_HAS(AVX2, "avx2") &&
           CPU_HAS(FMA, "fma") && CPU_HAS(BMI2, "bmi2");
#else
    return false;
#endif
}

extern char **environ; /* NOLINT(readability-redundant-declaration): macOS has it in no header */

bool system_start(const char *path, const char *argument, pid_t *child, int *socket) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return false;
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    char *const arguments[] = {(char *)path, (char *)argument, NULL};
    pid_t started;
    const bool has_started =
        posix_spawn(&started, path, &files, &attributes, arguments, environ) == 0;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    close(ends[1]);
    if (!has_started)
        close(ends[0]);
    *child = has_started ? started : 0;
    *socket = ends[0];
    return has_started;
}
