#include "repl/channel.h"

#include "output.h"

#include <errno.h>
#include <unistd.h>

static bool read_fully(int descriptor, void *bytes, size_t count) {
    for (size_t done = 0; done < count;) {
        const ssize_t got = read(descriptor, (char *)bytes + done, count - done);
        if (got > 0)
            done += (size_t)got;
        else if (got == 0 || errno != EINTR)
            return false;
    }
    return true;
}

bool channel_send(int channel, const Message *message, const char *payload) {
    return write_fully(channel, message, sizeof *message) &&
           write_fully(channel, payload, message->length);
}

bool channel_receive(int channel, Message *message, Text *payload) {
    text_truncate(payload, 0);
    return read_fully(channel, message, sizeof *message) &&
           read_fully(channel, text_extend(payload, message->length), message->length);
}
