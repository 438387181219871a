"""Writes films as a page that plays them and needs no other file."""

import base64
import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2
from PIL import Image

from boardbench.animation.film import Film, delay_for, joint_key, reduced
from boardbench.animation.search.scene import LAYERS, Scene
from boardsearch.search.defining.drawing import extent


def save_page(path: Path, heading: str, films: Sequence[Film]) -> None:
    """The page draws a search from its scene, and has any other film's frames as images."""
    shown = [_film_data(film) for film in films]
    length = max(len(film["captions"]) for film in shown)
    loader = jinja2.PackageLoader(__package__ or "", ".")
    template = jinja2.Environment(loader=loader, autoescape=True).get_template("player.html.j2")
    page = template.render(
        heading=heading, films=shown, key=joint_key(films), length=length, delay=delay_for(length)
    )
    path.write_text(page, encoding="utf-8")


def _film_data(film: Film) -> dict[str, Any]:
    texts = {"title": film.title, "ending": film.ending}
    if isinstance(film.frames, Scene):
        captions = [view.caption for view in film.frames.views]
        return {**texts, "captions": captions, "scene": _scene_data(film.frames)}
    captions = []
    images = []
    for canvas, caption in film.frames:
        captions.append(caption)
        images.append(_data_url(reduced(canvas.image, canvas.own_colours)))
    return {**texts, "captions": captions, "images": images}


def _scene_data(scene: Scene) -> dict[str, Any]:
    chart = scene.map
    backdrop = chart.backdrop if chart else scene.backdrop
    return {
        "views": [view._asdict() for view in scene.views],
        "sides": scene.sides,
        "layers": LAYERS,
        "shapes": scene.shapes,
        "box": extent(scene.shapes, backdrop),
        "backdrop": None if backdrop is None else _data_url(Image.fromarray(backdrop)),
        "map": chart and {"cells": chart.cells, "start": chart.start, "goal": chart.goal},
    }


def _data_url(image: Image.Image) -> str:
    png = io.BytesIO()
    image.save(png, "PNG")
    return f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
