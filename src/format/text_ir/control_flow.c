#include "format/text_ir/control_flow.h"

#include <string.h>

struct block {
  const struct line *label, *last;
  // This is the block that this one is merged into, or else the block itself. control_flow_order()
  // instead sets it to the block that this one must follow, and leaves it NULL if there is none.
  const struct block *head;
  size_t edges_in;
  bool is_reached;
};

struct blocks {
  struct block *items;
  size_t count;
  struct map number_of; // This maps the key of a block's name to its index plus one.
};

static struct block *block_named(const struct blocks *blocks, struct token name) {
  size_t number = name.kind == TOKEN_NAME ? map_get_word(&blocks->number_of, name_key(name)) : 0;
  return number ? &blocks->items[number - 1] : NULL;
}

// Marks the blocks that can be reached from the entry or from a block whose address is taken, and
// counts the edges that lead from those blocks to each block.
static void mark_reachable(struct blocks *blocks) {
  FREED_ITEMS ARRAY(struct block *) worklist = {0};
  FOR_ITEMS(block, *blocks) {
    block->is_reached = block == blocks->items || block->edges_in;
    if (block->is_reached)
      ARRAY_PUSH(worklist, block);
  }
  for (size_t i = 0; i < worklist.count; i++) {
    FOR_SUCCESSORS(label, worklist.items[i]->last) {
      struct block *next = block_named(blocks, token_after(label));
      if (next && !next->edges_in++ && !next->is_reached)
        ARRAY_PUSH(worklist, next);
      if (next)
        next->is_reached = true;
    }
  }
}

static size_t count_edges(const struct blocks *blocks, const struct block *from,
                          const struct block *to) {
  size_t count = 0;
  FOR_SUCCESSORS(label, from->last)
    count += from->is_reached && block_named(blocks, token_after(label)) == to;
  return count;
}

static bool is_phi(const struct line *line) {
  return line->kind == LINE_INSTRUCTION && token_is(line_opcode(line), "phi");
}

// Drops a phi's incoming values whose edges are gone, and renames the blocks that have been merged.
// A phi has one `[ value, %block ]` for each edge, so the same block may appear several times.
static void repair_phi(const struct blocks *blocks, const struct block *block,
                       const struct line *phi, struct splices *splices) {
  FREED_BY(map_free) struct map seen = {0};
  const char *last_end = NULL;
  bool has_kept = false;
  for (struct token open = token_after(type_find(token_after(line_opcode(phi))));
       token_is(open, "[");) {
    struct token close = token_closing(open), name = open;
    for (struct token token = open; token.begin < close.begin; token = token_after(token))
      name = token;
    const struct block *from = block_named(blocks, name);
    size_t before = from ? map_get(&seen, from) : 0;
    if (!from || before >= count_edges(blocks, from, block)) {
      // Remove the entry with the comma before it, or, if it is the first, with the comma after it.
      splices_add(splices, has_kept ? last_end : open.begin,
                  has_kept ? close.end : token_after(close).end, NULL);
    } else {
      map_put(&seen, from, before + 1);
      has_kept = true;
      struct token head = from->head->label->name;
      if (from->head != from)
        splices_add(splices, name.begin, name.end,
                    xformat("%%%.*s", (int)token_length(head) - 1, head.begin));
    }
    last_end = close.end;
    open = token_is(token_after(close), ",") ? token_after(token_after(close)) : close;
  }
}

// Returns the successor that can be merged into this block, or NULL. The block must branch to it
// unconditionally, and the successor must have no other predecessor and no phi.
static struct block *mergeable_successor(const struct blocks *blocks, const struct block *block) {
  struct token opcode = line_opcode(block->last), label = token_after(opcode);
  struct block *next = block->is_reached && token_is(opcode, "br") && token_is(label, "label")
                           ? block_named(blocks, token_after(label))
                           : NULL;
  return next && next->edges_in == 1 && next != blocks->items && !is_phi(next->label + 1) ? next
                                                                                          : NULL;
}

// The low bit is set because a map's key must not be zero.
static uintptr_t key_of_block(struct token function, struct token block) {
  return (name_key(function) * 31 + name_key(block)) | 1;
}

// MIR spells the block's name with the prefix `%ir-block.`, which is dropped so that the name
// matches the label in the IR.
void control_flow_find_addressed(const char *text, struct map *addressed) {
  for (const char *at = text; (at = strstr(at, "blockaddress("));) {
    at += strlen("blockaddress(");
    struct token function = token_at(at), block = token_after(token_after(function));
    const char *bare = after_prefix(block.begin, "%ir-block.");
    FREED char *name = xformat("%%%.*s", (int)strcspn(bare ? bare : "", ")\n"), bare ? bare : "");
    map_put_word(addressed, key_of_block(function, bare ? token_at(name) : block), true);
  }
}

// Reads a function's blocks. Taking a block's address counts as two edges, so that the block is
// neither dropped nor merged.
static struct blocks blocks_of(const struct line *function, const struct map *addressed) {
  struct blocks blocks = {0};
  FOR_BODY(line, function) {
    if (line->kind == LINE_LABEL) {
      bool is_addressed = map_get_word(addressed, key_of_block(function->name, line->name)) != 0;
      ARRAY_PUSH(blocks, (struct block){.label = line, .edges_in = is_addressed ? 2 : 0});
      map_put_word(&blocks.number_of, name_key(line->name), blocks.count);
    }
    if (blocks.count)
      blocks.items[blocks.count - 1].last = line;
  }
  if (blocks.count)
    mark_reachable(&blocks);
  return blocks;
}

static void blocks_free(struct blocks *blocks) {
  free(blocks->items);
  map_free(&blocks->number_of);
}

void control_flow_order(const struct line *function, const struct map *addressed,
                        struct splices *splices) {
  FREED_BY(blocks_free) struct blocks blocks = blocks_of(function, addressed);
  bool is_in_order = true;
  FOR_ITEMS(block, blocks) {
    struct block *next = mergeable_successor(&blocks, block);
    is_in_order &= !next || next == block + 1;
    if (next)
      next->head = block;
  }
  struct text body = {0};
  if (is_in_order)
    return;
  // A block without a head starts a chain of blocks that can be merged, and each chain is written
  // in one piece.
  FOR_ITEMS(first, blocks)
    for (const struct block *block = first; !first->head && block;
         block = mergeable_successor(&blocks, block))
      text_append(&body, block->label->begin, (size_t)(block->last->end - block->label->begin));
  splices_add(splices, function->end, function->close->begin, text_take(&body));
}

void control_flow_repair(const struct line *function, const struct map *addressed,
                         struct splices *splices) {
  FREED_BY(blocks_free) struct blocks blocks = blocks_of(function, addressed);
  // A block that is merged loses its label, and the block above it loses its branch. An unreachable
  // block goes as a whole.
  const struct block *above = NULL;
  FOR_ITEMS(block, blocks) {
    block->head = above && mergeable_successor(&blocks, above) == block ? above->head : block;
    if (block->head != block)
      splices_add(splices, above->last->begin, above->last->end, NULL);
    if (block->head != block || !block->is_reached)
      splices_add(splices, block->label->begin,
                  block->is_reached ? block->label->end : block->last->end, NULL);
    above = block->is_reached ? block : above;
  }
  // The phis come last, as they need to know what every block was merged into.
  FOR_ITEMS(block, blocks)
    for (const struct line *line = block->label + 1; block->is_reached && is_phi(line); line++)
      repair_phi(&blocks, block, line, splices);
}

bool control_flow_has_several_blocks(const struct line *function) {
  FOR_BODY(line, function)
    if (line->kind == LINE_LABEL && line != function + 1)
      return true;
  return false;
}
