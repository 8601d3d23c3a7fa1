"""The latent-variable model of Dou, Zhou and Huang (2018), "Unsupervised Bilingual Lexicon
Induction via Latent Variable Models".

Each language has a variational autoencoder, and a discriminator D guesses the language of z:

    z     = mu(x) + sigma(x) * noise
    L_vae = ||x - decode(z)||^2 + lambda_kl * sum(mu^2 + sigma^2 - 1 - ln sigma^2) / 2

    D minimises             - ln D(z_src) - ln(1 - D(z_tgt))
    the autoencoders, L_vae_src + L_vae_tgt - lambda_adv * (ln(1 - D(z_src)) + ln D(z_tgt))

The shapes are ours: linear encoders, a decoder that is its encoder's transpose, which keeps the
map close to a rotation, and one hidden layer in D. That is small enough for NumPy, so the
gradients are written out and the method needs no PyTorch.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from ..errors import AbsaError

HIDDEN_UNITS = 128
BATCH_SIZE = 128


@dataclass(frozen=True)
class Training:
    steps: int = 4000
    rate: float = 5e-4
    discriminator_rate: float = 3e-3
    lambda_kl: float = 0.5
    lambda_adv: float = 30.0

    def __post_init__(self) -> None:
        if self.steps < 0:
            raise AbsaError(f"steps must be at least 0, not {self.steps}.")


class Sample(NamedTuple):
    x: np.ndarray
    mu: np.ndarray
    sigma: np.ndarray
    noise: np.ndarray
    z: np.ndarray


class Autoencoder:
    """mu = x W, ln sigma = x S + s, decode(z) = z W^T."""

    def __init__(self, weight: np.ndarray, lambda_kl: float) -> None:
        self.weight = weight.copy()
        self.spread = np.zeros_like(self.weight)
        # The best sigma for a rotation.
        log_sigma = np.log(lambda_kl / (2 + lambda_kl)) / 2
        self.spread_bias = np.full(weight.shape[1], log_sigma, weight.dtype)
        self.lambda_kl = lambda_kl
        self.parameters = [self.weight, self.spread, self.spread_bias]

    def sample(self, x: np.ndarray, noise: np.ndarray) -> Sample:
        mu, sigma = x @ self.weight, np.exp(x @ self.spread + self.spread_bias)
        return Sample(x, mu, sigma, noise, mu + sigma * noise)

    def gradients(self, sample: Sample, d_adversarial: np.ndarray) -> list[np.ndarray]:
        """Of the summed L_vae plus a loss whose gradient for z is `d_adversarial`."""
        x, mu, sigma, noise, z = sample
        d_decoded = 2 * (z @ self.weight.T - x)
        d_z = d_decoded @ self.weight + d_adversarial
        d_mu = d_z + self.lambda_kl * mu
        d_log_sigma = d_z * noise * sigma + self.lambda_kl * (sigma**2 - 1)
        return [x.T @ d_mu + d_decoded.T @ z, x.T @ d_log_sigma, d_log_sigma.sum(axis=0)]


class Discriminator:
    """D(z) = sigmoid(u . relu(z W + b)), the probability of the source language."""

    def __init__(self, width: int, rng: np.random.Generator) -> None:
        self.weight = rng.standard_normal((width, HIDDEN_UNITS), np.float32) / width**0.5
        self.bias = np.zeros(HIDDEN_UNITS, np.float32)
        self.output = rng.standard_normal(HIDDEN_UNITS, np.float32) / HIDDEN_UNITS**0.5
        self.parameters = [self.weight, self.bias, self.output]

    def gradients(
        self, z: np.ndarray, is_source: np.ndarray
    ) -> tuple[list[np.ndarray], np.ndarray]:
        """Of its own summed loss for its parameters, and of the opposite guess's loss for z."""
        hidden = np.maximum(z @ self.weight + self.bias, 0)
        guess = expit(hidden @ self.output)
        slope = (hidden > 0) * self.output
        d_own, d_fooled = guess - is_source, guess - (1 - is_source)
        own = [(z * d_own[:, None]).T @ slope, d_own @ slope, d_own @ hidden]
        return own, d_fooled[:, None] * (slope @ self.weight.T)


class Adam:
    """With little momentum, as is usual for adversarial training."""

    def __init__(self, parameters: list[np.ndarray]) -> None:
        self._state = [(p, np.zeros_like(p), np.zeros_like(p)) for p in parameters]
        self._steps = 0

    def step(self, gradients: list[np.ndarray], rate: float) -> None:
        self._steps += 1
        rate *= (1 - 0.99**self._steps) ** 0.5 / (1 - 0.5**self._steps)
        for (parameter, mean, square), gradient in zip(self._state, gradients, strict=True):
            mean += 0.5 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            parameter -= rate * mean / (np.sqrt(square) + 1e-8)


def train_encoders(
    tables: list[np.ndarray], starts: list[np.ndarray], training: Training, rng: np.random.Generator
) -> list[np.ndarray]:
    """Each language's W, trained from its start on its table of unit vectors."""
    # The prior has unit variance in each dimension.
    tables = [table * table.shape[1] ** 0.5 for table in tables]
    width = starts[0].shape[1]
    coders = [Autoencoder(start, training.lambda_kl) for start in starts]
    optimisers = [Adam(coder.parameters) for coder in coders]
    discriminator = Discriminator(width, rng)
    discriminator_optimiser = Adam(discriminator.parameters)
    is_source = np.repeat(np.array([1, 0], np.float32), BATCH_SIZE)
    for step in range(training.steps):
        samples = [
            coder.sample(
                table[rng.integers(len(table), size=BATCH_SIZE)],
                rng.standard_normal((BATCH_SIZE, width), np.float32),
            )
            for coder, table in zip(coders, tables, strict=True)
        ]
        own, d_z = discriminator.gradients(np.concatenate([s.z for s in samples]), is_source)
        discriminator_optimiser.step(own, training.discriminator_rate)
        # The rate falls to zero over the second half, which ends the two players' circling.
        rate = training.rate * min(1, 2 * (1 - step / training.steps))
        halves = np.split(training.lambda_adv * d_z, 2)
        for coder, optimiser, sample, half in zip(coders, optimisers, samples, halves, strict=True):
            optimiser.step(coder.gradients(sample, half), rate)
    return [coder.weight for coder in coders]
