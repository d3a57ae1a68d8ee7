/* The help that is not about one function. */
#ifndef COMBI_GUIDE_H
#define COMBI_GUIDE_H

#include "builtin/registry.h"

/* Only `name`, `aliases`, `summary`, `description` and `examples` are set. */
extern const Entry guide_articles[];
extern const size_t guide_article_count;

/* The groups of functions. Only `name` and `summary` are set. */
extern const Entry guide_topics[];
extern const size_t guide_topic_count;

#endif
