#pragma once

#include "model/terms/content.hpp"
#include "model/terms/neighbours.hpp"
#include "model/terms/softmax.hpp"
#include "train/blend/event_log.hpp"

// From the vectors that the sampled softmax learned to those that are served.
namespace latentrec {

// Each item's vector becomes the direction halfway between its own and the mean of its neighbours', which
// steadies those that rest on few events. An item without events gets none.
Task smoothOverNeighbours(const DenseMatrix& learned, const Sequences& sequences,
                          const NeighbourTerm& neighbours, SoftmaxTerm& term);

// Draws each item toward those that share its attributes and words, the more the fewer events it has.
Task placeByContent(const ContentTerm& content, const Sequences& sequences, SoftmaxTerm& term);

// Of the matrix of the items' vectors, largest first.
Task singularValuesOf(const SoftmaxTerm& term, Vector& values);

}  // namespace latentrec
