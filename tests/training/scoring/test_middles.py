import numpy as np

from phonoscope.training.scoring.middles import middle_means


def test_the_middle_half_or_the_nearest_frame_or_nothing():
    times = np.arange(20) / 100
    means = middle_means(times, np.arange(20.0)[:, None] ** 2, [(0.01, 0.11), (0.151, 0.153), (5, 6)])
    np.testing.assert_array_equal(means, [[np.mean([16, 25, 36, 49, 64])], [225], [np.nan]])
