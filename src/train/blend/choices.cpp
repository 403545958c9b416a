#include "train/blend/choices.hpp"

#include <numeric>

#include "linalg/largest.hpp"
#include "model/terms/trend.hpp"
#include "runtime/parallel.hpp"
#include "serve/user_state.hpp"
#include "train/blend/item_sampler.hpp"

namespace latentrec {
namespace {

constexpr int kBestCandidates = 80;
constexpr int kSeenCandidates = 40;
constexpr int kRandomCandidates = 8;
constexpr int kColdCandidates = 16;
constexpr float kRuledOut = -INFINITY;

class ChoiceFinder {
 public:
  ChoiceFinder(const Model& model, const BlendIndex& index, const ItemSampler& sampler, bool withSeen,
               uint64_t seed)
      : model_(model),
        index_(index),
        sampler_(sampler),
        withSeen_(withSeen),
        random_(seed),
        state_(model.ranker) {}

  // Adds the choice among all candidates and, if some were seen, that among the others, which is what a list
  // is made of by default.
  void find(const Question& question, std::vector<Choice>& choices) {
    const Entries events = byItem(question.events.view());
    const Entries history = mergeRepeats(events.view());
    state_.prepare({.history = history.view(), .events = events.view(), .time = question.time});
    findCandidates(question, history.indices);

    addChoice(question, 0, choices);
    if (seenCount_ > 0) addChoice(question, seenCount_, choices);
  }

 private:
  // Among the candidates from `first` on, if any of those that were ranked is an answer.
  void addChoice(const Question& question, size_t first, std::vector<Choice>& choices) const {
    const auto candidates = std::span(candidates_).subspan(first);
    const auto ranked = candidates.first(rankedCount_ - first);
    Choice choice{.lengthRow = state_.profile().weightRow % kLengths,
                  .toNextRow = state_.profile().toNextRow};
    // A question with many answers counts for more than one with a single answer, but not in proportion.
    const float scale = question.importance /
                        std::sqrt(std::accumulate(question.weights.begin(), question.weights.end(), 1e-9F));
    for (size_t answer = 0; answer < question.answers.size(); ++answer) {
      const auto found = std::ranges::find(ranked, question.answers[answer]);
      if (found == ranked.end()) continue;
      choice.weights.resize(candidates.size());
      choice.weights[found - ranked.begin()] = scale * question.weights[answer];
    }
    if (choice.weights.empty()) return;
    choice.signals = signalsOf(candidates);
    choices.push_back(std::move(choice));
  }

  void findCandidates(const Question& question, std::span<const int> seen) {
    state_.findBounds(index_, model_.data, scores_);
    std::fill(scores_.begin() + model_.data.items, scores_.end(), kRuledOut);
    for (const int item : model_.data.coldItems) {
      const float score = std::exchange(scores_[item], kRuledOut);
      if (guardsCold_ && std::ranges::count(question.answers, item) == 0) offer(item, score);
    }
    const auto bestCold = largest_.take(kColdCandidates);
    const std::vector<int> cold(bestCold.begin(), bestCold.end());
    for (const int item : question.excluded) scores_[item] = kRuledOut;
    candidates_.clear();
    for (const int item : seen) {
      const float score = std::exchange(scores_[item], kRuledOut);
      if (withSeen_) offer(item, score);
    }
    takeOffered(kSeenCandidates);
    seenCount_ = candidates_.size();
    const float floor = floorOfBest();
    for (int first = 0; first < std::ssize(scores_); first += kPacketSize) {
      if (!isAny(load(&scores_[first]) >= floor)) continue;
      for (int item = first; item < first + kPacketSize; ++item) {
        if (scores_[item] >= floor) offer(item, scores_[item]);
      }
    }
    takeOffered(kBestCandidates);
    rankedCount_ = candidates_.size();
    candidates_.insert(candidates_.end(), cold.begin(), cold.end());
    for (int draw = 0; draw < kRandomCandidates; ++draw) {
      const int item = sampler_.draw(draw, kRandomCandidates, random_);
      if (std::exchange(scores_[item], kRuledOut) != kRuledOut) candidates_.push_back(item);
    }
  }

  void offer(int index, float score) {
    // No score that matters is this far below zero.
    constexpr float kShift = 256;
    if (score > -kShift) largest_.offer(index, score + kShift);
  }

  void takeOffered(int most) {
    for (const int item : largest_.take(most)) {
      candidates_.push_back(item);
      scores_[item] = kRuledOut;
    }
  }

  // A score that the best candidates reach, and few others: each of that many groups of items has one as
  // high.
  float floorOfBest() {
    const int packets = packetsFor(static_cast<int>(scores_.size()));
    if (packets < kBestCandidates) return kRuledOut;
    std::array<float, size_t{kPacketSize} * kBestCandidates> highest{};
    highest.fill(kRuledOut);
    for (int first = 0; first < packets; first += kBestCandidates) {
      for (int group = 0; group < std::min(kBestCandidates, packets - first); ++group)
        store(highest.data(), group,
              greatest(load(highest.data(), group), load(scores_.data(), first + group)));
    }
    for (int group = 0; group < std::ssize(highest); ++group) offer(group, highest[group]);
    const auto groups = largest_.take(kBestCandidates);
    float floor = std::ssize(groups) < kBestCandidates ? kRuledOut : INFINITY;
    for (const int group : groups) floor = std::min(floor, highest[group]);
    return floor;
  }

  DenseMatrix signalsOf(std::span<const int> candidates) const {
    int width = 0;
    for (const auto& term : model_.ranker.terms) width += term->signalWeights.width();
    DenseMatrix matrix(static_cast<int>(candidates.size()), width);
    int column = 0;
    for (size_t term = 0; term < model_.ranker.terms.size(); ++term) {
      const int count = model_.ranker.terms[term]->signalWeights.width();
      for (int row = 0; row < matrix.rows(); ++row) {
        const SignalScorer::Signals values = state_.signalScorer(term).signals(candidates[row]);
        for (int signal = 0; signal < count; ++signal) matrix[row][column + signal] = values[signal];
      }
      column += count;
    }
    return matrix;
  }

  const Model& model_;
  const BlendIndex& index_;
  const ItemSampler& sampler_;
  const bool withSeen_;
  // Fitted trends often favour items with a short past, and must not lift those with none.
  const bool guardsCold_ = model_.ranker.find<TrendTerm>()->rates[kLatest] > 0;
  Random random_;
  UserState state_;
  Largest largest_;
  Vector scores_;
  // The best of the seen ones, the best of the others, and then cold and random ones.
  std::vector<int> candidates_;
  size_t seenCount_ = 0;
  size_t rankedCount_ = 0;
};

}  // namespace

Task findChoices(const Model& model, const std::vector<Question>& questions, bool withSeen, Random& random,
                 std::vector<Choice>& choices) {
  const BlendIndex& index = model.blendIndex();
  while (model.blendIndex().coveredItems < model.data.items) co_await Pause{};
  const ItemSampler sampler(model.data.itemCounts, 0);
  const uint64_t seed = random.next();
  const double cost = (model.ranker.embeddingWidth() / 16.0 + 1) * model.data.items + 5e4;
  const Ranges ranges(static_cast<int>(questions.size()), cost);
  std::vector<std::vector<Choice>> parts(ranges.size());
  co_await parallelFor(ranges.size(), [&](int range) {
    ChoiceFinder finder(model, index, sampler, withSeen, Random(seed + ranges.begin(range)).next());
    for (int at = ranges.begin(range); at < ranges.end(range); ++at) finder.find(questions[at], parts[range]);
  });
  for (std::vector<Choice>& part : parts) std::ranges::move(part, std::back_inserter(choices));
}

}  // namespace latentrec
