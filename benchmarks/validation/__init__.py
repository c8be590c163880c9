"""The cases of docs/validation.md. The tests assert the same ones."""

from . import cables, contacts, fluids, joints, mechanisms, soil, vehicles, wires

CASES = (
    *mechanisms.CASES,
    *joints.CASES,
    *contacts.CASES,
    *wires.CASES,
    *cables.CASES,
    *vehicles.CASES,
    *soil.CASES,
    *fluids.CASES,
)
