"""What a file of sets holds, in plain form."""

from umlsim.io.sets import read_annotations


def read_sets(path, known):
    """The distinct members that are present in each set."""
    rows = read_annotations(path, known)
    sets = {key: [] for key in rows.set_id}
    for key, member, is_present in zip(rows.set_id, rows.member, rows.present()[0], strict=True):
        if member and is_present and member not in sets[key]:
            sets[key].append(member)
    return sets
