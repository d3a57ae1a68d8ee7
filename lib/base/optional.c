#include "base/optional.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

bool optional_function(const char *library, const char *name, void *function_pointer) {
    const char *setting = getenv("COMBI_LIBRARIES");
    if (setting && strcmp(setting, "none") == 0)
        return false;
    void *handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE);
    if (!handle)
        return false;
    const void *address = dlsym(handle, name);
    memcpy(function_pointer, &address, sizeof address);
    dlclose(handle);
    return address != NULL;
}
