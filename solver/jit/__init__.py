"""Internal: how kernels are declared, compiled and cached. Importing this does not import numba."""

from .functions import helper, kernel
from .records import Array, Record, grown, joined, zeros

__all__ = ["Array", "Record", "grown", "helper", "joined", "kernel", "zeros"]
