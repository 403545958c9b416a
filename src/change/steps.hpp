#pragma once

#include "change/edit.hpp"

// What `update` learns is published in steps, so that two files never differ by one person's rows. A step is
// a run of whole calls in which at least `minUsers` people touched something new to them.
namespace latentrec {

// Takes back every row after the last whole step, and fits the rest afresh, so that the items' side of the
// model depends on those rows alone.
void keepWholeSteps(Model& model, int minUsers);

// Unpublishes the call that holds `row`, and every later one, until another step ends.
void withdrawSteps(Journal& journal, size_t row);

// The next step then needs `minUsers` further people.
void restartCount(Journal& journal);

}  // namespace latentrec
