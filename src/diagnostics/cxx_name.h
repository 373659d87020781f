// Reads the names of C++ functions as demanglers, symbolizers and __PRETTY_FUNCTION__ spell them.
#pragma once

// Returns the qualified name, such as "llvm::SmallVectorImpl::operator[]". The return type,
// template arguments, parameters and anonymous namespaces are dropped, as compilers spell them
// differently.
char *symbol_name(const char *declaration);
// Returns the first template argument that __PRETTY_FUNCTION__ lists, without its own template
// arguments. Returns "" if there is none.
char *symbol_first_argument(const char *declaration);
// Returns the qualified name of a mangled symbol, or else a copy of the symbol.
char *symbol_demangle(const char *symbol);
