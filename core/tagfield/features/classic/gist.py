"""GIST (Oliva and Torralba 2001): the energy of Gabor filters, averaged over a coarse grid."""

from functools import cache

import cv2
import numpy as np
from scipy import fft

from tagfield.arrays import Floats, Pixels

SCALES = 4
ORIENTATIONS = 8
GRID = 4
GIST_SIZE = SCALES * ORIENTATIONS * GRID * GRID

SIDE = 64
MARGIN = 8
"""Mirrored pixels around the picture, which keep the FFT from joining its opposite borders."""

_FINE_SCALES = 2
"""The coarser scales pass next to nothing above half the Nyquist frequency, so their responses
are computed at half the size."""

_CHROMA_GAIN = 4
"""Brings the faint responses of a* and b* up to those of lightness."""


def colour_gist(pixels: Pixels) -> Floats:
    """The GIST (1024,) of a picture's lightness, then of its a* and b* at half the orientations.

    Square roots keep a few strong edges from deciding the distance.
    """
    square = cv2.resize(pixels, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    lightness, *chroma = map(gist, cv2.cvtColor(square, cv2.COLOR_RGB2Lab).transpose(2, 0, 1))
    paired = np.reshape(chroma, (-1, 2, GRID * GRID)).mean(axis=1).ravel()
    return np.sqrt(np.concatenate([lightness, _CHROMA_GAIN * paired]))


def gist(grey: Floats | Pixels) -> Floats:
    """The descriptor (512,) of a grey picture of any size with values from 0 to 255.

    Its order is scale, orientation, grid row, grid column.
    """
    spectrum = fft.fft2(whitened(grey))
    filters = gabor_filters()
    fine = _grid_energies(spectrum * filters[:_FINE_SCALES], MARGIN)
    coarse = _grid_energies(_low_half(spectrum) * _coarse_filters(), MARGIN // 2) / 4
    return np.concatenate([fine, coarse])


def whitened(grey: Floats | Pixels) -> Floats:
    """The picture as a padded square, without its lighting and with its contrast evened out."""
    square = cv2.resize(np.asarray(grey, np.float32), (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    brightness = np.log1p(np.pad(square, MARGIN, mode="symmetric"))
    detail = brightness - cv2.GaussianBlur(brightness, (0, 0), SIDE / 20)
    contrast = np.sqrt(cv2.GaussianBlur(detail * detail, (0, 0), SIDE / 20))
    return detail / (0.2 + contrast)


@cache
def gabor_filters() -> Floats:
    """Transfer functions (scales, orientations, side, side), Gaussian in radius and in angle."""
    frequencies = fft.fftfreq(SIDE + 2 * MARGIN)
    plane = frequencies + 1j * frequencies[:, None]
    peaks = 0.3 / 1.85 ** np.arange(SCALES)
    directions = np.exp(1j * np.pi * np.arange(ORIENTATIONS) / ORIENTATIONS)
    radial = np.exp(-3.5 * (np.abs(plane) / peaks[:, None, None] - 1) ** 2)
    angular = np.exp(-2 * np.pi * np.angle(plane / directions[:, None, None]) ** 2)
    return (radial[:, None] * angular).astype(np.float32)


@cache
def _coarse_filters() -> Floats:
    return _low_half(gabor_filters()[_FINE_SCALES:])


def _low_half(spectrum: Floats) -> Floats:
    quarter = spectrum.shape[-1] // 4
    low = np.r_[:quarter, -quarter:0]
    return spectrum[..., low[:, None], low]


def _grid_energies(spectra: Floats, margin: int) -> Floats:
    energies = np.abs(fft.ifft2(spectra, overwrite_x=True)[..., margin:-margin, margin:-margin])
    cell = energies.shape[-1] // GRID
    averaging = np.repeat(np.eye(GRID, dtype=np.float32) / cell, cell, axis=0)
    return (averaging.T @ energies @ averaging).ravel()
