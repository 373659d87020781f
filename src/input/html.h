// Extracts the text of a page that was saved as HTML.
#pragma once

#include "support/text.h"

bool html_is_page(const char *text);
// Removes tags and decodes entities; <pre> becomes a Markdown code fence. Every newline stays, so
// that lines keep their numbers. A line break that only a tag makes becomes a form feed.
void html_to_text(const char *page, struct text *text);
