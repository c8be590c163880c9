"""The examples, as enum items. Each name is a module in `examples`."""

EXAMPLES = (
    ("wrecking_ball", "Wrecking Ball", "A motor-driven jib swings a 2 t ball on a light chain into a brick wall", 0),
    ("gearbox", "Gearbox", "A motor lifts a weight through spur gears that drive each other by their teeth", 1),
    ("robot_arm", "Robot Arm", "Six servo joints and a gripper move a part by friction alone", 2),
    ("crane", "Crane", "A crane slews, luffs and hoists 5 t on a four-fall hook block, and sets it down", 3),
    ("hose", "Hose", "A hose is dressed along a moving arm", 4),
    ("tracked_vehicle", "Tracked Vehicle", "A 20 t carrier crosses logs, a step and a ramp, and pivots", 5),
    ("car", "Car", "A driver takes a car along a curve and over bumps", 6),
    ("excavator", "Excavator", "A 21 t excavator digs a trench in three passes, and dumps the spoil beside it", 7),
    ("bulldozer", "Bulldozer", "A 20 t bulldozer cuts through a bank, pushes up a heap, and backs off", 8),
    ("deck_crane", "Deck Crane", "A moored workboat in waves heels as it lifts a 7 t sinker out of the sea", 9),
    ("dump_truck", "Dump Truck", "A conveyor loads a tipper with rocks, which it hauls merged and tips out", 10),
)
