"""Small ontologies with what is hard to show: markup in names, an ambiguous term, a crowd of ancestors."""

from support import write_obo

AWKWARD = {
    "S:markup": "<b>bold</b> & <img src=x onerror=alert(1)> &amp; &#65;",
    "S:quotes": "\"double\" 'single' `back` -- ]]> é漢",
    "S:slash'\"\\": r"back\slash \N \G \n \l \\ end\ ".strip(),
}
SHAPES = {
    "S:shape": ("Shape", []),
    "S:polygon": ("Polygon", ["S:shape"]),
    "S:tile": ("Tile", ["S:shape"]),
    "S:gem": ("Diamond", ["S:shape"]),
    "S:regular": ("Regular polygon", ["S:polygon"]),
    "S:quadrilateral": ("Quadrilateral", ["S:polygon"]),
    "S:rectangle": ("Rectangle", ["S:quadrilateral"]),
    "S:rhombus": ("Diamond", ["S:quadrilateral"]),
    "S:golden": ("Golden rectangle", ["S:rectangle"]),
    "S:square": ("Square", ["S:rectangle", "S:regular", "S:tile"]),
    "S:equilateral": ("Equilateral triangle", ["S:regular", "S:tile"]),
    "S:control": ("Red\x1b[31m", ["S:polygon"]),
} | {id: (name, ["S:polygon"]) for id, name in AWKWARD.items()}
DEFINITIONS = {"S:square": "Four right angles and equal sides.", "S:rectangle": "Four right angles."}


def _escaped(text):
    return text.replace("\\", "\\\\")


def _load_once(db, name, write):
    return db.taxonomy(name) if name in set(db.taxonomies()["name"]) else db.load(write(), name)


def load_shapes(db, folder):
    def write():
        parents = {_escaped(id): above for id, (_, above) in SHAPES.items()}
        names = {_escaped(id): _escaped(name) for id, (name, _) in SHAPES.items()}
        for id, text in DEFINITIONS.items():
            names[id] += f'\ndef: "{text}" []'
        names["S:square"] += '\nsynonym: "Regular quadrilateral" EXACT []'
        return write_obo(folder / "shapes.obo", parents, names)

    return _load_once(db, "shapes", write)


def load_crowd(db, folder):
    """Two concepts that each reach the root by ten chains of five."""
    parents = {"C:root": []}
    for side in "ab":
        parents[f"C:{side}"] = [f"C:{side}{chain}-4" for chain in range(10)]
        for chain in range(10):
            for link in range(5):
                parents[f"C:{side}{chain}-{link}"] = [f"C:{side}{chain}-{link - 1}" if link else "C:root"]
    return _load_once(db, "crowd", lambda: write_obo(folder / "crowd.obo", parents))
