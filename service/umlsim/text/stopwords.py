"""The default stop list: English function words, and those with which abstracts frame their findings."""

_FUNCTION_WORDS = """
a about above according accordingly across after afterwards again against ago all almost alone along already
also although always am among amongst an and another any anybody anyone anything anywhere are around as at be
became because become becomes becoming been before behind being below beside besides between beyond both but
by can cannot certain chiefly commonly consequently could despite did do does doing done due during e each eg
either else elsewhere enough especially et etc even ever every everyone everything except far few for former
formerly frequently from further furthermore g generally had has have having he hence her here hereby herein
hers herself him himself his how however i ie if in include included includes including indeed instead into is
it its itself just largely latter least less like likely mainly many may me meanwhile might more moreover most
mostly much must my myself namely nearly neither never nevertheless next no nobody none nonetheless nor not
nothing now of off often on once one ones only onto or other others otherwise ought our ours ourselves out
over own particularly per perhaps possibly primarily probably quite rather really regarding relatively
respectively s same several shall she should since so some somehow someone something sometimes somewhat still
such than that the their theirs them themselves then there thereafter thereby therefore therein thereof these
they this those though three through throughout thus to together too toward towards two typically under unless
unlike until up upon us use used uses using usually various versus very via vs was we well were what whatever
when whenever where whereas whereby wherein wherever whether which whichever while whilst who whoever whom
whose why will with within without would yet you your yours yourself
"""
_FRAMING_WORDS = """
aim aimed aims al author authors background based called compared conclude concluded conclusion conclusions
demonstrate demonstrated demonstrates describe described describes discussed examined findings found given
indicate indicated indicates investigate investigated known made make makes method methods objective
objectives observed obtained paper performed present presented purpose report reported result resulted
resulting results revealed seem seemed seems seen show showed showing shown shows significant significantly
studied studies study suggest suggested suggesting suggests transl
"""
STOP_WORDS = tuple(sorted((_FUNCTION_WORDS + _FRAMING_WORDS).split()))
NUMBER = r"^[0-9]+$"
