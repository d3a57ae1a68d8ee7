#include "syntax/unparse.h"

enum { MAX_DEPTH = 100, MAX_LENGTH = 2000 };

typedef struct {
    Text *text;
    size_t limit;
    unsigned depth;
} Writer;

/* A long one is cut between characters. */
static void write_text(const char *string, Text *text) {
    size_t length = strnlen(string, 60);
    while (((unsigned char)string[length] & 0xc0) == 0x80)
        length--;
    text_printf(text, "\"%.*s%s\"", (int)length, string, string[length] ? "..." : "");
}

static void write_bare(Writer *writer, const Node *node);

static bool needs_brackets(const Node *node) {
    if (node->kind == NODE_CONSTANT)
        return strpbrk(BRIEF(node->constant), "-/") && node->constant.tag != VALUE_TEXT;
    return node->count > 0 && node->kind != NODE_CALL && node->kind != NODE_LIST &&
           node->kind != NODE_INDEX && node->kind != NODE_GENERATOR;
}

static void write_operand(Writer *writer, const char *before, const Node *node) {
    const bool bracketed = needs_brackets(node);
    text_append(writer->text, before);
    text_append(writer->text, bracketed ? "(" : "");
    write_bare(writer, node);
    text_append(writer->text, bracketed ? ")" : "");
}

static bool is_full(Writer *writer) {
    const bool full = writer->text->length > writer->limit || writer->depth > MAX_DEPTH;
    if (full)
        text_append(writer->text, "...");
    return full;
}

/* The first `count` children. */
static void write_items(Writer *writer, const Node *node, uint32_t count, const char *separator) {
    for (uint32_t i = 0; i < count && !is_full(writer); i++) {
        text_append(writer->text, i > 0 ? separator : "");
        write_bare(writer, node->children[i]);
    }
}

static void write_chain(Writer *writer, const Node *node) {
    static const char *const joins[] = {
        [JOIN_ADD] = " + ",         [JOIN_SUBTRACT] = " - ",      [JOIN_MULTIPLY] = " * ",
        [JOIN_DIVIDE] = " / ",      [JOIN_FLOOR_DIVIDE] = " // ", [JOIN_REMAINDER] = " % ",
        [JOIN_EQUAL] = " == ",      [JOIN_UNEQUAL] = " != ",      [JOIN_LESS] = " < ",
        [JOIN_LESS_EQUAL] = " <= ", [JOIN_GREATER] = " > ",       [JOIN_GREATER_EQUAL] = " >= ",
        [JOIN_IN] = " in ",
    };
    static const char *const operators[] = {
        [NODE_AND] = " and ", [NODE_OR] = " or ",   [NODE_XOR] = " xor ",
        [NODE_POWER] = "^",   [NODE_MOD] = " mod ",
    };
    for (uint32_t i = 0; i < node->count && !is_full(writer); i++) {
        const Join join = node->children[i]->join;
        write_operand(writer,
                      i == 0 ? ""
                      : join ? joins[join]
                             : operators[node->kind],
                      node->children[i]);
    }
}

static void write_node(Writer *writer, const Node *node) {
    Text *text = writer->text;
    Node *const *child = node->children;
    switch (node->kind) {
    case NODE_CONSTANT:
        if (node->constant.tag == VALUE_TEXT)
            write_text(value_string(node->constant), text);
        else
            text_append(text, BRIEF(node->constant));
        break;
    case NODE_NAME:
    case NODE_LOCAL:
        text_append(text, node->symbol->name);
        break;
    case NODE_FIELD:
        text_printf(text, "$%u", node->slot);
        break;
    case NODE_NOT:
    case NODE_NEGATE:
        write_operand(writer, node->kind == NODE_NOT ? "not " : "-", child[0]);
        break;
    case NODE_OPERATOR:
        write_operand(writer, "", child[0]);
        text_append(text, strcmp(node->symbol->name, "factorial") == 0 ? "!" : "!!");
        break;
    case NODE_CALL:
        text_printf(text, "%s(", node->symbol->name);
        write_items(writer, node, node->count, ", ");
        text_append(text, ")");
        break;
    case NODE_INDEX:
        write_operand(writer, "", child[0]);
        text_append(text, "[");
        write_bare(writer, child[1]);
        text_append(text, "]");
        break;
    case NODE_RANGE:
        write_operand(writer, "", child[0]);
        text_append(text, "..");
        if (child[1])
            write_operand(writer, "", child[1]);
        if (child[2])
            write_operand(writer, " by ", child[2]);
        break;
    case NODE_IF:
        write_operand(writer, "if ", child[0]);
        write_operand(writer, " then ", child[1]);
        write_operand(writer, " else ", child[2]);
        break;
    case NODE_LIST:
        text_append(text, "[");
        if (node->count == 1 && child[0]->kind == NODE_RANGE)
            write_operand(writer, "", child[0]);
        else
            write_items(writer, node, node->count, ", ");
        text_append(text, "]");
        break;
    case NODE_WHERE:
        write_operand(writer, "", child[node->count - 1]);
        text_append(text, " where ");
        write_items(writer, node, node->count - 1, ", ");
        break;
    case NODE_BINDING:
        text_append(text, node->symbol->name);
        write_operand(writer, " = ", child[0]);
        break;
    case NODE_GENERATOR:
        write_operand(writer, node->bracketed ? "[" : "", child[node->count - 1]);
        write_items(writer, node, node->count - 1, "");
        text_append(text, node->bracketed ? "]" : "");
        break;
    case NODE_FOR:
        write_operand(writer, " for ", child[0]);
        write_operand(writer, " in ", child[1]);
        break;
    case NODE_FILTER:
        write_operand(writer, " if ", child[0]);
        break;
    default:
        write_chain(writer, node);
    }
}

static void write_bare(Writer *writer, const Node *node) {
    writer->depth++;
    if (!is_full(writer))
        write_node(writer, node);
    writer->depth--;
}

void statement_unparse(const Statement *statement, Text *text) {
    Writer writer = {text, text->length + MAX_LENGTH, 0};
    if (statement->kind == STATEMENT_CHECK)
        text_append(text, "check ");
    else if (statement->kind == STATEMENT_ASSIGN)
        text_append(text, statement->symbol->name);
    else if (statement->kind == STATEMENT_DEFINE)
        write_bare(&writer, statement->head);
    if (statement->symbol)
        text_append(text, " = ");
    write_bare(&writer, statement->body);
}
