// Tells which words belong to LLVM or to this program. No list of such words is kept: a program can
// print only the words that its own file holds, so the files of the programs are the vocabulary.
#pragma once

#include "support/list.h"

// A word is a run of letters, digits, underscores and bytes beyond ASCII.
bool is_word_byte(char byte);
// Removes each word that the constant data of this ELF file has, in upper or in lower case. Removes
// nothing if the path is NULL or is not that of an ELF file.
void vocabulary_remove_words_of(const char *path, struct list *words);
