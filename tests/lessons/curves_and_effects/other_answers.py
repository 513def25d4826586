import numpy as np


def effect_on_chance__draw_by_draw(scores, boosts):
    effects = []
    for row, boost in zip(scores, boosts, strict=True):
        effects.append(np.mean(1 / (1 + np.exp(-row - boost))) - np.mean(1 / (1 + np.exp(-row))))
    return effects


def effect_on_chance__by_the_odds(scores, boosts):
    before = np.exp(scores.T)
    after = before * np.exp(boosts)
    return (after / (1 + after) - before / (1 + before)).mean(axis=0)


def one_point__in_one_line(y, k, noise):
    return k * y / (1 + noise**2), (1 - k**2 / (1 + noise**2)) ** 0.5


def one_point__by_the_precision(y, k, noise):
    precision = np.linalg.inv([[1, k], [k, 1 + noise**2]])
    return -precision[0, 1] / precision[0, 0] * y, precision[0, 0] ** -0.5
