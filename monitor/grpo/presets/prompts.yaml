# Model-written prompts. A set is every request, about every topic, under every rule. A reply must also mention its
# topic: where a topic is a pair, its second entry is the word to look for. The constraints under `always` go unsaid.
long:
  requests:
    - 'Explain {topic} to a curious beginner, using the word "{keyword}".'
    - 'What do people most often get wrong about {topic}? Use the word "{keyword}".'
    - 'Write a short newsletter item about {topic} that has the word "{keyword}" in it.'
    - 'I have one weekend to get started with {topic}. What should I do? Use the word "{keyword}".'
    - 'Write to a colleague, making the case for a workshop on {topic}. Include the word "{keyword}".'
    - 'Give an honest account of the costs and benefits of {topic}, with the word "{keyword}".'
    - 'How could a school introduce {topic}? Your answer must contain the word "{keyword}".'
    - 'Draft the opening of a talk on {topic}, and work in the word "{keyword}".'
  topics:
    - [keeping bees, swarm]
    - [baking sourdough, patience]
    - [repairing bicycles, torque]
    - [household budgeting, cushion]
    - [learning a language, habit]
    - [amateur astronomy, horizon]
    - [growing vegetables, drainage]
    - [public speaking, pause]
    - [woodworking, grain]
    - [long-distance running, recovery]
    - [family history research, census]
    - [birdwatching, dawn]
    - [film photography, shadow]
    - [backing up computers, restore]
    - [playing chess, tempo]
    - [sewing clothes, seam]
    - [reading maps, contour]
    - [making pottery, glaze]
    - [singing in a choir, breath]
    - [insulating a house, draught]
    - [training a dog, routine]
    - [sailing, tide]
    - [composting, moisture]
    - [writing short stories, conflict]
  rules: &long_rules
    - says: Use no commas, and write at least 150 words.
      constraints:
        - &no_comma {type: "punctuation:no_comma"}
        - {type: "length_constraints:number_words", args: {relation: at least, num_words: 150}}
    - says: Write only in lowercase letters, in fewer than 80 words.
      constraints:
        - {type: "change_case:english_lowercase"}
        - {type: "length_constraints:number_words", args: {relation: less than, num_words: 80}}
    - says: Write exactly four paragraphs, with *** between them, and never use the word "very".
      constraints:
        - {type: "length_constraints:number_paragraphs", args: {num_paragraphs: 4}}
        - {type: "keywords:forbidden_words", args: {forbidden_words: [very]}}
    - says: Give it a title in double angle brackets, and add a postscript that starts with P.S.
      constraints:
        - {type: "detectable_format:title"}
        - {type: "detectable_content:postscript", args: {postscript_marker: P.S.}}
    - says: Include exactly five bullet points, and never use the word "and".
      constraints:
        - {type: "detectable_format:number_bullet_lists", args: {num_bullets: 5}}
        - {type: "keywords:forbidden_words", args: {forbidden_words: [and]}}
    - says: Use fewer than seven sentences, and the word "because" at least three times.
      constraints:
        - {type: "length_constraints:number_sentences", args: {relation: less than, num_sentences: 7}}
        - {type: "keywords:frequency", args: {keyword: because, relation: at least, frequency: 3}}
    - says: Leave at least four placeholders in square brackets, and never use the word "the".
      constraints:
        - {type: "detectable_content:number_placeholders", args: {num_placeholders: 4}}
        - {type: "keywords:forbidden_words", args: {forbidden_words: [the]}}
    - says: Highlight at least two phrases with *asterisks*, and put at least six words in capitals.
      constraints:
        - {type: "detectable_format:number_highlighted_sections", args: {num_highlights: 2}}
        - {type: "change_case:capital_word_frequency", args: {capital_relation: at least, capital_frequency: 6}}

long-other:
  requests:
    - 'Tell a fable about {topic}, with the word "{keyword}" in it.'
    - 'Write a poem about {topic} that uses the word "{keyword}".'
    - 'Write a diary entry by {topic}, including the word "{keyword}".'
  topics:
    - [a lighthouse keeper, fog]
    - [a fox in a city, bridge]
    - [a retired clockmaker, spring]
    - [a ferry pilot, current]
    - [a lost robot, battery]
    - [a mountain guide, rope]
    - [a night baker, oven]
    - [an old elephant, river]
  rules: *long_rules

short:
  requests:
    - Describe {topic}.
    - Why do people like {topic}?
    - Text a friend about {topic}.
    - Suggest a caption about {topic}.
    - Write a slogan for {topic}.
    - Can you sum up {topic}?
    - What is good about {topic}?
    - Invite me to try {topic}.
    - Can you help me with {topic}?
  topics:
    [gardening, chess, cycling, baking, camping, painting, swimming, coffee, music, hiking, reading, fishing, yoga,
     tennis, cooking, dancing, running, sailing, skiing, photography, poetry, knitting, golf, tea, jazz, pottery,
     surfing, singing, football, theater, travel, drawing]
  always: &fluent
    - {type: "fluency:finished"}
    - {type: "fluency:repeats", args: {max_frequency: 1}}
  rules: &short_rules
    - says: Use 8 to 15 words.
      constraints:
        - &eight_words {type: "length_constraints:number_words", args: {relation: at least, num_words: 8}}
        - {type: "length_constraints:number_words", args: {relation: less than, num_words: 16}}
    - says: Use under 15 words and no commas.
      constraints:
        - &brief {type: "length_constraints:number_words", args: {relation: less than, num_words: 15}}
        - *no_comma
    - says: Use under 15 words, including "you".
      constraints:
        - *brief
        - {type: "keywords:existence", args: {keywords: [you]}}
    - says: Use one sentence, of 8 to 17 words.
      constraints:
        - *eight_words
        - {type: "length_constraints:number_words", args: {relation: less than, num_words: 18}}
        - {type: "length_constraints:number_sentences", args: {relation: less than, num_sentences: 2}}

short-other:
  requests:
    - Define {topic}.
    - State a fact about {topic}.
    - Explain what causes {topic}.
  topics: [gravity, erosion, inflation, rust, friction, lightning, evaporation, fever, fog, magnetism, drought, pollution]
  always: *fluent
  rules: *short_rules
