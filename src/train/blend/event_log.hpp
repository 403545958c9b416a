#pragma once

#include <cstdint>
#include <vector>

#include "model/strength.hpp"
#include "runtime/random.hpp"

namespace latentrec {

// The training events, with what the blend's trainers need to know of each.
struct EventLog {
  // Ages are counted in this many parts of all events.
  static constexpr int kAges = 1 << 14;

  // By user and item, as in data/events.hpp.
  const CsrMatrix& events;
  // Whether the events have two or more different times, and the last of them.
  bool isTimed = false;
  double lastTime = 0;
  // Without this, `order` stays empty.
  bool needsOrder = true;
  // Positions in `events`: each user's, oldest first, with ties in random order.
  std::vector<uint32_t> order;
  // These are by position in `events`. An age is how many parts of all events came later.
  Vector strengths;
  std::vector<uint16_t> ages;
  // The latest events, or random ones if there are no times, on which the signals' weights are fitted.
  std::vector<uint8_t> isHeldOut;
  int heldOutCount = 0;

  // Without a time, an event is older than any that has one.
  [[gnu::always_inline]] double timeAt(uint32_t position) const {
    return isTimed && !std::isnan(events.times[position]) ? events.times[position] : -INFINITY;
  }
};

// Fills in the rest of `log` from its events, and holds out about `heldOut` of them.
Task readEvents(const Strength& strength, int heldOut, Random& random, EventLog& log);

// The pairs of `interactions` that have an event which is not held out.
Task earlierPairs(const EventLog& log, const CsrMatrix& interactions, CsrMatrix& earlier);

// How many of those pairs each item has.
Task countEarlierUsers(const EventLog& log, std::vector<int>& counts);

// Each user's liked events in time order, end to end.
struct Sequences {
  struct Event {
    int item;
    float strength;
    // How many of the user's events lie on each side, and how many of those have this one's time, up to 255.
    uint8_t before;
    uint8_t after;
    uint8_t tiedBefore;
    uint8_t tiedAfter;
  };

  std::vector<uint32_t> starts{0};
  std::vector<Event> events;
  // As in EventLog.
  std::vector<uint16_t> ages;
  // The sum of each item's strengths.
  Vector totals;

  int items() const { return static_cast<int>(totals.size()); }
};

Task likedSequences(const EventLog& log, bool withHeldOut, Sequences& sequences);

}  // namespace latentrec
