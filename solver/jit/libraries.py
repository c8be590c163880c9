"""How LLVM turns what numba has lowered into one self-contained object file for each kernel."""

from __future__ import annotations

from functools import cache
from typing import Any

from llvmlite import binding
from numba.core import codegen, config
from numba.core.llvm_bindings import create_pass_builder

from .targets import FAMILIES


@cache
def _machine(generator: Any, target: str) -> Any:
    if target not in FAMILIES:
        return generator._tm
    options = {"opt": config.OPT}
    generator._customize_tm_options(options)
    llvm_target = binding.Target.from_triple(binding.get_process_triple())
    return llvm_target.create_target_machine(**options | {"cpu": target, "features": ""})


class HelperLibrary(codegen.JITCodeLibrary):
    """A helper runs only inside kernels, so linking and assembling it alone is wasted time."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)

    def finalize(self) -> None:
        self._finalized = True


class KernelLibrary(HelperLibrary):
    def assemble(self, target: str, exported: tuple[str, ...]) -> bytes:
        """The object file. With all else private to it, no kernel can bind to another's copy of a helper."""
        module = self._final_module.clone()
        for library in self._reached():
            module.link_in(library._get_module_for_linking(), preserve=True)
        for value in (*module.functions, *module.global_variables):
            if value.name.startswith("numba.dynamic.globals"):
                raise TypeError(f"{self.name} holds an address, which would be wrong in another process")
            if not (value.is_declaration or value.name in exported or value.name.startswith("llvm.")):
                value.linkage = binding.Linkage.internal
        module.verify()
        machine = _machine(self._codegen, target)
        builder = create_pass_builder(
            machine, opt=config.OPT, loop_vectorize=config.LOOP_VECTORIZE, slp_vectorize=config.SLP_VECTORIZE
        )
        builder.getModulePassManager().run(module, builder)
        return machine.emit_object(module)

    def _reached(self) -> list[Any]:
        """Callers come before what they call, since the linker drops what nothing refers to yet."""
        finished: dict[Any, None] = {}

        def visit(library: Any) -> None:
            if library not in finished:
                # numba's own libraries already contain what they call.
                for called in library._linking_libraries if isinstance(library, HelperLibrary) else ():
                    visit(called)
                finished[library] = None

        visit(self)
        return list(reversed(finished))[1:]
