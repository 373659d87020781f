// C++ functions as demanglers, symbolizers and __PRETTY_FUNCTION__ spell them.
#pragma once

// The qualified name alone: without return type, template arguments, parameters and anonymous
// namespaces, in which compilers differ. "llvm::SmallVectorImpl::operator[]".
char *symbol_name(const char *declaration);
// The first template argument that __PRETTY_FUNCTION__ lists, without arguments of its own; or "".
char *symbol_first_argument(const char *declaration);
