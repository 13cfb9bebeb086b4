"""Keep a model's weights in the 16 bits that they were saved in, and still compute in float32.

Most processors emulate 16-bit arithmetic slowly. Widening loses nothing, and a tile is used while it is in their cache.
Where there is FBGEMM, it takes over the layers that it can.
"""

from collections import Counter
from contextlib import ExitStack
from functools import partial
from typing import Any

import torch
from torch import nn

from schemalint.verify.decoding.local.fbgemm import hand_over, has_fbgemm
from schemalint.verify.decoding.local.runner import whole_logits

_TILE_VALUES = 2**19


def widen_on_use(model: Any) -> None:
    """A model whose own code reads its layers' weights is widened whole."""
    narrow = [one for one in model.modules() if type(one) in (nn.Linear, nn.Embedding) and one.weight.itemsize == 2]
    kept = {id(layer.weight) for layer in narrow}
    for module in model.modules():
        for tensor in module.parameters(recurse=False) if module not in narrow else ():
            kept.discard(id(tensor))
    for tensor in (*model.parameters(), *model.buffers()):
        if tensor.is_floating_point() and id(tensor) not in kept:
            tensor.data = tensor.data.float()
    for layer in narrow:
        layer.forward = partial(_linear if isinstance(layer, nn.Linear) else _embedding, layer)
    try:
        called = _called_in_a_trial(model)
    except RuntimeError:
        model.float()
        return
    if has_fbgemm():
        holders = Counter(weight.data_ptr() for _, weight in model.named_parameters(remove_duplicate=False))
        unshared = (layer for layer in narrow if id(layer.weight) in kept and holders[layer.weight.data_ptr()] == 1)
        hand_over([layer for layer in unshared if isinstance(layer, nn.Linear) and layer in called])


def _called_in_a_trial(model: Any) -> set[nn.Module]:
    called: set[nn.Module] = set()
    with ExitStack() as hooks:
        for module in model.modules():
            hooks.enter_context(module.register_forward_pre_hook(lambda one, _: called.add(one)))
        whole_logits(model)
    return called


def _embedding(layer: nn.Embedding, tokens: torch.Tensor) -> torch.Tensor:
    return nn.functional.embedding(tokens, layer.weight).float()


def _linear(layer: nn.Linear, inputs: torch.Tensor) -> torch.Tensor:
    rows = inputs.float().reshape(-1, layer.in_features)
    tiles = layer.weight.split(max(1, _TILE_VALUES // layer.in_features))
    wide = rows.new_empty(tiles[0].shape)
    outputs = rows.new_empty(len(rows), layer.out_features)
    for tile, columns in zip(tiles, outputs.split(len(wide), dim=1), strict=True):
        torch.mm(rows, wide[: len(tile)].copy_(tile).T, out=columns)
    if layer.bias is not None:
        outputs += layer.bias
    return outputs.view(*inputs.shape[:-1], layer.out_features)
