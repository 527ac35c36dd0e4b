"""Writes a tensor in each form into a folder, and prints the milliseconds that its usual reader takes to give f32."""
import json
import sys
import timeit

import numpy as np

folder = sys.argv[1]
rng = np.random.default_rng(1)
features = np.maximum(rng.standard_normal((1, 256, 224, 224), dtype=np.float32), 0)
cases = []


def time(name, file, peer, read):
    cases.append({"name": name, "file": file, "peer": peer, "ms": 1000 * min(timeit.repeat(read, number=1, repeat=5))})


for name, array in {"f32": features, "f16": features.astype("f2"), "f32, NHWC": features.transpose(0, 2, 3, 1).copy()}.items():
    file = f"{folder}/{len(cases)}.npy"
    np.save(file, array)
    time(f".npy, {name}", file, "NumPy", lambda: np.load(file).astype("f4", copy=False))

for name, save in {"stored": np.savez, "deflated": np.savez_compressed}.items():
    file = f"{folder}/{name}.npz"
    save(file, x=features)
    time(f".npz, {name}", file, "NumPy", lambda: np.load(file)["x"])

try:
    import torch
    from safetensors.torch import load_file, save_file
except ImportError:
    print("SKIPPED safetensors: this Python has no PyTorch and safetensors", file=sys.stderr)
else:
    for name, dtype in {"f32": torch.float32, "bf16": torch.bfloat16}.items():
        file = f"{folder}/{name}.safetensors"
        save_file({"x": torch.from_numpy(features).to(dtype)}, file)
        # The file is only mapped until its numbers are copied.
        time(f"safetensors, {name}", file, "safetensors", lambda: load_file(file)["x"].to(torch.float32, copy=True))

print(json.dumps(cases))
