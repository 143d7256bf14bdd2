"""A taxonomy: the object that scores concepts."""

from umlsim.client.annotating import AnnotationMethods
from umlsim.client.code_lists import CodeListMethods
from umlsim.client.concepts import ConceptMethods
from umlsim.client.evaluation import EvaluationMethods
from umlsim.client.hierarchy import HierarchyMethods
from umlsim.client.pairs import PairMethods
from umlsim.client.relations import RelationMethods
from umlsim.client.resources import ResourceMethods
from umlsim.client.scores import ScoreMethods
from umlsim.client.set_explaining import SetExplainingMethods
from umlsim.client.set_matrices import SetMatrixMethods
from umlsim.client.sets import SetMethods
from umlsim.client.text import TextMethods


class Taxonomy(
    ConceptMethods,
    ScoreMethods,
    PairMethods,
    SetMethods,
    SetMatrixMethods,
    SetExplainingMethods,
    HierarchyMethods,
    CodeListMethods,
    RelationMethods,
    TextMethods,
    AnnotationMethods,
    ResourceMethods,
    EvaluationMethods,
):
    """A hierarchy of concepts, and all that can be asked of it. `Database.taxonomy` opens one.

    A concept is given as an id, a source code, a retired id or a term. A measure is a name with options,
    as in `lin:ic=seco`. Each DataFrame says in its `attrs` which taxonomy, release and options made it.

    Examples
    --------
    >>> hp = db.taxonomy("hp")
    >>> hp.score(["Seizure"], ["Ataxia"], "lin")[["a_id", "b_id", "lin"]].round(2)
             a_id        b_id   lin
    0  HP:0001250  HP:0001251  0.55
    """
