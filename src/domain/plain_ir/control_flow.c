#include "domain/plain_ir/control_flow.h"

struct block {
  const struct line *label, *last;
  const struct block *head; // that it is joined to, or itself
  size_t edges_in;
  bool is_reached;
};

struct blocks {
  struct block *items;
  size_t count;
  struct map number_of; // from a name's key, plus one
};

static struct block *block_named(const struct blocks *blocks, struct token name) {
  size_t number = name.kind == TOKEN_NAME ? map_get_word(&blocks->number_of, name_key(name)) : 0;
  return number ? &blocks->items[number - 1] : NULL;
}

static void reach_from_entry(struct blocks *blocks) {
  FREED_ITEMS ARRAY(struct block *) waiting = {0};
  blocks->items->is_reached = true;
  ARRAY_PUSH(waiting, blocks->items);
  for (size_t i = 0; i < waiting.count; i++) {
    FOR_SUCCESSORS(label, waiting.items[i]->last) {
      struct block *next = block_named(blocks, token_after(label));
      if (next && !next->edges_in++ && !next->is_reached)
        ARRAY_PUSH(waiting, next);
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

// Each edge is `[ value, %block ]`, and stands as often as the block leads here.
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
      // It goes with the comma before it, or while it is the first with that after it.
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

// The block that always follows this one and no other, or NULL.
static struct block *sequel_of(const struct blocks *blocks, const struct block *block) {
  struct token opcode = line_opcode(block->last), label = token_after(opcode);
  struct block *next = block->is_reached && token_is(opcode, "br") && token_is(label, "label")
                           ? block_named(blocks, token_after(label))
                           : NULL;
  return next && next->edges_in == 1 && next != blocks->items && !is_phi(next->label + 1) ? next
                                                                                          : NULL;
}

static struct blocks blocks_of(const struct line *function) {
  struct blocks blocks = {0};
  FOR_BODY(line, function) {
    if (line->kind == LINE_LABEL) {
      ARRAY_PUSH(blocks, (struct block){.label = line});
      map_put_word(&blocks.number_of, name_key(line->name), blocks.count);
    }
    if (blocks.count)
      blocks.items[blocks.count - 1].last = line;
  }
  if (blocks.count)
    reach_from_entry(&blocks);
  return blocks;
}

static void blocks_free(struct blocks *blocks) {
  free(blocks->items);
  map_free(&blocks->number_of);
}

void control_flow_order(const struct line *function, struct splices *splices) {
  FREED_BY(blocks_free) struct blocks blocks = blocks_of(function);
  bool is_in_order = true;
  FOR_ITEMS(block, blocks) {
    struct block *next = sequel_of(&blocks, block);
    is_in_order &= !next || next == block + 1;
    if (next)
      next->head = block;
  }
  struct text body = {0};
  if (is_in_order)
    return;
  FOR_ITEMS(first, blocks)
    for (const struct block *block = first; !first->head && block;
         block = sequel_of(&blocks, block))
      text_append(&body, block->label->begin, (size_t)(block->last->end - block->label->begin));
  splices_add(splices, function->end, function->close->begin, text_take(&body));
}

void control_flow_repair(const struct line *function, struct splices *splices) {
  FREED_BY(blocks_free) struct blocks blocks = blocks_of(function);
  const struct block *above = NULL;
  FOR_ITEMS(block, blocks) {
    block->head = above && sequel_of(&blocks, above) == block ? above->head : block;
    if (block->head != block)
      splices_add(splices, above->last->begin, above->last->end, NULL);
    if (block->head != block || !block->is_reached)
      splices_add(splices, block->label->begin,
                  block->is_reached ? block->label->end : block->last->end, NULL);
    above = block->is_reached ? block : above;
  }
  FOR_ITEMS(block, blocks)
    for (const struct line *line = block->label + 1; block->is_reached && is_phi(line); line++)
      repair_phi(&blocks, block, line, splices);
}

bool control_flow_has_blocks(const struct line *function) {
  FOR_BODY(line, function)
    if (line->kind == LINE_LABEL && line != function + 1)
      return true;
  return false;
}
