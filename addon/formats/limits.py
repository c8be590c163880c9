"""The most that an imported file may hold. docs/importing.md lists these for users."""

MAX_ROBOT_BYTES = 20_000_000
MAX_YAML_BYTES = 1_000_000
MAX_MESH_BYTES = 1_000_000_000
MAX_XML_ELEMENTS = 500_000
MAX_XML_DEPTH = 100
MAX_LINKS = 2_000
MAX_LINK_PARTS = 20_000
MAX_TRIANGLES = 10_000_000
MAX_SOLIDS = 10_000
MAX_NODES = 100_000
# Metres, or a mesh file's own units.
MAX_LENGTH = 1e9
# Of xacro: the elements that macros and includes copy, the items or characters in one value, and all its steps.
MAX_COPIED_ELEMENTS = 60_000
MAX_VALUE_SIZE = 100_000
MAX_EVALUATION_STEPS = 3_000_000
