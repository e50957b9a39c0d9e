import numpy as np
import pytest

from tagfield.features import classic
from tagfield.features.classic import gist, sift, words
from tagfield.features.classic.colour import colour_histograms
from tagfield.features.distances import FeatureSpace
from tagfield.features.kinds import Classic


def stripes(period, phase=0):
    wave = 128 + 100 * np.sin(2 * np.pi * (np.arange(64) + phase) / period)
    return np.tile(wave, (64, 1)).astype(np.float32)


def in_colour(grey):
    return np.repeat(grey[..., None], 3, axis=2).astype(np.uint8)


def noise(*shape):
    return np.random.default_rng(0).integers(0, 256, shape, np.uint8)


@pytest.mark.parametrize(
    "pixels",
    [noise(1, 1, 3), noise(1, 192, 3), noise(128, 192, 3), np.full((50, 40, 3), 255, np.uint8)],
)
def test_any_picture_gets_normalised_histograms(pixels):
    vector = classic.describe(pixels, classic.learn_codebook([pixels], seed=0))
    space = FeatureSpace(vector[None], Classic.blocks)
    assert vector.shape == (sum(block.size for block in Classic.blocks),)
    assert vector.dtype == np.float32
    assert np.isfinite(vector).all()
    for name in ("rgb", "lab", "hsv", "sift"):
        assert space.block(name, [0]).sum() == pytest.approx(1, abs=1e-4)


def test_texture_blocks_tell_upright_stripes_from_lying_ones():
    pictures = [in_colour(grey) for grey in (stripes(8), stripes(8, phase=3), stripes(8).T)]
    codebook = classic.learn_codebook([*pictures, noise(64, 64, 3)], seed=0)
    vectors = np.array([classic.describe(pixels, codebook) for pixels in pictures])
    space = FeatureSpace(vectors, Classic.blocks)
    distances = dict(zip(space.names, space.distances([0], [1, 2])[:, 0], strict=True))
    for name in ("gist", "sift"):
        shifted, turned = distances[name]
        assert shifted < turned


def test_gist_matches_full_size_filtering():
    grey = noise(90, 70)
    responses = np.fft.ifft2(np.fft.fft2(gist.whitened(grey)) * gist.gabor_filters())
    energies = np.abs(responses)[..., 8:-8, 8:-8]
    expected = energies.reshape(4, 8, 4, 16, 4, 16).mean(axis=(3, 5)).ravel()
    assert np.linalg.norm(gist.gist(grey) - expected) < 0.01 * np.linalg.norm(expected)


def test_rgb_histogram_matches_numpy():
    pixels = noise(30, 20, 3)
    counts, _ = np.histogramdd(pixels.reshape(-1, 3), bins=8, range=[(0, 256)] * 3)
    roots = np.sqrt(counts).ravel()
    np.testing.assert_allclose(colour_histograms(pixels)[0], roots / roots.sum(), rtol=1e-5)


def test_cell_histograms_match_triangular_weights():
    random = np.random.default_rng(0)
    magnitudes = random.random((13, 18), np.float32)
    angles = random.random((13, 18), np.float32) * 2 * np.pi

    def shares(length):
        centres = np.arange(length // 4) * 4 + 1.5
        return np.maximum(1 - np.abs(np.arange(length) - centres[:, None]) / 4, 0)

    turns = np.angle(np.exp(1j * (angles[..., None] - np.arange(8) * np.pi / 4))) / (np.pi / 4)
    votes = magnitudes[..., None] * np.maximum(1 - np.abs(turns), 0)
    expected = np.einsum("ry,cx,yxo->rco", shares(13), shares(18), votes) / 16
    np.testing.assert_allclose(sift.cell_histograms(magnitudes, angles, 4), expected, atol=1e-5)


def test_soft_weighting_matches_its_formula():
    random = np.random.default_rng(0)
    descriptors, codebook = random.random((40, 16), np.float32), random.random((30, 16), np.float32)
    descriptors[:5] = 0
    expected = np.zeros(words.WORDS)
    expected[-1] = 5
    for similarities in descriptors[5:] @ codebook.T:
        for rank, word in enumerate(np.argsort(-similarities)[:4]):
            expected[word] += similarities[word] / 2**rank
    found = words.word_histogram(descriptors, codebook)
    np.testing.assert_allclose(found, expected / expected.sum(), rtol=1e-4)
