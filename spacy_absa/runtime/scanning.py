"""Making an exported encoder read the sequences of a batch one by one."""

import onnx
from onnx import TensorProto
from onnx.helper import make_graph, make_node, make_tensor, make_tensor_value_info


def scan_sequences(graph: bytes) -> bytes:
    """The same encoder, run on each sequence alone and without its padding.

    int8 scales are taken over the whole input, so in a plain batch a text's result would depend on
    its batch mates. A loop in Python would wait for the interpreter lock after every sequence.
    """
    model = onnx.load_from_string(graph)
    encoder = model.graph
    used = [entry.name for entry in encoder.input]
    parts = sorted({*used, "mask"})
    vectors = encoder.output[0].name
    # Inside the loop the old names stand for one sequence, and they cannot be reused outside it.
    inner = {name: f"scan/one_{name}" for name in (*used, vectors)}
    for node in encoder.node:
        node.input[:] = [inner.get(name, name) for name in node.input]
        node.output[:] = [inner.get(name, name) for name in node.output]

    unpad = [make_node("Cast", ["scan/mask"], ["scan/is_real"], to=TensorProto.BOOL)]
    for name in used:
        unpad += [
            make_node("Compress", [f"scan/{name}", "scan/is_real"], [f"scan/real_{name}"]),
            make_node("Unsqueeze", [f"scan/real_{name}", "scan/first_axis"], [inner[name]]),
        ]
    pad_with_last_piece = [
        make_node("CumSum", ["scan/mask", "scan/zero"], ["scan/count"]),
        make_node("Sub", ["scan/count", "scan/one"], ["scan/place"]),
        make_node("Squeeze", [inner[vectors], "scan/first_axis"], ["scan/real_vectors"]),
        make_node("Gather", ["scan/real_vectors", "scan/place"], ["scan/vectors"]),
    ]
    body = make_graph(
        [*unpad, *encoder.node, *pad_with_last_piece],
        "sequence",
        [make_tensor_value_info(f"scan/{name}", TensorProto.INT64, ["pieces"]) for name in parts],
        [make_tensor_value_info("scan/vectors", TensorProto.FLOAT, None)],
    )
    batch = make_graph(
        [make_node("Scan", parts, [vectors], body=body, num_scan_inputs=len(parts))],
        "batch",
        [make_tensor_value_info(n, TensorProto.INT64, ["sequences", "pieces"]) for n in parts],
        [make_tensor_value_info(vectors, TensorProto.FLOAT, None)],
        [
            *encoder.initializer,
            make_tensor("scan/first_axis", TensorProto.INT64, [1], [0]),
            make_tensor("scan/zero", TensorProto.INT64, [], [0]),
            make_tensor("scan/one", TensorProto.INT64, [], [1]),
        ],
    )
    model.graph.CopyFrom(batch)
    return model.SerializeToString()
