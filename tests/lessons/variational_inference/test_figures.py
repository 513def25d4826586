"""What the figures draw, where, and in which colour."""

import numpy as np
import pytest
from scipy import optimize, special, stats

from helpers.figures._handle import ring
from tests.lessons.variational_inference import answers
from tests.lessons.variational_inference.answers import drawn_q, holds_95_percent
from tests.support.prose import reads
from tests.support.seeing import Seen


def test_the_overlap_is_measured(lesson):
    live = lesson.figure("fit_by_eye").set(mu=1.0, sigma=0.5)
    panel = Seen(live)[0]
    assert answers.shows_the_posterior(panel) and drawn_q(panel) == pytest.approx((1, 0.5))
    assert [panel.label(name)[1] for name in ("^q$", "posterior")] == ["approximation", "posterior"]
    theta = np.linspace(0, 1, 20_001)[1:-1]
    on_theta = stats.norm.pdf(special.logit(theta), 1, 0.5) / (theta * (1 - theta))
    reads(live.caption, "share {}% of", np.minimum(on_theta, stats.beta.pdf(theta, 8, 4)).mean())


@pytest.mark.parametrize("figure", ["fit_by_eye", "fit_by_hand"])
def test_the_rings_slide_along_one_level_however_high_the_hand_goes(lesson, figure):
    live = lesson.figure(figure)
    before = [ring(handle, live.values) for handle in live.handles]
    assert live.drag(0, 1.0, 0.9).drag(1, 2.4, 0.9).values == pytest.approx({"mu": 1, "sigma": 1.4})
    assert [handle["axes"] for handle in live._layout()["handles"]] == [[True, False]] * 2
    for handle, earlier in zip(live.handles, before, strict=True):
        now = ring(handle, live.values)
        assert now["at"][0] > earlier["at"][0]
        assert now["at"][1] == pytest.approx(earlier["at"][1], abs=1e-3)


@pytest.mark.parametrize(("mu", "sigma"), [(1.8, 0.5), (-1, 1.5), (0.75, 0.65)])
def test_the_elbo_and_the_kl_stack_up_to_the_evidence(lesson, mu, sigma):
    live = lesson.figure("fit_by_hand")
    fit = Seen(live)["the fit"]
    stack = Seen(live)["ELBO"]
    view = stack.ax.get_ylim()
    live.set(mu=mu, sigma=sigma)
    bound = answers.elbo(mu, sigma)
    ceiling = special.betaln(8, 4)
    assert answers.shows_the_posterior(fit) and drawn_q(fit) == pytest.approx((mu, sigma))
    assert stack.ax.get_ylim() == view
    assert stack.line("truth")[1] == pytest.approx(ceiling)
    assert answers.stack(stack) == pytest.approx((bound, bound, ceiling))
    assert stack.label(f"KL {ceiling - bound:.2f}")[1] == "class 0"
    assert stack.label(f"ELBO −{-bound:.2f}")[1] == "class 2"
    reads(live.caption, "ELBO {} + KL {} = {}", bound, ceiling - bound, ceiling)


@pytest.mark.parametrize("weight", [1, 0])
def test_the_optimizers_first_step_follows_the_gradient(lesson, weight):
    panel = Seen(lesson.figure("optimizer").set(step=1, weight=weight))[0]
    z = -1.5 + 0.4 * answers.NOISE
    g = 8 - 12 * special.expit(z)
    for_log_sigma = answers.SHARES @ (g * (z + 1.5)) + weight
    expected = -1.5 + 0.15 * answers.SHARES @ g, 0.4 * np.exp(0.15 * for_log_sigma)
    assert answers.shows_the_posterior(panel) and drawn_q(panel) == pytest.approx(
        expected, rel=1e-4
    )
    _, footprint = panel.lines("approximation")
    assert footprint[:, 1] == pytest.approx(stats.norm.pdf(footprint[:, 0], -1.5, 0.4))


def test_a_collapsed_q_can_still_be_seen(lesson):
    panel = Seen(lesson.figure("optimizer").set(step=60, weight=-1))[0]
    assert panel.tint_at(np.log(2), 0.3, ("approximation", "posterior"), reach=2) == 0


@pytest.mark.parametrize("gap", [2, 5.5, 9])
def test_each_direction_of_kl_has_its_own_best_gaussian(lesson, gap):
    live = lesson.figure("two_directions").set(gap=gap)
    left = Seen(live)[r"KL\(q ‖ p"]
    right = Seen(live)[r"KL\(p ‖ q"]

    def target(z):
        return (
            np.exp(-((z[:, None] - [-gap / 2, gap / 2]) ** 2) / 2) @ [0.4, 0.6] / np.sqrt(2 * np.pi)
        )

    def miss(q):
        z = q[0] + q[1] * answers.NOISE[25:-25]
        return -answers.SHARES[25:-25] @ np.log(target(z) + 1e-300) - np.log(abs(q[1]))

    for panel in (left, right):
        z, density = panel.line("posterior")
        assert density == pytest.approx(target(z)) and panel.in_view(z, density).all()
    seeking = optimize.brute(miss, [(-5, 5), (0.5, 5)], Ns=15)
    covering = 0.1 * gap, np.sqrt(1 + 0.4 * 0.6 * gap**2)
    assert drawn_q(left) == pytest.approx(seeking, abs=0.02)
    assert drawn_q(right) == pytest.approx(covering)
    reads(live.caption, "σ = {}, and on the right {}.", seeking[1], covering[1])


@pytest.mark.parametrize("family", ["mean-field", "full covariance"])
def test_the_ridge_and_its_best_q(lesson, family):
    live = lesson.figure("correlation").set(rho=0.8, family=family)
    plane = Seen(live)["of each"]
    margin = Seen(live)["interval"]
    truth = np.array([[1, 0.8], [0.8, 1]])
    fitted = np.diag(1 / np.diag(np.linalg.inv(truth))) if family == "mean-field" else truth
    sd = np.sqrt(fitted[0, 0])
    assert holds_95_percent(plane.line("posterior"), 0, truth)
    assert holds_95_percent(plane.line("approximation"), 0, fitted)
    z, density = margin.line("posterior")
    assert density == pytest.approx(stats.norm.pdf(z))
    assert drawn_q(margin) == pytest.approx((0, sd))
    shaded = margin.area("posterior")[0]
    assert (shaded.min(), shaded.max()) == pytest.approx(stats.norm.interval(0.95, scale=sd))
    reads(live.caption, "q reports {}.", sd)


def test_each_interval_is_beside_its_method(lesson):
    panel = Seen(lesson.figure("intervals"))[0]
    rows = {tick.get_text(): tick.get_position()[1] for tick in panel.ax.get_yticklabels()}
    for name, draws in lesson["draws"].items():
        x, y = panel.line("posterior" if name == "MCMC" else "approximation", name)
        assert x == pytest.approx(np.quantile(draws[:, 4] - draws[:, 1], [0.025, 0.5, 0.975]))
        assert (y == rows[name]).all()
