"""A car and a tracked vehicle, at any scale. Both start at the origin and face +X."""

from __future__ import annotations

from typing import Any

from drawbar.solver import (
    Body,
    Box,
    Cylinder,
    Material,
    Model,
    Motion,
    Plane,
    SteeringType,
    Suspension,
    Track,
    TrackProperties,
    TrackWheel,
    Vehicle,
    Wheel,
    WheelContact,
)

from .case import Z_TO_Y

GRIP = Material(friction=0.8)
WHEELBASE, TRACK_WIDTH, TYRE_RADIUS = 2.7, 1.6, 0.33
GAUGE, ROAD_WHEELS = 2.3, (-1.4, -0.7, 0.0, 0.7, 1.4)


def ground(*shapes: Any, **body: Any) -> Body:
    return Body(name="Ground", motion=Motion.STATIC, shapes=list(shapes) or [Plane(material=GRIP)], **body)


def _disc(name: str, position: tuple[float, float, float], radius: float, width: float, mass: float) -> Body:
    shape = Cylinder(radius=radius, height=width, orientation=Z_TO_Y, material=GRIP)
    return Body(name=name, position=position, shapes=[shape], mass=mass)


def car(
    *,
    speed: float = 0.0,
    lift: float = 0.0,
    contact: str = "SHAPES",
    suspension: Suspension | None = None,
    **vehicle: Any,
) -> Model:
    """1,500 kg in all, on level ground."""
    shapes: list[Any] = [Box(size=(4.2, 1.7, 0.5))]
    chassis = Body(name="Chassis", position=(0, 0, 0.6 + lift), shapes=shapes, mass=1400, velocity=(speed, 0, 0))
    places = [(x * WHEELBASE / 2, y * TRACK_WIDTH / 2, TYRE_RADIUS + lift) for x in (1, -1) for y in (1, -1)]
    tyres = [_disc("Tyre", place, TYRE_RADIUS, 0.2, 25) for place in places]
    wheels = [
        Wheel(body=tyre, chassis=chassis, contact=WheelContact(contact), suspension=suspension or Suspension())
        for tyre in tyres
    ]
    return Model(bodies=[chassis, *tyres, ground()], wheels=wheels, vehicles=[Vehicle(chassis=chassis, **vehicle)])


def tracked_vehicle(*, mass: float = 20_000, speed: float = 0.0, merge: bool = False, **vehicle: Any) -> Model:
    """Two tracks of 64 shoes on five sprung road wheels each. Lengths go with the cube root of the mass."""
    share = mass / 20_000
    size = share ** (1 / 3)
    shapes: list[Any] = [Box(size=(4.2 * size, 1.8 * size, 0.8 * size))]
    chassis = Body(
        name="Hull", position=(0, 0, 0.95 * size), shapes=shapes, mass=15_500 * share, velocity=(speed, 0, 0)
    )
    model, properties = Model(bodies=[chassis]), TrackProperties(merge_shoes=merge)
    layout = [
        ("Sprocket", -2.1, 0.75, 0.33),
        ("Idler", 2.1, 0.75, 0.33),
        *(("Road Wheel", x, 0.35, 0.3) for x in ROAD_WHEELS),
        *(("Return Roller", x, 0.92, 0.14) for x in (-0.7, 0.7)),
    ]
    for y in (GAUGE / 2, -GAUGE / 2):
        bodies = [
            _disc(name, (x * size, y * size, z * size), radius * size, 0.25 * size, 1050 * radius**2 * share)
            for name, x, z, radius in layout
        ]
        model.bodies += bodies
        model.wheels += [
            Wheel(body=body, chassis=chassis, suspension=Suspension() if body.name == "Road Wheel" else None)
            for body in bodies
        ]
        wheels = [TrackWheel(body=body) for body in bodies]
        model.tracks.append(Track(wheels=wheels, width=0.35 * size, thickness=0.05 * size, properties=properties))
    model.bodies.append(ground())
    settings = {"top_speed": 8 * size, "steering_type": SteeringType.SKID} | vehicle
    model.vehicles.append(Vehicle(chassis=chassis, **settings))
    return model


def bumpy_course(size: float = 1.0) -> list[Any]:
    """Level ground with square bumps of 0.2 m, 2 m apart, for 200 m."""
    places = [((4 + 2 * index) * size, 0, 0.1 * size) for index in range(100)]
    bumps = [Box(size=(0.3 * size, 40 * size, 0.2 * size), position=place, material=GRIP) for place in places]
    return [Plane(material=GRIP), *bumps]
