// The search walks through the schedule and tests one chunk of sites in each step. A "winner" is a
// step whose candidate is still interesting. Several winners of one level are collected and tested
// together; if their union is not interesting, bisection finds a prefix of them that is. The host
// accepts that union as the new current module, and the schedule goes on from there. Idle workers
// run ahead through the steps that will be needed if nothing wins.
#include "search/search.h"

#include "search/schedule.h"
#include "support/map.h"
#include "support/text.h"

#include <string.h>

// These constants bound how many winners of one level are collected before they are tested
// together. The number grows while the unions of winners stay interesting, and shrinks when they do
// not.
enum { LEAST_WINNERS = 4, FIRST_WINNERS = 8, MOST_WINNERS = 64 };
enum { LOOKAHEAD_PER_WORKER = 16 };

// A trial and its state. The trial comes first, so that the host's pointer to it is also a pointer
// to the record.
struct record {
  struct trial trial;
  bool is_started;
};

// One trial of the schedule, and the cursor just past that trial.
struct step {
  struct record *record;
  struct cursor after;
};

struct search {
  const struct search_host *host;
  struct schedule schedule;
  size_t running, winners_wanted;
  // The records hold every trial of the current module, so that no trial is run twice.
  ARRAY(struct record *) records;
  // This maps the hash of a trial to the index of its record plus one.
  struct map record_of;
  // The steps are the schedule from the current module on, as far as it has been unrolled.
  ARRAY(struct step) steps;
  // The horizon is the cursor just past the last of the steps.
  struct cursor horizon;
  // This is set once the steps reach the end of the schedule.
  bool is_unrolled;
};

// Returns the record of the trial with this pass and these ranges, and creates it on first use.
static struct record *find_record(struct search *search, size_t pass,
                                  const struct site_range *ranges, size_t count) {
  uintptr_t key = hash_bytes(ranges, count * sizeof *ranges) * (2 * pass + 1);
  uintptr_t number = map_get_word(&search->record_of, key);
  if (number)
    return search->records.items[number - 1];
  struct record *record = xcalloc(1, sizeof *record);
  record->trial = (struct trial){.pass = pass,
                                 .ranges = xcalloc(count, sizeof *ranges),
                                 .range_count = count,
                                 .verdict = VERDICT_UNKNOWN};
  memcpy(record->trial.ranges, ranges, count * sizeof *ranges);
  ARRAY_PUSH(search->records, record);
  map_put_word(&search->record_of, key, search->records.count);
  return record;
}

static bool is_judged(const struct record *record) {
  return record->trial.verdict != VERDICT_UNKNOWN;
}

static bool is_interesting(const struct record *record) {
  return record->trial.verdict == VERDICT_INTERESTING;
}

static bool has_idle_worker(const struct search *search) {
  return search->running < search->host->workers;
}

// Starts the trial if it still needs a verdict and a worker is idle.
static void start(struct search *search, struct record *record) {
  if (record->is_started || is_judged(record) || !has_idle_worker(search))
    return;
  record->is_started = true;
  search->running++;
  search->host->start(search->host->context, &record->trial);
}

// Tells the host to drop a started trial, which cancels the trial if it is still running.
static void release(struct search *search, struct record *record) {
  if (!record->is_started)
    return;
  record->is_started = false;
  search->running -= !is_judged(record);
  search->host->release(search->host->context, &record->trial);
}

// Waits for the verdict on any running trial. Returns false if the host ends the search.
static bool wait_for_one(struct search *search) {
  struct record *record = (struct record *)search->host->wait(search->host->context);
  if (!record)
    return false;
  search->running--;
  // The host must keep the candidate of a winner, because that may yet be accepted.
  if (!is_interesting(record))
    release(search, record);
  return true;
}

static void cancel_running(struct search *search) {
  for (size_t i = 0; search->running && i < search->records.count; i++)
    if (!is_judged(search->records.items[i]))
      release(search, search->records.items[i]);
}

// Drops all trials and steps, because their site numbers are valid only for the current module.
static void forget_module(struct search *search) {
  for (size_t i = 0; i < search->records.count; i++) {
    release(search, search->records.items[i]);
    free(search->records.items[i]->trial.ranges);
    free(search->records.items[i]);
  }
  search->records.count = search->steps.count = 0;
  search->is_unrolled = false;
  map_free(&search->record_of);
}

// Unrolls the schedule up to the index, and returns that step, or NULL if the schedule ends before
// it.
static const struct step *step_at(struct search *search, size_t index) {
  struct site_range chunk;
  while (index >= search->steps.count && !search->is_unrolled) {
    search->is_unrolled = !schedule_next(&search->schedule, &search->horizon, &chunk);
    if (!search->is_unrolled)
      ARRAY_PUSH(search->steps, (struct step){find_record(search, search->horizon.pass, &chunk, 1),
                                              search->horizon});
  }
  return index < search->steps.count ? &search->steps.items[index] : NULL;
}

// Whether the steps after this one matter, given how many have won up to and including it.
static bool needs_next_step(struct search *search, const struct step *step, size_t winners) {
  return !winners || (winners < search->winners_wanted && schedule_level_has_more(&step->after) &&
                      schedule_level_combines(&search->schedule, &step->after));
}

// Keeps the workers busy with the steps from `index` on, on the guess that they will be needed.
static void look_ahead(struct search *search, size_t index, size_t winners) {
  size_t end = index + LOOKAHEAD_PER_WORKER * search->host->workers;
  for (const struct step *step;
       index < end && has_idle_worker(search) && (step = step_at(search, index)); index++) {
    start(search, step->record);
    winners += is_interesting(step->record);
    if (!needs_next_step(search, step, winners))
      break;
  }
}

struct winners {
  struct step items[MOST_WINNERS];
  size_t count;
  struct cursor end; // The cursor just past the last step that was read.
};

// Reads the verdicts in the order of the schedule, until there are enough winners or the schedule
// ends. Returns false if the host ends the search.
static bool collect_winners(struct search *search, struct winners *winners) {
  winners->count = 0;
  for (size_t index = 0; step_at(search, index); index++) {
    struct step step = search->steps.items[index];
    const struct search_host *host = search->host;
    // The host hears of each step in the order of the schedule, and not as workers start it, so
    // that what it does then is the same for any number of workers.
    if (!winners->count && host->reach && !host->reach(host->context, step.record->trial.pass))
      return false;
    while (!is_judged(step.record)) {
      look_ahead(search, index, winners->count);
      if (!wait_for_one(search))
        return false;
    }
    if (is_interesting(step.record))
      winners->items[winners->count++] = step;
    else if (host->reject)
      host->reject(host->context, &step.record->trial);
    winners->end = step.after;
    if (!needs_next_step(search, &step, winners->count))
      break;
  }
  return true;
}

// Returns the record of the trial that makes the edits of the first `count` winners at once.
static struct record *union_of(struct search *search, const struct winners *winners, size_t count) {
  struct site_range ranges[MOST_WINNERS];
  size_t used = 0;
  for (size_t i = 0; i < count; i++) {
    struct site_range range = winners->items[i].record->trial.ranges[0];
    // Adjacent ranges are joined, so that equal sets of sites find the same record.
    if (used && ranges[used - 1].end == range.begin)
      ranges[used - 1].end = range.end;
    else
      ranges[used++] = range;
  }
  return find_record(search, winners->end.pass, ranges, used);
}

// Starts the unions that a bisection between these two counts may ask for, the nearest first.
static void start_bisection(struct search *search, const struct winners *winners, size_t good,
                            size_t bad) {
  // The queue walks the tree of the bisection breadth first. Each interval is followed by its upper
  // and its lower half.
  struct {
    size_t good, bad;
  } queue[2 * MOST_WINNERS] = {{good, bad}};
  for (size_t head = 0, tail = 1; head < tail && has_idle_worker(search); head++) {
    size_t middle = (queue[head].good + queue[head].bad) / 2;
    if (middle == queue[head].good)
      continue;
    start(search, union_of(search, winners, middle));
    queue[tail] = queue[tail + 1] = queue[head];
    queue[tail++].good = middle;
    queue[tail++].bad = middle;
  }
}

// Returns how many of the winners, from the first on, are still interesting together. Returns 0 if
// the host ends the search.
static size_t merge_winners(struct search *search, const struct winners *winners) {
  cancel_running(search);
  // The first `good` winners are known to be interesting together, and the first `bad` are not. The
  // union of all is tried first, so `bad` starts beyond it.
  size_t good = 1, bad = winners->count + 1;
  for (size_t count = winners->count; count > good; count = (good + bad) / 2) {
    struct record *record = union_of(search, winners, count);
    while (!is_judged(record)) {
      start(search, record);
      start_bisection(search, winners, good, bad > winners->count ? winners->count : bad);
      if (!wait_for_one(search))
        return 0;
    }
    *(is_interesting(record) ? &good : &bad) = count;
    // The unions that the verdict has put out of question are cancelled, to free their workers.
    for (size_t unneeded = 2; unneeded <= winners->count; unneeded++)
      if ((unneeded < good || unneeded > bad) && !is_judged(union_of(search, winners, unneeded)))
        release(search, union_of(search, winners, unneeded));
  }
  return good;
}

// Collects twice as many winners next time if a full set held together, and half as many if the
// union broke early.
static void adapt_winners_wanted(struct search *search, size_t found, size_t merged) {
  if (merged == search->winners_wanted && merged < MOST_WINNERS)
    search->winners_wanted *= 2;
  else if (merged < found && merged < search->winners_wanted / 2 &&
           search->winners_wanted > LEAST_WINNERS)
    search->winners_wanted /= 2;
}

// Makes the union of as many winners as possible the current module. Returns false if the host ends
// the search.
static bool take_winners(struct search *search, const struct winners *winners) {
  size_t merged = merge_winners(search, winners);
  if (!merged)
    return false;
  cancel_running(search);
  if (!search->host->accept(search->host->context, &union_of(search, winners, merged)->trial))
    return false;
  // The winners after the one that spoiled the union get another chance on the new module.
  search->horizon = merged < winners->count ? winners->items[merged].after : winners->end;
  adapt_winners_wanted(search, winners->count, merged);
  forget_module(search);
  schedule_rebase(&search->schedule, &search->horizon);
  return true;
}

bool search_run(const struct search_host *host, const struct pass_info *passes, size_t pass_count,
                const bool *enabled) {
  struct search search = {.host = host,
                          .schedule = {.host = host,
                                       .passes = passes,
                                       .pass_count = pass_count,
                                       .enabled = enabled,
                                       .lists = xcalloc(pass_count, sizeof(struct site_list))},
                          .winners_wanted = FIRST_WINNERS};
  struct winners winners;
  bool going = true;
  // A collection without winners has reached the end of the schedule, so the search is done.
  while (going && (going = collect_winners(&search, &winners)) && winners.count)
    going = take_winners(&search, &winners);
  forget_module(&search);
  free(search.records.items);
  free(search.steps.items);
  free(search.schedule.lists);
  return going;
}
