#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "data/sparse.hpp"
#include "linalg/table.hpp"

namespace latentrec {

constexpr int kNoDay = std::numeric_limits<int>::min();

// Days since 1970 in UTC, or kNoDay for an absent time.
inline int dayOf(double time) {
  return std::abs(time) < 1e16 ? static_cast<int>(std::floor(time / 864e5)) : kNoDay;
}

// The time terms that a scorer has, and those of them that belong to items.
struct Calendar {
  enum class Drift : uint8_t { none, linear, spline, last = spline };
  enum class Daily : uint8_t { none, bias, factors, last = factors };

  int firstDay = 0;
  int lastDay = 0;
  Drift drift = Drift::none;
  bool factorsDrift = false;
  Daily daily = Daily::none;
  // Linear drift is measured in these, so that its terms are as large as the others whatever the span of
  // dates.
  float driftUnit = 1;
  float driftPenalty = 0;
  float dayPenalty = 0;
  // Items × bins. Its width is zero in a scorer without time terms.
  Table binBiases;

  bool isUsed() const { return binBiases.width() > 0; }

  int binOf(int day) const {
    const double position =
        (static_cast<double>(day) - firstDay) / (static_cast<double>(lastDay) - firstDay + 1);
    return static_cast<int>(std::clamp(position * binBiases.width(), 0.0, binBiases.width() - 1.0));
  }
};

// Where a user's own time terms lie in their flat list of them, which follows from the dates of their
// ratings. A term is a bias, preceded by a padded vector of factors if it has those.
class Timeline {
 public:
  struct Term {
    int offset;
    int biasOffset;
    float weight;
    bool isDaily;

    int lanes() const { return (biasOffset - offset) / kLaneWidth; }
  };

  // What the terms in force on a date follow from.
  struct Moment {
    // The weight of linear drift, or the place among the spline's terms. Absent without a date or a drift.
    float drift = kAbsent;
    // Which of the user's days it is, or -1.
    int day = -1;
  };

  Timeline() = default;
  Timeline(const Calendar& calendar, int factors, const Row& history);

  int size() const { return dayTerm(static_cast<int>(days_.size())).offset; }

  // Replaces `terms` by every one that the user has.
  void allTerms(std::vector<Term>& terms) const;

  // Drift stops at the user's first and last dates.
  Moment momentOf(int day) const;

  // Replaces `terms` by those in force.
  void termsAt(Moment moment, std::vector<Term>& terms) const;
  void termsOn(int day, std::vector<Term>& terms) const { termsAt(momentOf(day), terms); }

  // Adds `terms`, whose values are in `values`, to a vector of factors and its bias.
  static void add(const std::vector<Term>& terms, const Vector& values, float* factors, float& bias);

 private:
  Term driftTerm(int number, float weight) const {
    return {number * driftSize_, (number + 1) * driftSize_ - 1, weight, false};
  }
  Term dayTerm(int number) const {
    const int offset = driftTerms_ * driftSize_ + number * daySize_;
    return {offset, offset + daySize_ - 1, 1, true};
  }

  bool isSpline_ = false;
  float driftUnit_ = 1;
  double meanDay_ = 0;
  int firstDay_ = 0;
  int lastDay_ = 0;
  int driftTerms_ = 0;
  int driftSize_ = 0;
  int daySize_ = 0;
  std::vector<int> days_;
};

}  // namespace latentrec
