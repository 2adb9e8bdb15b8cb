"""How long to wait before trying again."""


def backoff(attempt: int, first: float, longest: float) -> float:
    """Exponential, with jitter so that clients that failed together do not retry together."""
    import random

    return min(longest, first * 2.0 ** min(attempt, 30)) * random.SystemRandom().uniform(0.5, 1)
