import numpy as np
import pandas as pd
import pytest

import regsel_teach as rt
from regsel_teach.simulate.truth import Samples, random_streams


def test_it_is_the_mean_distance_of_the_same_data_sets_taken_one_at_a_time():
    truth, distances, same = rt.simulate.Truth([1, 0.4, 0], 2, 0.5), [], []
    for cases in Samples.draw(truth, 8, 40, random_streams(0)).cases():
        models = rt.all_subsets("y ~ .", pd.DataFrame(cases, columns=[*truth.terms, "y"]))
        distances.append(models.posterior(alpha=3).distance(models.boltzmann(alpha=3)))
        same.append(models.posterior(alpha=3).best == models.best(rt.fpe_alpha(3)))
    result = rt.simulate.total_variation(
        truth.slopes, 8, noise=2, correlation=0.5, alpha=3, runs=40
    )
    assert result.table.loc[8].tolist() == pytest.approx([np.mean(distances), np.mean(same)])


def test_the_distance_falls_as_one_over_n():
    sizes = [1000, 10_000, 100_000, 1_000_000]
    distance = rt.simulate.total_variation([1, 0.5, 0, 0], sizes).table["total_variation"]
    assert (distance * sizes).to_numpy() == pytest.approx(1000 * distance[1000], rel=0.05)


@pytest.mark.parametrize("alpha", [np.nan, 1e300, "2"])
def test_a_bad_penalty_is_refused(alpha):
    with pytest.raises(rt.RegselError, match="alpha"):
        rt.simulate.total_variation([1], alpha=alpha)
