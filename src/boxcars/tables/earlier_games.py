"""The game files that were shipped before 0.2.0, when a table kept a copy of its game and not the name."""

import hashlib

_NAMES = {
    "b35583662a672c9960a7b3eb0f0586f1": "balanced",
    "61ac21593a3fc1e1faad3279066271d7": "blades",
    "13ca4f7df6283b859db92a6eb987f5b4": "cortex",
    "6a6347f8fd95187dc9766cd45764726a": "cthulhu",
    "765a085f6c7371a2550e69cf5f4118f3": "daggerheart",
    "8e1f70890cb4ad7771cdd99aaee8bbae": "dnd",
    "682d32ad02228ff41a579f3b1cb435ae": "genesys",
    "e099d7d0623314eac5fc3bf39ffdcdd8": "hellcrashers",
    "f1cde2b560f05d89599d2e60b5589ed3": "hellcrashers",
    "ecee01fc13f6263ad1c1b5f39cfd32c4": "ironsworn",
    "4f28d608cd1038f057a2bddbd76ec82c": "neoncity",
    "5733df570491c463127930d693461109": "ore",
    "63b7c4022f91a8a1708e9367c98cc120": "pathfinder",
    "a199a1f3c9fb1f377638984f7a381316": "pbta",
    "35c8e5d35b16f280dddd1e2e009e50ad": "poker",
    "d348564d257634b65870c91551759f14": "risk",
    "d821aaad2c9d4c2099b65df1fa067f31": "rolemaster",
    "da643bde35ec0d6d5c0ef277f86e48d4": "savage",
    "eef47000aaf991554228bce8d8f01cd8": "sensation",
    "ef03bc95c0b2f24734210931d3c46588": "sensation",
    "fa7c70dd9c59aabd5a24a742fcdccd73": "shadowrun",
    "6e612f27b79d5b579762bc36698ce875": "usage",
    "69f486498804d746044a3812b50c595c": "vampire",
    "053ca8b776340e7c261e225675e30b7f": "yahtzee",
    "8da680e24824e0be924d7902fb2f8503": "yearzero",
}


def fingerprint(file: str) -> str:
    """Copies that differ only in their line ends, or in a byte order mark, have the same fingerprint."""
    plain = file.removeprefix("\ufeff").replace("\r\n", "\n").rstrip() + "\n"
    return hashlib.sha256(plain.encode()).hexdigest()[:32]


def name_of(file: str) -> str | None:
    """Return the name of the game, if the file is an unedited copy of one of them."""
    return _NAMES.get(fingerprint(file))
