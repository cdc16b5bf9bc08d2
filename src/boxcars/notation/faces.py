"""The faces of real dice, as a person types them."""

import re

from boxcars.notation.scanner import fold


def split_faces(typed: str) -> list[int | str]:
    """Commas part faces, and so do spaces between numbers or the signs of Fate dice, which may also touch."""
    faces: list[int | str] = []
    for face in typed.replace("\uff0c", ",").split(","):
        words = fold(face).split()
        if all(re.fullmatch(r"[-+]?[0-9]{1,100}", word) for word in words):
            faces += map(int, words)
        elif re.fullmatch("[-+0]+", signs := "".join(words)):
            faces += [0 if sign == "0" else sign for sign in signs]
        else:
            faces.append(face.strip())
    return faces
