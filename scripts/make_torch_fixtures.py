"""Regenerate the files of vectors/testdata that PyTorch and transformers define.

The numbers are made up. It needs torch and transformers.
"""

import json
import shutil
from pathlib import Path

import torch
from transformers import AutoConfig, AutoModelForCausalLM

FOLDER = Path(__file__).resolve().parent.parent / "vectors/testdata"
MATRIX = torch.tensor([[1, -2, 0.5], [0, 96, -(2.0**-20)]])
FAMILIES = ["gpt2", "gpt_neox", "llama", "qwen2", "qwen3", "gemma", "gemma2", "gemma3_text"]
TOKENS, WIDTH = 5, 4


def write_pickles() -> None:
    """Each holds MATRIX, in one of the ways that users save it."""
    torch.save(MATRIX, FOLDER / "bare.pt")
    padded = torch.zeros(2, 4, 3)
    padded[:, -1] = MATRIX
    views = {
        "turned": MATRIX.T.contiguous().T,
        "last": padded[:, -1],
        "batch": MATRIX[None].bfloat16(),
        "J": {7: torch.nn.Parameter(MATRIX.half())},
        "list": [MATRIX.double()],
        "skipping": torch.zeros(4, 6)[::2, ::2],
        "settings": {"dtype": torch.float16, "path": Path("a"), "steps": torch.tensor(3)},
    }
    torch.save(views, FOLDER / "views.pt")
    torch.save(views, FOLDER / "old.pt", _use_new_zipfile_serialization=False)
    autoencoder = torch.nn.ModuleDict(
        {"encoder": torch.nn.Linear(2, 3), "decoder": torch.nn.Linear(3, 2)}
    )
    autoencoder["decoder"].weight.data = MATRIX
    torch.save(autoencoder.state_dict(), FOLDER / "ae.pt")
    torch.save(autoencoder, FOLDER / "module.pt")


def write_decoder(family: str) -> None:
    """Write a decoder with no layer, and the logits that it gives a state and its opposite."""
    config = AutoConfig.for_model(
        family,
        vocab_size=TOKENS,
        hidden_size=WIDTH,
        num_hidden_layers=0,
        num_attention_heads=1,
        num_key_value_heads=1,
        **dict.fromkeys(["bos_token_id", "eos_token_id", "pad_token_id"], 0),
    )
    config.final_logit_softcapping, config.n_positions = None, 1
    model = AutoModelForCausalLM.from_config(config).eval().requires_grad_(False)
    for parameter in model.parameters():
        parameter.zero_() if parameter.shape == (1, WIDTH) else parameter.normal_()
    folder = FOLDER / "decoders" / family
    shutil.rmtree(folder, ignore_errors=True)
    model.save_pretrained(folder)
    (folder / "generation_config.json").unlink()
    saved = json.loads((folder / "config.json").read_text())
    keys = ["architectures", "model_type", "tie_word_embeddings"]
    (folder / "config.json").write_text(json.dumps({key: saved[key] for key in keys}) + "\n")
    state = torch.randn(1, 1, WIDTH)
    up, down = (model(inputs_embeds=s, use_cache=False).logits.ravel() for s in (state, -state))
    truth = {"state": state.ravel().tolist(), "logits": (up - down).tolist()}  # with no bias
    (folder / "truth.json").write_text(json.dumps(truth) + "\n")


if __name__ == "__main__":
    torch.manual_seed(0)
    write_pickles()
    for name in FAMILIES:
        write_decoder(name)
