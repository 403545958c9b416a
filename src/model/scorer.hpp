#pragma once

#include <cstdint>
#include <vector>

#include "linalg/table.hpp"
#include "model/calendar.hpp"
#include "model/link.hpp"
#include "model/strength.hpp"

namespace latentrec {

// How a new user, or a new item, gets its factors and bias x from the rows z of the other side that it
// touched. Every vector here, like x itself, holds the factors, then the bias, then padding.
struct Rule {
  enum class Kind : uint8_t {
    // Least squares on the ratings, pulled toward a prior mean.
    ridge,
    // Least squares on the whole row, with ones for what was touched, weighted by 1 + strength.
    confidence,
    // Least squares on the whole row, with strengths for what was touched and zeros elsewhere.
    whole,
    // x = gain ⊙ Σ strength z.
    projection,
    // x points along Σ z, and is `length` long once it has a few interactions.
    average,
    // A projection with the scaling of model/spectral.hpp.
    spectral,
    // x = gain ⊙ Σ (rating − item's mean) z + centre + own mean × slope: the row with its blanks filled in.
    filled,
    // The bias is the number of interactions.
    count,
    last = count
  };

  Kind kind = Kind::ridge;
  bool isBiased = false;
  bool isNonNegative = false;
  // Residuals beyond this count linearly. Zero for squared loss.
  float huberThreshold = 0;
  // Above zero when the other side's rows are uncertain. Each factor of one with n interactions then has
  // variance noise / (penalty + n · gain), by its own rule.
  float noise = 0;
  // How far the dislikes in a long history count as interest instead (spectral).
  float lenience = 0;
  float length = 0;
  // The prior mean is the row's own part (footprints and attributes) plus centre + log(count) × slope.
  // `penalty` pulls toward all of it, and `penaltyPerEntry` toward the own part alone.
  Vector penalty;
  Vector penaltyPerEntry;
  Vector centre;
  Vector slope;
  Vector gain;
  // The prior is not carried beyond the counts that it was learned from: a shorter row is made up to
  // `leastCount` with `padding`, the average footprint.
  int leastCount = 0;
  int mostCount = 0;
  Vector padding;
  // What each attribute adds to the prior mean.
  Table attributes;
  // If not empty, a row with no interactions at all is instead the last of these plus one for each of its
  // attributes.
  Table emptyRow;
  // Σ z zᵀ over the whole other side, for the kinds that fit the whole row.
  Table gram;
};

// The count of a row whose factors were trained elsewhere, on interactions that the model does not have.
constexpr int kImportedCount = 1 << 29;

// The users or the items of a scorer.
struct Side {
  Table vectors;
  Vector biases;
  // Interactions per row.
  std::vector<int> counts;
  // What touching each row adds to the prior mean of a row of the other side, times √(that row's count).
  // Its width is zero if nothing.
  Table footprints;
  // One number per row that the other side's fold-in needs: its mean rating (filled) or its scale (spectral).
  Vector constants;
  Rule rule;

  Side() = default;
  Side(int rows, int factors);
  Side(const Side&);
  Side(Side&&) noexcept;
  Side& operator=(const Side&);
  Side& operator=(Side&&) noexcept;
  ~Side();

  int rows() const { return vectors.rows(); }
  int factors() const { return vectors.width(); }
  void resize(int rows);

  // Copies between a row and a vector of the factors followed by the bias.
  void read(int row, Vector& values) const;
  void write(int row, const Vector& values);
};

// score = mean + user bias + item bias + user vector · item vector, with time terms if it has a calendar.
struct Scorer {
  float mean = 0;
  Side users;
  Side items;
  Link link;
  Strength strength;
  Calendar calendar;
  // Each user's own time terms, laid out by Timeline. Empty without a calendar.
  std::vector<Vector> timeTerms;
  // Of the matrix that was decomposed, if one was. Nothing is computed from them.
  Vector singularValues;
  // At novelty v, with c = 1 + count / 10, a score becomes score · c^(−v exponent) − v penalty log c.
  float noveltyExponent = 0;
  float noveltyPenalty = 0;

  int factors() const { return items.factors(); }
  const Side& opposite(const Side& side) const { return &side == &users ? items : users; }
  void resize(int userCount, int itemCount);
};

}  // namespace latentrec
