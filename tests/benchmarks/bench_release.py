"""This checkout beside the first release, on the same inputs, each in a process of its own."""

import io
import json
import subprocess
import sys
import tarfile
import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np

import regsel_teach as rt
from tests.benchmarks.timing import compare, seconds
from tests.samples import correlated

RELEASE, ROOT = "8956872", Path(__file__).parents[2]
TARGETS = {"sample_models": 3, "coverage": 5, "interval": 8, "best_model": 2, "best_subsets": 2}


def seconds_for_an_error_of_a_thousandth(data, n_runs=4):
    """The error is how much inclusion probabilities vary between runs. It falls as 1/√time."""
    runs = []

    def once():
        runs.append(rt.sample_models("y ~ .", data, seed=len(runs)).inclusion)

    return (spent := seconds(once, n_runs)), spent * np.var(runs, axis=0, ddof=1).mean() / 1e-6


def timings():
    warnings.simplefilter("ignore")
    default, same_error = seconds_for_an_error_of_a_thousandth(correlated(200, 40, seed=41))
    yield "the sampler's default run, k = 40", default
    yield "sample_models for an error of 0.001, k = 40", same_error
    for k in 10, 40:
        data = correlated(200, k, seed=41)
        walk = partial(rt.sample_models, "y ~ .", data, method="metropolis")
        yield f"a default Metropolis run, k = {k}", seconds(walk, 3)
    for k in 10, 14:
        slopes = [0.3, 0.5] + [0] * (k - 2)
        yield (
            f"coverage, k = {k}",
            seconds(lambda s=slopes: rt.simulate.coverage(s), 3 if k == 10 else 1),
        )
    noise = correlated(1000, 20, seed=42, n_true=0)
    posterior = rt.all_subsets("y ~ .", noise).posterior()
    yield "interval over a million models", seconds(lambda: posterior.predict(noise[:4]), 2) / 4
    data = correlated(1000, 14, seed=43)
    yield "bootstrap, n = 1,000, k = 14", seconds(lambda: rt.simulate.bootstrap("y ~ .", data), 3)
    for name in "best_model", "best_subsets":
        for n, k in (100, 10), (1000, 14), (200, 20), (200, 40):
            call, data = getattr(rt, name), correlated(n, k, seed=44)
            yield f"{name}, k = {k}", seconds(lambda c=call, d=data: c("y ~ .", d), 20)


def timings_in(folder):
    """This file is run as a script, so that `regsel_teach` comes from the working folder."""
    script = f"import runpy; runpy.run_path({__file__!r}, run_name='__main__')"
    return json.loads(subprocess.check_output([sys.executable, "-c", script], cwd=folder))


def run():
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        before = timings_in(folder)
    for work, ours in timings_in(ROOT).items():
        compare(work, ours, "0.1.0", before[work], TARGETS.get(work.split()[0].rstrip(",")))


if __name__ == "__main__":
    print(json.dumps(dict(timings())))
