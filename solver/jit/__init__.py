"""Internal: how kernels are declared, compiled and cached. Importing this does not import numba."""

from .functions import helper, kernel
from .records import Array, Record, Small, grown, joined, renewed, zeros

__all__ = ["Array", "Record", "Small", "grown", "helper", "joined", "kernel", "renewed", "zeros"]
