"""The colours of all pictures."""

INK = "#1c2430"
QUIET = "#5d6877"
FAINT = "#c3cad4"
WHITE = "#ffffff"
BLUE = "#1f5fbf"
ORANGE = "#b4500a"
GREEN = "#17694a"
TINTS = {BLUE: "#eaf1fc", ORANGE: "#fdf1e6", GREEN: "#e5f4ec", QUIET: WHITE, FAINT: "#f6f7f9"}
