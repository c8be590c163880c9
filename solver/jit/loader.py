"""Makes a Python function of a kernel's machine code.

The code calls Python and numba's runtime by name only, and holds no Python object. So the same
bytes serve every Python version, and the package under any name.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

from numba import _dynfunc
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

# LLVM reads an object file in place, and the machine code points at its environment.
_kept_alive: list[Any] = []


@global_compiler_lock
def load_kernel(name: str, stored: bytes) -> Callable[..., Any]:
    entry, environment_name, object_file = stored.split(b"\n", 2)
    rtsys.initialize(cpu_target.target_context)
    generator = cpu_target.target_context.codegen()
    library = generator.create_library(name)
    library.enable_object_caching()
    library._set_compiled_object(object_file)
    library._finalize_final_module()
    environment = _dynfunc.Environment({})
    generator.set_env(environment_name.decode(), environment)
    _kept_alive.append((library, object_file, environment))
    address = generator._engine.get_function_address(entry.decode())
    return _dynfunc.make_function(sys.modules[__name__], name, "", address, environment, ())
