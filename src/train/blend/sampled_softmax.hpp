#pragma once

#include "linalg/dense_matrix.hpp"
#include "train/blend/event_log.hpp"

namespace latentrec {

// Learns a vector for each item by telling each event from random items, given the events around it:
// word2vec's continuous bag of words (Mikolov et al., 2013), with cosines and a sampled softmax (Jean et al.,
// 2015).
class SampledSoftmax {
 public:
  SampledSoftmax(int items, int width, Random& random) : vectors_(items, width), random_(random) {}

  // Gives the vectors their random starting values.
  Task start();

  // One pass over the sequences, or over a sample of them where items have many events each.
  Task runEpoch(const Sequences& sequences);

  // The mean cross-entropy of the last epoch.
  double loss() const { return loss_; }
  const DenseMatrix& vectors() const { return vectors_; }

 private:
  DenseMatrix vectors_;
  // Adagrad's sum of squared gradients, one for each item.
  Vector energies_;
  Random& random_;
  double loss_ = 0;
};

}  // namespace latentrec
