"""Hand a model's 16-bit layers to FBGEMM, which torch has on x86. It widens each weight in a register as it uses it.

That is faster than float32 at every size of batch, since half as much is read from memory.
"""

import ctypes
import mmap
import platform
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

import torch
from torch import nn


def has_fbgemm() -> bool:
    try:
        trial = torch.ops.quantized.linear_prepack_fp16(torch.ones(1, 1), None)
        return bool(torch.ops.quantized.linear_dynamic_fp16(torch.ones(1, 1), trial) == 1)
    except (AttributeError, RuntimeError):
        return False


def hand_over(layers: Iterable[nn.Linear]) -> None:
    """Each layer loses its own weight, so nothing else may hold that."""
    with ThreadPoolExecutor(min(torch.get_num_threads(), 4)) as pool:
        list(pool.map(_hand_over, layers))


def _hand_over(layer: nn.Linear) -> None:
    # FBGEMM holds float16. That has every bfloat16 up to its own largest, to within 3e-8.
    weight = layer.weight.float()
    if max(map(abs, weight.aminmax())) > torch.finfo(torch.float16).max:
        return
    packed = torch.ops.quantized.linear_prepack_fp16(weight, layer.bias)
    layer.forward = lambda input: torch.ops.quantized.linear_dynamic_fp16(input.float(), packed)
    del weight
    if platform.libc_ver()[0] == "glibc":
        _give_back(layer.weight)
    layer.weight.data = layer.weight.new_empty(0)


def _give_back(weight: torch.Tensor) -> None:
    """Freeing is not enough: weights are views of one mapped file, and glibc keeps the holes that copies leave."""
    libc, page = ctypes.CDLL(None), mmap.PAGESIZE
    first, last = -(-weight.data_ptr() // page), (weight.data_ptr() + weight.nbytes) // page
    if weight.is_contiguous() and last > first:
        libc.madvise(ctypes.c_void_p(first * page), ctypes.c_size_t((last - first) * page), mmap.MADV_DONTNEED)
    libc.malloc_trim(0)
