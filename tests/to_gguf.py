"""`to_gguf.py REPOSITORY FILE` downloads a SmolLM2 or dense Granite model, and writes it with 8-bit weights.

llama.cpp's own converter knows every model, but needs PyTorch and is on no package index.
"""

import json
import sys
from pathlib import Path

import ml_dtypes  # noqa: F401 (teaches NumPy bfloat16)
import numpy
from gguf import MODEL_ARCH, GGMLQuantizationType, GGUFWriter, SpecialVocab, TensorNameMap, TokenType, quantize
from huggingface_hub import snapshot_download
from safetensors import safe_open

#: By `model_type`: llama.cpp's names for the architecture, and for the way that text is split before it is tokenized.
FAMILIES = {"llama": ("llama", "smollm"), "granitemoehybrid": ("granite", "dbrx")}
#: From keys of `config.json` to keys of GGUF.
COUNTS = {
    "num_hidden_layers": "block_count",
    "max_position_embeddings": "context_length",
    "hidden_size": "embedding_length",
    "intermediate_size": "feed_forward_length",
    "num_attention_heads": "attention.head_count",
    "num_key_value_heads": "attention.head_count_kv",
    "vocab_size": "vocab_size",
}
FACTORS = {
    "rope_theta": "rope.freq_base",
    "rms_norm_eps": "attention.layer_norm_rms_epsilon",
    "attention_multiplier": "attention.scale",
    "embedding_multiplier": "embedding_scale",
    "residual_multiplier": "residual_scale",
    "logits_scaling": "logit_scale",
}


def convert(source, target):
    config = json.loads((source / "config.json").read_bytes())
    architecture, splitting = FAMILIES[config["model_type"]]
    writer = GGUFWriter(target, architecture)
    for keys, add in ((COUNTS, writer.add_uint32), (FACTORS, writer.add_float32)):
        for theirs, ours in keys.items():
            if theirs in config:
                add(f"{architecture}.{ours}", config[theirs])
    add_tokenizer(writer, source, splitting)

    names = TensorNameMap(MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    with safe_open(source / "model.safetensors", "numpy") as stored:
        for key in stored.offset_keys():
            for layer, weights in as_llama(key.removesuffix(".weight"), stored.get_tensor(key), head_size).items():
                kind = GGMLQuantizationType.Q8_0 if weights.ndim > 1 else GGMLQuantizationType.F32
                packed = quantize(weights.astype(numpy.float32), kind)
                writer.add_tensor(f"{names[layer]}.weight", packed, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def add_tokenizer(writer, source, splitting):
    tokenizer = json.loads((source / "tokenizer.json").read_bytes())
    texts = {number: text for text, number in tokenizer["model"]["vocab"].items()}
    types = [TokenType.NORMAL] * len(texts)
    for token in tokenizer["added_tokens"]:
        types[token["id"]] = TokenType.CONTROL if token["special"] else TokenType.USER_DEFINED
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(splitting)
    writer.add_token_list([texts[number] for number in range(len(texts))])
    writer.add_token_types(types)
    SpecialVocab(source, load_merges=True).add_to_gguf(writer, quiet=True)  # The chat template too.


def as_llama(layer, weights, head_size):
    """One stored layer as the layers that llama.cpp expects."""
    block, _, last = layer.rpartition(".")
    block = block.replace("shared_mlp", "mlp")
    match last:
        case "q_proj" | "k_proj":  # The rows that rotate together lie half a head apart, and must be neighbours.
            order = numpy.arange(head_size).reshape(2, -1).T.ravel()
            return {layer: numpy.concatenate([head[order] for head in numpy.split(weights, len(weights) // head_size)])}
        case "input_linear":
            middle = len(weights) // 2
            return {f"{block}.gate_proj": weights[:middle], f"{block}.up_proj": weights[middle:]}
        case "output_linear":
            return {f"{block}.down_proj": weights}
    return {layer: weights}


if __name__ == "__main__":
    wanted = ["config.json", "tokenizer*.json", "chat_template.jinja", "model.safetensors"]
    convert(Path(snapshot_download(sys.argv[1], allow_patterns=wanted)), sys.argv[2])
