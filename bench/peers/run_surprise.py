"""Surprise, with its default rates."""

import surprise

ITEM_BASED = {"name": "pearson_baseline", "user_based": False}


def run(job):
    columns = job.users.tolist(), job.items.tolist(), job.ratings.tolist()
    rows = [(*row, None) for row in zip(*columns, strict=True)]
    reader = surprise.Reader(rating_scale=(min(columns[2]), max(columns[2])))
    trainset = surprise.Dataset(reader).construct_trainset(rows)

    options = {"n_factors": job.factors, "n_epochs": job.epochs, "random_state": 0}
    options = {
        "SVDpp": {**options, "cache_ratings": True},
        "SlopeOne": {},
        "KNNBaseline": {"sim_options": ITEM_BASED, "verbose": False},
    }.get(job.model, options)
    algorithm = getattr(surprise, job.model)
    ms, model = job.time(lambda _: algorithm(**options).fit(trainset))
    predict_ms, predictions = job.time(lambda _: [float(model.predict(*pair).est) for pair in job.held_out])
    return {
        "name": f"Surprise {surprise.__version__} {job.model}",
        "ms": ms,
        "predictMs": predict_ms,
        "predictions": predictions,
    }
