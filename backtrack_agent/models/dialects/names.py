"""Finding a dialect by its name, or by a model's."""

import re

from backtrack_agent.errors import InputError
from backtrack_agent.models.dialects.autoglm import AUTOGLM
from backtrack_agent.models.dialects.base import Dialect
from backtrack_agent.models.dialects.mai_ui import MAI_UI
from backtrack_agent.models.dialects.native import NATIVE
from backtrack_agent.models.dialects.qwen import GUI_OWL_1_5, QWEN_2_5_VL, QWEN_3_VL
from backtrack_agent.models.dialects.ui_tars import UI_TARS_1_5
from backtrack_agent.models.dialects.ui_venus import UI_VENUS_2

DIALECTS = (NATIVE, QWEN_2_5_VL, QWEN_3_VL, GUI_OWL_1_5, UI_TARS_1_5, MAI_UI, AUTOGLM, UI_VENUS_2)

_NAMES = ", ".join(dialect.name for dialect in DIALECTS)
_MODELS = (
    (r"qwen-?2-?5-?vl|gui-?owl-(?:7|32)b", QWEN_2_5_VL),
    (r"qwen-?3-?vl", QWEN_3_VL),
    (r"gui-?owl-?1-?5", GUI_OWL_1_5),
    (r"(?<!doubao-)ui-?tars-?1-?5", UI_TARS_1_5),
    (r"\bmai-?ui", MAI_UI),
    (r"autoglm", AUTOGLM),
    (r"ui-?venus-?2(?:-|$)", UI_VENUS_2),
)
# Other versions of these use another frame or syntax, which no reply would reveal.
_FAMILIES = r"gui-?owl|ui-?tars|ui-?venus|mai-?gym"


def dialect_named(name: str) -> Dialect:
    for dialect in DIALECTS:
        if dialect.name == name:
            return dialect
    raise InputError(f"There is no dialect {name!r}. Use one of: {_NAMES}.")


def dialect_of_model(model: str) -> Dialect:
    """The dialect that a hub id, folder or served name implies: `native` for a model that is not a GUI model."""
    parts = re.split(r"[/\\]", model.rstrip("/\\").lower())
    name = re.sub(r"[^a-z0-9]+", "-", next((part for part in parts if part.startswith("models--")), parts[-1]))
    found = [dialect for pattern, dialect in _MODELS if re.search(pattern, name)]
    if len(found) > 1 or (not found and re.search(_FAMILIES, name)):
        raise InputError(f"The name {model!r} does not tell its dialect. Set --dialect to one of: {_NAMES}.")
    return found[0] if found else NATIVE
