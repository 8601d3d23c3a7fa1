"""Making the torch network: new, from saved files, or adapted to other labels."""

from dataclasses import replace
from inspect import signature

from safetensors.torch import load, save

from ..errors import AbsaError
from ..nn.encoders import Encoder, build_encoder
from ..nn.head import Task
from ..nn.heads import head_class
from ..nn.network import Network
from ..nn.settings import check_settings
from .archive import WEIGHTS, Spec


def assemble(spec: Spec, encoder: Encoder) -> tuple[Spec, Network]:
    """A new head on `encoder`, and the spec completed from both."""
    settings = dict(spec.head)
    name = settings.pop("name")
    head_type = head_class(name)
    task = Task(encoder.width, tuple(spec.labels), tuple(spec.scopes), spec.opinions)
    try:
        arguments = signature(head_type).bind(task, **settings)
    except TypeError as error:
        known = ", ".join(list(signature(head_type).parameters)[1:])
        raise AbsaError(f"The head {name!r} {error}. Its settings are: {known}.") from error
    check_settings(name, head_type, settings)
    # Saving the defaults too keeps old models whole when a default changes.
    arguments.apply_defaults()
    head = head_type(*arguments.args, **arguments.kwargs)
    complete = replace(
        spec,
        encoder=encoder.describe(),
        head={"name": name, **arguments.kwargs},
        views=list(head.views),
        tag_layers=list(head.tag_layers),
        decoder=head.decoder,
        judges=head.judges,
        links_opinions=head.links_opinions,
        needs_parse=head.needs_parse,
    )
    return complete, Network(encoder, head, frozen_encoder=spec.frozen_encoder)


def restore(spec: Spec, files: dict[str, bytes]) -> Network:
    _, network = assemble(spec, build_encoder(spec.encoder))
    if WEIGHTS in files:
        network.load_state_dict(load(files[WEIGHTS]))
    else:
        from .graph_weights import read_weights

        network.load_state_dict(read_weights(files, network.state_dict()))
    return network.eval()


def serialise_weights(network: Network) -> bytes:
    state = network.state_dict()
    return save({name: tensor.cpu().clone().contiguous() for name, tensor in state.items()})


def adapt(network: Network, old: Spec, new: Spec) -> tuple[Spec, Network]:
    """The network for other labels or scopes, keeping every weight that still applies."""
    new, adapted = assemble(new, network.encoder)
    weights, known = adapted.head.state_dict(), network.head.state_dict()
    for name, tensor in weights.items():
        if name.startswith("classifier.") and name in known:
            for row, label in enumerate(new.labels):
                if label in old.labels:
                    tensor[row] = known[name][old.labels.index(label)]
        elif name in known and known[name].shape == tensor.shape:
            tensor.copy_(known[name])
    return new, adapted
