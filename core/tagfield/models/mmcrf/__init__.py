"""`mmcrf`: the maximal-margin conditional random field of Xiang et al. (2010)."""
