/* usage: measure INPUT OUTPUT COMMAND...
 * Runs the command and prints its wall time in seconds and its peak memory in KiB. A child inherits
 * its parent's peak, so this has to be a small program of its own. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

int main(int count, char **arguments) {
    if (count < 4)
        return 2;
    const int input = open(arguments[1], O_RDONLY);
    const int output = open(arguments[2], O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (input < 0 || output < 0) {
        perror("measure");
        return 2;
    }
    const double start = now();
    const pid_t child = fork();
    if (child == 0) {
        dup2(input, STDIN_FILENO);
        dup2(output, STDOUT_FILENO);
        execvp(arguments[3], arguments + 3);
        perror(arguments[3]);
        _exit(127);
    }
    int status;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0)
        return 2;
    printf("%.6f %ld\n", now() - start, usage.ru_maxrss);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}
