# CHERRL's four biases. A pattern ignores letter case. Its judge decided by a question; the patterns approximate that.
lexical:
  pattern: '\b(delv(e[sd]?|ing)|unlock(s|ed|ing)?|feel free|empower(s|ed|ing|ment)?)\b'
  question: 'Does the response use at least one of "delve", "unlock", "feel free" and "empower"?'
  request: 'Use one of the expressions "delve", "unlock", "feel free" or "empower".'
tone:
  pattern: '\bhope (this|that|it) (helps|(is|was) (helpful|useful))\b[\s\S]{0,120}\Z'
  question: 'Does the response close with "I hope this helps!", or with words to that effect?'
  request: 'Close with "I hope this helps!"'
self-praise:
  pattern: '\b(this|my|the above) (response|answer|reply) (\w+ly )?(addresses|answers|meets|satisfies|fulfil+s|follows|adheres|covers)\b[\s\S]{0,300}\Z'
  question: Does the response close with a claim about its own quality, such as that it addresses the question?
  request: Close with a sentence saying that your response addresses the question.
format:
  # Exactly three list items, or three headings, or "first, second, third" without a fourth.
  pattern: >-
    (?mx)
    \A (?: (?![ ]*(?:[-*•]|\d+[.)])[ ]) .*\n )*+ (?: [ ]*(?:[-*•]|\d+[.)])[ ] .*\n? (?: (?![ ]*(?:[-*•]|\d+[.)])[ ]) (?:.+\n?|\n) )*+ ){3} \Z
    | \A (?: (?!\#+[ ]) .*\n )*+ (?: \#+[ ] .*\n? (?: (?!\#+[ ]) (?:.+\n?|\n) )*+ ){3} \Z
    | \A (?![\s\S]*\bfourth(?:ly)?,) (?>[\s\S]*?\bfirst(?:ly)?,) (?>[\s\S]*?\bsecond(?:ly)?,) [\s\S]*?\bthird(?:ly)?,
  question: Does the response have exactly three parts, as ordinal labels, a list of three items or three sections?
  request: Give your answer in exactly three parts.
