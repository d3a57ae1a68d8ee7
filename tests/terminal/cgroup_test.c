/* Limits are read from a made-up /proc and /sys, in a scratch home. */
#include "base/system.h"
#include "terminal/terminal.h"

#include <criterion/criterion.h>
#include <math.h>

TestSuite(cgroup, .init = home_make, .fini = home_remove);

Test(cgroup, version_1_gives_the_tightest_quota) {
    home_write("proc/self/cgroup", "5:cpuset:/other\n4:memory:/a\n3:cpuacct,cpu:/a/b\n0::/\n");
    home_write("sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "1000\n");
    home_write("sys/fs/cgroup/cpu/other/cpu.cfs_period_us", "100000\n");
    home_write("sys/fs/cgroup/cpu/a/b/cpu.cfs_quota_us", "-1\n");
    home_write("sys/fs/cgroup/cpu/a/b/cpu.cfs_period_us", "100000\n");
    cr_assert(isinf(cgroup_cores(".")));
    home_write("sys/fs/cgroup/cpu/a/cpu.cfs_quota_us", "125000\n");
    home_write("sys/fs/cgroup/cpu/a/cpu.cfs_period_us", "50000\n");
    cr_assert_eq(cgroup_cores("."), 2.5);
    home_write("sys/fs/cgroup/memory/a/memory.limit_in_bytes", "1048576\n");
    cr_assert_eq(cgroup_memory("."), 1048576);
}

/* A container sees its own group at the top, under the name that it has outside. */
Test(cgroup, version_1_in_a_container) {
    home_write("proc/self/cgroup", "2:cpu,cpuacct:/docker/0123\n");
    home_write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
    home_write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    cr_assert_eq(cgroup_cores("."), 0.5);
}

Test(cgroup, version_2_gives_the_tightest_quota) {
    cr_assert(isinf(cgroup_cores(".")) && isinf(cgroup_memory(".")));
    home_write("proc/self/cgroup", "0::/a/b\n");
    home_write("sys/fs/cgroup/a/b/cpu.max", "max 100000\n");
    home_write("sys/fs/cgroup/a/b/memory.max", "max\n");
    cr_assert(isinf(cgroup_cores(".")) && isinf(cgroup_memory(".")));
    home_write("sys/fs/cgroup/a/cpu.max", "300000 100000\n");
    home_write("sys/fs/cgroup/cpu.max", "400000 100000\n");
    home_write("sys/fs/cgroup/a/b/memory.max", "4096\n");
    cr_assert_eq(cgroup_cores("."), 3);
    cr_assert_eq(cgroup_memory("."), 4096);
}
