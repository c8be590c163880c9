import importlib
import pkgutil
import sys
from types import SimpleNamespace

import pytest
from drawbar import solver
from drawbar.solver.features import ALL_KERNELS
from drawbar.solver.jit import functions


def declared(kind):
    modules = [each.name for each in pkgutil.walk_packages(solver.__path__, f"{solver.__name__}.")]
    members = (vars(importlib.import_module(name)).values() for name in modules if not name.endswith("worker"))
    return {member for group in members for member in group if isinstance(member, kind)}


def test_every_kernel_is_listed_so_that_the_zip_has_it():
    assert {kernel.name for kernel in declared(functions.Kernel) - set(ALL_KERNELS)} == set()


@pytest.mark.skipif(sys.version_info < (3, 12), reason="this Python fills the cache that the others share")
def test_numba_reads_every_kernel_from_this_python_s_bytecode(monkeypatch):
    from drawbar.solver.jit import compiler
    from numba.core import compiler as numba_compiler
    from numba.core import types, typing
    from numba.core.typed_passes import NopythonTypeInference
    from numba.core.typing.templates import make_concrete_template

    class TypesOnly(numba_compiler.CompilerBase):
        def _compile_core(self):
            passes = numba_compiler.DefaultPassBuilder.define_untyped_pipeline(self.state)
            passes.add_pass(NopythonTypeInference)
            passes.finalize()
            passes.run(self.state)
            return SimpleNamespace(signature=typing.signature(self.state.return_type, *self.state.args))

    compile_extra, typed = numba_compiler.compile_extra, {}

    def type_helper(helper):
        if helper not in typed:
            signature = compiler._lower(helper.function, is_kernel=False).signature
            typed[helper] = types.Function(make_concrete_template(helper.name, helper.function, [signature]))
        return typed[helper]

    def only_types(*arguments, **options):
        is_ours = arguments and arguments[2].__module__.startswith(solver.__name__)
        return compile_extra(*arguments, **options | ({"pipeline_class": TypesOnly} if is_ours else {}))

    monkeypatch.setattr(numba_compiler, "compile_extra", only_types)
    monkeypatch.setattr(functions._Helper, "_numba_type_", property(type_helper))
    monkeypatch.setattr(compiler, "_signatures", {})
    with compiler._hurried():
        for kernel in ALL_KERNELS:
            compiler._lower(kernel.function, is_kernel=True)
    assert len(typed) > 0.95 * len(declared(functions._Helper))
