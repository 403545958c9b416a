"""LIBMF through its C interface: the fastest of the builds in LATENTREC_LIBMF."""

import ctypes
import os
from ctypes import POINTER, c_bool, c_float, c_int, c_longlong, c_void_p
from pathlib import Path

import numpy as np


class Problem(ctypes.Structure):
    _fields_ = (("m", c_int), ("n", c_int), ("nnz", c_longlong), ("R", c_void_p))


class Parameters(ctypes.Structure):
    _fields_ = (
        *((name, c_int) for name in ("fun", "k", "threads", "bins", "iterations")),
        *((name, c_float) for name in ("p1", "p2", "q1", "q2", "eta", "alpha", "c")),
        *((name, c_bool) for name in ("do_nmf", "quiet", "copy_data")),
    )


def run_build(path, job):
    library = ctypes.CDLL(str(path.resolve()))
    library.mf_get_default_param.restype = Parameters
    library.mf_train.argtypes = POINTER(Problem), Parameters
    library.mf_train.restype = c_void_p
    library.mf_predict.argtypes = c_void_p, c_int, c_int
    library.mf_predict.restype = c_float

    nodes = np.rec.fromarrays([job.users, job.items, job.ratings], formats="i4,i4,f4")
    shape = len(job.user_ids), len(job.item_ids), len(nodes)
    problem = Problem(*shape, nodes.ctypes.data)
    parameters = library.mf_get_default_param()
    parameters.k, parameters.iterations = job.factors, job.epochs
    parameters.threads, parameters.quiet = job.threads, True
    # Both are faster than the defaults, at the same error.
    parameters.bins, parameters.copy_data = 8, False
    # The default penalty of 0.1 underfits MovieLens.
    parameters.p2 = parameters.q2 = 0.05

    ms, model = job.time(lambda _: library.mf_train(problem, parameters))
    return {
        "name": f"LIBMF ({path.name})",
        "ms": ms,
        "predictions": [library.mf_predict(model, *pair) for pair in job.held_out],
    }


def run(job):
    listed = os.environ.get("LATENTREC_LIBMF", "").split(os.pathsep)
    builds = [Path(path) for path in listed if path]
    absent = [str(path) for path in builds if not path.is_file()]
    if absent or not builds:
        raise FileNotFoundError(f"{', '.join(absent) or 'LIBMF'} (set LATENTREC_LIBMF)")
    return min((run_build(path, job) for path in builds), key=lambda one: one["ms"])
