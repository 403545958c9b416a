#include "model/signal_scorer.hpp"

namespace latentrec {

void SignalScorer::prepare(const Query& query) {
  profile_ = query.profile;
  std::copy_n(table_[profile_->weightRow], table_.width(), weights_.begin());
  axpby(weights_.data(), 1 - profile_->toNextRow, table_[profile_->weightRow + 1], profile_->toNextRow,
        table_.packets());
  read(query);
}

float SignalScorer::score(int item) const {
  const Signals values = signals(item);
  return total(load(values.data()) * load(weights_.data()) +
               load(values.data(), 1) * load(weights_.data(), 1))[0];
}

SignalScorer::Signals SignalScorer::shares(int item) const {
  Signals values = signals(item);
  for (int signal = 0; signal < kMostSignals; ++signal) values[signal] *= weights_[signal];
  return values;
}

}  // namespace latentrec
