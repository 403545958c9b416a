#include "eval/questions.hpp"

#include <algorithm>

#include "data/counting_sort.hpp"
#include "data/grouping.hpp"

namespace latentrec {
namespace {

// A larger basket is asked for only this many of its items, evenly spaced, so that its cost is not quadratic.
constexpr int kMostPerBasket = 100;

// A row without a time is earlier than any other, and every stored row is earlier than a held-out one
// without.
bool isEarlier(double time, double than) { return !(time >= than); }

}  // namespace

Task Questions::set(const Model& model, Batch testing, QuestionOptions options) {
  data_ = &model.data;
  options_ = std::move(options);
  kind_ = options_.task == "next" ? Kind::next : options_.task == "basket" ? Kind::basket : Kind::rest;
  if (std::isnan(options_.relevantFrom)) options_.relevantFrom = model.meanRating;
  users_ = std::move(testing.users);
  seenBy_.assign(options_.items, -1);
  if (kind_ == Kind::next) {
    co_await groupInTimeOrder(std::move(testing.rows));
  } else {
    co_await groupByUser(std::move(testing.rows), static_cast<int>(users_.size()), options_.items, heldOut_);
  }
  co_await eachRow(heldOut_, [&](int asker) {
    if (kind_ == Kind::rest) askRest(asker);
    if (kind_ == Kind::next) askNext(asker);
    if (kind_ == Kind::basket) askBasket(asker);
  });
}

// Rows without times keep the order that they came in.
Task Questions::groupInTimeOrder(Rows rows) {
  CountingSort byUser;
  co_await byUser.count(rows.users, static_cast<int>(users_.size()));
  co_await byUser.sortEntries(rows.indices, rows);
  CsrMatrix grouped{std::move(rows), byUser.starts, options_.items};
  grouped.fillAbsentWeights();
  co_await inTimeOrder(grouped, heldOut_);
}

void Questions::askRest(int asker) {
  if (users_[asker] < 0) {
    ++skippedUsers_;
    return;
  }
  for (const int item : storedEvents(asker).touched()) seenBy_[item] = asker;
  ask({asker, 0, heldOut_.count(asker)});
}

void Questions::askNext(int asker) {
  const Row held = heldOut_[asker];
  const Entries stored = inTimeOrder(storedEvents(asker));
  const Row past = stored.view();
  for (int begin = 0, end = 0, known = 0; begin < held.size; begin = end) {
    for (++end; end < held.size && held.time(end) == held.time(begin);) ++end;
    for (; known < past.size && isEarlier(past.time(known), held.time(begin)); ++known)
      seenBy_[past.indices[known]] = asker;
    if (known + begin > 0) ask({asker, begin, end});
    for (int at = begin; at < end; ++at) seenBy_[held.indices[at]] = asker;
  }
}

void Questions::askBasket(int asker) {
  const int size = heldOut_.count(asker);
  const int asked = size < 2 ? 0 : std::min(size, kMostPerBasket);
  for (int number = 0; number < asked; ++number) {
    const auto at = static_cast<int>(int64_t{number} * size / asked);
    ask({asker, at, at + 1});
  }
}

void Questions::ask(Question question) {
  const Row held = heldOut_[question.asker];
  std::vector<int>& items = wanted_.indices;
  for (int at = question.begin; at < question.end; ++at) {
    const bool isLiked = !(held.rating(at) < static_cast<float>(options_.relevantFrom));
    if (isLiked && (options_.includeSeen || seenBy_[held.indices[at]] != question.asker))
      items.push_back(held.indices[at]);
  }
  const auto first = items.begin() + wanted_.starts.back();
  if (first == items.end()) return;
  std::sort(first, items.end());
  items.erase(std::unique(first, items.end()), items.end());
  wanted_.starts.push_back(items.size());
  questions_.push_back(question);
}

double Questions::timeOf(int question) const {
  const Question& asked = questions_[question];
  return kind_ == Kind::next && std::isnan(options_.time) ? heldOut_[asked.asker].time(asked.begin)
                                                          : options_.time;
}

Entries Questions::historyOf(int question) const {
  const auto [asker, begin, end] = questions_[question];
  const Row held = heldOut_[asker];
  const Row stored = kind_ == Kind::basket ? Row{} : storedEvents(asker);
  Entries history;
  for (int at = 0; at < stored.size; ++at) {
    if (kind_ == Kind::rest || isEarlier(stored.time(at), held.time(begin))) history.push(stored[at]);
  }
  const size_t first = heldOut_.starts[asker];
  history.append(heldOut_.view(first, first + begin));
  if (kind_ != Kind::basket) return history;
  history.append(heldOut_.view(first + end, first + held.size));
  history.times.clear();
  return history;
}

Query Questions::queryOf(int question, VisitorRows& scratch) const {
  const int user = users_[askerOf(question)];
  if (kind_ == Kind::rest) return storedQuery(*data_, user, timeOf(question));
  const Entries history = historyOf(question);
  Entries known;
  for (int at = 0; at < std::ssize(history); ++at) {
    if (history.indices[at] < knownItems()) known.push(history.view()[at]);
  }
  return scratch.queryOf(known.view(), user < 0 ? Row{} : data_->attributesByUser[user], timeOf(question));
}

}  // namespace latentrec
