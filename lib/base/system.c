#include "base/system.h"

#include <fcntl.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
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

/* A file holds "max", a limit, or a quota and its period. */
static double read_limit(const char *path) {
    char contents[64], *rest;
    if (!read_small_file(path, contents, sizeof contents))
        return INFINITY;
    const double limit = (double)strtoull(contents, &rest, 10);
    const double period = (double)strtoull(rest, NULL, 10);
    return limit == 0 ? INFINITY : period > 0 ? limit / period : limit;
}

/* The tightest limit in this process's cgroup and those above it. `marker` comes before the path
 * in /proc/self/cgroup, and `mount` is where that hierarchy lives. */
static double cgroup_limit(const char *groups, const char *marker, const char *mount,
                           const char *file) {
    const char *group = strstr(groups, marker);
    if (!group)
        return INFINITY;
    group += strlen(marker);
    double limit = INFINITY;
    for (int length = (int)strcspn(group, "\n"); length >= 0; length--) {
        if ((group[length] != '/' && group[length] != '\n') || length == 1)
            continue;
        char path[PATH_SIZE];
        if (snprintf(path, sizeof path, "%s%.*s/%s", mount, length, group, file) < PATH_SIZE)
            limit = fmin(limit, read_limit(path));
    }
    return limit;
}

static double resource_limit(unsigned char resource) {
    struct rlimit limit;
    const bool limited = getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    return limited ? (double)limit.rlim_cur : INFINITY;
}

double system_memory(void) {
    double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    bytes = fmin(bytes, fmin(resource_limit(RLIMIT_AS), resource_limit(RLIMIT_DATA)));
    char groups[2 * PATH_SIZE];
    if (!read_small_file("/proc/self/cgroup", groups, sizeof groups))
        return bytes;
    bytes = fmin(bytes, cgroup_limit(groups, "0::", "/sys/fs/cgroup", "memory.max"));
    return fmin(bytes,
                cgroup_limit(groups, ":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes"));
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
    char groups[2 * PATH_SIZE];
    if (read_small_file("/proc/self/cgroup", groups, sizeof groups))
        cores = fmin(cores, ceil(cgroup_limit(groups, "0::", "/sys/fs/cgroup", "cpu.max")));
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
