"""Lists each picture's categories with pycocotools."""

import json
import sys

from pycocotools.coco import COCO

coco = COCO(sys.argv[1])
said = {
    image["file_name"]: sorted(
        coco.cats[each["category_id"]]["name"]
        for each in coco.loadAnns(coco.getAnnIds(number, areaRng=[1, 1e9], iscrowd=False))
    )
    for number, image in coco.imgs.items()
}
print(json.dumps(said))
