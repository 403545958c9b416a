#include "train/blend/signal_weights.hpp"

#include <numeric>

#include <string_view>

#include "model/terms/content.hpp"
#include "model/terms/factors.hpp"
#include "model/terms/neighbours.hpp"
#include "model/terms/softmax.hpp"
#include "model/terms/trend.hpp"
#include "train/blend/regression.hpp"

namespace latentrec {
namespace {

// A term is dropped if it gains less log-likelihood than this for each answer.
constexpr double kLeastGain = 0.003;

struct SignalDefaults {
  float weight = 0;
  // A signal of likeness may not count against an item, so a liked item is never the reason against its
  // neighbour, and a dislike always pushes away.
  float least = 0;
  float withoutHistory = 0;
};

// Where all items are about as popular, a held-out event makes its own item the rarer one, and the fit turns
// against popularity. An item that then gained buyers through `update` would sink. Real logs stay above this
// sum of the popularity weights, so a lower one is taken as zero.
void limitAversionToPopularity(TrendTerm& term) {
  constexpr float kLeastSum = -0.6F;
  for (int row = 0; row < kWeightRows; ++row) {
    float* const weights = term.signalWeights[row];
    const float sum = std::accumulate(weights, weights + kHorizons, 0.0F);
    if (sum < kLeastSum) weights[TrendTerm::kPopular] -= sum;
  }
}

std::vector<SignalDefaults> defaultsOf(const Term& term) {
  constexpr float kFree = -INFINITY;
  const std::string_view name = term.name();
  if (name == TrendTerm::kName)
    return {{0, kFree, 0}, {0.2F, kFree, 0.3F}, {0.2F, kFree, 0.7F}, {0.5F, 0.25F, 0.5F}, {0, kFree, 0}};
  if (name == FactorTerm::kName) return {{0.7F, 0, 0.2F}, {0.3F, 0, 1}};
  if (name == SoftmaxTerm::kName) return {{0.3F}, {0.05F}};
  if (name == NeighbourTerm::kName) return {{0.1F}, {0.4F}, {0.3F}};
  if (name == ContentTerm::kName)
    return {{ContentTerm::kDefaultWeights[0], 0.02F}, {ContentTerm::kDefaultWeights[1], 0.1F}};
  return std::vector<SignalDefaults>(term.signalNames().size(), {0, kFree});
}

// Calls `visit(weight, position)` for each weight of an occasion, with its position in a Regression's.
template <class Visit>
void eachWeight(TermSum& blend, Occasion occasion, Visit visit) {
  Eigen::Index position = 0;
  for (int length = 0; length < kLengths; ++length) {
    for (const auto& term : blend.terms) {
      float* const row = term->signalWeights[static_cast<int>(occasion) * kLengths + length];
      for (int signal = 0; signal < term->signalWeights.width(); ++signal) visit(row[signal], position++);
    }
  }
}

// Whether the term earned so little that it has been dropped from the regressions.
bool dropIfIdle(const TermSum& blend, const Term& term, std::span<Regression> regressions) {
  int first = 0;
  for (size_t at = 0; blend.terms[at].get() != &term; ++at) first += blend.terms[at]->signalWeights.width();
  const int count = term.signalWeights.width();
  for (const Regression& regression : regressions) {
    if (regression.lossWithout(first, count) > kLeastGain * regression.evidence()) return false;
  }
  for (Regression& regression : regressions) regression.drop(first, count);
  return true;
}

}  // namespace

void setDefaultWeights(TermSum& blend) {
  for (const auto& term : blend.terms) {
    const std::vector<SignalDefaults> defaults = defaultsOf(*term);
    term->signalWeights = DenseMatrix(kWeightRows, static_cast<int>(defaults.size()));
    for (int row = 0; row < kWeightRows; ++row) {
      const bool hasHistory = row / kLengths != static_cast<int>(Occasion::noHistory);
      for (size_t signal = 0; signal < defaults.size(); ++signal)
        term->signalWeights[row][signal] =
            hasHistory ? defaults[signal].weight : defaults[signal].withoutHistory;
    }
  }
}

Task fitWeights(Model& model, const EventLog& log, bool hasRepeats, std::vector<const Term*> optional,
                Random& random) {
  TermSum& blend = model.ranker;
  Questions questions;
  co_await drawQuestions(log, blend.blend->visitGap, random, questions);
  Vector least;
  for (const auto& term : blend.terms) {
    for (const SignalDefaults& signal : defaultsOf(*term)) least.push_back(signal.least);
  }
  Eigen::VectorXd prior(kLengths * least.size());
  eachWeight(blend, Occasion::set, [&](float weight, Eigen::Index position) { prior[position] = weight; });

  // Each occasion is pulled toward the one before, and takes its weights if it has no questions. Every kind
  // of data has sets, and then comes the occasion of which there is more.
  const auto questionsOf = [&](Occasion occasion) -> auto& { return questions[static_cast<int>(occasion)]; };
  std::array occasions{Occasion::set, Occasion::visit, Occasion::comeback};
  if (questionsOf(Occasion::visit).size() < questionsOf(Occasion::comeback).size())
    std::swap(occasions[1], occasions[2]);
  std::vector<Regression> regressions;
  for (const Occasion occasion : occasions) {
    if (!regressions.empty() && questionsOf(occasion).empty()) break;
    std::vector<Choice> choices;
    const bool withSeen = hasRepeats && (occasion != Occasion::set || !log.isTimed);
    co_await findChoices(model, questionsOf(occasion), withSeen, random, choices);
    co_await regressions.emplace_back(prior, least).fit(choices);
    prior = regressions.back().weights();
  }

  std::erase_if(optional, [&](const Term* term) { return !dropIfIdle(blend, *term, regressions); });
  for (size_t at = 0; at < occasions.size(); ++at) {
    const Eigen::VectorXd& weights = regressions[std::min(at, regressions.size() - 1)].weights();
    eachWeight(blend, occasions[at],
               [&](float& weight, Eigen::Index position) { weight = static_cast<float>(weights[position]); });
  }
  limitAversionToPopularity(*blend.find<TrendTerm>());
  std::erase_if(blend.terms, [&](const auto& term) { return std::ranges::count(optional, term.get()) > 0; });
}

}  // namespace latentrec
