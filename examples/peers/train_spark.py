"""Trains Spark MLlib's ALS and writes its factors as the argument of latentrec's fromFactors."""

import argparse
import json
import tempfile
from pathlib import Path

from pyspark.ml.recommendation import ALS
from pyspark.sql import SparkSession

REGULARIZATION = 0.1
ALPHA = 2.0


def objective(is_implicit):
    # Spark multiplies regParam by each user's or item's number of rows, in both modes.
    if not is_implicit:
        return {"algorithm": "mf", "regularization": REGULARIZATION}
    return {
        "algorithm": "implicit-als",
        "regularization": REGULARIZATION,
        "penalize": "interactions",
        "alpha": ALPHA,
    }


def factor_rows(frame):
    return [{"id": row.id, "factors": row.features} for row in frame.collect()]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ratings", help="a CSV file with user, item and rating")
    parser.add_argument("folder", type=Path, help="where to write the two JSON files")
    parser.add_argument("--implicit", action="store_true")
    arguments = parser.parse_args()

    # On a cluster, leave these settings to spark-submit.
    session = (
        SparkSession.builder.master("local[2]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", "false")
        .config("spark.ui.showConsoleProgress", "false")
        .config("spark.sql.shuffle.partitions", "2")
    )
    with tempfile.TemporaryDirectory() as checkpoints, session.getOrCreate() as spark:
        # Without checkpoints, the record of so many iterations can overflow Java's stack.
        spark.sparkContext.setCheckpointDir(checkpoints)
        ratings = spark.read.csv(arguments.ratings, header=True, inferSchema=True)
        model = ALS(
            rank=16,
            maxIter=15,
            checkpointInterval=5,
            regParam=REGULARIZATION,
            implicitPrefs=arguments.implicit,
            alpha=ALPHA,
            numUserBlocks=2,
            numItemBlocks=2,
            seed=0,
        ).fit(ratings)
        factors = {
            "items": factor_rows(model.itemFactors),
            "users": factor_rows(model.userFactors),
            "objective": objective(arguments.implicit),
        }
        # Only for checking the import.
        scored = model.transform(ratings).select("user", "item", "prediction")
        predictions = [row.asDict() for row in scored.collect()]

    (arguments.folder / "factors.json").write_text(json.dumps(factors))
    (arguments.folder / "predictions.json").write_text(json.dumps(predictions))


if __name__ == "__main__":
    main()
