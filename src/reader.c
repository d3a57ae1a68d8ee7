#include "reader.h"

#include "ticker.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

enum { CHUNK_BYTES = 64 << 10 };

void reader_free(Reader *reader) {
    text_free(&reader->buffer);
}

static bool await_input(const Reader *reader, int milliseconds) {
    return poll(&(struct pollfd){reader->descriptor, POLLIN, 0}, 1, milliseconds) > 0;
}

static ssize_t read_chunk(const Reader *reader, char *chunk) {
    for (;;) {
        const bool waits = !await_input(reader, 0);
        if (waits) {
            ticker_pause();
            while (!await_input(reader, -1) && errno == EINTR) {
            }
            ticker_resume();
        }
        const ssize_t count = read(reader->descriptor, chunk, CHUNK_BYTES);
        if (count >= 0 || (errno != EINTR && errno != EAGAIN))
            return count;
    }
}

/* Moves what is unread to the front, and adds to it. */
static bool fill(Reader *reader) {
    Text *buffer = &reader->buffer;
    if (reader->ended)
        return false;
    const size_t kept = buffer->length - reader->start;
    if (reader->start > 0)
        memmove(buffer->bytes, buffer->bytes + reader->start, kept);
    reader->start = 0;
    text_truncate(buffer, kept);
    const ssize_t count = read_chunk(reader, text_extend(buffer, CHUNK_BYTES));
    reader->error = count < 0 ? errno : 0;
    reader->ended = count <= 0;
    text_truncate(buffer, kept + (count > 0 ? (size_t)count : 0));
    return count > 0;
}

static void finish_line_ending(Reader *reader) {
    if (reader->after_carriage_return && (reader->start < reader->buffer.length || fill(reader)))
        reader->start += reader->buffer.bytes[reader->start] == '\n';
    reader->after_carriage_return = false;
}

bool reader_next_line(Reader *reader, Line *line) {
    finish_line_ending(reader);
    const Text *buffer = &reader->buffer;
    size_t length = 0;
    char ending = '\0';
    for (;;) {
        const char *first = text_string(buffer) + reader->start;
        const size_t available = buffer->length - reader->start;
        while ((length += strcspn(first + length, "\r\n")) < available && !first[length])
            length++;
        ending = first[length];
        /* Binary input may have no line ending at all, and what there is will be refused. */
        const bool is_binary =
            !ending && length > CHUNK_BYTES && memchr(first + length - 256, '\0', 256);
        if (ending || is_binary || !fill(reader))
            break;
    }
    if (!ending && (length == 0 || reader->error))
        return false;
    *line = (Line){buffer->bytes + reader->start, length};
    reader->start += length + (ending != '\0');
    reader->after_carriage_return = ending == '\r';
    reader->line_number++;
    return true;
}

bool reader_is_ready(const Reader *reader) {
    return reader->start + reader->after_carriage_return < reader->buffer.length ||
           (!reader->ended && await_input(reader, 0));
}

bool reader_read_all(Reader *reader) {
    while (fill(reader)) {
    }
    return reader->error == 0;
}
