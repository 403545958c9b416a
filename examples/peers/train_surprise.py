"""Trains Surprise's SVD and writes its factors as the argument of latentrec's fromFactors."""

import argparse
import json
from pathlib import Path

from surprise import SVD, Dataset, Reader

REGULARIZATION = 0.1
SCALE = (0.5, 5)


def factor_rows(raw_id, vectors, biases):
    return [
        {"id": raw_id(index), "factors": vector.tolist(), "bias": float(bias)}
        for index, (vector, bias) in enumerate(zip(vectors, biases, strict=True))
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ratings", help="a CSV file of user, item, rating and time")
    parser.add_argument("folder", type=Path, help="where to write the two JSON files")
    arguments = parser.parse_args()

    reader = Reader(
        line_format="user item rating timestamp",
        sep=",",
        rating_scale=SCALE,
        skip_lines=1,
    )
    rows = Dataset.load_from_file(arguments.ratings, reader).build_full_trainset()
    # A visitor is solved exactly, so they match a trained user only as far as training
    # converged. Surprise's default of 20 epochs stops well short of that.
    model = SVD(n_factors=16, n_epochs=200, reg_all=REGULARIZATION, random_state=0)
    model.fit(rows)

    factors = {
        "items": factor_rows(rows.to_raw_iid, model.qi, model.bi),
        "users": factor_rows(rows.to_raw_uid, model.pu, model.bu),
        "mean": rows.global_mean,
        "scale": SCALE,
        "objective": {"algorithm": "biased-mf", "regularization": REGULARIZATION},
    }
    # Only for checking the import.
    predictions = [
        {"user": result.uid, "item": result.iid, "prediction": result.est}
        for result in model.test(rows.build_testset())
    ]

    (arguments.folder / "factors.json").write_text(json.dumps(factors))
    (arguments.folder / "predictions.json").write_text(json.dumps(predictions))


if __name__ == "__main__":
    main()
