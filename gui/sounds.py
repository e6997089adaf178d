"""The table's sounds, made from sine waves and noise. Only the table's own window opens the device."""

import functools

import numpy as np
import pygame
from numpy.typing import NDArray

_RATE = 44_100
_LOUDEST = 0.2  # of what the device can give


def _note(pitch: float) -> NDArray[np.float64]:
    """A soft bell; `pitch` is in hertz."""
    time = np.arange(_RATE // 2) / _RATE
    wave = np.sin(2 * np.pi * pitch * time) + 0.2 * np.sin(4 * np.pi * pitch * time)
    return np.asarray(0.4 * wave * np.minimum(time / 0.005, 1) * np.exp(-12 * time))


def _flick(loudness: float) -> NDArray[np.float64]:
    """A card on felt: a short burst of muffled noise."""
    time = np.arange(_RATE // 10) / _RATE
    noise = np.convolve(np.random.default_rng(0).uniform(-1, 1, len(time)), np.ones(8) / 8, "same")
    return np.asarray(loudness * noise * np.exp(-60 * time))


@functools.cache
def samples() -> dict[str, NDArray[np.int16]]:
    cues = {  # each with the second at which it starts
        "deal": [(0.045 * card, _flick(0.6)) for card in range(10)],
        "play": [(0.1, _flick(1.2))],
        "turn": [(0.25, _note(659))],
        "last card": [(0.1, _note(988)), (0.22, _note(988))],
        "win": [(0.1 * place, _note(pitch)) for place, pitch in enumerate((523, 659, 784, 1047), 1)],
    }
    return {cue: _mixed(parts) for cue, parts in cues.items()}


def _mixed(parts: list[tuple[float, NDArray[np.float64]]]) -> NDArray[np.int16]:
    wave = np.zeros(_RATE)
    for start, part in parts:
        wave[round(start * _RATE) :][: len(part)] += part
    return (np.clip(wave, -1, 1) * _LOUDEST * np.iinfo(np.int16).max).astype(np.int16)


class Speaker:
    """It opens the device for the first sound. If there is none, it stays silent."""

    def __init__(self) -> None:
        self._works, self._samples = True, samples()

    def play(self, cue: str) -> None:
        if not self._works:
            return
        try:
            if not pygame.mixer.get_init():
                pygame.mixer.init(_RATE, -16, 1, allowedchanges=0)
            pygame.mixer.Sound(buffer=self._samples[cue].tobytes()).play()
        except (pygame.error, NotImplementedError):  # the second where pygame has no mixer
            self._works = False
