"""implicit's ALS and BPR on the CPU."""

import implicit
import numpy as np
from implicit.cpu.als import AlternatingLeastSquares
from implicit.cpu.bpr import BayesianPersonalizedRanking

# With their default rates, both rank far below what they can do.
MODELS = {
    "ALS": (AlternatingLeastSquares, {"regularization": 30}),
    "BPR": (BayesianPersonalizedRanking, {"learning_rate": 0.002}),
}


def run(job):
    matrix = job.matrix(job.ratings / job.ratings.mean())
    algorithm, options = MODELS[job.model]
    shape = {"factors": job.factors, "iterations": job.epochs}

    def fit(_=None):
        model = algorithm(**shape, **options, num_threads=job.threads, random_state=0)
        model.fit(matrix, show_progress=False)
        return model

    ms, model = (None, fit()) if job.timed else job.time(fit)
    users = np.arange(matrix.shape[0])
    if job.timed == "all-users":
        ms, _ = job.time(lambda _: model.recommend(users, matrix))
    elif job.timed == "one-user":
        queries = list(enumerate(matrix))
        ms, _ = job.time(lambda call: model.recommend(*queries[call % len(queries)]))
    return {
        "name": f"implicit {implicit.__version__} {job.model}",
        "ms": ms,
        "lists": job.lists(model.recommend(users, matrix)[0]),
    }
