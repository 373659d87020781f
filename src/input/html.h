// The text of a page that was saved as HTML.
#pragma once

#include "support/text.h"

bool html_is_page(const char *text);
// Removes tags and decodes entities; <pre> becomes a fence. Every newline stays, so that lines keep
// their numbers, and a break that only a tag makes is a form feed.
void html_to_text(const char *page, struct text *text);
