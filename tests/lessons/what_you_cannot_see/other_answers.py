import numpy as np
from scipy import integrate, stats

TURNED = "heights = np.exp(-(means[:, 0] - length) ** 2 / (2 * variances)) / np.sqrt(variances)"
EQUIVALENT = {"chances_from_length": {TURNED: "the difference is squared"}}


def chances_from_length__by_scipy(length, shares, means, covariances):
    joint = shares * stats.norm.pdf(length, means[:, 0], covariances[:, 0, 0] ** 0.5)
    return joint / joint.sum()


def chances_from_length__by_adding_up_every_depth(length, shares, means, covariances):
    depths = np.linspace(0, 40, 2001)
    bills = np.column_stack([np.full(len(depths), length), depths])
    joint = [
        share * integrate.trapezoid(stats.multivariate_normal.pdf(bills, mean, covariance), depths)
        for share, mean, covariance in zip(shares, means, covariances, strict=True)
    ]
    return [each / sum(joint) for each in joint]


def together__by_a_loop(labels):
    return [[np.mean(one == other) for other in labels.T] for one in labels.T]


def together__by_one_hot_labels(labels):
    return sum(1.0 * (labels == k).T @ (labels == k) for k in np.unique(labels)) / len(labels)
