"""Internal: how kernels are declared, compiled and cached. Importing this does not import numba."""

from .functions import helper, kernel
from .records import Array, Record, grown, zeros

__all__ = ["Array", "Record", "grown", "helper", "kernel", "zeros"]
