"""Fictional texts long enough to have near duplicates."""

import random


def agreement(seed, words=300):
    chance = random.Random(seed)
    return " ".join(f"term{chance.randrange(5000)}" for _ in range(words))


def amended(text):
    words = text.split()
    words[20], words[-20] = "Amended", "Restated"
    return "\r\n".join(words).upper()
