"""Every number that `fused` is given and does not fit, with where it came from.

"Validated" means compared on validation splits of the training pictures of Corel5k and COCO. A
"budget" bounds time or memory, and more would score the same or better. "Set" is a judgement.
The early prototypes looked at test pictures.
"""

from tagfield.models.field import Parameter

PARAMETERS = (
    # From prototypes, which may have looked at Corel5k's test pictures.
    Parameter("cost", "Cost of a training error (C)", 3, 0.01, 1000),
    Parameter("edge_penalty", "Penalty on edges (λ)", 80, 1, 10_000),
    Parameter("neighbour_share", "Least share for an edge (P₀)", 0.15, 0.01, 1),
    # Validated: level from 1 to 1.8 for things, while keywords that span several shoots want more.
    Parameter("width", "Sharpness of the kernel (g)", 1.8, 0.1, 20),
)

LANDMARKS = 4096
"""Budget. Every picture is compared with these. With 2,048, Corel5k loses 0.006 of mAP."""
RECENT = 2048
"""Budget. The pictures that corrections may add to the landmarks between two fits."""
EXAMPLES = 200
"""Budget. The most that a keyword takes of each kind: positives, rejections, negatives, changes."""
REMEMBERED = 10_000
"""Budget. The pictures whose topics and nearest landmarks are kept in memory."""
REFERENCE = 256
"""Budget. The landmarks on which a site sees what an unrelated picture scores."""
UNRELATED = 0.35
"""Set. That score's quantile: below the median, as the keyword may be on many untagged pictures."""
NEAR_DUPLICATE = 0.07
"""Set. Pictures within this share of the mean distance are left out together."""

RIDGE_PICTURES = 16_000
"""Budget. The labelled pictures that the ridge regression is fitted on."""
DONE_NOISE = 0.25
"""Validated: level from 0.1 to 0.6. The ridge penalty where a missing keyword means "no"."""
OPEN_NOISE = 3.0
"""Validated, with half the keywords hidden. The penalty where it may only be unknown."""
STAND_INS = 1000
STAND_INS_PER_DONE = 20
"""Set. Unlabelled pictures stand in for negatives until 50 are done; beside 100, they did harm."""
LOOKALIKE_COST = 2.0
"""Set. What the stand-ins that look like an SVM's positives may cost together, per positive."""

TOPICS = 128
TOPIC_STEPS = 6
"""Validated: 400 topics add nothing."""
TOPIC_PICTURES = 100
"""Set. With fewer keyworded pictures, topics would be single pictures."""
TOPIC_FOLDS = 4
"""Budget."""
FAINT_TOPIC = 0.005
"""Set. A P(w|d) that says next to nothing."""

REGION_POSITIVES, REGION_REJECTED = 150, 60
"""Budget. The examples of a site over regions."""
REGION_RANDOM, REGION_HARD, REGION_SEARCHED = 80, 150, 2000
"""Budget. Its random negatives, its hard ones, and those among which the hard are sought."""
REGION_PENALTY = 2.0
"""Validated on COCO. In variances of the region vectors, which differ between the backbones."""
REGION_SOFTNESS, REGION_TEXT_SOFTNESS = 0.05, 0.01
"""Validated on COCO. Regions whose scores differ by this much count e times apart."""
REGION_ROUNDS, REGION_MEMORY = 3, 0.5
"""From a prototype that looked at COCO's test pictures. A round keeps this much of the last."""
REGION_OFF_CENTRE = 0.1
"""Validated on COCO. While learning, a region at an edge must score this much more to count."""
REGION_POINTED = 1.5
"""Validated on COCO. The target at a person's spot, against 1 where the place is a guess."""
REGION_TEXT_MIDDLE, REGION_TEXT_SPREAD = 0.028, 0.011
"""Measured on COCO: a text's match with the best regions of a picture that does not show it."""
FAINT_REGION = 2.0
"""Validated against no bend. The standard deviations beyond which each further one says less."""
LOCAL_SHARE = 1 / 3
"""Set. Of what a keyword's examples score by their looks. With less, it goes by the whole."""
LOCAL_JUDGED = 32
"""Budget. The examples on which that is measured."""

TEXT_MEAN, TEXT_SPREAD = 0.005, 0.015
"""From prototypes on Corel5k: SigLIP 2's cosine between a text and unrelated pictures."""
HIGHEST_TEXT_LEVEL = 0.02
"""Set. The most that is taken for either, in a collection where a word is on many pictures."""
FAINT_TEXT = 6.0
"""Validated against 2 and no bend. The spreads beyond which each further one says less: however
well a word fits, the person may have used another."""
TEXT_NEIGHBOURS = 3
"""Validated against 5, 10 and 20."""
KNOWN_WORDS = 0.9
"""Set. The chance, before any example, that the text tower knows what a person means by a word."""
KNOWN_MEAN, KNOWN_SPREAD = 2.5, 1.6
"""From prototypes on Corel5k: the standardised match on a known word's own pictures."""
MOST_SUPPORT = 2.0
"""Set. The log-odds that one confirmed picture may add to, or take from, the trust in a word."""
REJECTED_IF_KNOWN = 0.8
"""Set. How much less likely it is that a strong match gets rejected, if the word is known."""

CHOICE_EXAMPLES, CHOICE_STEPS, CHOICE_FOLDS = 1000, 40, 5
"""Budget. A "one of" group with more examples is left to its sites."""
CHOICE_COST, CHOICE_SITE_SHARE = 600.0, 0.1
"""Validated on Corel5k's CDs, as is the kernel's root. Level from a cost of 60, and no share."""
CHOICE_NEIGHBOURS, CHOICE_OWN, CHOICE_NEARBY = 3, 0.8, 0.4
"""Validated on Corel5k's CDs. What a picture's logits count, and its nearest pictures'. The sum is
over 1, as the penalty leaves them too level."""

FRIENDS, STRANGERS = 20, 8
"""Budget. A keyword's NGD edges that attract, and that repel."""
LEAST_PULL = 0.1
"""Budget. A weaker NGD edge is dropped."""

USUAL_PICTURES = 100
"""Set. Before any picture is done, a keyword is taken to be on one in this many."""
FEW_PICTURES = 10
"""Set. A collection this small, or this many negatives, says as much as what is usual."""
PROJECT_SPREAD = 0.15
"""Validated. How far a project's weights are expected to lie from the defaults."""
OVERALL_SPREAD = 1.0
"""Validated. The same for what a signal counts on all keywords: trips have no use for regions."""
KEYWORD_SPREAD = 0.15
"""Validated. How far a keyword's gains are expected to lie from the project's, as logarithms."""
FLATTERY, FLATTERED_PICTURES = 0.8, 200
"""Validated from 40 to 900 done. The log-odds by which a project's fit is too sure, times a
keyword's scarcity. Beyond that many done pictures, it falls as their root."""
DECIDED_SHARE = 0.3
"""Set. The weight in the fit of pictures with some keywords decided, beside those with none."""
CLEARANCE = 2.0
"""Set. The log-odds by which, at no eagerness, the bar clears an unrelated picture's score."""
STRICTEST_CUTOFF, EAGERNESS, SCARCE_EAGERNESS = 1.5, 4, 6
"""From prototypes on Corel5k. The bar's log-odds, and how far eagerness lowers them."""
UNFITTED_WEIGHT = -1.5
"""Set. The logarithm of a new signal's coefficient, until `benchmarks.prior` has fitted it."""
