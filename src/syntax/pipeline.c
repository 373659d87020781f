#include "syntax/pipeline.h"

#include "support/memory.h"
#include "support/text.h"

#include <ctype.h>
#include <string.h>

// Returns the length of a pass's or adaptor's name with its <parameters>, which may hold any
// character.
static size_t element_length(const char *at) {
  size_t length = 0;
  for (int depth = 0; at[length] && (depth > 0 || !strchr(",()", at[length])); length++)
    depth += (at[length] == '<') - (at[length] == '>');
  return length;
}

// An open adaptor is one whose closing parenthesis has not been read yet.
struct open_adaptor {
  size_t offset; // Where the adaptor starts in the result, before its comma.
  bool is_kept;
};

static void add_element(struct text *text, const char *at, size_t length) {
  text_add(text, text->length && text->data[text->length - 1] != '(' ? "," : "");
  text_append(text, at, length);
}

// Copies the pipeline to `text` without the parts that `removed` marks, and returns how many parts
// of this kind the pipeline has. `removed` may be NULL.
static size_t copy_pipeline(const char *at, enum pipeline_part part, const bool *removed,
                            struct text *text) {
  FREED_ITEMS ARRAY(struct open_adaptor) open = {0};
  size_t count = 0;
  for (text_add(text, ""); *at; at += *at != '\0') {
    size_t length = element_length(at), name_length = strcspn(at, "<,()");
    bool is_adaptor = at[length] == '(';
    // A pass with <parameters> also counts as a PIPELINE_ADAPTOR. Removing that part keeps the
    // pass's name, just as removing an adaptor keeps the passes inside it.
    bool is_part =
        length && (part == PIPELINE_PASS ? !is_adaptor : is_adaptor || name_length < length);
    bool is_removed = is_part && removed && removed[count];
    count += is_part;
    if (is_adaptor)
      ARRAY_PUSH(open, (struct open_adaptor){.offset = text->length, .is_kept = !is_removed});
    if (length && (!is_removed || (part == PIPELINE_ADAPTOR && !is_adaptor)))
      add_element(text, at, is_removed ? name_length : length + is_adaptor);
    at += length;
    // A closing parenthesis ends the innermost adaptor, which is taken back if nothing is left in
    // it.
    struct open_adaptor last =
        *at == ')' && open.count ? open.items[--open.count] : (struct open_adaptor){0};
    if (last.is_kept && text->data[text->length - 1] == '(')
      text_truncate(text, last.offset);
    else if (last.is_kept)
      text_add(text, ")");
  }
  return count;
}

size_t pipeline_count(const char *pipeline, enum pipeline_part part) {
  FREED_BY(text_free) struct text unused = {0};
  return copy_pipeline(pipeline, part, NULL, &unused);
}

char *pipeline_without(const char *pipeline, enum pipeline_part part, const bool *goes) {
  struct text text = {0};
  copy_pipeline(pipeline, part, goes, &text);
  return text_take(&text);
}

// Up to LLVM 16, the target's passes are printed by the names of their classes.
static const struct {
  const char *printed, *name;
} classes[] = {
    {"AMDGPUAlwaysInlinePass", "amdgpu-always-inline"},
    {"AMDGPULowerKernelAttributesPass", "amdgpu-lower-kernel-attributes"},
    {"AMDGPUPrintfRuntimeBindingPass", "amdgpu-printf-runtime-binding"},
    {"AMDGPUPromoteAllocaToVectorPass", "amdgpu-promote-alloca-to-vector"},
    {"AMDGPUPromoteKernelArgumentsPass", "amdgpu-promote-kernel-arguments"},
    {"AMDGPUPropagateAttributesEarlyPass", "amdgpu-propagate-attributes-early"},
    {"AMDGPUPropagateAttributesLatePass", "amdgpu-propagate-attributes-late"},
    {"AMDGPUSimplifyLibCallsPass", "amdgpu-simplifylib"},
    {"AMDGPUUnifyMetadataPass", "amdgpu-unify-metadata"},
    {"AMDGPUUseNativeCallsPass", "amdgpu-usenative"},
};

// A class that is not in `classes` has no name that opt accepts, and is left out. The verify and
// print passes are left out too, because opt adds them by itself.
char *pipeline_from_print(const char *printed) {
  FREED char *line = xstrndup(printed, strcspn(printed, "\n"));
  FREED_BY(text_free) struct text named = {0};
  text_add(&named, "");
  for (const char *at = line; *at; at += *at != '\0') {
    FREED char *element = xstrndup(at, element_length(at));
    at += strlen(element);
    bool is_left_out =
        *at != '(' && (isupper((unsigned char)*element) || strcmp(element, "verify") == 0 ||
                       strcmp(element, "print") == 0);
    const char *name = is_left_out ? "" : element;
    for (size_t i = 0; i < COUNT_OF(classes); i++)
      name = strcmp(element, classes[i].printed) == 0 ? classes[i].name : name;
    text_format(&named, "%s%.1s", name, at);
  }
  // This copy removes no pass. It drops the commas and the empty adaptors of those left out above.
  return pipeline_without(named.data, PIPELINE_PASS, NULL);
}
