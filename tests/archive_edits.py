"""Random edits of an archive's document, of the kinds that people and scripts make."""

import copy
import json
import zipfile

_VALUES = (None, True, -1, 0, 1, 3, 10**9, 2**70, -1e308, 0.5, "", "inf", "nan", "text", [], [[]], [0, 1], {}, [1, "a"])


def unpack(path):
    with zipfile.ZipFile(path) as packed:
        members = {name: packed.read(name) for name in packed.namelist()}
    return json.loads(members.pop("archive.json")), members


def pack(path, document, members):
    with zipfile.ZipFile(path, "w") as packed:
        packed.writestr("archive.json", json.dumps(document))
        for name, content in members.items():
            packed.writestr(name, content)
    return path


def places(node, path=()):
    """Of long lists of numbers, only the ends."""
    is_long = isinstance(node, list) and len(node) > 3 and not isinstance(node[0], dict)
    for key in (0, len(node) - 1) if is_long else node if isinstance(node, dict) else range(len(node)):
        yield (*path, key)
        if isinstance(node[key], dict | list):
            yield from places(node[key], (*path, key))


def _at(document, path):
    for key in path:
        document = document[key]
    return document


def edited(document, members, random):
    """Copies with one edit, and where that is. Each kind of field is as likely as any other."""
    kinds = {}
    for path in places(document):
        kinds.setdefault(tuple(key for key in path if isinstance(key, str)), []).append(path)
    alike = random.choice(list(kinds.values()))
    document, members, path = copy.deepcopy(document), dict(members), random.choice(alike)
    owner, key, how = _at(document, path[:-1]), path[-1], random.random()
    if key == "$array" and how < 0.7:
        content = bytearray(members[owner[key]])
        place = random.randrange(128, max(len(content), 129))
        content[place : place + 4] = random.choice((b"\xff\xff\xff\x7f", b"\xff\xff\xff\xff", b"\0\0\0\0"))
        members[owner[key]] = bytes(content)
    elif how < 0.15:
        del owner[key]
    elif how < 0.4:
        owner[key] = copy.deepcopy(_at(document, random.choice(alike)))
    else:
        owner[key] = random.choice(_VALUES)
    return document, members, path
