// Measures how much the name of a DAG node or machine opcode resembles the words of an IR
// instruction, to guess which instruction a failure is about.
#pragma once

// Returns only the letters and digits of the text, in lower case. The functions below take
// `operation` in this form.
char *operation_normalize(const char *words);
// Returns the length of the longest of the space-separated `words` that occurs in the operation.
int operation_longest_word(const char *operation, const char *words);
// Returns how many letters of the intrinsic's name `callee` occur in the operation, counting whole
// parts of the name. Returns 0 if they are so few that the match may be chance.
int operation_intrinsic_letters(const char *operation, const char *callee);
