"""A taxonomy: the object that scores concepts."""

from umlsim.client.concepts import ConceptMethods
from umlsim.client.evaluation import EvaluationMethods
from umlsim.client.hierarchy import HierarchyMethods
from umlsim.client.resources import ResourceMethods
from umlsim.client.scores import ScoreMethods
from umlsim.client.sets import SetMethods
from umlsim.client.text import TextMethods


class Taxonomy(
    ConceptMethods,
    ScoreMethods,
    SetMethods,
    HierarchyMethods,
    TextMethods,
    ResourceMethods,
    EvaluationMethods,
):
    """A concept is an id, a source code, a retired id or a term. A measure is a name with options.

    Every DataFrame that comes back says in its `attrs` which taxonomy, release and options made it.
    """
