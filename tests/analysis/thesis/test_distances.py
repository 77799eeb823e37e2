from itertools import combinations

import numpy as np
import ot
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from scipy.optimize import linprog
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.metrics import adjusted_rand_score

from analysis.thesis.distances import cosine_distances, latent_vectors
from analysis.thesis.linkage import cut, lazy_complete_linkage, linkage
from analysis.thesis.movers import BlendedMovers, WordMovers
from analysis.thesis.weights import BLOCK_ROWS, unit_rows


def made_up(seed, size, terms=40):
    """Term weights of one to six terms a message, word vectors and latent vectors."""
    random = np.random.default_rng(seed)
    weights = np.zeros((size, terms))
    for row in weights:
        used = random.choice(terms, random.integers(1, 7), replace=False)
        row[used] = random.uniform(0.1, 1, len(used))
    return csr_array(weights), unit_rows(random.normal(size=(terms, 6))), unit_rows(random.normal(size=(size, 5)))


def plain_wmd(weights, vectors):
    rows, costs = weights.toarray(), cdist(vectors, vectors, "cosine")
    pairs = combinations([(row[row > 0] / row.sum(), row > 0) for row in rows], 2)
    return np.array([ot.emd2(a, b, costs[np.ix_(used_a, used_b)]) for (a, used_a), (b, used_b) in pairs])


def test_a_blend_of_cosines_is_equation_34_over_scipy_distances():
    weights, _, latent = made_up(0, BLOCK_ROWS + 30)

    blended = cosine_distances([(0.7, unit_rows(weights)), (0.3, latent)])

    np.testing.assert_allclose(
        blended, 0.7 * pdist(weights.toarray(), "cosine") + 0.3 * pdist(latent, "cosine"), atol=1e-12
    )


def test_lsa_is_a_truncated_svd():
    weights, _, _ = made_up(0, 100, terms=34)
    u, sigma, _ = np.linalg.svd(weights.toarray(), full_matrices=False)

    latent = latent_vectors(weights)

    assert latent.shape == (100, 25)
    np.testing.assert_allclose(cosine_distances([(1, latent)]), pdist((u * sigma)[:, :25], "cosine"), atol=1e-4)


def test_wmd_and_its_relaxation_by_a_worked_example():
    east, north, west = [1, 0], [0, 1], [-1, 0]
    movers = WordMovers(csr_array([[3.0, 1, 0], [2, 0, 2]]), np.array([east, north, west], dtype=float))

    # Half stays east. A quarter goes from north to west, which costs 1, and a quarter from east to west, which costs 2.
    assert movers.exact(0, 1) == pytest.approx(0.75)
    # Relaxed, west takes all of its half from north.
    assert movers.relaxed()[0, 1] == pytest.approx(0.5)


@pytest.mark.parametrize("seed", range(5))
def test_wmd_solves_the_linear_programme_of_equation_12(seed):
    weights, vectors, _ = made_up(seed, 2, terms=8)
    first, second = (row / row.sum() for row in weights.toarray())
    flows_out, flows_in = np.kron(np.eye(8), np.ones(8)), np.kron(np.ones(8), np.eye(8))

    best = linprog(cdist(vectors, vectors, "cosine").ravel(), A_eq=[*flows_out, *flows_in], b_eq=[*first, *second])

    assert WordMovers(weights, vectors).exact(0, 1) == pytest.approx(best.fun)


def test_the_relaxed_distance_is_equation_13_and_never_exceeds_wmd():
    weights, vectors, _ = made_up(1, BLOCK_ROWS + 20)
    rows = np.arange(0, BLOCK_ROWS + 20, 9)
    masses = weights[rows].toarray() / weights[rows].sum(axis=1)[:, None]
    costs = cdist(vectors, vectors, "cosine")
    one_way = np.array([[a @ costs[:, b > 0].min(axis=1) for b in masses] for a in masses])

    relaxed = WordMovers(weights, vectors).relaxed()[np.ix_(rows, rows)]

    np.testing.assert_allclose(relaxed, np.maximum(one_way, one_way.T), atol=1e-12)
    assert (relaxed <= squareform(plain_wmd(weights[rows], vectors)) + 1e-12).all()


@given(st.integers(0, 10_000), st.integers(2, 22), st.sampled_from([0, 0.3, 0.9]), st.data())
def test_lazy_linkage_gives_the_clusters_of_a_plain_loop(seed, size, ratio, data):
    weights, vectors, latent = made_up(seed, size)
    clusters = data.draw(st.integers(1, size - 1))
    tree = hierarchy.linkage((1 - ratio) * pdist(latent, "cosine") + ratio * plain_wmd(weights, vectors), "complete")

    merges = lazy_complete_linkage(BlendedMovers(WordMovers(weights, vectors), latent, ratio), clusters)

    assert [merge.height for merge in merges] == pytest.approx(tree[: size - clusters, 2])
    assert adjusted_rand_score(hierarchy.fcluster(tree, clusters, "maxclust"), cut(merges, size, clusters)) == 1


def test_wmd_alone_is_the_same_too_and_solves_few_pairs():
    weights, vectors, _ = made_up(0, 110, terms=200)
    distances = BlendedMovers(WordMovers(weights, vectors), np.zeros((110, 0)), 1)
    tree = hierarchy.linkage(plain_wmd(weights, vectors), "complete")

    labels = cut(lazy_complete_linkage(distances, 20), 110, 20)

    assert adjusted_rand_score(hierarchy.fcluster(tree, 20, "maxclust"), labels) == 1
    assert distances.solves < 110 * 109 / 2 / 3


@pytest.mark.parametrize("method", ["complete", "average", "single"])
def test_cutting_a_tree_agrees_with_scipy(method):
    distances = pdist(np.random.default_rng(0).normal(size=(40, 3)))
    for clusters in (1, 7, 39):
        expected = hierarchy.fcluster(hierarchy.linkage(distances, method), clusters, "maxclust")
        assert adjusted_rand_score(expected, cut(linkage(distances, method), 40, clusters)) == 1


def test_identical_messages_are_never_parted():
    weights, vectors, latent = made_up(0, 2)
    rows = [0, 1, 0, 0, 1]
    lazy = lazy_complete_linkage(BlendedMovers(WordMovers(weights[rows], vectors), latent[rows], 0.5), 4)

    assert list(cut(lazy, 5, 4)) == list(cut(linkage(pdist(latent[rows])), 5, 4)) == rows
