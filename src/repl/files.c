#include "repl/files.h"

#include "output.h"
#include "report.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { KEPT_HISTORY_BYTES = 256 << 10 };

/* The XDG rules say to ignore a relative path. */
static bool path_under(const char *variable, const char *fallback, const char *name, Text *path) {
    const char *base = getenv(variable), *home = getenv("HOME");
    if (base && base[0] == '/')
        text_printf(path, "%s/combi/%s", base, name);
    else if (home && home[0])
        text_printf(path, "%s/%s/combi/%s", home, fallback, name);
    return path->length > 0;
}

bool path_of_init_file(Text *path) {
    return path_under("XDG_CONFIG_HOME", ".config", "init.combi", path);
}

bool path_of_history(Text *path) {
    return path_under("XDG_STATE_HOME", ".local/state", "history", path);
}

void path_expand(const char *typed, Text *path) {
    size_t length = strlen(typed);
    if (length >= 2 && (typed[0] == '"' || typed[0] == '\'') && typed[length - 1] == typed[0]) {
        typed++;
        length -= 2;
    }
    const char *home = getenv("HOME");
    const bool at_home = home && length >= 2 && strncmp(typed, "~/", 2) == 0;
    /* A lone `-` would be standard input. */
    text_append(path, at_home ? home : length == 1 && typed[0] == '-' ? "./" : "");
    text_append_bytes(path, typed + at_home, length - at_home);
}

static mode_t usual_mode(void) {
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* Returns an errno, or 0. */
static int write_and_rename(const char *target, mode_t mode, const Text *contents) {
    LOCAL_TEXT(temporary);
    const char *slash = strrchr(target, '/');
    text_printf(&temporary, "%.*s.combi-XXXXXX", slash ? (int)(slash + 1 - target) : 0, target);
    const int file = mkostemp(temporary.bytes, O_CLOEXEC);
    if (file < 0)
        return errno;
    fchmod(file, mode);
    int error =
        write_fully(file, contents->bytes, contents->length) && fsync(file) == 0 ? 0 : errno;
    if (close(file) != 0 && error == 0)
        error = errno;
    if (error == 0 && rename(temporary.bytes, target) != 0)
        error = errno;
    if (error != 0)
        unlink(temporary.bytes);
    return error;
}

/* A link is followed and not replaced; a device or a read-only file is left alone. */
Status file_replace(Context *context, const char *path, const Text *contents) {
    char resolved[PATH_MAX];
    const char *target = realpath(path, resolved) ? resolved : path;
    struct stat old;
    const bool exists = stat(target, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return FAIL(context, STATUS_IO, "cannot write %.300s: it is not a regular file", path);
    const int error =
        exists && access(target, W_OK) != 0
            ? errno
            : write_and_rename(target, exists ? old.st_mode & 0777 : usual_mode(), contents);
    return error ? fail_on_file(context, "write", path, error) : STATUS_OK;
}

/* A missing home is not made. */
static void make_folders(const char *path) {
    const char *home = getenv("HOME");
    const size_t length = home ? strlen(home) : 0;
    const size_t known = length > 0 && strncmp(path, home, length) == 0 ? length : 0;
    LOCAL_TEXT(folder);
    for (const char *slash = path + known; (slash = strchr(slash + 1, '/'));) {
        text_truncate(&folder, 0);
        text_append_bytes(&folder, path, (size_t)(slash - path));
        mkdir(text_string(&folder), 0700);
    }
}

void history_file_append(const char *path, const char *line) {
    const int flags = O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC | O_NONBLOCK;
    int file = open(path, flags, 0600);
    if (file < 0 && errno == ENOENT) {
        make_folders(path);
        file = open(path, flags, 0600);
    }
    if (file < 0)
        return;
    LOCAL_TEXT(entry);
    flock(file, LOCK_SH);
    /* An editor or a full disk may have left the last line open. */
    char last = '\n';
    const bool is_open = pread(file, &last, 1, lseek(file, 0, SEEK_END) - 1) == 1 && last != '\n';
    text_printf(&entry, "%s%s\n", is_open ? "\n" : "", line);
    write_fully(file, entry.bytes, entry.length);
    close(file);
}

/* Appenders hold a shared lock, so nothing is lost between reading and rewriting. */
void history_file_read(const char *path, Text *lines) {
    int file = open(path, O_RDWR | O_CLOEXEC | O_NONBLOCK);
    const bool may_trim = file >= 0 && flock(file, LOCK_EX | LOCK_NB) == 0;
    if (file < 0)
        file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return;
    const off_t size = lseek(file, 0, SEEK_END);
    const off_t start = size > KEPT_HISTORY_BYTES ? size - KEPT_HISTORY_BYTES : 0;
    LOCAL_TEXT(tail);
    const ssize_t count =
        pread(file, text_extend(&tail, KEPT_HISTORY_BYTES), KEPT_HISTORY_BYTES, start);
    text_truncate(&tail, count > 0 ? (size_t)count : 0);
    const size_t partial = start > 0 ? strcspn(text_string(&tail), "\n") + 1 : 0;
    if (partial < tail.length)
        text_append_bytes(lines, tail.bytes + partial, tail.length - partial);
    /* The tail is cut off only once its copy is whole. */
    if (may_trim && start > KEPT_HISTORY_BYTES && count > 0 && lseek(file, 0, SEEK_SET) == 0 &&
        write_fully(file, lines->bytes, lines->length) && fsync(file) == 0)
        (void)!ftruncate(file, (off_t)lines->length);
    close(file);
}
