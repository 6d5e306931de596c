"""The tissues that clocks are for, and the words that sample sheets use for them. This imports quickly."""

import re

BLOOD, CORD_BLOOD, OTHER = "blood", "cord-blood", "other"

# The first pattern that a name holds decides. Any other tissue gets only the clocks for many tissues.
TISSUES = {
    OTHER: r"^other$|tumou?r|cancer|carcinoma|leuka?emia|vessel|(adrenal|renal|kidney) cortex|cerebellar",
    CORD_BLOOD: r"cord blood|\bu?cb(mcs?)?\b|(newborn|neonat\w*|fo?etal) .*blood|guthrie",
    BLOOD: r"blood|\b(pbmcs?|pbls?|wbc?|dbs)\b|buffy|leu[ck]ocyte|(mono|lympho|granulo)cyte|neutrophil|\b(t|b|nk) cell",
    "saliva": r"saliva",
    "buccal": r"buccal|cheek",
    "skin": r"skin|dermis|dermal|fibroblast|keratinocyte",
    "cortex": r"cortex|cortical|\b(dl)?pfc\b|gyrus",
    "placenta": r"placenta|chorionic vill",
    "liver": r"liver|hepat",
}


def tissue_named(text: str) -> str | None:
    words = re.sub(r"[\W_]+", " ", text.lower()).strip()
    return next((tissue for tissue, pattern in TISSUES.items() if re.search(pattern, words)), None)
