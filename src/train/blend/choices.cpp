#include "train/blend/choices.hpp"

#include <numeric>

#include "linalg/largest.hpp"
#include "runtime/parallel.hpp"
#include "serve/user_state.hpp"

namespace latentrec {
namespace {

constexpr int kBestCandidates = 80;
constexpr int kSeenCandidates = 40;
constexpr int kRandomCandidates = 8;
constexpr float kRuledOut = -INFINITY;

class ChoiceFinder {
 public:
  ChoiceFinder(const Model& model, const BlendIndex& index, const std::vector<double>& cumulative,
               bool withSeen, uint64_t seed)
      : model_(model),
        index_(index),
        cumulative_(cumulative),
        withSeen_(withSeen),
        random_(seed),
        state_(model.ranker) {}

  Choice find(const Question& question) {
    const Entries events = byItem(question.events.view());
    const Entries history = mergeRepeats(events.view());
    state_.prepare({.history = history.view(), .events = events.view(), .time = question.time});
    findCandidates(question, history.indices);

    Choice choice{.lengthRow = state_.profile().weightRow % kLengths,
                  .toNextRow = state_.profile().toNextRow};
    // A question with many answers counts for more than one with a single answer, but not in proportion.
    const float scale = question.importance /
                        std::sqrt(std::accumulate(question.weights.begin(), question.weights.end(), 1e-9F));
    for (size_t answer = 0; answer < question.answers.size(); ++answer) {
      const auto found = std::find(candidates_.begin(), candidates_.end(), question.answers[answer]);
      if (found == candidates_.end() || found - candidates_.begin() >= rankedCount_) continue;
      choice.weights.resize(candidates_.size());
      choice.weights[found - candidates_.begin()] = scale * question.weights[answer];
    }
    if (!choice.weights.empty()) choice.signals = signals();
    return choice;
  }

 private:
  void findCandidates(const Question& question, std::span<const int> seen) {
    state_.findBounds(index_, model_.data, scores_);
    std::fill(scores_.begin() + model_.data.items, scores_.end(), kRuledOut);
    for (const int item : model_.data.coldItems) scores_[item] = kRuledOut;
    for (const int item : question.excluded) scores_[item] = kRuledOut;
    candidates_.clear();
    for (const int item : seen) {
      const float score = std::exchange(scores_[item], kRuledOut);
      if (withSeen_) offer(item, score);
    }
    takeOffered(kSeenCandidates);
    const float floor = floorOfBest();
    for (int first = 0; first < std::ssize(scores_); first += kPacketSize) {
      if (!isAny(load(&scores_[first]) >= floor)) continue;
      for (int item = first; item < first + kPacketSize; ++item) {
        if (scores_[item] >= floor) offer(item, scores_[item]);
      }
    }
    takeOffered(kBestCandidates);
    rankedCount_ = std::ssize(candidates_);
    for (int draw = 0; draw < kRandomCandidates; ++draw) {
      const double level =
          cumulative_.back() * (draw + static_cast<double>(random_.uniform())) / kRandomCandidates;
      const auto item =
          std::upper_bound(cumulative_.begin(), cumulative_.end() - 1, level) - cumulative_.begin();
      if (std::exchange(scores_[item], kRuledOut) != kRuledOut) candidates_.push_back(static_cast<int>(item));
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

  DenseMatrix signals() const {
    int width = 0;
    for (const auto& term : model_.ranker.terms) width += term->signalWeights.width();
    DenseMatrix matrix(static_cast<int>(candidates_.size()), width);
    int column = 0;
    for (size_t term = 0; term < model_.ranker.terms.size(); ++term) {
      const int count = model_.ranker.terms[term]->signalWeights.width();
      for (int row = 0; row < matrix.rows(); ++row) {
        const SignalScorer::Signals values = state_.signalScorer(term).signals(candidates_[row]);
        for (int signal = 0; signal < count; ++signal) matrix[row][column + signal] = values[signal];
      }
      column += count;
    }
    return matrix;
  }

  const Model& model_;
  const BlendIndex& index_;
  const std::vector<double>& cumulative_;
  const bool withSeen_;
  Random random_;
  UserState state_;
  Largest largest_;
  Vector scores_;
  // The ranked ones, and then the random ones.
  std::vector<int> candidates_;
  ptrdiff_t rankedCount_ = 0;
};

}  // namespace

Task findChoices(const Model& model, const std::vector<Question>& questions, bool withSeen, Random& random,
                 std::vector<Choice>& choices) {
  const BlendIndex& index = model.blendIndex();
  while (model.blendIndex().coveredItems < model.data.items) co_await Pause{};
  std::vector<double> cumulative;
  double sum = 0;
  for (const int count : model.data.itemCounts) cumulative.push_back(sum += std::sqrt(count));
  const uint64_t seed = random.next();
  choices.resize(questions.size());
  const double cost = (model.ranker.embeddingWidth() / 16.0 + 1) * model.data.items + 5e4;
  co_await parallelFor(Ranges(static_cast<int>(questions.size()), cost), [&](int begin, int end) {
    ChoiceFinder finder(model, index, cumulative, withSeen, Random(seed + begin).next());
    for (int at = begin; at < end; ++at) choices[at] = finder.find(questions[at]);
  });
  std::erase_if(choices, [](const Choice& choice) { return choice.weights.empty(); });
}

}  // namespace latentrec
