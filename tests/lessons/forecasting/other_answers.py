import math

import numpy as np


def one_month__by_adding_precisions(level, level_var, reading, noise_sd, level_sd):
    variance = level_var + level_sd * level_sd
    if math.isnan(reading):
        return level, variance
    precision = 1 / variance + 1 / noise_sd**2
    return (level / variance + reading / noise_sd**2) / precision, 1 / precision


def one_month__by_a_gain_of_zero(level, level_var, reading, noise_sd, level_sd):
    level_var += level_sd**2
    gain = 0 if np.isnan(reading) else level_var / (level_var + noise_sd**2)
    return (1 - gain) * level + gain * np.nan_to_num(reading), level_var - gain * level_var


def still_missing__by_filtering(jump, gain, months):
    level = 0
    for _ in range(months):
        level += gain * (jump - level)
    return jump - level


def still_missing__in_logs(jump, gain, months):
    return jump * np.exp(months * np.log1p(-gain))
