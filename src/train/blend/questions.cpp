#include "train/blend/questions.hpp"

#include <set>

namespace latentrec {
namespace {

// More than these add time and no accuracy.
constexpr size_t kQuestionsWithoutTimes = 4000;
constexpr std::array<size_t, kOccasions - 1> kQuestionsByOccasion = {1600, 2500, 2500};
constexpr int kQuestionsPerUser = 64;
constexpr int kLongestHistory = 1000;
// A set has from 1 to this many items, evenly in the logarithm, and up to kAnswersPerSet answers.
constexpr float kLargestSet = 40;
constexpr size_t kAnswersPerSet = 8;
// A user has one whole history and many parts of it, and it is the whole that lists are mostly made from.
constexpr float kImportanceOfAll = 12;
constexpr size_t kAnswersOfAll = 64;
// A question costs a pass over the items, so a larger catalogue than this gets fewer, down to a quarter.
constexpr double kLargeCatalogue = 50'000;

// An answer counts by the cube of its strength, so that a favourite outweighs what was merely tolerated.
float weightOf(float strength) { return strength > 0 ? strength * strength * strength : 0; }

struct Pick {
  float key;
  int user;
  // In the user's events in time order.
  int place;

  auto operator<=>(const Pick&) const = default;
};

// Asks about one held-out event at a time.
class Asker {
 public:
  Asker(const EventLog& log, double visitGap, Random& random, Questions& questions)
      : log_(log), visitGap_(visitGap), random_(random), questions_(questions) {}

  void ask(int user, int place) {
    order_ = std::span(log_.order).subspan(log_.events.starts[user], log_.events.count(user));
    if (!log_.isTimed) {
      if (hasRoom(Occasion::set)) add(Occasion::set, aboutTheRest(place, isNew(user, Occasion::set, 0)));
      return;
    }
    const auto [visitBegin, visitEnd] = runAround(place, visitGap_);
    const auto [tieBegin, tieEnd] = runAround(place, 0);
    const bool isAlone = visitEnd - visitBegin == 1;
    if (hasRoom(Occasion::set))
      add(Occasion::set, aboutASet(place, isAlone ? 0 : visitBegin, isAlone ? size() : visitEnd));
    if (visitBegin < tieBegin && hasRoom(Occasion::visit) && isNew(user, Occasion::visit, tieBegin))
      add(Occasion::visit, aboutWhatFollows(tieBegin, tieEnd));
    if (visitBegin > 0 && hasRoom(Occasion::comeback) && isNew(user, Occasion::comeback, visitBegin))
      add(Occasion::comeback, aboutWhatFollows(visitBegin, visitEnd));
  }

 private:
  int size() const { return static_cast<int>(order_.size()); }
  [[gnu::always_inline]] double timeAt(int place) const { return log_.timeAt(order_[place]); }
  bool isHeldOut(int place) const { return log_.isHeldOut[order_[place]] != 0; }
  bool hasRoom(Occasion occasion) const {
    const auto which = static_cast<int>(occasion);
    const size_t most = log_.isTimed ? kQuestionsByOccasion[which] : kQuestionsWithoutTimes;
    const double share = std::clamp(kLargeCatalogue / log_.events.columns, 0.25, 1.0);
    return static_cast<double>(questions_[which].size()) < share * static_cast<double>(most);
  }
  bool isNew(int user, Occasion occasion, int place) { return asked_.emplace(user, occasion, place).second; }

  void add(Occasion occasion, Question question) {
    if (question.events.size() > 0) questions_[static_cast<int>(occasion)].push_back(std::move(question));
  }

  // The places around this one between which no break is longer than `gap`.
  std::pair<int, int> runAround(int place, double gap) const {
    int begin = place;
    int end = place + 1;
    while (begin > 0 && timeAt(begin) - timeAt(begin - 1) <= gap) --begin;
    while (end < size() && timeAt(end) - timeAt(end - 1) <= gap) ++end;
    return {begin, end};
  }

  void addEvent(Question& question, int place, bool withTime) const {
    Entry entry = log_.events.view()[static_cast<int>(order_[place])];
    if (!withTime) entry.time = kAbsent;
    question.events.push(entry);
  }

  void addAnswer(Question& question, int place) const {
    const float weight = weightOf(log_.strengths[order_[place]]);
    if (!isHeldOut(place) || weight == 0) return;
    question.answers.push_back(log_.events.indices[order_[place]]);
    question.weights.push_back(weight);
  }

  size_t drawSetSize() { return static_cast<size_t>(std::pow(kLargestSet, random_.uniform())); }

  // Without times: the held-out events, from all of the others or from a few.
  Question aboutTheRest(int place, bool isFromAll) {
    const size_t wanted = isFromAll ? kLongestHistory : drawSetSize();
    Question question{.importance = isFromAll ? kImportanceOfAll : 1};
    for (int step = 0; step < size(); ++step) {
      const int other = (place + step) % size();
      if (isHeldOut(other)) {
        if (question.answers.size() < (isFromAll ? kAnswersOfAll : kAnswersPerSet))
          addAnswer(question, other);
      } else if (question.events.size() < wanted) {
        addEvent(question, other, false);
      } else {
        question.excluded.push_back(log_.events.indices[order_[other]]);
      }
    }
    return question;
  }

  // An event and some that are tied with it, from those nearest to it on both sides, without their times.
  Question aboutASet(int place, int begin, int end) {
    const size_t wanted = drawSetSize();
    Question question;
    addAnswer(question, place);
    for (int distance = 1; distance <= kLargestSet + kAnswersPerSet; ++distance) {
      for (const int other : {place - distance, place + distance}) {
        if (other < begin || other >= end) continue;
        if (question.events.size() < wanted) {
          addEvent(question, other, false);
        } else if (timeAt(other) == timeAt(place) && question.answers.size() < kAnswersPerSet) {
          addAnswer(question, other);
        }
      }
    }
    return question;
  }

  // The events from `begin` to `end`, from those before them.
  Question aboutWhatFollows(int begin, int end) const {
    Question question;
    question.time = timeAt(begin);
    for (int place = std::max(begin - kLongestHistory, 0); place < begin; ++place)
      addEvent(question, place, true);
    for (int place = begin; place < std::min(end, begin + kLongestHistory); ++place)
      addAnswer(question, place);
    return question;
  }

  const EventLog& log_;
  const double visitGap_;
  Random& random_;
  Questions& questions_;
  std::span<const uint32_t> order_;
  std::set<std::tuple<int, Occasion, int>> asked_;
};

}  // namespace

Task drawQuestions(const EventLog& log, double visitGap, Random& random, Questions& questions) {
  // Sorting by these keys draws events without replacement (Efraimidis and Spirakis, 2006), with the same
  // chance for each user, so that the busy ones do not decide alone.
  std::vector<Pick> picks;
  co_await eachRow(log.events, [&](int user) {
    const size_t first = picks.size();
    for (int place = 0; place < log.events.count(user); ++place) {
      const uint32_t position = log.order[log.events.starts[user] + place];
      if (log.isHeldOut[position] == 0) continue;
      if (const float weight = weightOf(log.strengths[position]); weight > 0)
        picks.push_back({-std::log(1 - random.uniform()) / weight, user, place});
    }
    for (Pick& pick : std::span(picks).subspan(first)) pick.key *= static_cast<float>(picks.size() - first);
  });
  std::sort(picks.begin(), picks.end());

  Asker asker(log, visitGap, random, questions);
  std::vector<uint8_t> counts(log.events.rows());
  size_t work = 0;
  for (const Pick& pick : picks) {
    if (counts[pick.user] == kQuestionsPerUser) continue;
    ++counts[pick.user];
    asker.ask(pick.user, pick.place);
    work += log.events.count(pick.user) + 16;
    if (work < kEntriesPerPause) continue;
    work = 0;
    co_await Pause{};
  }
}

}  // namespace latentrec
