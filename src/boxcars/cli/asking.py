"""`roll --ask`: a person throws the dice, and types what they show."""

import sys
from collections.abc import Sequence

import click

from boxcars.api import split_faces
from boxcars.errors import BoxcarsError
from boxcars.model.dice import Face
from boxcars.play.sources import Ask, RealDice

_MOST_FACES_OFFERED = 14


class Asker:
    """A source of faces. It talks on standard error, so that the answer can still be piped."""

    def __init__(self, given: Sequence[int | str]) -> None:
        self.given, self.so_far = RealDice(given), list[Face]()

    def __call__(self, ask: Ask) -> list[Face]:
        wave: list[Face | None] = [*self.given.at_most(ask)]
        wave += [None] * (ask.dice - len(wave))
        if ask.has_words and None in wave:
            faces = [str(shows) for shows in ask.die.showing]
            offered = ", ".join(faces if len(faces) <= _MOST_FACES_OFFERED else [faces[0], "...", faces[-1]])
            click.echo(
                f"{ask.die.name} shows: {offered}. Part faces with commas; first letters will do.", err=True
            )
        while gaps := [place for place, face in enumerate(wave) if face is None]:
            line = self._line(ask.prompt() if len(gaps) == ask.dice else f"{len(gaps)} still to give", wave)
            typed = split_faces(line if ask.has_words else ",".join(line.split()))
            if len(typed) > len(gaps):
                click.echo(f"That is {len(typed)} faces, for {len(gaps)}. Type them again.", err=True)
                continue
            for place, face in zip(gaps, typed, strict=False):
                try:
                    wave[place] = ask.face(face, list(filter(None, wave)))
                except BoxcarsError as error:
                    click.echo(error.message, err=True)
        self.so_far += (faces_given := list(filter(None, wave)))
        return faces_given

    def _line(self, prompt: str, wave: list[Face | None]) -> str:
        click.echo(f"{prompt}: ", nl=False, err=True)
        if line := sys.stdin.readline():
            return line
        faces = ",".join(str(face.shows).replace(" ", "+") for face in (*self.so_far, *wave) if face)
        click.echo(err=True)
        advice = (
            f"To go on, add --faces {faces} --ask." if faces else "Type the faces, or give them with --faces."
        )
        raise BoxcarsError(f"The input ended, but the roll needs more dice. {advice}")
