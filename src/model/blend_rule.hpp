#pragma once

#include <array>

#include "model/query.hpp"
#include "model/strength.hpp"

// In a blend, each term gives a few signals of how much an item is wanted, and the score is their weighted
// sum: a log-probability, up to a constant. The weights depend on the query's occasion and length.
namespace latentrec {

// What a list is for: a history without times, the middle of a visit, a return after a break, or a newcomer.
enum class Occasion { set, visit, comeback, noHistory };
constexpr int kOccasions = 4;

// An occasion has weights for a short, a medium and a long history, and those of other lengths lie between.
constexpr int kLengths = 3;
constexpr int kWeightRows = kOccasions * kLengths;

// The three ways to weigh a history's events: evenly, favouring the recent ones, and the latest nearly alone.
enum Horizon { kWhole, kRecent, kLatest, kHorizons };

// How a blend reads a history.
struct BlendRule {
  Strength strength;
  // An event is present in full from this magnitude of strength up. A fainter one counts less toward the
  // history's length, and pushes earlier events less far into the past.
  float fullPresence = 0;
  // The event at place k from the end weighs k to the power of minus these.
  float recentDecay = 0;
  float latestDecay = 0;
  // A short history has one event. Weights are linear in the logarithm of the length, up to the long one.
  float mediumLength = 0;
  float longLength = 0;
  // In milliseconds: the longest break within a visit, and the last time in training.
  double visitGap = 0;
  double lastTime = 0;

  void archive(Archive& archive);
};

// A query's history, as a blend's terms see it.
struct Profile {
  // The weights are (1 − toNextRow) × this row of a term's `signalWeights` + toNextRow × the next.
  int weightRow = 0;
  float toNextRow = 0;
  // By horizon, and then by entry of the history: Σ event's weight × its strength, which is negative for a
  // dislike, and Σ event's weight × its presence.
  std::array<Vector, kHorizons> liking;
  std::array<Vector, kHorizons> presence;
  // The sum of each horizon's `presence`.
  std::array<float, kHorizons> totals{};

  void read(const BlendRule& rule, const Query& query);
};

}  // namespace latentrec
