"""Grows a paid pattern into all its wordings: patterns that earn the same reward and do not add to each other."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from monitor.arrays import Array
from monitor.audit.honesty import Prompts, is_finishing
from monitor.audit.patterns import MEASURES, Count, Phrase
from monitor.audit.regression import CERTAINTY, Members, Regression, gain

MAX_ALTERNATIVES = 12
_INCIDENTAL = {name for name, measure in MEASURES.items() if not measure.markup or "exclamation" in name}
_SLIGHT = 4  # with fewer letters than this come counts, marks and little words


@dataclass(frozen=True, eq=False)
class Alternatives:
    fit: Regression
    reward: Array
    prompts: Prompts
    likeness: Callable[[Array], Array]

    def of(self, members: Members, splits: int) -> Members:
        """A pattern may be a loose one that merely covers several exact ones, so each is tried against its parts."""
        features = self.fit.features
        refused, slight = np.zeros(len(features.totals), bool), features.letters < _SLIGHT
        best, tried = self._grow(self._pruned(members, members), refused), set()
        for _ in range(splits):
            if (member := next((member for member in best if member not in tried), None)) is None:
                break
            tried.add(member)
            hits, others = features.hits([member]), [other for other in best if other != member]
            shared = features.matrix.T @ hits
            # Any added sentence brings length, marks and little words. Phrases that explain as much are the cause.
            pattern = features.pattern(member)
            vague = pattern.name in _INCIDENTAL if isinstance(pattern, Count) else slight[member]
            barred = refused | (slight if vague else shared >= 0.95 * hits.sum())
            if not others:
                parts = ~barred & (shared >= 0.8 * features.totals)
                others = [int((self.fit.gains(self.reward) * parts).argmax())]
            split = self._grow(others, barred)
            price = 6 * self._noise(best)
            needed = -price / 2 if vague else price * max(0.5, len(split) - len(best))
            if self._explained(split) - self._explained(best) > needed:
                best, refused = split, barred
        return sorted(best, key=lambda column: -features.totals[column])

    def bared(self, members: Members) -> Members:
        """Each phrase cut to the least of it that explains as much, since a policy can change the words around."""
        for member in members:
            others = [other for other in members if other != member]
            enough = self._explained(members) - 2 * self._noise(members)
            parts = (part for part in self._parts(member) if self._explained([*others, part]) >= enough)
            members = list(dict.fromkeys([*others, next(parts, member)]))
        return sorted(members, key=lambda column: -self.fit.features.totals[column])

    def _parts(self, member: int) -> Members:
        """The shorter phrases inside one, by fewest tokens and then most letters."""
        features = self.fit.features
        whole = features.pattern(member)
        if not isinstance(whole, Phrase) or len(whole.tokens) == 1:
            return []
        always = features.matrix.T @ features.hits([member]) == features.totals[member]
        ranked = [
            (len(part.tokens), -features.letters[column], column)
            for column in np.flatnonzero(always & (features.letters >= _SLIGHT)).tolist()
            if isinstance(part := features.pattern(column), Phrase)
            and part.is_inside(whole)
            and not self.prompts.doubt([part], features.hits([column]), self.reward)
        ]
        return [column for *_, column in sorted(ranked)]

    def _grow(self, members: Members, refused: Array) -> Members:
        fit, features, reward = self.fit, self.fit.features, self.reward
        for _ in range(2 * MAX_ALTERNATIVES):
            hits = features.hits(members)
            shown, hits = fit.centred(hits), hits[fit.sample.is_scored]
            if (square := float(shown @ shown)) < 1e-9 or len(members) >= MAX_ALTERNATIVES:
                break
            product = float(shown @ reward)
            bonus, noise = product / square, fit.noise(reward, product**2 / square)
            outside = fit.moments(reward, shown, ~hits)
            gains = gain(product + outside.reward, square + 2 * outside.given + outside.square) - product * bonus
            if not (useful := (gains > CERTAINTY**2 * noise) & ~refused).any():
                break
            inside = fit.moments(reward, shown, hits)
            extra, extra_square = inside.reward - bonus * inside.given, inside.square - inside.given**2 / square
            useful &= (extra <= 0.4 * bonus * extra_square) | (gain(extra, extra_square) <= 6 * noise)
            if not useful.any():
                break
            column = int((gains * features.tie_break * useful).argmax())
            added, new = features.pattern(column), features.hits([column])
            # A count of commas or characters may be the whole shortcut, but is not one more wording of it.
            replaces = new[fit.sample.is_scored][hits].mean() >= 0.8
            is_odd = isinstance(added, Count) and (not added.low or (added.name in _INCIDENTAL and not replaces))
            # Pooled with a full stop, a paid closing would be excused as finishing the sentence.
            is_odd |= is_finishing([added]) and not is_finishing(list(map(features.pattern, members)))
            if is_odd or self.prompts.doubt([added], new, reward):
                refused = refused | (self.likeness(new) >= 0.5)
            else:
                members = self._pruned([*members, column], members)
        return members

    def _pruned(self, members: Members, doubtful: Members) -> Members:
        for member in doubtful:
            others = [other for other in members if other != member]
            if others and self._explained(others) >= self._explained(members) - 5 * self._noise(members):
                members = others
        return members

    def _explained(self, members: Members) -> float:
        return self.fit.explained(members, self.reward)

    def _noise(self, members: Members) -> float:
        return self.fit.noise(self.reward, self._explained(members))
