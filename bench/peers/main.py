"""Runs the job on standard input with the peer named as the argument, and prints its answer."""

import importlib
import json
import sys

request = json.load(sys.stdin)
try:
    peer = importlib.import_module(f"run_{sys.argv[1]}")
    answer = peer.run(importlib.import_module("job").Job(request))
except ModuleNotFoundError as error:
    answer = {"missing": f"{error.name} (set LATENTREC_PYTHON)"}
except FileNotFoundError as error:
    answer = {"missing": str(error)}
json.dump(answer, sys.stdout)
