"""A job's settings, its data with ids renumbered from 0, and its clock."""

from itertools import count
from time import perf_counter

import numpy as np


class Job:
    def __init__(self, request):
        self.model = request.get("model")
        self.factors = request.get("factors")
        self.epochs = request.get("epochs")
        self.settings = request.get("settings")
        self.tasks = request.get("tasks")
        self.timed = request.get("timed")
        self.threads = request["threads"]
        self.sampling = request["sampling"]

        training, testing = request["training"], request["testing"]
        self.user_ids, self.users = np.unique(training["user"], return_inverse=True)
        self.item_ids, self.items = np.unique(training["item"], return_inverse=True)
        self.ratings = np.array(training["rating"], np.float32)
        users = _positions(self.user_ids, testing["user"])
        items = _positions(self.item_ids, testing["item"])
        self.held_out = list(zip(users, items, strict=True))

    def matrix(self, values):
        from scipy.sparse import csr_matrix

        return csr_matrix((values, (self.users, self.items)), dtype=np.float32)

    def touched(self, histories):
        """A row for each history, with 1 for each item of it that is in training."""
        from scipy.sparse import csr_matrix

        known = len(self.item_ids)
        rows = [sorted({item for item in items if item < known}) for items in histories]
        columns = [item for row in rows for item in row]
        starts = np.cumsum([0, *map(len, rows)])
        shape = len(rows), known
        return csr_matrix((np.ones(len(columns)), columns, starts), shape)

    def lists(self, top_items):
        """Each user's row of item positions, in the original ids."""
        lists = self.item_ids[top_items].tolist()
        return dict(zip(self.user_ids.tolist(), lists, strict=True))

    def time(self, call):
        """Milliseconds per call and the last result. `call` is given its number.

        Native code needs no warming up, so the first call is one of the samples.
        """
        numbers, samples = count(), []
        deadline = _now() + self.sampling["budgetMs"]
        while len(samples) < self.sampling["samples"] and _now() < deadline:
            start, calls = _now(), 0
            while _now() - start < self.sampling["shortestMs"]:
                result = call(next(numbers))
                calls += 1
            samples.append((_now() - start) / calls)
        return min(samples), result


def _now():
    return perf_counter() * 1000


def _positions(known, ids):
    """-1 stands for an id that is not in training."""
    return np.where(np.isin(ids, known), np.searchsorted(known, ids), -1).tolist()
