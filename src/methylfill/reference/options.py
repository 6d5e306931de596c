from dataclasses import dataclass

from methylfill.core.options import OptionGroup, option

DONORS = 64


@dataclass(frozen=True, kw_only=True)
class PanelOptions(OptionGroup):
    title = "The panel"

    donors: int = option(DONORS, "Most samples to keep in the panel.", minimum=1, maximum=512)
