"""The processors that machine code is made for."""

from __future__ import annotations

import hashlib
import os
import platform
import sys
from functools import cache

_SSE4 = frozenset({"cx16", "popcnt", "sahf", "sse3", "sse4.1", "sse4.2", "ssse3"})
_AVX2 = _SSE4 | {"avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe", "xsave"}
_AVX512 = _AVX2 | {"avx512bw", "avx512cd", "avx512dq", "avx512f", "avx512vl"}
_ARCHITECTURE = platform.machine().lower().replace("amd64", "x86_64")
# This platform's families of processors with what each must have, the fastest first. The zip has code for them.
FAMILIES: dict[str, frozenset[str]] = {}
if _ARCHITECTURE == "x86_64":
    FAMILIES = {"x86-64-v4": _AVX512, "x86-64-v3": _AVX2}
elif _ARCHITECTURE == "arm64" and sys.platform == "darwin":
    FAMILIES = {"apple-m1": frozenset()}


@cache
def _host() -> tuple[str, list[str]]:
    from llvmlite import binding

    try:
        features = binding.get_host_cpu_features()
    except RuntimeError:  # LLVM cannot list the features of every processor
        features = {}
    return binding.get_host_cpu_name(), sorted(name for name in features if features[name])


@cache
def current() -> str:
    """This processor's family, or failing that its own name."""
    name, features = _host()
    fitting = (family for family, needed in FAMILIES.items() if needed.issubset(features))
    return os.environ.get("NUMBA_CPU_NAME") or next(fitting, name)


@cache
def toolchain_stamp(target: str) -> str:
    """A hash of all that a kernel's machine code depends on, other than its source."""
    from importlib.metadata import version

    options = ["BOUNDSCHECK", "OPT", "LOOP_VECTORIZE", "SLP_VECTORIZE"]
    parts: list[object] = [version("numba"), version("llvmlite"), sys.platform, _ARCHITECTURE, target]
    if target not in FAMILIES:
        options += ["CPU_FEATURES", "ENABLE_AVX"]
        parts += _host()
    parts += [os.environ.get(f"NUMBA_{name}") for name in options]
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]
