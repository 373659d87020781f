// Likeness between the name of a DAG node or machine opcode and the words of IR.
#pragma once

// In lower case, letters and digits only. The others take an operation in this form.
char *operation_squeeze(const char *words);
// The length of the longest of the words that the operation holds.
int operation_longest_word(const char *operation, const char *words);
// How many letters of an intrinsic's name it holds; 0 if so few that it may be chance.
int operation_intrinsic_letters(const char *operation, const char *callee);
