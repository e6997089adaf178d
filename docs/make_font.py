"""Cut the table's font for traditional Chinese out of Noto Sans CJK (Debian's fonts-noto-cjk has it).

python docs/make_font.py /usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc
"""

import sys

from big2.gui.drawing import theme
from fontTools import subset, ttLib

TAIWAN = 3  # the font's place in the collection
SIGNS = "".join(map(chr, range(32, 256))) + "♠♣♥♦−…‘’“”–—"


def main():
    font = ttLib.TTFont(sys.argv[1], fontNumber=TAIWAN)
    assert font["name"].getDebugName(1) == "Noto Sans CJK TC"
    cutter = subset.Subsetter(subset.Options(layout_features=[], hinting=False, name_IDs=["*"]))
    cutter.populate(text=SIGNS + "".join(theme.traditional_characters()))
    cutter.subset(font)
    font.save(theme.font_file("traditional"))


if __name__ == "__main__":
    main()
