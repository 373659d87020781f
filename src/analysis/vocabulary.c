#include "analysis/vocabulary.h"

#include "support/map.h"
#include "support/memory.h"

#include <ctype.h>
#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_WORD_BYTES = 200 };
enum presence { NOT_SOUGHT, SOUGHT_WHOLE, SOUGHT_AS_ENDING, FOUND };

bool is_word_byte(char byte) {
  return isalnum((unsigned char)byte) || byte == '_' || (unsigned char)byte >= 0x80;
}

// The hash runs from the end of a word to its start, so that it passes through the hashes of all of
// the word's endings.
static uintptr_t hash_with_earlier_byte(uintptr_t hash, char byte) {
  return (hash ^ (uintptr_t)tolower((unsigned char)byte)) * 0x100000001b3U + 1;
}

static uintptr_t hash_of_word(const char *word) {
  uintptr_t hash = 0;
  for (size_t i = strlen(word); i--;)
    hash = hash_with_earlier_byte(hash, word[i]);
  return hash;
}

// Marks each sought word that the data has as FOUND. TableGen stores a name only once if it is the
// ending of another, as S_ADD_U32 is of DS_ADD_U32, so endings count too. A word of letters alone
// must stand whole, or else too many of the user's words would pass.
static void find_words(const char *data, size_t size, struct map *words) {
  uintptr_t hash = 0;
  for (size_t i = size, length = 0; i--;) {
    bool is_in_word = (unsigned char)data[i] < 0x80 && is_word_byte(data[i]);
    length = is_in_word ? length + 1 : 0;
    hash = is_in_word ? hash_with_earlier_byte(hash, data[i]) : 0;
    enum presence presence =
        length && length <= MAX_WORD_BYTES ? (enum presence)map_get_word(words, hash) : NOT_SOUGHT;
    if (presence == SOUGHT_AS_ENDING ||
        (presence == SOUGHT_WHOLE && (!i || !isalpha((unsigned char)data[i - 1]))))
      map_put_word(words, hash, FOUND);
  }
}

static bool is_constant_data(const ElfW(Shdr) * section, size_t file_size) {
  return section->sh_type == SHT_PROGBITS && section->sh_flags & SHF_ALLOC &&
         !(section->sh_flags & (SHF_EXECINSTR | SHF_WRITE)) && section->sh_offset <= file_size &&
         section->sh_size <= file_size - section->sh_offset;
}

// Searches the sections of constant data, where a program's strings are. A file that is not ELF, or
// whose headers point outside it, is ignored.
static void find_words_in_elf(const char *file, size_t size, struct map *words) {
  const ElfW(Ehdr) *header = (const void *)file;
  if (size < sizeof *header || memcmp(file, ELFMAG, SELFMAG) != 0 ||
      header->e_shentsize != sizeof(ElfW(Shdr)) || header->e_shoff > size ||
      header->e_shnum > (size - header->e_shoff) / sizeof(ElfW(Shdr)))
    return;
  for (size_t i = 0; i < header->e_shnum; i++) {
    ElfW(Shdr) section;
    memcpy(&section, file + header->e_shoff + i * sizeof section, sizeof section);
    if (is_constant_data(&section, size))
      find_words(file + section.sh_offset, section.sh_size, words);
  }
}

void vocabulary_remove_words_of(const char *path, struct list *words) {
  int descriptor = path && words->count ? open(path, O_RDONLY | O_CLOEXEC) : -1;
  if (descriptor < 0)
    return;
  size_t size = (size_t)lseek(descriptor, 0, SEEK_END);
  char *file = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  close(descriptor);
  if (file == MAP_FAILED)
    return;
  FREED_BY(map_free) struct map sought = {0};
  FOR_ITEMS(word, *words)
    map_put_word(&sought, hash_of_word(*word),
                 strpbrk(*word, "_0123456789") ? SOUGHT_AS_ENDING : SOUGHT_WHOLE);
  find_words_in_elf(file, size, &sought);
  munmap(file, size);
  for (size_t i = words->count; i--;)
    if (map_get_word(&sought, hash_of_word(words->items[i])) == FOUND)
      list_remove(words, i);
}
