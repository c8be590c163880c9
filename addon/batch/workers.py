"""Shares a sweep's variants among local processes, or among the workers of a Dask cluster."""

from __future__ import annotations

import logging
import os
import sys
import threading
import warnings
from collections.abc import Generator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import Any

from ...solver import DrawbarError, Problem
from ...solver.atomic import replacing
from .variants import Outcome, Plan, Variant, failure, run_variant, run_variant_elsewhere

Outcomes = Generator[tuple[Variant, Outcome], None, None]
_CONNECTING_SECONDS = 10


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_locally(plan: Plan, variants: Sequence[Variant], folder: Path, jobs: int) -> Outcomes:
    """In the order in which they end."""
    stop, pool = threading.Event(), ThreadPoolExecutor(jobs)
    try:
        futures = {pool.submit(run_variant, plan, variant, folder, stop): variant for variant in variants}
        for future in as_completed(futures):
            yield futures[future], future.result()
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def _connect(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        message = 'a cluster needs Dask. Install it with: pip install "drawbar[dask]"'
        raise DrawbarError([Problem(address, message)]) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        return distributed.Client(address, timeout=_CONNECTING_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise DrawbarError([Problem(address, f"no Dask scheduler answers there ({error}).")]) from None


def run_on_cluster(plan: Plan, variants: Sequence[Variant], folder: Path, address: str) -> Outcomes:
    """If a worker is lost, Dask gives its variants to another."""
    with _connect(address) as client, warnings.catch_warnings():
        import distributed

        warnings.filterwarnings("ignore", "Sending large graph")
        if not client.nthreads():
            print(f"Waiting for workers to join {address}.", file=sys.stderr, flush=True)
        # As a task's result, the files reach each worker once, and are not lost with one.
        inputs = client.submit(tuple, [path.read_bytes() for path in (plan.file, plan.script) if path], pure=False)
        futures = {client.submit(run_variant_elsewhere, plan, each, inputs, pure=False): each for each in variants}
        for future in distributed.as_completed(list(futures), loop=client.loop):
            variant = futures.pop(future)
            try:
                outcome, files = future.result()
            except (Exception, CancelledError) as error:
                outcome, files = failure(f"the cluster could not run it: {error!r:.300}"), {}
            future.release()
            for suffix, content in files.items():
                with replacing(folder / f"{variant.key}{suffix}") as file:
                    file.write(content)
            yield variant, outcome
