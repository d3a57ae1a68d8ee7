/* What the machine offers this process. */
#ifndef COMBI_BASE_SYSTEM_H
#define COMBI_BASE_SYSTEM_H

#include <stdbool.h>
#include <sys/types.h>

/* Bytes: the least of physical memory, the cgroup's limit and the resource limits. */
double system_memory(void);
/* The least of the affinity mask and the cgroup's quota. */
unsigned system_cores(void);
/* The cgroup's part in those two, or infinity. /proc and /sys are looked for under `root`. */
double cgroup_memory(const char *root);
double cgroup_cores(const char *root);
/* Whether to use AVX2, FMA and BMI2. COMBI_CPU=generic says no. */
bool system_has_avx2(void);

/* Starts a program as module_start describes. The argument may be NULL. */
bool system_start(const char *path, const char *argument, pid_t *child, int *socket);

#endif
