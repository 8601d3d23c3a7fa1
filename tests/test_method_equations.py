"""Each core method's equations against small values worked out by hand or by brute force."""

from itertools import product
from math import exp, log, pi, sqrt

import numpy as np
import pytest
import torch
from spacy.tokens import Doc
from spacy.vocab import Vocab
from torch import nn, tensor
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from spacy_absa.errors import AbsaError
from spacy_absa.features.batch import Batch
from spacy_absa.features.boundaries import decode_boundaries
from spacy_absa.features.pieces import Pieces
from spacy_absa.features.windows import cut, read_docs
from spacy_absa.nn.attention import TwoWayAttention
from spacy_absa.nn.crf import Crf
from spacy_absa.nn.encoders import Tok2VecEncoder
from spacy_absa.nn.head import Task
from spacy_absa.nn.heads import (
    albert_dp,
    asgcn,
    dmmn_sdcm,
    hi_asa,
    iaf_lg,
    lcf_bert,
    lcfs_bert,
    memnet,
    mgan,
    rncrf,
    td_gat,
)
from spacy_absa.nn.network import Network
from spacy_absa.nn.recurrent import Recurrent

TASK = Task(4, ("negative", "neutral", "positive"), ("mentions",), False)
# was -> list -> (The, tea); was -> not; was -> good -> for -> lunch. The tree is 3 high.
WORDS = ["The", "tea", "list", "was", "not", "good", "for", "lunch"]
HEADS = [2, 2, 3, 3, 3, 3, 5, 6]
DEPS = ["det", "compound", "nsubj", "ROOT", "neg", "acomp", "prep", "pobj"]
TEA_LIST, LUNCH = (1, 3), (7, 8)


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def inputs(*aspects, deps=DEPS):
    doc = Doc(Vocab(), WORDS, heads=HEADS, deps=deps)
    for token in doc:
        doc.vocab[token.text].lower_ = token.text.lower()
    batch = Batch(cut(read_docs([doc], Pieces())[0], 64), Pieces())
    batch.set_aspects([aspects])
    network = Network(Tok2VecEncoder(4), memnet.MemNet(TASK))
    return network.inputs(batch.__getitem__, rows=torch.randn(len(WORDS), 4))


def close(actual, expected):
    expected = expected.detach() if torch.is_tensor(expected) else expected
    np.testing.assert_allclose(actual.detach().float(), expected, atol=1e-5)


def everywhere(*shape):
    return torch.ones(shape, dtype=torch.bool)


def test_the_bidirectional_layer_equals_a_packed_lstm():
    ours, packed = Recurrent(3, 2), nn.LSTM(3, 2, batch_first=True, bidirectional=True)
    backwards = {f"{name}_reverse": w for name, w in ours.backwards[0].state_dict().items()}
    packed.load_state_dict(ours.forwards[0].state_dict() | backwards)
    vectors, lengths = torch.randn(2, 5, 3), tensor([5, 2])
    expected = pad_packed_sequence(packed(pack_padded_sequence(vectors, lengths, True))[0], True)
    close(ours(vectors, torch.arange(5) < lengths[:, None]), expected[0])


@pytest.mark.parametrize(
    ("location", "expected"),
    [(0, [1] * 4), (1, [5 / 8, 4 / 8, 3 / 8, 2 / 8]), (2, [0.75] * 4), (3, [3] * 4)]
    + [(4, [1 / (1 + exp(-2))] * 4)],
)
def test_memnet_locates_a_word_two_from_the_aspect_among_eight(location, expected):
    head = memnet.MemNet(TASK, location=location)
    if location > 2:
        head.positions.weight.data[2] = 2.0
    close(head.locate(torch.ones(1, 1, 4), tensor([[2]]), tensor([[8.0]]))[0, 0], expected)


def test_memnet_hops_share_their_parameters_and_leave_out_the_aspect():
    head, x = memnet.MemNet(TASK, hops=2, location=0).eval(), inputs(TEA_LIST)
    for parameter in head.parameters():
        nn.init.normal_(parameter)
    w = torch.cat([head.memory_score.weight[0], head.query_score.weight[0]])
    memory, query = x.tokens[0, [0, 3, 4, 5, 6, 7]], x.tokens[0, 1:3].mean(0)
    for _ in range(2):
        g = torch.cat([w @ torch.cat([m, query]) + head.memory_score.bias for m in memory]).tanh()
        query = g.softmax(0) @ memory + head.carry(query)
    close(head.judge(x).polarity[0], head.classifier(query))


def test_dmmn_sees_one_step_further_in_the_tree_with_each_hop():
    head, x = dmmn_sdcm.DmmnSdcm(TASK), inputs(TEA_LIST)
    seen = [" ".join(np.array(WORDS)[head.visible(x, hop)[0]]) for hop in (1, 2)]
    assert seen == ["The tea list was", "The tea list was not good"]


def test_dmmn_weighs_aspects_by_path_over_height_and_never_below_zero():
    x = inputs(TEA_LIST, (5, 6), LUNCH)
    close(dmmn_sdcm.closeness_in_tree(x), [[1, 1 / 3, 0], [1 / 3, 1, 1 / 3], [0, 1 / 3, 1]])


def test_dmmn_moments_are_the_shifted_mean_and_the_variance():
    values = tensor([[1.0, -1, 0], [1, 1, 0], [-1, 1, 1]])
    known = tensor([[1, 1, 0], [1, 1, 1], [1, 0, 0]]).bool()
    close(dmmn_sdcm.context_moments(values, known), [[0.5, 1], [5 / 6, 2 / 9], [0, 0]])


def test_dmmn_adds_a_sentences_moment_loss_once_and_trains_every_hop():
    head, x = dmmn_sdcm.DmmnSdcm(TASK), inputs(TEA_LIST, LUNCH)
    for layer in (head.classifier, *(moment.predict for moment in head.moments)):
        layer.weight.data.mul_(1e-7), layer.bias.data.zero_()
    loss = head.loss(x, {"polarity": torch.eye(3)[:2]})
    close(loss, log(3) + 1.5 * 2 * log(2))
    loss.backward()
    assert all(hop.output.weight.grad.any() for hop in head.hops)


def test_dmmn_moments_refuse_labels_without_an_order():
    task = Task(4, ("bug", "praise"), (), False)
    with pytest.raises(AbsaError, match="moments = false"):
        dmmn_sdcm.DmmnSdcm(task)
    assert dmmn_sdcm.DmmnSdcm(task, moments=False).judge(inputs(LUNCH)).polarity.shape == (1, 2)


def test_jensen_shannon_is_symmetric_zero_for_equals_and_at_most_ln_2():
    js, sure, even = hi_asa.jensen_shannon, tensor([1.0, 0]), tensor([0.5, 0.5])
    by_hand = log(4 / 3) / 2 + (log(2 / 3) + log(2)) / 4
    close(torch.stack([js(sure, even), js(even, sure)]), [by_hand] * 2)
    close(torch.stack([js(even, even), js(sure, 1 - sure)]), [0, log(2)])


def test_hi_asa_cross_stitch_mixes_the_two_grus():
    head, x = hi_asa.HiAsa(TASK, hidden=2, alpha=0.25).eval(), inputs()
    a0, s0 = head.extraction_gru(x.tokens, x.mask), head.sentiment_gru(x.tokens, x.mask)
    close(torch.stack(head.cross_stitch(x)), torch.stack([3 * a0 + s0, a0 + 3 * s0]) / 4)


def test_hi_asa_adds_the_divergence_rather_than_subtracting_it():
    head, x = hi_asa.HiAsa(TASK, hidden=2).eval(), inputs(LUNCH)
    gold = {"tags": torch.eye(3)[[0] * 7 + [1]][None, :, None], "polarity": torch.eye(3)[:1]}
    with_divergence, head.beta = head.loss(x, gold), 0
    assert with_divergence > head.loss(x, gold)


def test_attention_over_attention():
    # exp(I) is [[1, 1], [2, 4]]: columns give (1/3, 2/3) and (1/5, 4/5), rows the mean (5, 7) / 12.
    s, q = tensor([[[0.0], [log(2)]]]), tensor([[[1.0], [2.0]]])
    att = hi_asa.attention_over_attention(s, everywhere(1, 2), q, everywhere(1, 2))
    close(att[0], [5 / 36 + 7 / 60, 10 / 36 + 28 / 60])


def test_boundary_scores_are_smoothed_with_zeros_outside_the_text():
    e = hi_asa.boundary_distribution(tensor([[3.0, 0, 6, 9]]), tensor([[1, 1, 1, 0]]).bool())
    close(e[0], np.array([exp(1), exp(3), exp(2), 0]) / (exp(1) + exp(3) + exp(2)))


def test_boundary_targets_keep_touching_spans_apart():
    targets = hi_asa.boundary_targets(torch.eye(3)[[1, 2, 1, 0, 1]][None, :, None])
    close(targets[0, :, 0].T, [[1, 0, 1, 0, 1], [0, 1, 1, 0, 1]])


@pytest.mark.parametrize(
    ("starts", "ends", "spans"),
    [
        ({0: 0.9, 3: 0.8}, {1: 0.9, 3: 0.7}, [(0, 2), (3, 4)]),
        ({0: 0.9, 1: 0.6}, {2: 0.9}, [(0, 3)]),
        ({0: 0.9}, {1: 0.6, 2: 0.9}, [(0, 3)]),
        ({4: 0.9}, {2: 0.9}, []),
        ({0: 0.9}, {0: 0.5}, []),
        ({0: 0.9}, {11: 0.9}, [(0, 12)]),
        ({0: 0.9}, {12: 0.9}, []),
    ],
)
def test_the_boundary_decoder(starts, ends, spans):
    scores = np.array([[[starts.get(i, 0.1), ends.get(i, 0.1)] for i in range(14)]])
    mask = np.ones((1, 14), dtype=bool)
    assert decode_boundaries(scores, mask, ~mask) == [(0, *span) for span in spans]


@pytest.mark.parametrize(
    ("cues", "deps", "expected"),
    [
        ([], DEPS, [4, 3, 2, 1, 0, 1, 2, 3]),
        (["THE"], DEPS, [0, 1, 2, 1, 0, 1, 2, 3]),
        (["never"], ["dep"] * 8, [iaf_lg.NO_NEGATION] * 8),
    ],
)
def test_iaf_lg_measures_the_distance_to_the_nearest_negation(cues, deps, expected):
    close(iaf_lg.NegationPosition(cues).distance(inputs(deps=deps))[0], expected)


@pytest.mark.parametrize(("distance", "weight"), [("linear", 3 / 8), ("tree", 0), ("cosine", 0.5)])
def test_iaf_lg_weighs_the_other_aspect(distance, weight):
    weights = iaf_lg.InterAspect(4, 1, distance).weights(inputs(TEA_LIST, LUNCH), torch.eye(4)[:2])
    close(weights, [[1, weight], [weight, 1]])


def test_iaf_lg_review_sentiment_keeps_the_side_of_the_mean():
    z = iaf_lg.signed_gaussian(tensor([[[1.0], [3.0]]]), everywhere(1, 2))
    close(z.flatten(), np.array([-1, 1]) * exp(-0.5) / sqrt(2 * pi))


def test_asgcn_position_weights():
    close(inputs(TEA_LIST).proximity[0], np.array([5, 0, 0, 5, 4, 3, 2, 1]) / 6)
    close(inputs((0, 8)).proximity[0], [0] * 8)


@pytest.mark.parametrize(("graph", "expected"), [("dg", (0 + 1 + 2 + 3) / 5), ("dt", (1 + 2) / 4)])
def test_asgcn_averages_the_neighbours_of_list(graph, expected):
    layer = asgcn.GraphConvolution(1)
    layer.weight.data.fill_(1), layer.bias.data.zero_()
    adjacency = asgcn.Asgcn(TASK, hidden=2, graph=graph).adjacency(inputs())
    close(layer(torch.arange(8.0)[None, :, None], adjacency)[0, 2, 0], expected)


def test_td_gat_equals_a_node_by_node_computation():
    head, x = td_gat.TdGat(TASK, width=4, n_heads=2, layers=2).eval(), inputs(TEA_LIST)
    # Nodes: The, "tea list", was, not, good, for, lunch.
    neighbours = [[0, 1], [0, 1, 2], [1, 2, 3, 4], [2, 3], [2, 4, 5], [4, 5, 6], [5, 6]]
    words = x.tokens[0]
    nodes = torch.cat([words[:1], words[1:3].mean(0, keepdim=True), words[3:]])
    _, state = head.cell(head.project(nodes)[None])
    for layer in head.layers:
        wh, out = layer.w(state[0][0]).view(7, 2, 2), torch.zeros(7, 2, 2)
        for i, k in product(range(7), range(2)):
            a = layer.a[k].T.flatten()
            e = torch.stack([a @ torch.cat([wh[i, k], wh[j, k]]) for j in neighbours[i]])
            out[i, k] = nn.functional.leaky_relu(e, 0.2).softmax(0) @ wh[neighbours[i], k]
        _, state = head.cell(nn.functional.elu(out).view(1, 7, 4), state)
    close(head.judge(x).polarity[0], head.classifier(state[0][0, 1]))


def test_the_tree_rnn_equals_the_recursion():
    known = ["det", "nsubj", "prep"]
    tree, x = rncrf.TreeRnn(4, 3, known), inputs()

    def h(i):
        total = tree.word(x.tokens[0, i])
        for child in (c for c, parent in enumerate(HEADS) if parent == i != c):
            matrix = known.index(DEPS[child]) + 1 if DEPS[child] in known else 0
            total = total + tree.by_relation[matrix](h(child))
        return total.tanh()

    close(tree(x, x.tokens)[0], torch.stack([h(i) for i in range(8)]))


def test_the_crf_agrees_with_brute_force():
    crf, emissions = Crf(5), torch.randn(1, 4, 5)
    nn.init.normal_(crf.first), nn.init.normal_(crf.transition)
    emissions[0, 0, rncrf.IA] = emissions[0, 2, rncrf.IO] = 6
    mask = tensor([[True, True, True, False]])
    scores = {
        (a, b, c): crf.first[a]
        + crf.transition[a, b]
        + crf.transition[b, c]
        + emissions[0, [0, 1, 2], [a, b, c]].sum()
        for a, b, c in product(range(5), repeat=3)
    }
    partition = torch.stack(list(scores.values())).logsumexp(0)
    close(crf.log_partition(emissions, mask)[0], partition)
    gold = torch.eye(5).bool()[[1, 2, 0, 4]][None]
    close(crf.negative_log_likelihood(emissions, gold, mask)[0], partition - scores[1, 2, 0])

    def is_legal(path):
        names = ["O", *(["O", "BA", "IA", "BO", "IO"][tag] for tag in path)]
        return all(b[0] != "I" or a[1:] == b[1:] for a, b in zip(names, names[1:], strict=False))

    best = crf.viterbi(emissions, mask, tensor(rncrf.MAY_FOLLOW))[0, :3].tolist()
    assert tuple(best) == max(filter(is_legal, scores), key=scores.get)
    assert not is_legal(max(scores, key=scores.get))


def test_rncrf_names_the_missing_tagger():
    with pytest.raises(AbsaError, match="token.pos"):
        rncrf.Rncrf(TASK, width=2, parts_of_speech=True).tag(inputs())


def test_two_way_attention_equals_its_definition():
    layer, h, q = TwoWayAttention(3), torch.randn(4, 3), torch.randn(2, 3)
    nn.init.normal_(layer.w)
    s = tensor([[(layer.w.flatten() @ torch.cat([i, j, i * j])).item() for j in q] for i in h])
    expected = torch.cat([s.amax(1).softmax(0) @ h, (s.softmax(1) @ q).mean(0)])
    close(layer(h[None], everywhere(1, 4), q[None], everywhere(1, 2))[0], expected)


def test_label_smoothing_leaves_an_unlabelled_aspect_unlabelled():
    close(albert_dp.smooth(tensor([[1.0, 0, 0], [0, 0, 0]]), 0.3), [[0.8, 0.1, 0.1], [0, 0, 0]])


@pytest.mark.parametrize(("labels", "expected"), [([0, 2], -2 * 5 / 8), ([2, 2], 0)])
def test_mgan_pushes_apart_only_aspects_with_different_labels(labels, expected):
    loss = mgan.alignment_loss(inputs(TEA_LIST, LUNCH), torch.eye(8)[:2], torch.eye(3)[labels])
    close(loss, expected)


@pytest.mark.parametrize(
    ("head", "focus", "eighths"),
    [
        (lcf_bert.LcfBert, "cdm", [8, 8, 8, 8, 8, 0, 0, 0]),
        (lcf_bert.LcfBert, "cdw", [8, 8, 8, 8, 8, 7, 6, 5]),
        (lcfs_bert.LcfsBert, "cdw", [8, 8, 8, 8, 7.5, 7.5, 6.5, 5.5]),
    ],
)
def test_local_context_focus(head, focus, eighths):
    close(8 * head(TASK, focus=focus, radius=2).local_weights(inputs(TEA_LIST))[0], eighths)
