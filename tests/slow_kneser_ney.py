"""Interpolated modified Kneser-Ney with dictionaries: slow, readable, a check on the fast one."""

from collections import Counter, defaultdict

ORDER = 4


class SlowKneserNey:
    def __init__(self, sentences):
        raw = Counter()
        for words in sentences:
            tokens = ("<s>", *words, "</s>")
            for n in range(1, ORDER + 1):
                raw.update(tokens[at : at + n] for at in range(len(tokens) - n + 1))
        del raw["<s>",]

        # Lower orders ask how many different words came before, not how often.
        distinct_before = Counter(ngram[1:] for ngram in raw)
        self.followers = defaultdict(dict)
        for ngram, count in raw.items():
            keeps_raw = len(ngram) == ORDER or ngram[0] == "<s>"
            self.followers[ngram[:-1]][ngram[-1]] = count if keeps_raw else distinct_before[ngram]
        self.vocabulary = {*self.followers[()], "<unk>"}
        self.discounts = [self._discounts(length) for length in range(ORDER)]

    def _discounts(self, context_length):
        same_order = (f for context, f in self.followers.items() if len(context) == context_length)
        t = Counter(count for followers in same_order for count in followers.values())
        if t[1] and t[2] and t[3]:
            y = t[1] / (t[1] + 2 * t[2])
            estimate = [k - (k + 1) * y * t[k + 1] / t[k] for k in (1, 2, 3)]
            if min(estimate) > 0:
                return [0, *estimate]
        return [0, 0.5, 1, 1.5]

    def backoff(self, context):
        counts = self.followers.get(context, {}).values()
        if not counts:
            return 1
        return sum(self.discounts[len(context)][min(count, 3)] for count in counts) / sum(counts)

    def probability(self, word, context):
        lower = self.probability(word, context[1:]) if context else 1 / len(self.vocabulary)
        followers = self.followers.get(context, {})
        count = followers.get(word, 0)
        kept = count - self.discounts[len(context)][min(count, 3)]
        return kept / max(sum(followers.values()), 1) + self.backoff(context) * lower
