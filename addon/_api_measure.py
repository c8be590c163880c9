"""Public names, gathered by api.py."""

from ..solver import ContactEvent, Recording, SensorEvent
from .bake.readings import clear_readings
from .control_loops import ManualSimulation, add_callback, clear_callbacks, remove_callback, start_simulation
from .probes import add_probe, remove_probe
from .recordings import add_readout, key_readings, record
from .scene_simulation import SceneSimulation

__all__ = [
    "ContactEvent",
    "ManualSimulation",
    "Recording",
    "SceneSimulation",
    "SensorEvent",
    "add_callback",
    "add_probe",
    "add_readout",
    "clear_callbacks",
    "clear_readings",
    "key_readings",
    "record",
    "remove_callback",
    "remove_probe",
    "start_simulation",
]
