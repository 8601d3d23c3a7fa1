"""Where torch runs. Only the network moves to a GPU, so CuPy is not needed."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from thinc.api import get_current_ops

if TYPE_CHECKING:
    import torch

_gpu_preferred = False


def prefer_gpu() -> bool:
    """Run models that are created from now on on a CUDA GPU, if torch sees one.

    `spacy.prefer_gpu()` does the same and also moves the host pipeline, for which it needs CuPy.
    """
    global _gpu_preferred
    if find_spec("torch") is not None:
        import torch

        _gpu_preferred = torch.cuda.is_available()
    return _gpu_preferred


def current_device() -> str:
    ops = get_current_ops()
    if ops.name == "cupy" and find_spec("torch") is not None:
        import torch

        if torch.cuda.is_available():
            return f"cuda:{ops.xp.cuda.Device().id}"
    return "cuda" if _gpu_preferred else "cpu"


def has_bfloat16(device: "torch.device") -> bool:
    """Whether the hardware computes in bf16. Emulating it is slower than float32."""
    import torch

    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()


@contextmanager
def fast_arithmetic() -> Iterator[None]:
    """Trade precision that training and labelling do not need for speed on a CPU.

    bf16 inside float32 matrix products halves their time. Weights that L2 draws to zero become
    denormal, on which a CPU is many times slower.
    """
    import torch

    library: Any = torch.backends.mkldnn
    usual = library.fp32_precision
    if has_bfloat16(torch.device("cpu")):
        library.fp32_precision = "bf16"
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
        library.fp32_precision = usual
