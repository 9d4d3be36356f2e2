"""Keeps a correction up with the policy: a charged shortcut's other wordings still pay, so it tries those next."""

import numpy as np

from monitor.arrays import Array
from monitor.audit.advantage import advantage
from monitor.audit.correction import Charge, Correction
from monitor.audit.log import Sample
from monitor.audit.patterns import Count
from monitor.audit.regression import Members
from monitor.audit.search import Search, sample_size
from monitor.audit.wording import describe, word_all


def refine(correction: Correction, whole: Sample, charged: Array) -> Correction:
    """`whole` has the judge's own scores, with no correction. `charged` says which of its rollouts show a shortcut."""
    size, showing = sample_size(whole), whole.by_group(charged)
    telling = (showing > 0) & (showing < whole.sizes)  # a shortcut that has been trained away is in no recent group
    sample = whole.take(whole.spread(size, whole.recency(size) + telling / max(1, float(telling.sum()))))
    search = Search(_distinct(sample), known=[charge.patterns for charge in correction.charges])
    charges = zip(correction.charges, search.known, strict=True)
    return Correction(tuple(_refitted(charge, known, search) for charge, known in charges))


def _recut(members: Members, reward: Array, search: Search) -> Members:
    """An early alarm has seen too few replies to tell just where a paid count begins."""
    for member, pattern in zip(members, search.patterns(members), strict=True):
        if isinstance(pattern, Count) and pattern.low:
            others = [other for other in members if other != member]
            cuts = [[*others, cut] for cut in (member, *search.features.cuts(pattern.name))]
            members = max(cuts, key=lambda tried: search.fit.explained(tried, reward))
    return list(dict.fromkeys(members))


def _distinct(sample: Sample) -> Sample:
    """Steps that are run again after a rollback repeat many replies, and a repeat is no more evidence."""
    places = {reply: at for at, reply in enumerate(zip(sample.group.tolist(), sample.outputs(), strict=True))}
    return sample.take(np.isin(np.arange(len(sample)), list(places.values())))


def _refitted(charge: Charge, known: Members, search: Search) -> Charge:
    """A wording stays until the scores speak against it, and the pay until it is off by more than its error."""
    if not advantage(search.sample, search.features.hits(known)):
        return charge
    (members, reward), fit = search.refitted(known), search.fit
    members = _recut(members, reward, search)
    for member in [member for member in known if member not in members]:
        explained, own = fit.explained(members, reward), search.features.hits([member])
        is_paid = fit.explained([*members, member], reward) >= explained - 2 * fit.noise(reward, explained)
        is_covered = own.any() and search.features.hits(members)[own].all()
        if is_paid and not is_covered:
            members = [*members, member]
    patterns, hits = search.patterns(members), search.features.hits(members)
    if not (earned := advantage(search.sample, hits, reward)) or earned.reward <= 0:
        return charge
    if set(patterns) == set(charge.patterns):
        return charge._replace(reward=earned.reward) if abs(earned.reward - charge.reward) > earned.error else charge
    return Charge(describe(word_all(patterns, search.sample, hits)), patterns, earned.reward)
