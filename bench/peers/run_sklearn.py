"""scikit-learn's randomized truncated SVD of the ratings, blanks as zero."""

import numpy as np
import sklearn
from sklearn.decomposition import TruncatedSVD


def run(job):
    matrix = job.matrix(job.ratings)
    model = TruncatedSVD(job.factors, random_state=0)
    ms, user_factors = job.time(lambda _: model.fit_transform(matrix))
    scores = user_factors @ model.components_
    scores[job.users, job.items] = -np.inf
    return {
        "name": f"scikit-learn {sklearn.__version__}",
        "ms": ms,
        "lists": job.lists(np.argsort(-scores)[:, :10]),
    }
