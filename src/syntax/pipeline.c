#include "syntax/pipeline.h"

#include "support/memory.h"
#include "support/text.h"

#include <ctype.h>
#include <string.h>

// A name with its parameters, which may hold any sign.
static size_t element_length(const char *at) {
  size_t length = 0;
  for (int depth = 0; at[length] && (depth > 0 || !strchr(",()", at[length])); length++)
    depth += (at[length] == '<') - (at[length] == '>');
  return length;
}

struct opening {
  size_t place; // in the result, before its comma
  bool is_spelled;
};

static void add_element(struct text *text, const char *at, size_t length) {
  text_add(text, text->length && text->data[text->length - 1] != '(' ? "," : "");
  text_append(text, at, length);
}

// `goes` may be NULL. Returns the number of such parts.
static size_t rewrite(const char *at, enum pipeline_part part, const bool *goes,
                      struct text *text) {
  FREED_ITEMS ARRAY(struct opening) open = {0};
  size_t count = 0;
  for (text_add(text, ""); *at; at += *at != '\0') {
    size_t length = element_length(at), name_length = strcspn(at, "<,()");
    bool is_adaptor = at[length] == '(';
    bool is_part =
        length && (part == PIPELINE_PASS ? !is_adaptor : is_adaptor || name_length < length);
    bool is_gone = is_part && goes && goes[count];
    count += is_part;
    if (is_adaptor)
      ARRAY_PUSH(open, (struct opening){text->length, !is_gone});
    if (length && (!is_gone || (part == PIPELINE_FRILL && !is_adaptor)))
      add_element(text, at, is_gone ? name_length : length + is_adaptor);
    at += length;
    struct opening last = *at == ')' && open.count ? open.items[--open.count] : (struct opening){0};
    if (last.is_spelled && text->data[text->length - 1] == '(')
      text_truncate(text, last.place);
    else if (last.is_spelled)
      text_add(text, ")");
  }
  return count;
}

size_t pipeline_count(const char *pipeline, enum pipeline_part part) {
  FREED_BY(text_free) struct text unused = {0};
  return rewrite(pipeline, part, NULL, &unused);
}

char *pipeline_without(const char *pipeline, enum pipeline_part part, const bool *goes) {
  struct text text = {0};
  rewrite(pipeline, part, goes, &text);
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

// Any other class has no name, and is left out. So are the passes that opt adds by itself.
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
  return pipeline_without(named.data, PIPELINE_PASS, NULL);
}
