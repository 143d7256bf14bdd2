"""Two invented releases of one ontology, with one change of each kind between them."""

OLD = {
    "U:1": ("body", []),
    "U:2": ("heart", ["U:1"]),
    "U:3": ("lung", ["U:1"]),
    "U:4": ("valve", ["U:2"]),
    "U:5": ("heart valve", ["U:2"]),  # merged into U:4
    "U:6": ("pleura", ["U:2"]),  # moved under U:3
    "U:7": ("airway", ["U:3"]),  # renamed
    "U:8": ("lobe", ["U:3"]),  # replaced by the new U:11
    "U:9": ("vessel", ["U:2"]),  # split into U:12 and U:13
    "U:10": ("humour", ["U:1"]),  # deleted
}
NEW = {
    "U:1": ("body", []),
    "U:2": ("heart", ["U:1"]),
    "U:3": ("lung", ["U:1"]),
    "U:4": ("valve", ["U:2"], "alt_id: U:5"),
    "U:6": ("pleura", ["U:3"]),
    "U:7": ("bronchus", ["U:3"]),
    "U:8": ("obsolete lobe", [], "is_obsolete: true", "replaced_by: U:11"),
    "U:9": ("obsolete vessel", [], "is_obsolete: true", "consider: U:12", "consider: U:13"),
    "U:11": ("lobe of lung", ["U:3"]),
    "U:12": ("artery", ["U:2"]),
    "U:13": ("vein", ["U:2"]),
}
SUCCESSORS = {"U:5": "U:4", "U:8": "U:11"}
CARRIED = [f"U:{n}" for n in range(1, 9)]
"""The old ids that have a successor."""


def write_release(path, terms, version):
    stanzas = [
        "\n".join(
            [
                f"[Term]\nid: {id}\nname: {name}",
                f'def: "The {name} of an animal." []',
                *(f"is_a: {parent}" for parent in parents),
                *more,
            ]
        )
        for id, (name, parents, *more) in terms.items()
    ]
    header = f"format-version: 1.2\nontology: organs\ndata-version: {version}"
    path.write_text("\n\n".join([header, *stanzas]) + "\n", encoding="utf-8")
    return path


def write_both(folder):
    return write_release(folder / "organs-1.obo", OLD, "1"), write_release(folder / "organs-2.obo", NEW, "2")


def successor(id):
    return SUCCESSORS.get(id, id)
