"""The dictionary's readings of a Japanese family or given name."""

from homepager.filtering.language.words import tagger

_ANALYSES = 16
# Places in UniDic's list of features.
_KIND, _READING = 2, 17


def name_readings(part: str, *, is_family: bool) -> list[str]:
    """In kana, the likeliest first. A given name that is not listed is read piece by piece."""
    whole, pieced = [], []
    for analysis in tagger().nbestToNodeList(part, _ANALYSES):
        features = [node.feature for node in analysis]
        if any(len(each) <= _READING for each in features):
            continue
        reading = "".join(each[_READING] for each in features)
        if len(features) == 1 and features[0][_KIND] in ("人名", "地名"):
            whole.append(reading)
        elif not is_family:
            pieced.append(reading)
    return list(dict.fromkeys(whole or pieced))
