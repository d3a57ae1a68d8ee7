#include "repl/readline_library.h"

#include <dlfcn.h>
#include <stddef.h>
#include <string.h>

static const struct {
    const char *name;
    size_t place;
} symbols[] = {
#define DESCRIBE(name) {#name, offsetof(Readline, name)},
    READLINE_SYMBOLS(DESCRIBE)
#undef DESCRIBE
};

const char *readline_load(Readline *library) {
    char file[32];
    snprintf(file, sizeof file, "libreadline.so.%d", RL_VERSION_MAJOR);
    void *handle = dlopen(file, RTLD_LAZY);
    if (!handle)
        return dlerror();
    for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++) {
        void *address = dlsym(handle, symbols[i].name);
        if (!address)
            return dlerror();
        memcpy((char *)library + symbols[i].place, &address, sizeof address);
    }
    return NULL;
}
