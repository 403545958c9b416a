// The default model. It ranks with a blend of several signals, and predicts ratings with bayesian-mf. The
// signals are first learned without the latest events, their weights are fitted to those, and then the
// signals that earned their place learn from all of the events.

#include "model/terms/repeats.hpp"
#include "train/bayesian/bayesian_mf.hpp"
#include "train/blend/item_vectors.hpp"
#include "train/blend/rule.hpp"
#include "train/blend/sampled_softmax.hpp"
#include "train/blend/signal_weights.hpp"
#include "train/blend/trends.hpp"
#include "train/neighbours/co_occurrence.hpp"
#include "train/preferences.hpp"
#include "train/spectral/spectral_ranker.hpp"

namespace latentrec {
namespace {

// A tenth of the events are held out, up to as many as the weights can use. A toy table needs all of its own.
int heldOutCount(size_t events) {
  return events < 200 ? 0 : static_cast<int>(std::min<size_t>(events / 10, 20'000));
}

// Which signals a blend has, and how large they are. A size of zero leaves one out.
struct Design {
  int spectralRank = 0;
  int softmaxWidth = 0;
  int neighbours = 0;
  bool hasRepeats = false;
  bool hasContent = false;
};

Design designFor(Trainer& trainer, const EventLog& log) {
  const auto pairs = static_cast<double>(trainer.interactions().size());
  const bool isOrderOfClicks = log.isTimed && trainer.ratings.count == 0;
  // On a large log of short sequences of them, spectral factors cost more than all else and add nothing.
  const bool isClickstream = isOrderOfClicks && trainer.userAttributes().columns == 0 && pairs >= 50'000 &&
                             pairs < 20.0 * trainer.users();
  Design design;
  if (isClickstream) {
    design.softmaxWidth = trainer.options.resolveInteger("factors", 64);
    design.neighbours = 32;
  } else {
    // Where there is an order of clicks, neighbours tell what the weaker factors would.
    // Elsewhere, a small table supports fewer, but under 96 a short history's list leans to best-sellers.
    const int supported = std::clamp(padded(std::min(trainer.users(), trainer.items()) / 14), 96, 128);
    design.spectralRank = trainer.options.resolveInteger("factors", isOrderOfClicks ? 64 : supported);
    // A gradient method needs more steps than a small table gives.
    design.softmaxWidth = pairs >= 5000 ? 32 : 0;
    // Factors know less of items with few users, and more neighbours make up for it.
    design.neighbours = pairs < 40.0 * trainer.items() ? 64 : isOrderOfClicks ? 13 : 16;
  }
  design.hasRepeats = pairs < 0.99 * static_cast<double>(log.events.size());
  const Dataset& data = trainer.model.data;
  design.hasContent = data.itemAttributes > 0;
  for (int item = 0; item < data.items && !design.hasContent; ++item)
    design.hasContent = data.wordsByItem[item].size > 0;
  return design;
}

// Learns the signals twice. The factors go on from where the first time left them.
class SignalTrainer {
 public:
  Design design;
  Decomposition decomposition;

  SignalTrainer(Trainer& trainer, const EventLog& log)
      : design(designFor(trainer, log)),
        trainer_(trainer),
        log_(log),
        softmax_(trainer.items(), design.softmaxWidth, trainer.random) {}

  // Adds the terms to `model`'s ranker, with default weights, and reports progress up to `fraction`.
  Task learn(bool withHeldOut, double fraction, Model& model) {
    const double from = trainer_.progress().fraction;
    TermSum& blend = model.ranker;
    if (design.spectralRank > 0) co_await learnSpectral(withHeldOut, (from + fraction) / 2, blend);
    SoftmaxTerm* const softmax = design.softmaxWidth > 0 ? &blend.add<SoftmaxTerm>() : nullptr;
    co_await countTrends(log_, withHeldOut, blend.add<TrendTerm>());
    if (design.hasRepeats) blend.add<RepeatTerm>().recentGain = 4;
    ContentTerm* const content = design.hasContent ? &addContentTerm(blend) : nullptr;
    if (content != nullptr) content->describe(model.data);
    Sequences sequences;
    co_await likedSequences(log_, withHeldOut, sequences);
    auto& neighbours = blend.add<NeighbourTerm>();
    co_await findNeighbours(sequences, design.neighbours, neighbours);
    if (softmax != nullptr) {
      co_await runEpochs(sequences, fraction);
      co_await smoothOverNeighbours(softmax_.vectors(), sequences, neighbours, *softmax);
      if (content != nullptr) co_await placeByContent(*content, sequences, *softmax);
    }
    setDefaultWeights(blend);
    isFirstTime_ = false;
  }

  // The error of the mean until ratings have been fitted, and otherwise that of the first term.
  double loss() const {
    if (trainer_.ratings.count > 0) return trainer_.ratings.spread;
    return design.spectralRank > 0 ? decomposition.unexplained : softmax_.loss();
  }

 private:
  Task learnSpectral(bool withHeldOut, double fraction, TermSum& blend) {
    CsrMatrix earlier;
    if (!withHeldOut) co_await earlierPairs(log_, trainer_.interactions(), earlier);
    // The second time refines the first. More passes gain about a percent, which small data can afford.
    const int passes = (isFirstTime_ ? 2 : 1) * (trainer_.interactions().size() < 200'000 ? 2 : 1);
    co_await decompose(trainer_, withHeldOut ? trainer_.interactions() : earlier,
                       {design.spectralRank, fraction, passes}, decomposition);
    co_await addSpectralTerm(trainer_, decomposition, blend);
  }

  Task runEpochs(const Sequences& sequences, double fraction) {
    const int epochs = isFirstTime_ ? 3 : 2;
    const double from = trainer_.progress().fraction;
    if (isFirstTime_) co_await softmax_.start();
    for (int epoch = 1; epoch <= epochs; ++epoch) {
      co_await softmax_.runEpoch(sequences);
      co_await trainer_.report(from + (fraction - from) * epoch / epochs, 0, loss());
    }
  }

  Trainer& trainer_;
  const EventLog& log_;
  SampledSoftmax softmax_;
  bool isFirstTime_ = true;
};

// Makes `trial` a model of the events that are not held out, with weights that are fitted to the rest.
Task runTrial(Trainer& trainer, const EventLog& log, SignalTrainer& signals, double fraction, Model& trial) {
  Dataset& data = trial.data;
  static_cast<Shape&>(data) = trainer.model.data;
  data.attributesByItem = trainer.model.data.attributesByItem;
  data.wordsByItem = trainer.model.data.wordsByItem;
  co_await countEarlierUsers(log, data.itemCounts);
  for (int item = 0; item < data.items; ++item) {
    if (data.itemCounts[item] == 0) data.coldItems.push_back(item);
  }
  trial.ranker.blend = trainer.model.ranker.blend;
  co_await signals.learn(false, fraction, trial);

  // Softmax factors are what places an untouched item among the others by its description.
  Design& design = signals.design;
  std::vector<const Term*> optional;
  if (design.softmaxWidth > 0 && design.spectralRank > 0 && !design.hasContent)
    optional.push_back(trial.ranker.find<SoftmaxTerm>());
  if (design.hasRepeats) optional.push_back(trial.ranker.find<RepeatTerm>());
  co_await fitWeights(trial, log, design.hasRepeats, std::move(optional), trainer.random);
  if (trial.ranker.find<SoftmaxTerm>() == nullptr) design.softmaxWidth = 0;
  design.hasRepeats = trial.ranker.find<RepeatTerm>() != nullptr;
}

Task trainRanker(Trainer& trainer, double fraction, Decomposition& decomposition, double& loss) {
  Model& model = trainer.model;
  double dislikes = 0;
  BlendRule& rule = model.ranker.blend.emplace(blendRule(preferences(trainer, dislikes)));
  EventLog log{trainer.events()};
  co_await readEvents(rule.strength, heldOutCount(log.events.size()), trainer.random, log);
  rule.lastTime = log.lastTime;
  SignalTrainer signals(trainer, log);

  std::vector<DenseMatrix> fitted;
  if (log.heldOutCount > 0) {
    Model trial;
    co_await runTrial(trainer, log, signals, 0.55 * fraction, trial);
    for (const auto& term : trial.ranker.terms) fitted.push_back(term->signalWeights);
    co_await trainer.report(0.7 * fraction, 0, signals.loss());
  }
  co_await signals.learn(true, fraction, model);
  for (size_t term = 0; term < fitted.size(); ++term) model.ranker.terms[term]->signalWeights = fitted[term];

  // Novelty tells the best-sellers from the rest, and hardly tells the rest apart, or the obscure would lead.
  model.novelty = {.penalty = 4, .countUnit = static_cast<float>(2 * typicalItemCount(trainer))};
  model.logOddsUnit = 1;
  if (auto* spectral = model.ranker.find<FactorTerm>()) {
    co_await foldInUsers(trainer, *spectral);
    model.singularValues = signals.decomposition.svd.values;
  } else {
    co_await singularValuesOf(*model.ranker.find<SoftmaxTerm>(), model.singularValues);
  }
  loss = signals.loss();
  decomposition = std::move(signals.decomposition);
}

}  // namespace

Task trainAuto(Trainer& trainer) {
  const bool hasRatings = trainer.ratings.count > 0;
  Decomposition decomposition;
  double loss = 0;
  co_await trainRanker(trainer, hasRatings ? 0.6 : 0.95, decomposition, loss);
  if (hasRatings) {
    co_await fitBayesian(trainer, std::move(decomposition), "ratingFactors");
  } else {
    co_await trainer.endEpoch(1, 1, loss);
  }
}

}  // namespace latentrec
