"""Makes small random scenes in which any feature may meet any other, with masses from 1 g to 100 t."""

import itertools
from dataclasses import dataclass, field, replace

import numpy as np
from drawbar import solver as s
from rigs import G, grid_mesh
from solids import channel_mesh, channel_parts, cube_mesh
from validation.earthworks import blade, bucket, level_terrain
from validation.machines import car, tracked_vehicle

LIGHTEST, HEAVIEST = 1e-3, 1e5
SECONDS = 1.0
# No motor, winch, conveyor or current is faster, in m/s.
DRIVEN_SPEED = 2.0
SPACING = 1.1


@dataclass
class Jumble:
    random: np.random.Generator
    model: s.Model
    decades: tuple[float, float]
    loose: list = field(default_factory=list)
    # What the model's own bodies do not account for: wires, cables, shoes, soil and displaced water, in kg.
    other_mass: float = 0.0
    is_driven: bool = False
    # What a user or a script might do half way. Each takes the simulation.
    pokes: list = field(default_factory=list)

    def chance(self, share):
        return self.random.random() < share

    def pick(self, *options):
        return options[self.random.integers(len(options))]

    def between(self, low, high):
        return float(np.exp(self.random.uniform(np.log(low), np.log(high))))

    def mass(self):
        return float(10 ** self.random.uniform(*self.decades))

    def speed(self):
        self.is_driven = True
        return self.random.uniform(-DRIVEN_SPEED, DRIVEN_SPEED)

    def turn(self):
        return tuple(self.random.normal(size=4))

    def near(self, body, reach=0.2):
        return tuple(body.position + self.random.uniform(-reach, reach, 3))

    def add(self, **lists):
        for name, items in lists.items():
            setattr(self.model, name, [*getattr(self.model, name), *items])


def _material(jumble):
    return s.Material(friction=jumble.random.uniform(0, 1.2), restitution=jumble.pick(0, 0, 0.6))


def _shape(jumble, size, kinds=11):
    """It fits in a sphere of diameter `size`. The first six kinds are convex."""
    a, b, c = size * jumble.random.uniform(0.08, 0.28, 3)
    own = {"material": _material(jumble)}
    return jumble.pick(
        *[
            lambda: s.Box(size=(2 * a, 2 * b, 2 * c), **own),
            lambda: s.Sphere(radius=a, **own),
            lambda: s.Capsule(radius=a / 2, height=a + 2 * b, **own),
            lambda: s.Cylinder(radius=a, height=2 * b, **own),
            lambda: s.Cone(bottom_radius=a, top_radius=jumble.pick(0, c), height=2 * b, **own),
            lambda: s.ConvexHull(points=jumble.random.uniform(-1, 1, (10, 3)) * (a, b, c), **own),
            lambda: s.HollowCylinder(radius=a, height=2 * b, thickness=a / 3, **own),
            lambda: s.HollowCone(bottom_radius=a, top_radius=0.6 * a, height=2 * b, thickness=a / 4, **own),
            lambda: s.ConvexDecomposition(parts=channel_parts(2 * a), **own),
            lambda: s.TriangleMesh(**channel_mesh(2 * a), **own),
            lambda: s.SignedDistanceField(**cube_mesh((2 * a, 2 * b, 2 * c)), resolution=8, **own),
        ][:kinds]
    )()


def ground(jumble):
    own = {"material": _material(jumble)}
    shape = jumble.pick(
        lambda: s.Box(size=(30, 30, 1), position=(0, 0, -0.5), **own),
        lambda: s.Box(size=(30, 30, 1), position=(0, 0, -0.5), surface_velocity=(jumble.speed(), 0, 0), **own),
        lambda: grid_mesh(6, 12, lambda x, y: 0.1 * (np.sin(2 * x) * np.cos(y) - 1), **own),
        lambda: s.HeightField(heights=jumble.random.uniform(-0.2, 0, (9, 9)), size=(12, 12), **own),
    )()
    jumble.add(bodies=[s.Body(name="Ground", motion=s.Motion.STATIC, shapes=[shape, s.Plane(position=(0, 0, -0.5))])])


def loose_bodies(jumble, lowest):
    columns, kinds = jumble.pick(1, 2), jumble.pick(6, 6, 11)
    for index in range(jumble.random.integers(2, 8)):
        place = SPACING * np.array([index % columns, 0, index // columns]) + (0, 0, lowest + SPACING / 2)
        shapes = [_shape(jumble, jumble.between(0.2, 1), kinds) for _ in range(jumble.pick(1, 1, 1, 2))]
        body = s.Body(
            name=f"Loose {index}",
            shapes=shapes,
            mass=jumble.mass(),
            position=tuple(place + jumble.random.uniform(-0.04, 0.04, 3)),
            orientation=jumble.turn(),
            linear_damping=(jumble.pick(0, 0, 0, 0.5),) * 3,
            lock_rotation=(jumble.chance(0.05), jumble.chance(0.05), False),
        )
        jumble.loose.append(body)
    jumble.add(bodies=jumble.loose)
    body, motion = jumble.pick(*jumble.loose), jumble.pick(*[s.Motion.DYNAMIC] * 3, s.Motion.KINEMATIC)

    def halt(simulation):
        handle = simulation.body(body)
        handle.motion = motion
        handle.velocity = handle.angular_velocity = (0, 0, 0)

    if jumble.chance(0.2):
        jumble.pokes.append(halt)


def _controllers(jumble, body, scale):
    force = jumble.between(0.1, 100) * body.mass * G
    return jumble.pick(
        dict,
        lambda: {"range": s.Range(lower=-scale, upper=scale / 2)},
        lambda: {"target_speed": s.TargetSpeed(speed=jumble.speed() / 4, max_force=force)},
        lambda: {"target_position": s.TargetPosition(stiffness=force, damping=force / 10)},
        lambda: {"target_position": s.TargetPosition(max_force=force)},
        lambda: {"friction": s.Friction(coefficient=0.3)},
    )()


def _joint(jumble, body, base):
    middle = tuple(np.mean([body.position, (base or body).position], 0))
    own = {"body": body, "base": base, "position": middle, "orientation": jumble.turn()}
    own["break_force"] = jumble.pick(np.inf, np.inf, np.inf, 5 * body.mass * G)
    anchor = base.position if base else tuple(np.add(body.position, (0.3, 0.5, 1)))
    bend = np.array([(x, 0, x * x / 2) for x in np.linspace(-1, 1, 5)]) + body.position
    return jumble.pick(
        lambda: s.Hinge(**own, **_controllers(jumble, body, 1)),
        lambda: s.Hinge(**own, **_controllers(jumble, body, 1)),
        lambda: s.Prismatic(**own, **_controllers(jumble, body, 0.2)),
        lambda: s.Ball(**own, cone=jumble.pick(None, s.Range(upper=0.6))),
        lambda: jumble.pick(s.Lock, s.AngularLock, s.Universal, s.Planar)(**own),
        lambda: s.Cylindrical(**own, screw=jumble.pick(None, s.Screw(lead=0.2))),
        lambda: s.Distance(**own | {"position": body.position, "base_position": anchor}),
        lambda: s.Path(**own | {"position": body.position}, points=bend),
    )()


def joints(jumble):
    for index, body in enumerate(jumble.loose):
        for share in (0.6, 0.1):
            if jumble.chance(share):
                jumble.add(joints=[_joint(jumble, body, jumble.pick(None, *jumble.loose[max(0, index - 2) : index]))])
    hinges = [joint for joint in jumble.model.joints if isinstance(joint, s.Hinge | s.Prismatic)]
    if len(hinges) > 1:
        jumble.add(couplings=[s.Coupling(leader=hinges[0], follower=hinges[1], ratio=jumble.pick(-3, 0.5, 1))])


def wire(jumble):
    load, top = jumble.loose[-1], np.add(jumble.loose[-1].position, (jumble.random.uniform(-1, 1), 0.2, 2))
    route = [jumble.pick(s.FixedNode, s.ConnectingNode)(body=load, position=load.position)]
    far = tuple(np.add(top, (0, 2, 0)))
    if jumble.chance(0.5):
        bar = s.Body(name="Bar", motion=s.Motion.STATIC, position=tuple(top), shapes=[_shape(jumble, 0.8, 6)])
        jumble.add(bodies=[bar])
        route.append(s.FreeNode(position=tuple(np.add(top, (0, 0, 0.5)))))
    else:
        route.append(s.EyeNode(position=tuple(top), friction=jumble.pick(0, 0.2)))
    route.append(
        jumble.pick(
            lambda: s.FixedNode(position=far),
            lambda: s.FreeNode(position=far),
            lambda: s.WinchNode(position=far, speed=jumble.speed() / 2, max_force=3 * G * load.mass),
        )()
    )
    line = s.Wire(route=route, radius=jumble.between(0.003, 0.03), break_tension=jumble.pick(np.inf, np.inf, 1e4))
    jumble.other_mass += 8 * np.pi * line.radius**2 * line.material.density
    jumble.add(wires=[line])
    if jumble.chance(0.2):
        jumble.pokes.append(lambda simulation: simulation.wire(line).cut_at_share(0.5))


def cable(jumble):
    body = jumble.loose[0]
    start = s.CableNode(body=body, position=body.position, attachment=jumble.pick("PINNED", "CLAMPED"))
    end = s.CableNode(position=tuple(np.add(body.position, (0, -2, 0.2))), attachment=jumble.pick(*s.Attachment))
    bend = s.Elasticity(youngs_modulus=jumble.between(1e6, 1e10), yield_stress=jumble.pick(np.inf, 1e6))
    line = s.Cable(route=[start, end], radius=jumble.between(0.01, 0.06), bend=bend, resolution=4)
    jumble.other_mass += 2.1 * np.pi * line.radius**2 * line.material.density
    jumble.add(cables=[line])


def _machine(jumble, model):
    jumble.is_driven = True
    jumble.add(bodies=model.bodies[:-1], wheels=model.wheels, tracks=model.tracks, vehicles=model.vehicles)


def wheeled(jumble):
    model = car(contact=jumble.pick("SHAPES", "SHAPES", "RAY"), throttle=0.1, steering=jumble.random.uniform(-1, 1))
    _machine(jumble, model)
    if model.wheels[0].contact == "SHAPES" and jumble.chance(0.4):
        jumble.add(tires=[s.Tire(body=wheel.body) for wheel in model.wheels])


def tracked(jumble):
    mass = jumble.between(20, 25_000)
    model = tracked_vehicle(mass=mass, merge=jumble.chance(0.7), throttle=0.2, steering=jumble.pick(0, 0.5))
    model.tracks = [replace(track, shoe_count=48) for track in model.tracks]
    jumble.other_mass += mass / 5
    _machine(jumble, model)


def terrain(jumble):
    soil = level_terrain(jumble.pick(*s.SoilPreset), (6, 4), 0.25, max_depth=0.45)
    jumble.model.bodies[0].shapes = jumble.model.bodies[0].shapes[1:]
    jumble.add(terrains=[soil])
    if not jumble.model.vehicles:
        tool = jumble.pick(blade, bucket)(
            position=(-1.5, 0, 0.1), orientation=(0.95, 0, 0.3, 0), velocity=(2, 0, -2), mass=jumble.mass()
        )
        jumble.add(bodies=[tool.body], shovels=[tool])
    if jumble.chance(0.5):
        jumble.other_mass += 50
        jumble.pokes.append(lambda simulation: simulation.terrain(soil).pour((0.5, 0, 3), 50))


def water(jumble):
    waves = [s.Wave(height=0.3, length=jumble.between(4, 20))] * jumble.pick(0, 1)
    current = (jumble.speed(), 0, 0) if waves or jumble.chance(0.3) else (0, 0, 0)
    jumble.add(waters=[s.Water(level=jumble.random.uniform(0, 3), waves=waves, current=current)])
    afloat = [body for body in jumble.model.bodies if body.motion == s.Motion.DYNAMIC]
    # Every material here has the density of water.
    jumble.other_mass += sum(replace(body, mass=None).mass_properties().mass for body in afloat)


def air(jumble):
    model = jumble.model
    model.air = s.Air(wind=(jumble.speed(), 0, 0), gustiness=jumble.pick(0, 0.3))
    jumble.other_mass += len(jumble.loose)
    jumble.add(aerodynamics=[s.Aerodynamics(objects=[*jumble.loose[:3], *model.wires, *model.cables])])


def force_field(jumble):
    jumble.is_driven = True
    strength = jumble.pick(-1, 1) * G * min(body.mass for body in jumble.loose)
    jumble.add(force_fields=[s.ForceField(strength=strength, shape=jumble.pick(*s.FieldShape))])


def emitter(jumble):
    def sensor(name, position, size):
        shapes = [s.Box(size=size, is_sensor=True)]
        return s.Body(name=name, motion=s.Motion.STATIC, position=position, shapes=shapes)

    chute, drain = (
        sensor("Chute", jumble.near(jumble.loose[0], 0.6), (1, 1, 1)),
        sensor("Drain", (0.8, 0, 0), (1, 1, 1)),
    )
    templates = [s.Template(body=s.Body(shapes=[_shape(jumble, 0.5, 9)], mass=jumble.mass())) for _ in range(2)]
    jumble.other_mass += 10 * max(template.body.mass for template in templates)
    jumble.add(bodies=[chute], emitters=[s.Emitter(body=chute, templates=templates, rate=20, maximum=10)])
    if jumble.chance(0.5):
        jumble.add(bodies=[drain], sinks=[s.Sink(body=drain)])


def contact_materials(jumble):
    materials = [shape.material for body in (jumble.model.bodies[0], *jumble.loose) for shape in body.shapes[:1]]
    for first, second in itertools.pairwise(materials[:4]):
        settings = {
            "friction_model": jumble.pick(*s.FrictionModel),
            "normal_force": 10,
            "rolling_resistance": jumble.pick(0, 0.05),
            "twisting_resistance": jumble.pick(0, 0.05),
            "youngs_modulus": jumble.pick(None, None, 1e9),
            "reduction_mode": jumble.pick(*s.ReductionMode),
        }
        jumble.add(contact_materials=[s.ContactMaterial(first=first, second=second, **settings)])


def merging(jumble):
    jumble.model.merging = True


# In the order in which they build on each other, with the share of scenes that has each.
_EXTRAS = {
    joints: 0.6,
    wire: 0.3,
    cable: 0.2,
    terrain: 0.15,
    water: 0.2,
    air: 0.15,
    force_field: 0.1,
    emitter: 0.2,
    contact_materials: 0.25,
    merging: 0.4,
}


def jumble_of(seed, without=()):
    """Leaving out features, by their functions' names, keeps the others as they were."""
    random = np.random.default_rng(seed)
    whole = np.log10([LIGHTEST, HEAVIEST])
    jumble = Jumble(random, s.Model(bodies=[]), tuple(whole if seed % 2 else np.sort(random.uniform(*whole, 2))))
    machine = jumble.pick(*[None] * 21, wheeled, wheeled, wheeled, tracked)
    extras = [extra for extra, share in _EXTRAS.items() if jumble.chance(share)]
    ground(jumble)
    loose_bodies(jumble, 1.5 if machine else 0.1)
    for feature in filter(None, (machine, *extras)):
        if feature.__name__ not in without:
            jumble.random = np.random.default_rng([seed, *feature.__name__.encode()])
            feature(jumble)
    return jumble
