"""Load a model onto the best device, and choose how to run it."""

from pathlib import Path
from typing import Any

import torch
import transformers

from schemalint.config.verify import VerifySettings
from schemalint.errors import SchemalintError
from schemalint.verify.decoding.local.engine import Engine
from schemalint.verify.decoding.local.packed import packed_runner
from schemalint.verify.decoding.local.plain import PlainRunner
from schemalint.verify.decoding.local.vocabulary import Vocabulary
from schemalint.verify.decoding.local.widening import widen_on_use

_CONTEXT_KEYS = ("max_position_embeddings", "max_seq_len", "seq_length")


def choose_device(wanted: str) -> str:
    present = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if wanted == "auto":
        return next(device for device, available in present.items() if available)
    if not present[wanted]:
        raise SchemalintError(f"torch finds no `{wanted}` device on this machine")
    return wanted


def load_engine(folder: Path, name: str, settings: VerifySettings) -> Engine:
    device = choose_device(settings.device)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        model, report = transformers.AutoModelForCausalLM.from_pretrained(
            folder, dtype=settings.dtype, trust_remote_code=False, output_loading_info=True
        )
        if report["missing_keys"]:
            raise ValueError(f"its files have no weights for `{min(report['missing_keys'])}`")
        if settings.dtype == "auto" and device == "cpu":
            widen_on_use(model.eval().requires_grad_(False))
        return build_engine(model.to(device), tokenizer, settings)
    except Exception as error:  # Each file format and architecture fails in its own way.
        cause = str(error).strip().partition("\n")[0]
        if "trust_remote_code" in str(error):
            cause = "it needs code from its own repository, which schemalint never runs"
        raise SchemalintError(f"cannot load `{name}` as a causal language model: {cause}") from None


def build_engine(model: Any, tokenizer: Any, settings: VerifySettings) -> Engine:
    model.eval().requires_grad_(False)
    config = model.config.get_text_config()
    ends = model.generation_config.eos_token_id
    stops = {*(ends if isinstance(ends, list) else [ends]), tokenizer.eos_token_id} - {None}
    packed = packed_runner(model, settings.batch_size)
    if packed and packed.is_wide and settings.dtype == "auto" and model.device.type == "cpu":
        packed.narrow()
    return Engine(
        packed or PlainRunner(model),
        Vocabulary(tokenizer, config.vocab_size, sorted(stops)),
        context=next(filter(None, (getattr(config, key, None) for key in _CONTEXT_KEYS)), None),
        feed_forced=settings.feed_forced,
    )
