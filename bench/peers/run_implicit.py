"""implicit's ALS, BPR and cosine neighbours on the CPU."""

import implicit
import numpy as np
from implicit.cpu.als import AlternatingLeastSquares
from implicit.cpu.bpr import BayesianPersonalizedRanking
from implicit.nearest_neighbours import CosineRecommender

# With their default rates, the first two rank ratings far below what they can do.
MODELS = {
    "ALS": (AlternatingLeastSquares, {"regularization": 30}),
    "BPR": (BayesianPersonalizedRanking, {"learning_rate": 0.002}),
    "Cosine": (CosineRecommender, {}),
}


def answer(model, histories, task):
    """A list for each visitor. Places that the model cannot fill hold -1."""
    return model.recommend(
        np.arange(histories.shape[0]),
        histories,
        N=task["count"],
        filter_already_liked_items=not task["includeSeen"],
        recalculate_user=True,
    )[0].tolist()


def run(job):
    algorithm, settings = MODELS[job.model]
    if job.settings is not None:
        settings = job.settings
    if job.factors:
        settings = {**settings, "factors": job.factors, "iterations": job.epochs}
    if job.model != "Cosine":
        settings = {**settings, "random_state": 0}
    if job.tasks:
        matrix = job.matrix(np.ones(len(job.users))).sign()
    else:
        matrix = job.matrix(job.ratings / job.ratings.mean())

    def fit(_=None):
        model = algorithm(**settings, num_threads=job.threads)
        model.fit(matrix, show_progress=False)
        return model

    name = f"implicit {implicit.__version__} {job.model}"
    ms, model = (None, fit()) if job.timed else job.time(fit)
    if job.tasks:
        answers = [answer(model, job.touched(t["histories"]), t) for t in job.tasks]
        return {"name": name, "ms": ms, "answers": answers}

    users = np.arange(matrix.shape[0])
    if job.timed == "all-users":
        ms, _ = job.time(lambda _: model.recommend(users, matrix))
    elif job.timed == "one-user":
        queries = list(enumerate(matrix))
        ms, _ = job.time(lambda call: model.recommend(*queries[call % len(queries)]))
    lists = job.lists(model.recommend(users, matrix)[0])
    return {"name": name, "ms": ms, "lists": lists}
