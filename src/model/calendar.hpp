#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "data/csr_matrix.hpp"
#include "linalg/dense_matrix.hpp"
#include "model/archive.hpp"

namespace latentrec {

constexpr int kNoDay = std::numeric_limits<int>::min();

// Days since 1970 in UTC, or kNoDay for an absent time.
inline int dayOf(double time) {
  return std::abs(time) < 1e16 ? static_cast<int>(std::floor(time / 864e5)) : kNoDay;
}

// Which of Koren's time effects a factor term has, and the values of those that belong to items.
struct Calendar {
  enum class Drift : uint8_t { none, linear, spline, last = spline };
  enum class Daily : uint8_t { none, bias, factors, last = factors };

  int firstDay = 0;
  int lastDay = 0;
  Drift drift = Drift::none;
  bool factorsDrift = false;
  Daily daily = Daily::none;
  // Linear drift is sign(d) |d|^driftExponent / driftUnit, where d is the days from the user's mean date. The
  // unit makes its size the same whatever the span of dates.
  float driftExponent = 0.4F;
  float driftUnit = 1;
  // A user with n dated ratings has n^¼ evenly spaced knots in their spline. One that is d
  // spacings away has the weight exp(−knotDecay · d).

  float knotDecay = 2;
  // The ridge penalties with which a visitor's effects are fitted.
  float driftPenalty = 0;
  float dayPenalty = 0;
  // Items × bins. Its width is zero in a term without time effects.
  DenseMatrix binBiases;

  bool isUsed() const { return binBiases.width() > 0; }

  void archive(Archive& archive, int items);

  int binOf(int day) const {
    const double position =
        (static_cast<double>(day) - firstDay) / (static_cast<double>(lastDay) - firstDay + 1);
    return static_cast<int>(std::clamp(position * binBiases.width(), 0.0, binBiases.width() - 1.0));
  }
};

// The layout of one user's time effects in a flat list of values: the drift effects, and then one for each
// day on which they rated. An effect is a bias, preceded by a padded vector of factors if it has those.
class Timeline {
 public:
  struct Effect {
    int offset;
    int biasOffset;
    float weight;
    bool isDaily;

    int packets() const { return (biasOffset - offset) / kPacketSize; }
  };

  // A date, as a position on the user's timeline.
  struct Moment {
    // The weight of linear drift, or the place among the spline's effects. Absent without a date or a drift.
    float drift = kAbsent;
    // Which of the user's days it is, or -1.
    int day = -1;
  };

  Timeline() = default;
  Timeline(const Calendar& calendar, int factors, const Row& history);

  int size() const { return dayEffect(static_cast<int>(days_.size())).offset; }

  // Replaces `effects` by every one that the user has.
  void allEffects(std::vector<Effect>& effects) const;

  // Drift stops at the user's first and last dates.
  Moment momentOf(int day) const;

  // Replaces `effects` by those in force.
  void effectsAt(Moment moment, std::vector<Effect>& effects) const;
  void effectsOn(int day, std::vector<Effect>& effects) const { effectsAt(momentOf(day), effects); }

  // Adds `effects`, whose values are in `values`, to a vector of factors and its bias.
  static void add(const std::vector<Effect>& effects, const Vector& values, float* factors, float& bias);

  // One round of coordinate descent on the effects' biases in `values`, against the `residuals` of the user's
  // ratings. It adds what it explains of each rating to `explained`. The effects' factors stay zero: one
  // history is too little to fit them.
  void fitBiases(const Row& history, const Vector& weights, Vector residuals, Vector& values,
                 Vector& explained) const;

 private:
  Effect driftEffect(int number, float weight) const {
    return {number * driftSize_, (number + 1) * driftSize_ - 1, weight, false};
  }
  Effect dayEffect(int number) const {
    const int offset = driftEffects_ * driftSize_ + number * daySize_;
    return {offset, offset + daySize_ - 1, 1, true};
  }

  const Calendar* calendar_ = nullptr;
  bool isSpline_ = false;
  double meanDay_ = 0;
  int firstDay_ = 0;
  int lastDay_ = 0;
  int driftEffects_ = 0;
  int driftSize_ = 0;
  int daySize_ = 0;
  std::vector<int> days_;
};

}  // namespace latentrec
