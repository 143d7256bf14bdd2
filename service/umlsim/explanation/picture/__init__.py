"""Diagrams of boxes and links, as SVG, PNG or PDF. Nothing here knows what a concept is.

`diagram` has `layout` place the boxes, and turns them into `shapes`. `formats` writes those.
No part of it needs a library or a font from the system.
"""
